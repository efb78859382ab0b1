"""rdflib reads every export, as a second opinion on the parser that kindof uses."""

from types import SimpleNamespace

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

from kindof.app.api import Workspace
from kindof.app.export.vocabularies.formats import to_owl, to_skos_turtle, to_skos_xml
from kindof.app.export.vocabularies.naming import checked_base_uri
from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.placement.proposer import Option
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

EX = Namespace("http://example.org/")
NEW = Namespace("https://example.org/new/")
OBO = Namespace("http://purl.obolibrary.org/obo/")
XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
KINDOF = Namespace("urn:kindof:")
PREFIXES = """
@prefix : <http://example.org/> .
@prefix new: <https://example.org/new/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xs: <http://www.w3.org/2001/XMLSchema#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix kindof: <urn:kindof:> .
"""
THESAURUS = r"""
:scheme a skos:ConceptScheme ; skos:hasTopConcept :vessel, :craft ; :size 007 ; :made [ :by "K\r\n<&>"^^xs:string ] .
:vessel a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "vessel"@en ; skos:narrower :ferry, :tug .
:craft a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "craft"@en ; :note "@en-gb" .
:ferry a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "ferry"@en, "Fähre"@de ; skos:broader :vessel ;
    skos:altLabel "ferryboat"@en .
:tug a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "tug"@en, "tugboat"@en-GB, "Schlepper"@de ;
    skos:broader :vessel, :elsewhere ; skos:related :ferry .
:raft a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "raft"@en .
"""
ONTOLOGY = """
: a owl:Ontology .
:Tool a owl:Class ; rdfs:label "tool"^^xs:string ; :note "x" .
:Blade a owl:Class ; rdfs:label "blade"^^xs:string ; rdfs:subClassOf :Tool .
:Saw a owl:Class ; rdfs:label "saw"^^xs:string ;
    rdfs:subClassOf :Tool, [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Blade ] .
[] a owl:Axiom ; owl:annotatedSource :Saw ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :Tool .
"""
TERMS = """format-version: 1.2
ontology: x

[Term]
id: X:1
name: tool

[Term]
id: X:2
name: saw
def: "It cuts." []
is_a: X:1
relationship: made_of X:1 {all_only="true"}
"""


@pytest.fixture(scope="module")
def shared_workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("vocabularies") / "workspace")


@pytest.fixture
def load(shared_workspace, tmp_path):
    """Add a file as a list, and give verdicts on it."""

    def load(file_name, content, *verdicts):
        path = tmp_path / file_name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        name = f"{tmp_path.name}-{path.stem}"
        shared_workspace.taxonomies.add(name, path)
        taxonomy = Taxonomy(shared_workspace.library, shared_workspace.library.names("lists")[name], None)
        for verdict in verdicts:
            taxonomy.give([verdict if isinstance(verdict, Verdict) else Verdict(*verdict)])
        return taxonomy

    return load


def hierarchy(taxonomy, **proposed):
    """With the given proposals in place of a model's."""

    def options(ids, reviewed, anywhere):
        return {key: [Option(proposed[key], 0.9)] for key in ids if key in proposed}

    proposer = SimpleNamespace(terms=list(proposed), options=options, count=lambda key: None, notes=[])
    return Hierarchy(taxonomy.decisions(), taxonomy.matcher(), None, proposer, anywhere=False)


def graph(data):
    if isinstance(data, str):
        return Graph().parse(data=PREFIXES + data)
    return Graph().parse(data=data, format="xml" if data.startswith(b"<?xml") else "turtle")


def difference(source, exported):
    """The triples added and removed, apart from those with blank nodes."""
    before, after = (
        {triple for triple in graph(data) if not any(term.n3().startswith("_:") for term in triple)}
        for data in (source, exported)
    )
    return after - before, before - after


def test_a_round_trip_changes_no_triple(load):
    thesaurus = hierarchy(load("boats.ttl", PREFIXES + THESAURUS), **{str(EX.raft): str(EX.craft)})
    for export in (to_skos_turtle, to_skos_xml):
        assert isomorphic(graph(export(thesaurus, "boats")), graph(THESAURUS))
        assert not graph(export(thesaurus, "boats", True))
    assert isomorphic(graph(to_owl(hierarchy(load("tools.owl", PREFIXES + ONTOLOGY)), "tools")), graph(ONTOLOGY))


def test_rdf_xml_keeps_its_base_and_its_relative_uris(load):
    source = """<?xml version="1.0"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#" {}>
      <Concept rdf:about="#a"><closeMatch rdf:resource="http://example.org/a?"/></Concept>
      <Concept rdf:ID="b"><broader rdf:resource="#a"/></Concept>
    </rdf:RDF>"""
    for name, base in (("a.rdf", ""), ("b.rdf", 'xml:base="http://example.org/b"')):
        text = source.format(base).encode()
        assert isomorphic(graph(to_skos_xml(hierarchy(load(name, text)), "a")), graph(text))


