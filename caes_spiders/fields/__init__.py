"""A page's fields, a module or a folder for each. `candidates` is the one way to find them."""
