"""One run on many machines. A task is some of its sites, crawled by the ordinary crawler into one database.

The crawl that the user started is the coordinator: it makes the tasks, waits for them, and writes the feeds.
"""
