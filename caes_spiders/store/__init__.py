"""The knowledge base: its tables, its migrations and its search."""
