"""Thesauri and ontologies as concepts: SKOS, OWL and OBO."""
