"""One module for each search service."""
