"""What a crawl needs beside its spider, middlewares and pipelines: its state, its feeds and its account."""
