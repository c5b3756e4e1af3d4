"""The offers of a page, and what makes two of them the same. Nothing here needs a database."""
