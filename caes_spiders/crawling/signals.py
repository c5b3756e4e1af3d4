"""CaES's own signals."""

page_analysed = object()
"""With `item`, before it is stored. A handler may be async, and may raise `Drop` to leave the page out."""
file_met = object()
"""With `target` and `body`, before it is dropped as no HTML. A handler may be async, and may raise `Drop`."""
page_dropped = object()
"""With `target` and `drop`, in the worker that dropped it."""
pages_recorded = object()
"""The frontier has been told of more pages that are safely recorded."""
outcome_ready = object()
"""With `outcome`, once for each page. In a job these are all its pages, earlier ones and other workers'."""
outcomes_ended = object()
"""No more outcomes will come. `is_whole` is false if the crawl was cut short. A handler may be async."""
pages_ending = object()
"""With `ended`, a list of (target, its drop or None), before the frontier finishes them. May be async."""
frontier_empty = object()
"""Nothing waits or is lent. A handler, which may be async, can add pages; otherwise the crawl ends."""
crawl_closing = object()
"""The last write is about to be made. A handler may be async."""
