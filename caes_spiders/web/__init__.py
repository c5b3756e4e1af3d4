"""The web application and HTTP API."""
