"""Blocks written out, as plain text and as Markdown."""
