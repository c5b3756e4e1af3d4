"""The search spider."""
