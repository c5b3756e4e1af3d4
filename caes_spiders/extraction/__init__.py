"""A page's way from HTML to a result: the four stages, the table of extractors, and `extract()`."""
