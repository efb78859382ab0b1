"""A hierarchy as a thesaurus or an ontology: SKOS and OWL."""
