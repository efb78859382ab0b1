"""Tables and outlines in every layout give the same concepts."""

import pytest

from kindof.engine.errors import KindofError
from kindof.engine.reading.roles import LISTS, Choices
from kindof.engine.taxonomy.lists import contents
from kindof.engine.taxonomy.lists.reading import list_of, read_list

TREE = {"bird": [], "duck": ["bird"], "teal": ["duck"], "wren": ["bird"], "fish": [], "cod": ["fish"]}


@pytest.fixture
def read(tmp_path):
    def read(name, text, *columns, language=""):
        (tmp_path / name).write_text(text, "utf-8")
        return read_list(tmp_path / name, choices=Choices.of(LISTS, columns, None), language=language)

    return read


def parents(listed):
    concepts = listed.concepts
    return {concept.label: [concepts[key].label for key in concept.parents] for concept in concepts.values()}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "bird\n\tduck\n\t\tteal\n\twren\nfish\n\tcod"),
        ("a.txt", "bird\n  duck\n    teal\n  wren\n\nfish\n  cod"),
        ("a.txt", "bird\n duck\n  teal\n wren\nfish\n cod"),
        ("a.txt", "- bird\n  * duck\n    + teal\n  * wren\n- fish\n  * cod"),
        ("a.txt", "bird:\n- duck\n  - teal\n- wren\nfish:\n- cod"),
        ("a.txt", "1. bird\n1.1 duck\n1.1.1 teal\n1.2 wren\n2. fish\n2.1 cod"),
        ("a.txt", "1 bird\n1.1 duck\n1.1.1 teal\n1.2 wren\n2 fish\n2.1 cod"),
        ("a.txt", "bird\n├── duck\n│   └── teal\n└── wren\nfish\n└── cod"),
        ("a.md", "# Animals\n\n## bird\n- duck\n  - teal\n- wren\n\n## fish\n- cod"),
        ("a.txt", "bird\nbird > duck\nbird > duck > teal\nbird > wren\nfish > cod"),
        ("a.csv", "Path\nbird/duck/teal\nbird/wren\nfish/cod"),
        ("a.csv", "term,path\nteal,bird > duck\nwren,bird > wren\ncod,fish"),
        ("a.csv", "Level 1,Level 2,Level 3\nbird,duck,teal\nbird,wren,\nfish,cod,"),
        ("a.csv", "Level 3,Level 1,Level 2\nteal,bird,duck\n,bird,wren\n,fish,cod"),
        ("a.csv", "L1,L2,L3\nbird,,\n,duck,\n,,teal\n,wren,\nfish,,\n,cod,"),
        ("a.csv", "Tier 1,Tier 2,Tier 3\nbird,duck,teal\n,wren,\nfish,cod,"),
        ("a.csv", "bird,,\n,duck,\n,,teal\n,wren,\nfish,,\n,cod,"),
        ("a.csv", "Category,Subcategory,Term\nbird,duck,teal\nbird,,wren\nfish,,cod"),
        ("a.csv", "term,definition\nbird,flies\n  duck,\n    teal,\n  wren,\nfish,swims\n  cod,"),
        ("a.csv", "term,broader\nbird,\nduck,Birds\nteal,duck\nwren,bird\nfish,-\ncod,fish"),
        ("a.csv", "term,parent\nduck,bird\nteal,duck\nwren,bird\ncod,fish"),
        ("a.csv", "Parent ID,Concept ID,Name\n,1,bird\n1.0,2,duck\n2.0,3,teal\n1.0,4,wren\n0,5,fish\n5.0,6,cod"),
        ("a.csv", "term,category\nbird,\nduck,bird\nteal,duck\nwren,bird\nfish,\ncod,fish"),
    ],
)
def test_every_layout_gives_the_same_tree(read, name, text):
    listed = read(name, text)
    assert parents(listed) == TREE
    assert {concept.label for concept in listed.concepts.values() if concept.is_top} == {"bird", "fish"}


@pytest.mark.parametrize(
    "text",
    [
        "term,parent\nbird,\ngame,\nduck,bird; game",
        'term,parents\nbird,\ngame,\nduck,"bird, game"',
        "term,parent\nbird,\ngame,\nduck,bird\nduck,game",
        "term,parent 1,parent 2\nbird,,\ngame,,\nduck,bird,game",
        "id,term,parents\nA1,bird,\nA2,game,\nA3,duck,A1|A2",
        "id,term,parents\nA1,bird,\nA2,game,\nA3,duck,A1 A2",
        "level 1,level 2\nbird,duck\ngame,duck",
    ],
)
def test_a_concept_may_have_several_parents(read, text):
    listed = read("a.csv", text)
    assert parents(listed) == {"bird": [], "game": [], "duck": ["bird", "game"]}
    assert listed.notes == []


