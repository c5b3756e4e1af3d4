"""One product across shops: the order of its offers, the cheapest, and its merged specifications."""
