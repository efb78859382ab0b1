import gzip
import time
from pathlib import Path

import pytest
from rdflib import Graph

from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.reading.vocabularies.files import is_vocabulary, read_vocabulary

PREFIXES = """
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
"""
THESAURUS = (
    PREFIXES
    + """
:scheme a skos:ConceptScheme ; skos:prefLabel "Boats"@en ; skos:hasTopConcept :vessel .
:vessel a skos:Concept ; skos:prefLabel "vessel"@en, "Schiff"@de ; skos:narrower :ferry, :tug .
:ferry a skos:Concept ; xl:prefLabel [ xl:literalForm "ferry"@en ], [ xl:literalForm "Fähre"@de ] ;
    xl:altLabel [ xl:literalForm "ferryboat"@en ] ; skos:definition [ rdf:value "It crosses."@en ] .
:tug a skos:Concept ; skos:prefLabel "harbor tug"@en, "harbour tug"@en-GB ; skos:broader :vessel, :elsewhere .
:Rowing%20boat a skos:Concept ; skos:broader :vessel .
:galley a skos:Concept ; skos:prefLabel "galley"@en ; owl:deprecated true .
"""
)
XML = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE rdf:RDF [{entities}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <owl:Class rdf:about="&ex;a"><rdfs:label>{label}</rdfs:label></owl:Class>
</rdf:RDF>"""
ENTITY = "<!ENTITY site 'http://example.org'> <!-- a comment --> <!ENTITY ex \"&site;/\">"


def saved(folder: Path, name: str, content: str | bytes) -> Path:
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def concepts(path: Path, language: str = "") -> dict[str, Concept]:
    found = read_vocabulary(path, language).concepts
    return {concept.id.removeprefix("http://example.org/"): concept for concept in found}


@pytest.mark.parametrize(
    ("name", "syntax"),
    [("a.ttl", "turtle"), ("a.rdf", "xml"), ("a.owl", "turtle"), ("a.json", "json-ld"), ("a.nt.gz", "nt")],
)
def test_a_thesaurus_reads_alike_in_every_syntax(tmp_path, name, syntax):
    content = Graph().parse(data=THESAURUS).serialize(format=syntax, encoding="utf-8")
    path = saved(tmp_path, name, gzip.compress(content) if name.endswith(".gz") else content)
    vocabulary = read_vocabulary(path)
    found = concepts(path)

    assert is_vocabulary(path)
    assert (vocabulary.kind, vocabulary.language, vocabulary.obsolete) == ("skos", "en", 1)
    assert {concept.label for concept in found.values()} == {"vessel", "ferry", "harbor tug", "Rowing boat"}
    assert [key for key, concept in found.items() if concept.is_top] == ["vessel"]
    assert found["ferry"].parents == ("http://example.org/vessel",)
    assert (found["ferry"].synonyms, found["ferry"].definition) == (("ferryboat",), "It crosses.")
    assert sorted(found["tug"].parents) == ["http://example.org/elsewhere", "http://example.org/vessel"]


def test_a_concept_falls_back_to_the_nearest_language_that_it_has(tmp_path):
    path = saved(tmp_path, "a.ttl", THESAURUS)

    german = concepts(path, "de-AT")
    assert [german[key].label for key in ("vessel", "ferry", "tug")] == ["Schiff", "Fähre", "harbor tug"]
    assert german["ferry"].synonyms == ()
    british = concepts(path, "en-gb")["tug"]
    assert (british.label, british.synonyms) == ("harbour tug", ("harbor tug",))
    assert ("label", "harbour tug", "en-GB") in british.texts
    with pytest.raises(KindofError, match=r'no labels in "fr".*en, de, en-GB'):
        read_vocabulary(path, "fr")


def test_a_few_english_labels_do_not_make_english_the_language(tmp_path):
    lines = [f':c{number} a skos:Concept ; skos:prefLabel "mot {number}"@fr .' for number in range(3)]
    path = saved(tmp_path, "a.ttl", PREFIXES + "\n".join(lines) + ':c0 skos:prefLabel "word"@en .')
    assert read_vocabulary(path).language == "fr"


def test_an_ontology_gives_named_classes_and_stated_links(tmp_path):
    ontology = """
    : a owl:Ontology ; owl:imports <other.ttl> .
    owl:Thing a owl:Class .
    :Tool a owl:Class ; rdfs:subClassOf owl:Thing ; rdfs:label "tool" ; obo:IAO_0000115 "It helps." .
    :Saw rdfs:subClassOf :Tool, [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Tooth ] ;
        rdfs:label "saw" ; oio:hasExactSynonym "handsaw" ; rdfs:comment "Ask Kim." .
    :Sharp a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf (:Tool :Saw) ] .
    :Adze rdfs:subClassOf oio:ObsoleteClass .
    :has a owl:ObjectProperty ; rdfs:label "has" .
    """
    saved(tmp_path, "other.ttl", PREFIXES + ":Other a owl:Class .")
    vocabulary = read_vocabulary(saved(tmp_path, "a.owl", PREFIXES + ontology))

    assert vocabulary.concepts == [
        Concept("http://example.org/Tool", "tool", definition="It helps.", is_top=True),
        Concept("http://example.org/Saw", "saw", ("handsaw",), parents=("http://example.org/Tool",)),
        Concept("http://example.org/Sharp", "Sharp"),
    ]
    assert (vocabulary.kind, vocabulary.obsolete) == ("owl", 1)
    assert "not opened: 1" in vocabulary.notes[-1]


def test_comments_define_where_nothing_else_does(tmp_path):
    path = saved(tmp_path, "a.ttl", PREFIXES + ':Saw a rdfs:Class ; rdfs:comment "It cuts." .')
    assert concepts(path)["Saw"].definition == "It cuts."


def test_concepts_without_a_full_uri_have_the_same_ids_in_any_file(tmp_path):
    text = PREFIXES + '<#top> a skos:Concept ; skos:narrower [ skos:prefLabel "a" ], [ skos:prefLabel "a" ] .'
    first = read_vocabulary(saved(tmp_path, "first.ttl", text))

    assert first == read_vocabulary(saved(tmp_path, "second.ttl", text))
    assert {concept.id for concept in first.concepts} == {"#top", "_:a", "_:a (2)"}


def test_obo_is_read_with_its_escapes_modifiers_and_comments(tmp_path):
    text = r"""format-version: 1.2
