"""Fits the models and exports them as plain arrays."""
