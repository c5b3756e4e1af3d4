"""Finding the pages of a whole site: its sitemaps and links, and which URLs are worth a request."""
