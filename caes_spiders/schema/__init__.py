"""The one typed schema, from an extractor to the feed, the database and the API."""
