"""Imports say how they read a table, ask where it could be read in two ways, and take the answers that they offer."""

import json
import re
import shlex

import pandas as pd
import pytest
from typer.testing import CliRunner

from kindof.app.api import KindofError, Workspace
from kindof.app.cli.main import cli
from kindof.app.export import tables

BIRDS = ["wren", "teal", "kite", "swift"]
LINES = "\n".join(BIRDS)
TRUE_PAIRS = {"wren": ("songbird",), "teal": ("duck",)}


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KINDOF_WORKSPACE", str(tmp_path / "workspace"))
    return Workspace(progress=False)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        if name.endswith(".xlsx"):
            rows = [line.split(",") for line in text.splitlines()]
            pd.DataFrame(rows).to_excel(tmp_path / name, header=False, index=False)
        else:
            (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def run(command):
    return CliRunner().invoke(cli, shlex.split(command), catch_exceptions=False)


def terms_of(workspace, name="birds"):
    return [concept.label for concept in workspace.library.term_list(workspace.id_of("lists", name)).concepts.values()]


def pairs_of(workspace):
    gold = workspace.library.gold(workspace.id_of("golds", "birds"))
    return {entry.term: entry.hypernyms for entries in gold.splits.values() for entry in entries}


def rows(template):
    return "".join(template.format(number=number, bird=bird) + "\n" for number, bird in enumerate(BIRDS, 1))


@pytest.mark.parametrize("name", ["birds.csv", "birds.xlsx"])
@pytest.mark.parametrize(
    ("header", "row", "roles"),
    [
        ("Concept", "{bird}", {"term": ["Concept"]}),
        ("Preferred label", "{bird}", {"term": ["Preferred label"]}),
        ("Field term,Definition", "{bird},a bird", {"term": ["Field term"], "definition": ["Definition"]}),
        ("Code,Label,Owner", "B{number},{bird},Ann", {"term": ["Label"], "id": ["Code"]}),
        (
            "Class ID,Preferred Label,Synonyms,Parents",
            "urn:{number},{bird},,urn:0",
            {"term": ["Preferred Label"], "id": ["Class ID"], "parent": ["Parents"], "synonyms": ["Synonyms"]},
        ),
    ],
)
def test_known_headings_get_their_roles_and_are_no_terms(empty, write, name, header, row, roles):
    facts = empty.taxonomies.add("birds", write(name, f"{header}\n{rows(row)}"))
    assert terms_of(empty) == BIRDS
    assert facts["tables"][0]["columns"] == roles


@pytest.mark.parametrize(
    ("name", "text", "question", "answer"),
    [
        ("a.txt", f"Field term\n{LINES}", "line 1", "--header 1"),
        ("a.txt", f"Vogelart\n{LINES}", "line 1", "--column term=Vogelart"),
        ("a.xlsx", f"Species\n{LINES.title()}", "line 1", "--header 1"),
        ("a.txt", f"species\n{LINES.title()}", "line 1", "--header 1"),
        ("a.csv", LINES.title(), "line 1", "--header 0"),
        ("a.csv", LINES.title(), "line 1", "--column 'term=column 1'"),
        ("a.txt", "Seen at the lake, May\n\n" + rows("{bird}."), "line 1", "--header 1"),
        ("a.txt", "to look for:\n" + rows("- {bird}"), "line 1", "--header 1"),
        ("a.txt", f"Lake\nTerm\n{LINES}", "line 2", "--header 2"),
        ("a.csv", "ring,vogel\n" + rows("R{number},{bird}"), "line 1", "--column term=vogel"),
        ("a.csv", "EU-2,Vogel\n" + rows("R{number},{bird}"), "line 1", "--column term=vogel"),
        ("a.csv", "short,vogel\n" + rows("RING,{bird}"), "line 1", "--column term=vogel"),
        ("a.csv", rows("R{number},{bird}"), '"column 1" holds numbers or codes', "--column 'term=column 2'"),
        ("a.csv", "Name,Label\n" + rows("x{bird},{bird}"), '"Name", "Label"', "--column term=label"),
    ],
)
def test_a_list_that_could_be_read_in_two_ways_is_asked_about(empty, write, name, text, question, answer):
    write(name, text)
    with pytest.raises(KindofError, match=f"{question}.*{answer.split()[0] if 'line' not in question else '--header'}"):
        run(f"list add birds {name}")
    assert f"Read {name}" in run(f"list add birds {name} {answer}").stdout
    assert [term.lower() for term in terms_of(empty)] == BIRDS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "bird,wren\n,teal\nfish,cod\n", "line 2: the columns could be the levels of an outline"),
        ("a.txt", "wren: a songbird\nteal: a duck", "line 1: each line may be a term and its definition"),
        ("a.txt", 'swift\n"wren\nteal\nkite"\n', "line 2: one term runs over several lines"),
    ],
)
def test_terms_are_not_dropped_or_merged_silently(empty, write, name, text, message):
    with pytest.raises(KindofError, match=message):
        empty.taxonomies.add("birds", write(name, text))


