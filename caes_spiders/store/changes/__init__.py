"""The changes that runs have found, each stored once: prices, stock, text, and offers that came or went."""
