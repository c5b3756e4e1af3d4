"""Finding the pages of a whole site: its sitemaps and links, and which addresses are worth a request."""
