"""A small invented web, served on loopback."""