@pytest.mark.parametrize("text", ["wren\n- teal\n- kite\nswift", "1. wren\n1.1 teal\n1.2 kite\n2. swift"])
def test_an_outline_s_marks_are_no_part_of_its_terms(empty, write, text):
    assert list(empty.taxonomies.read(write("a.txt", text)).concepts) == BIRDS


def test_what_a_list_loses_is_said(empty, write):
    facts = empty.taxonomies.add("birds", write("a.txt", 'bird\nwren\nWren\n"bald" eagle\n'))
    assert terms_of(empty) == ["bird", "wren", '"bald" eagle']
    assert facts["tables"][0]["notes"] == [
        'Merged the rows that repeat a term: "wren".',
    ]


def test_a_file_is_the_same_list_only_if_it_is_read_in_the_same_way(empty, write):
    path = write("a.csv", "term,latin\nwren,troglodytes\nteal,anas\n")
    usual = empty.taxonomies.name_for(path)
    assert empty.taxonomies.name_for(path, columns={"term": "term"}) == usual
    assert terms_of(empty, empty.taxonomies.name_for(path, columns={"term": "latin"})) == ["troglodytes", "anas"]


def test_our_own_csv_comes_back_without_its_guard(empty, write):
    terms = ["-ase", "=sum", "'=quoted", "'tis", "@home", "'-5"]
    empty.taxonomies.add("birds", write("a.csv", tables.to_csv(pd.DataFrame({"term": terms}))))
    assert terms_of(empty) == terms


def test_gaps_among_strings_are_rows_without_a_term(empty):
    assert empty.taxonomies.add("birds", ["wren", None, float("nan"), "teal"])["terms"] == 2


def test_a_late_key_of_a_list_is_kept(empty, write):
    records = [{"term": f"bird {number}"} for number in range(1200)] + [{"term": "wren", "definition": "small"}]
    table = empty.taxonomies.read(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert table.rows[-1].cells == ["wren", "small"]


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("term,hypernym,Valid?\nwren,songbird,yes\nteal,duck,yes\nkite,toy,no", None, ""),
        ("wren,songbird,accepted\nteal,duck,accepted\nkite,toy,rejected", None, ""),
        ("term,parent,Agreed\nwren,songbird,yes\nteal,duck,yes\nkite,toy,no", '"Agreed"', "--column verdict=Agreed"),
        ("term,parent,notes\nwren,songbird,yes\nteal,duck,yes\nkite,toy,no", '"notes"', "--column verdict=notes"),
        ("term,parent,ok\nwren,songbird,x\nteal,duck,x\nkite,toy,", '"ok"', "--column verdict=ok --true x"),
        (
            "term,parent,link\nwren,songbird,isa\nteal,duck,isa\nteal,wing,has",
            '"link"',
            "--column verdict=link --true isa",
        ),
        ("wren,songbird,isa\nteal,duck,isa\nteal,wing,has", '"column 3"', "--column 'verdict=column 3' --true isa"),
        ("term,parent,habitat\nwren,songbird,hedge\nteal,duck,pond", '"habitat"', "--column ignore=habitat"),
        ("Bird,Family\nWren,Songbird\nTeal,Duck", "line 1", "--column term=Bird --column hypernyms=Family"),
        ("bird,bird group\nwren,songbird\nteal,duck", "line 1", "--column term=bird --column 'parent=bird group'"),
        ("term,parent,note\nwren,songbird,\nteal,duck,wrong", '"note"', "--column ignore=note"),
        ("wren,songbird,seen\nteal,duck,seen", '"column 3"', "--column 'ignore=column 3'"),
        ("Wren,Songbird\nTeal,Duck", "line 1", "--header 0"),
    ],
)
def test_only_true_pairs_become_gold(empty, write, text, question, answer):
    write("a.csv", text)
    if question:
        with pytest.raises(KindofError, match=question):
            run("gold add birds --split a.csv")
    assert "Read a.csv" in run(f"gold add birds --split a.csv {answer}").stdout
    assert pairs_of(empty) == TRUE_PAIRS


