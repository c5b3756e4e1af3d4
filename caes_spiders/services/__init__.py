"""Each operation, once. The command line, the screens and the API only translate."""
