"""The knowledge base as RDF: the ontology, and the files that users exchange."""
