"""Money as people write it: amounts, currency signs, and the words that say what an amount is."""