def test_a_new_concept_follows_the_habits_of_its_thesaurus(load):
    added = Verdict("add", "Car ferry", definition="It takes cars.")
    taxonomy = load("boats.ttl", PREFIXES + THESAURUS, added, ("accept", "car ferry", "ferry"), ("top", "raft"))
    changes = """
    new:car_ferry a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "Car ferry"@en ; skos:broader :ferry ;
        skos:definition "It takes cars."@en ; kindof:id "car ferry" .
    :ferry skos:narrower new:car_ferry .
    :scheme skos:hasTopConcept :raft .
    """
    marks = "new:car_ferry kindof:acceptedBroader :ferry . :raft kindof:acceptedBroader owl:Thing ."

    assert isomorphic(graph(to_skos_turtle(hierarchy(taxonomy), "boats", True, NEW)), graph(changes))
    assert isomorphic(graph(to_skos_xml(hierarchy(taxonomy), "boats", False, NEW)), graph(THESAURUS + changes + marks))


def test_moves_and_renames_remove_only_what_they_replace(load):
    verdicts = [("move", "tug", "ferry"), ("rename", "ferry", "ferryboat"), ("accept", "craft", "vessel")]
    standing = hierarchy(load("boats.ttl", PREFIXES + THESAURUS, *verdicts))
    added, removed = difference(THESAURUS, to_skos_turtle(standing, "boats"))

    assert removed == set(
        graph("""
        :tug skos:broader :vessel ; skos:related :ferry . :vessel skos:narrower :tug .
        :ferry skos:prefLabel "ferry"@en ; skos:altLabel "ferryboat"@en .
        :scheme skos:hasTopConcept :craft .
        """)
    )
    assert {(EX.tug, SKOS.broader, EX.ferry), (EX.ferry, SKOS.prefLabel, Literal("ferryboat", "en"))} < added

    for export in (to_skos_turtle, to_skos_xml):
        changes = export(standing, "boats", True)
        assert 'remove it from under "vessel"' in graph(changes).value(EX.tug, SKOS.editorialNote)
        assert b'remove its old label "ferry"' in changes[:600]


def test_dropped_and_merged_concepts_become_obsolete(load):
    standing = hierarchy(load("boats.ttl", PREFIXES + THESAURUS, ("same", "tug", "ferry"), ("drop", "craft")))
    added, removed = difference(THESAURUS, to_skos_turtle(standing, "boats"))

    assert added == set(
        graph("""
        :tug owl:deprecated true ; dct:isReplacedBy :ferry . :craft owl:deprecated true .
        :ferry skos:altLabel "tug"@en, "tugboat"@en-GB, "Schlepper"@de .
        """)
    )
    assert removed == set(
        graph(
            ":tug skos:broader :vessel, :elsewhere . :vessel skos:narrower :tug . :scheme skos:hasTopConcept :craft ."
        )
    )


def test_labels_stay_resources_in_skos_xl(load):
    source = """
    :a a skos:Concept ; xl:prefLabel :a-label . :a-label xl:literalForm "Boot"@de .
    :b a skos:Concept ; xl:prefLabel [ xl:literalForm "Kahn"@de ] ; skos:broader :a .
    """
    verdicts = [("rename", "Boot", "Schiff"), ("add", "Floß"), ("accept", "Floß", "Schiff")]
    exported = graph(to_skos_turtle(hierarchy(load("a.ttl", PREFIXES + source, *verdicts)), "a"))

    assert list(exported.objects(EX["a-label"], XL.literalForm)) == [Literal("Schiff", "de")]
    assert Literal("Floß", "de") in exported.objects(None, XL.prefLabel / XL.literalForm)


def test_a_moved_class_keeps_its_restrictions_and_loses_the_old_links_annotation(load):
    standing = hierarchy(load("tools.owl", PREFIXES + ONTOLOGY, ("move", "saw", "blade")))
    exported = graph(to_owl(standing, "tools"))

    assert {parent for parent in exported.objects(EX.Saw, RDFS.subClassOf) if isinstance(parent, URIRef)} == {EX.Blade}
    assert (None, RDF.type, OWL.Restriction) in exported
    assert (None, RDF.type, OWL.Axiom) not in exported


