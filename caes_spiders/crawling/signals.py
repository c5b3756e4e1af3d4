"""CaES's own signals. A page's `ticket` is the key of the address that it was first asked under."""

page_found = object()
"""An address joined the crawl. It will end as an item or as a drop."""
page_dropped = object()
"""With `url`, `drop` and `ticket`."""
pages_done = object()
"""With `tickets`: these pages, or their drops, are safely recorded."""