@pytest.mark.parametrize(
    "text",
    ["wren\n teal\nkite\nE. coli", "- wren\n- teal\n- kite\n- E. coli"],
)
def test_a_stray_space_or_a_bullet_on_every_line_makes_no_outline(read, text):
    assert parents(read("a.txt", text)) == {"wren": [], "teal": [], "kite": [], "E. coli": []}


def test_a_portal_s_table_keeps_its_ids_and_leaves_out_what_is_obsolete(read):
    listed = read(
        "a.csv",
        "Class ID,Preferred Label,Synonyms,Definitions,Obsolete,Parents,Owner\n"
        "urn:x:1,Bird,,Has feathers.,FALSE,http://www.w3.org/2002/07/owl#Thing,Ann\n"
        'urn:x:2,Crane,"Heron, false|Grus",A wader.,FALSE,urn:x:1|urn:x:4,\n'
        "urn:x:3,Crane,Grus,A machine.,false,http://www.w3.org/2002/07/owl#Thing,\n"
        "urn:x:4,Fowl,,,TRUE,urn:x:1,\n",
    )
    bird, wader, machine = listed.concepts.values()
    assert (wader.id, wader.synonyms, wader.definition) == ("urn:x:2", ("Heron, false", "Grus"), "A wader.")
    assert (wader.parents, machine.synonyms, machine.is_top) == (("urn:x:1",), ("Grus",), True)
    assert (listed.obsolete, listed.other_cells(bird.id)) == (1, {"Owner": "Ann"})
    assert 'Left out 1 link to a parent that is missing or obsolete: "Crane under urn:x:4".' in listed.notes


def test_capitals_and_definitions_tell_namesakes_apart_in_any_order(read):
    rows = ["SAD,a disorder", "sad,unhappy", "kite,a bird", "kite,a toy", "Wren,", "wren,a bird"]
    first = read("a.csv", "\n".join(["term,definition", *rows])).concepts
    second = read("a.csv", "\n".join(["term,definition", *reversed(rows)])).concepts
    assert len(first) == 5
    assert {key: first[key].definition for key in first} == {key: second[key].definition for key in second}
    assert len(list_of(["CO", "Co", "co", "sea\nduck", "SEA DUCK"]).concepts) == 3
    assert list_of(["sea\nduck"]).concepts["sea duck"].label == "sea duck"


def test_cycles_and_missing_parents_are_reported_and_the_rest_stands(read):
    listed = read("a.csv", "term,parent\nbird,\nduck,bird|teal\nteal,duck\nwren,brid\nkite,kite")
    assert parents(listed) == {"bird": [], "duck": ["bird"], "teal": ["duck"], "wren": [], "kite": []}
    assert listed.notes == [
        'Left out 1 link to a parent that is missing or obsolete: "wren under brid".',
        'Left out 2 links that would close a cycle: "duck under teal", "kite under kite".',
    ]


def test_a_chain_of_any_depth_is_read(read):
    rows = [f"t{number},t{(number + 1) % 3000}" for number in range(3000)]
    assert read("a.csv", "\n".join(["term,parent", *rows])).links == 2999


def test_a_column_that_only_looks_like_ids_or_parents_is_kept_as_it_is(read):
    listed = read("a.csv", "code,term,category\nA,wren,chapter 1\nA,teal,chapter 2")
    assert parents(listed) == {"wren": [], "teal": []}
    assert listed.other_cells("teal") == {"code": "A", "category": "chapter 2"}
    assert parents(read("a.csv", "term,category\nwren,bird\nteal,bird", "parent=category"))["wren"] == ["bird"]


def test_the_language_chooses_among_columns(read):
    text = "id,label@en,label@de,definition (de)\n1,wren,Zaunkönig,ein Vogel\n2,teal,Krickente,"
    wren = read("a.csv", text, language="de").concepts["1"]
    assert (wren.label, wren.definition) == ("Zaunkönig", "ein Vogel")
    with pytest.raises(KindofError, match="not a language tag"):
        read("a.csv", text, language="German")


def test_a_list_beyond_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(contents, "TAXONOMY_TERMS", 2)
    with pytest.raises(KindofError, match="has over 2 terms"):
        read("a.txt", "wren\nteal\nkite")
