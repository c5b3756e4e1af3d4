"""Benchmarks: quality on sites that the models never saw, and cost beside the peers."""
