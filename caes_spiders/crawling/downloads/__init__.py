"""How a page is fetched: from which addresses, at what pace, and with a browser where it needs one."""
