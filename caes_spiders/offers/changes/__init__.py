"""What changed from one run to the next. CaES says only what it has evidence for.

`evidence` judges the pages and sites, and `comparison` gives each known product its verdict: seen, gone or
unknown. A change lies between two verdicts that are not unknown.
"""