def test_a_table_that_may_start_with_its_hypernyms_is_asked_about(empty, write):
    path = write("a.csv", "songbird,wren\nsongbird,lark\nduck,teal\nduck,eider")
    with pytest.raises(KindofError, match="it may hold hypernyms"):
        empty.add_gold("birds", split=path)
    empty.add_gold("birds", split=path, columns={"term": "column 2"})
    assert pairs_of(empty) == {**TRUE_PAIRS, "lark": ("songbird",), "eider": ("duck",)}


def test_each_file_of_a_gold_set_can_have_its_own_roles(empty, write):
    files = {
        "validation": write("v.csv", "Bird,Family\nwren,songbird"),
        "test": write("t.csv", "Teal,Duck"),
        "candidates": write("c.csv", "Families\nDuck\nSongbird"),
    }
    columns = {"validation": {"term": "Bird", "hypernyms": "Family"}}
    with pytest.raises(KindofError, match="--candidates-header 1"):
        empty.add_gold("birds", **files, columns=columns)
    facts = empty.add_gold("birds", **files, columns=columns, header={"candidates": 1})
    assert (pairs_of(empty), facts["candidates"]) == (TRUE_PAIRS, 2)
    assert [reading["header"] for reading in facts["tables"]] == [1, 0, 1]


def test_terms_in_both_splits_are_reported_under_any_spelling(empty, write):
    write("v.csv", "term,hypernym\nsea-eagle,raptor\nwrens,songbird\nteal,duck")
    write("t.csv", "term,hypernym\nSea eagle,raptor\nwren,songbird")
    assert "(2): sea-eagle, wrens" in run("gold add birds --validation v.csv --test t.csv").stdout


def test_the_scorer_suits_the_files_unless_one_is_chosen(empty, write):
    table = write("a.csv", "term,hypernym\nwren,songbird\nteal,duck")
    semeval = {"split": write("terms.txt", "kite\nswift"), "split_gold": write("gold.txt", "raptor\nbird")}
    assert "textbook scorer" in run("gold add own --split a.csv").stdout
    assert empty.add_gold("task", **semeval)["scorer"] == "semeval"
    empty.add_gold("chosen", split=table, scorer="semeval")
    assert empty.add_gold("chosen", split=table)["scorer"] == "semeval"
    scorers = {name: empty.library.gold(gold_id).scorer for name, gold_id in empty.names("golds").items()}
    assert scorers == {"own": "textbook", "task": "semeval", "chosen": "semeval"}


def test_pairs_take_roles_too(empty, write):
    write("a.csv", "Votes,Upper,Lower\n9,duck,teal\n1,duck,wren")
    command = "pairs add birds --train a.csv --validation a.csv --test a.csv"
    with pytest.raises(KindofError, match="line 1"):
        run(command)
    said = run(f"{command} --column term=Lower --column candidate=Upper --column label=Votes").stdout
    assert 'term: "Lower"; candidate: "Upper"; label: "Votes"' in said
    assert empty.pairs.get("birds").splits["test"].pairs == [("teal", "duck"), ("wren", "duck")]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("term", "--column term=term"),
        ({"colour": "term"}, '"colour" is not a role'),
        ({"term": "bird"}, 'no column "bird". Give --column term=HEADING. It has "term", "latin"'),
        ({"term": ["term", "latin"]}, "only one column"),
        ({"term": "latin", "id": "latin"}, "cannot be both term and id"),
    ],
)
def test_a_choice_that_cannot_be_followed_is_refused(empty, write, columns, message):
    with pytest.raises(KindofError, match=re.escape(message)):
        empty.taxonomies.add("birds", write("a.csv", "term,latin\nwren,troglodytes\nteal,anas"), columns=columns)
