"""A page's authors, dates and language: from what it declares, or else from the text near its headline."""
