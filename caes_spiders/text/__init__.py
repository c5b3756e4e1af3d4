"""Reading plain text: words, dates, quantities, URLs and patterns, with the word lists in `data/`."""
