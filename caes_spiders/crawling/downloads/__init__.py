"""How a page is fetched: from which URLs, at what pace, and with a browser where it needs one."""
