"""One module or folder for each extractor; `table` lists them."""
