"""Scrapy commands that CaES replaces."""
