"""Which noun phrases a corpus has, which of them are fragments, and which terms are characteristic of it."""

import itertools

import pytest

from kindof.app.api import Workspace
from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.noun_phrases import frequent_phrases
from kindof.engine.methods.candidates import Candidates
from kindof.engine.runs.filters import Filters, Pool
from kindof.engine.text.fragments import fragments

WORDINGS = [
    "small cell lung cancer",
    "non-small cell lung cancer",
    "lung cancer",
    "lung cancer",
    "gut disease",
    "chronic gut disease",
    "Zorbia flavescens",
    "a telescope",
    "telescopes",
    "12 mmol",
    "fifteen otters",
    "a significant gap",
    "the figure",
    "a quoll",
    "a numbat",
    "a bilby",
]
CLAUSES = [
    "glands such as the pancreas release the enzyme",
    "the path led north",
    "ponds contain algae",
    "we grew it in vitro despite frost",
    "we set the title xq:name",
    "we visit the moon Phobos",
]
FRAMES = itertools.product(("Ann wrote about", "Bob thought of", "It is in"), ("at dawn", "by then", "for us"))
GLOSSARY = "<dl><dt>bilby</dt><dd>a digger</dd><dt>rate of decay</dt><dd>a speed</dd></dl>"
EMPHASIS = "<p>See the <b>numbat</b>, the quoll, and the quoll again.</p>"


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    lines = []
    for opening, close in FRAMES:
        lines += [f"{opening} {wording} {close}, on day {day}." for day, wording in enumerate(WORDINGS)]
        lines += [f"{opening} it {close}, and {clause}." for clause in CLAUSES]
        lines += [f"{opening} 3 mmol {close}.", f"{opening} the rate of decay {close}."]
    folder = tmp_path_factory.mktemp("phrases")
    (folder / "text").mkdir()
    (folder / "text" / "notes.txt").write_text("\n\n".join(lines))
    (folder / "text" / "glossary.html").write_text(GLOSSARY + EMPHASIS)
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.add_corpus("text", folder / "text")
    return workspace.library.corpus(workspace.id_of("corpora", "text"))


def test_frequent_phrases_are_whole_and_hold_no_verb_number_or_function_word(text):
    phrases = {" ".join(text.words[list(ids)]) for ids in frequent_phrases(text, 5, 100)}
    assert phrases == {
        "lung cancer",
        "small cell lung cancer",
        "non-small cell lung cancer",
        "gut disease",
        "chronic gut disease",
        "zorbia flavescens",
        "significant gap",
    }


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"way station map": 9, "station map": 10}, {"station map"}),
        ({"way station map": 2, "station map": 2}, set()),  # too few to tell
        ({"old station map": 9, "station map": 20}, set()),
        ({"cell tumor": 20} | {f"{kind} cell tumor": 5 for kind in ("germ", "giant", "islet", "mast")}, {"cell tumor"}),
        ({"congenital heart disease": 10, "heart disease": 10}, set()),  # WordNet has it
        ({"vitro assay": 10}, {"vitro assay"}),
    ],
)
def test_a_fragment_hardly_occurs_outside_longer_phrases(counts, expected):
    assert fragments(counts) == expected


def test_a_stored_run_loses_its_fragments_unless_a_gold_set_lists_them(text):
    whole = ["gut disease", "lung cancer", "non-small cell lung cancer", "quoll", "small cell lung cancer"]
    candidates = Candidates.of(text, [*whole, "cell lung cancer", "flavescens", "vitro", "despite"])
    pool = Pool(candidates, text, Filters())
    assert pool.names.tolist() == whole
    assert "fragment" in pool.removed_by("cell lung cancer")

    listed = Filters(allowed=frozenset({"cell lung cancer"}))
    assert Pool(candidates, text, listed).names.tolist() == ["cell lung cancer"]
    assert "cell lung cancer" in Pool(candidates, text, Filters(nouns_only=False)).index


def test_characteristic_terms_are_whole_terms(text):
    terms = {term.lower() for term in characteristic_terms(text, 100)}
    assert {"lung cancer", "pancreas", "telescope", "zorbia flavescens", "rate of decay"} <= terms
    pieces = {
        "cell lung cancer",
        "flavescens",
        "cancer",
        "pancreas release",
        "path led north",
        "moon phobos",
        "title xq",
    }
    assert not terms & {*pieces, "vitro", "despite", "mmol", "figure", "significant gap", "fifteen otter"}


def test_defined_and_emphasised_terms_come_before_a_commoner_one(text):
    terms = characteristic_terms(text, 100)
    assert terms.index("bilby") < terms.index("numbat") < terms.index("quoll")
