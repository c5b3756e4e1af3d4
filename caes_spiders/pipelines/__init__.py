"""Item pipelines: each a few lines around one stage."""
