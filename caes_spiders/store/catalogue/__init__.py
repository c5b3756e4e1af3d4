"""The user's own products in the knowledge base: their rivals, their standing and its history."""
