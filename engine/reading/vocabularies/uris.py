"""The URIs that thesauri and ontologies are written with."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
TERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
KINDOF = "urn:kindof:"
# Relative URIs are read against this and written back without it, so they do not depend on where the file lay.
NO_BASE = "http://relative.invalid/"

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "skosxl": SKOS_XL,
    "dcterms": TERMS,
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "kindof": KINDOF,
}
BUILT_IN = (OWL, RDF, RDFS, XSD)

TYPE = RDF + "type"
LABEL = RDFS + "label"
COMMENT = RDFS + "comment"
SUBCLASS_OF = RDFS + "subClassOf"
CLASS = OWL + "Class"
THING = OWL + "Thing"
ONTOLOGY = OWL + "Ontology"
DEPRECATED = OWL + "deprecated"
CONCEPT = SKOS + "Concept"
SCHEME = SKOS + "ConceptScheme"
IN_SCHEME = SKOS + "inScheme"
BROADER = SKOS + "broader"
NARROWER = SKOS + "narrower"
TOP_CONCEPT_OF = SKOS + "topConceptOf"
HAS_TOP_CONCEPT = SKOS + "hasTopConcept"
PREFERRED_LABEL = SKOS + "prefLabel"
ALTERNATIVE_LABEL = SKOS + "altLabel"
EDITORIAL_NOTE = SKOS + "editorialNote"
LITERAL_FORM = SKOS_XL + "literalForm"
OBO_DEFINITION = OBO + "IAO_0000115"
OBO_REPLACED_BY = OBO + "IAO_0100001"
EXACT_SYNONYM = OBO_IN_OWL + "hasExactSynonym"

# Each of these lists has the most telling property first.
LABELS = (
    PREFERRED_LABEL,
    SKOS_XL + "prefLabel",
    LABEL,
    TERMS + "title",
    "http://schema.org/name",
    "https://schema.org/name",
)
SYNONYMS = (
    ALTERNATIVE_LABEL,
    SKOS_XL + "altLabel",
    EXACT_SYNONYM,
    OBO_IN_OWL + "hasSynonym",
    OBO_IN_OWL + "hasRelatedSynonym",
    OBO_IN_OWL + "hasNarrowSynonym",
    OBO_IN_OWL + "hasBroadSynonym",
    OBO + "IAO_0000118",  # "alternative label"
)
DEFINITIONS = (SKOS + "definition", OBO_DEFINITION, OBO_IN_OWL + "hasDefinition")
REMARKS = (SKOS + "scopeNote", COMMENT, TERMS + "description", "http://purl.org/dc/elements/1.1/description")
# Where a label or a definition is a resource, these give its text.
TEXT_OF_RESOURCE = (LITERAL_FORM, RDF + "value", LABEL)

# What our own exports add, so that they read back with their verdicts.
OWN_SCHEME = KINDOF + "scheme:"  # followed by the list's name
OWN_FORMAT = KINDOF + "format"  # on our own scheme. Without it, every link in the scheme is a verdict
OWN_ID = KINDOF + "id"  # the concept's id, where its URI does not give it
ACCEPTED = KINDOF + "acceptedBroader"  # stands beside the link itself; owl:Thing stands for "top level"
REJECTED = KINDOF + "rejectedBroader"
PROPOSED = KINDOF + "proposedBroader"
SAME_AS = KINDOF + "sameAs"  # from a term that became a synonym to the preferred concept
OWN_LABEL = KINDOF + "label"  # of such a term
VERDICT_MARKS = (ACCEPTED, REJECTED, SAME_AS, OWN_LABEL)
UNREVIEWED = "Unreviewed."  # the start of an editorial note
