"""One product across shops and reviews, and what moved between runs."""