! a comment

[Term]
id: X:1
name: 2\,4-D {in braces} ! not the name
def: "Say \"no\"!\nTwice." [url:a\,b] {source="c"}
synonym: "weed ! killer" EXACT []
xref: Wikipedia:2\,4 "unclosed
is_a: X:2 {is_inferred="true"} ! two
relationship: part_of X:3
replaced_by: http://purl.obolibrary.org/obo/X_2

[Term]
id: X:2
name: two {source="c"}

[Term]
id: X:3
is_obsolete: true

[Typedef]
id: part_of
is_a: overlaps

[Instance]
id: X:4
"""
    vocabulary = read_vocabulary(saved(tmp_path, "a.obo", text.replace("\n", "\r\n")))

    assert vocabulary.concepts == [
        Concept("X:1", "2,4-D {in braces}", ("weed ! killer",), 'Say "no"! Twice.', ("X:2",)),
        Concept("X:2", "two"),
    ]
    assert (vocabulary.kind, vocabulary.obsolete) == ("obo", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_xml_is_read_with_its_own_entities_and_encoding(tmp_path, encoding):
    text = XML.format(encoding=encoding, entities=ENTITY, label="caf<![CDATA[é & ]]>bar")
    assert concepts(saved(tmp_path, "a.owl", text.encode(encoding)))["a"].label == "café & bar"


def test_an_entity_in_another_file_is_refused(tmp_path):
    other = saved(tmp_path, "other.txt", "elsewhere")
    text = XML.format(encoding="utf-8", entities=f'{ENTITY}<!ENTITY other SYSTEM "{other.as_uri()}">', label="&other;")
    with pytest.raises(KindofError, match=r"a\.owl, line 5: .* never opened"):
        read_vocabulary(saved(tmp_path, "a.owl", text))


def test_entities_that_expand_without_end_are_refused_quickly(tmp_path):
    levels = [f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9)]
    text = XML.format(encoding="utf-8", entities=ENTITY + f'<!ENTITY e0 "{"a" * 99}">' + "".join(levels), label="&e9;")
    start = time.process_time()
    with pytest.raises(KindofError, match="entities expand"):
        read_vocabulary(saved(tmp_path, "a.owl", text))
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.owl", '<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML.*Save as"),
        ("a.owl", "# made by hand\nPrefix(:=<http://example.org/>)", "functional.*Save as"),
        ("a.omn", "Prefix: : <http://example.org/>", "Manchester.*Save as"),
        ("a.xml", "<glossary>\n<term>a</term></glossary>", "not RDF/XML"),
        ("a.rdf", "<!DOCTYPE html>\n<html><p>Not found", "not RDF/XML"),
        ("a.rdf", XML.format(encoding="utf-8", entities=ENTITY, label="R & D"), "line 5: the XML"),
        ("a.ttl", "<a> <b> <c> .\n<a> <b> 'c", "line 2: the Turtle"),
        ("a.ttl", "", "no SKOS concepts"),
        ("a.jsonld", '{"@context": "context.jsonld", "@id": "a"}', "never opened"),
        ("a.jsonld", '{"@id": "a",\n}', "line 2: the JSON"),
        pytest.param("a.jsonld", '{"a:b":' * 20_000 + "1" + "}" * 20_000, "nested", id="deep"),
        ("a.obo", "[Term]\nid: X:1\n\n[Term]\nname: a", 'line 4: this .Term. has no "id:"'),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, message):
    with pytest.raises(KindofError, match=message):
        read_vocabulary(saved(tmp_path, name, content))


def test_other_json_and_text_are_no_vocabularies(tmp_path):
    assert not is_vocabulary(saved(tmp_path, "a.json", '[{"term": "a"}]'))
    assert not is_vocabulary(saved(tmp_path, "a.txt", "prefix\nsuffix"))
