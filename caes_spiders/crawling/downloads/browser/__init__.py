"""Rendering pages in Chromium, which runs sandboxed and reaches the web only through the gate."""