def test_obo_goes_out_as_owl_under_its_purls(load):
    standing = hierarchy(load("x.obo", TERMS, ("add", "jigsaw"), ("accept", "jigsaw", "saw"), ("add", "awl")))
    whole = graph(to_owl(standing, "x", False, NEW))
    changes = graph(to_owl(standing, "x", True, NEW))

    assert whole.value(OBO.X_2, OBO.IAO_0000115) == Literal("It cuts.")
    assert set(whole.subject_objects(RDFS.subClassOf)) == {(OBO.X_2, OBO.X_1), (NEW.jigsaw, OBO.X_2)}
    assert set(changes.subject_objects(RDFS.subClassOf)) == {(NEW.jigsaw, OBO.X_2)}
    assert set(changes.subjects(RDF.type, OWL.Class)) == {NEW.jigsaw, OBO.X_2}
    assert (OBO.X_2, SKOS.broader, OBO.X_1) in graph(to_skos_turtle(standing, "x"))


@pytest.mark.parametrize("base_uri", ["", NEW])
def test_an_export_reads_back_with_its_verdicts(load, base_uri):
    table = "term,parent\nanimal,\nDog,animal\nSea cow,\nhound,\nstone,\nfern,\n"
    verdicts = [("accept", "sea cow", "animal"), ("same", "hound", "dog"), ("top", "stone"), ("reject", "fern", "dog")]
    exported = to_skos_turtle(hierarchy(load("a.csv", table, *verdicts), fern="stone"), "a b", False, base_uri)
    fern = NEW.fern if base_uri else URIRef("urn:kindof:scheme:a%20b:fern")
    assert graph(exported).value(fern, SKOS.editorialNote) == Literal("Unreviewed. Proposed parent: stone.")
    assert (fern, KINDOF.proposedBroader, None) in graph(exported)
    assert (fern, SKOS.broader, None) not in graph(exported)

    taxonomy = load("b.ttl", exported)
    again = hierarchy(taxonomy)
    assert {key: again.placement(key).status for key in again.ids} == {
        "animal": "imported",
        "dog": "imported",
        "sea cow": "accepted",
        "hound": "same as",
        "stone": "top level",
        "fern": "unreviewed",
    }
    assert again.rejections() == [("fern", "dog")]
    assert isomorphic(graph(to_skos_turtle(again, "b")), graph(exported))

    assert Literal("Sea cow") in graph(to_skos_turtle(again, "b", True)).objects(None, SKOS.prefLabel)

    taxonomy.give([Verdict("reopen", "sea cow"), Verdict("reopen", "hound"), Verdict("accept", "fern", "animal")])
    revised = graph(to_skos_turtle(hierarchy(taxonomy), "b"))
    label = {node: str(text) for node, text in revised.subject_objects(SKOS.prefLabel)}
    assert {label[node] for node in revised.subjects(SKOS.broader)} == {"Dog", "fern"}
    assert {label[node] for node in revised.subjects(SKOS.editorialNote)} == {"Sea cow", "hound"}
    assert (None, SKOS.altLabel, None) not in revised


def test_the_first_releases_export_reads_back_with_its_verdicts(load):
    exported = """
    <urn:kindof:scheme:a> a skos:ConceptScheme ; skos:prefLabel "a" .
    <urn:kindof:scheme:a:animal> a skos:Concept ; skos:prefLabel "animal" ; skos:topConceptOf <urn:kindof:scheme:a> .
    <urn:kindof:scheme:a:sea%20cow> a skos:Concept ; skos:prefLabel "Sea cow" ; skos:altLabel "Manatee" ;
        skos:broader <urn:kindof:scheme:a:animal> .
    <urn:kindof:scheme:a:fern> a skos:Concept ; skos:prefLabel "fern" ;
        kindof:proposedBroader <urn:kindof:scheme:a:animal> ;
        skos:editorialNote "Unreviewed. Proposed parent: animal." .
    """
    again = hierarchy(load("a.ttl", PREFIXES + exported))
    statuses = {key: again.placement(key).status for key in again.ids}
    assert statuses == {"animal": "top level", "sea cow": "accepted", "manatee": "same as", "fern": "unreviewed"}


def test_a_new_concept_never_takes_a_uri_that_the_source_uses(load):
    standing = hierarchy(load("boats.ttl", PREFIXES + THESAURUS, ("add", "scheme"), ("top", "scheme")))
    assert (EX.scheme_2, RDF.type, SKOS.Concept) in graph(to_skos_turtle(standing, "boats", False, EX))


def test_a_base_uri_must_be_a_whole_address():
    assert checked_base_uri(" https://example.org/terms ") == "https://example.org/terms/"
    for wrong in ("terms", "example.org/terms/", "https://example.org/my terms/", "https://", "C:\\terms"):
        with pytest.raises(KindofError, match="cannot be a base URI"):
            checked_base_uri(wrong)
