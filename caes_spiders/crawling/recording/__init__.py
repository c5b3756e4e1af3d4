"""Recording how each page and the run ended, in the knowledge base and the journal."""
