"""A crawl's feeds, through Scrapy's feed exports: an extension, the storages and the exporters."""
