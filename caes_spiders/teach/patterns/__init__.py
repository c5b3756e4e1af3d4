"""Patterns that find values in running text: matching them, and learning them from examples."""
