"""Whatever is written into a table comes back, however the table was saved."""

import csv
import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kindof.engine.datasets.gold_files import read_split
from kindof.engine.datasets.pair_files import read_labelled_pairs
from kindof.engine.datasets.term_files import read_term_table
from kindof.engine.errors import KindofError
from kindof.engine.reading.passages import Passages, ReadOptions

quickly = settings(derandomize=True, database=None, deadline=None, max_examples=40)
TERMS = st.sampled_from(["null", "na", "nan", "heart attack", "1,3-diene", "crohn's", '5" disk', "café", "犬", "c++"])
PAIRS = st.lists(st.tuples(TERMS, TERMS), min_size=1, max_size=6)
WAYS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t"),
        "end": st.sampled_from(["\n", "\r\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "above": st.sampled_from([[], [["My table"]], [["My table"], []], [[], ["# exported"]]]),
        "typed": st.sampled_from([str, str.upper, "{}  ".format]),
        "gaps": st.booleans(),
        "packed": st.booleans(),
    }
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


def saved(folder, header, rows, delimiter, end, encoding, above, typed, gaps, packed):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=end)
    writer.writerows(above)
    for row in [header, *rows]:
        writer.writerow(map(typed, row))
        if gaps:
            writer.writerow([])

    data = text.getvalue().encode(encoding)
    path = folder / ("table.csv.gz" if packed else "table.csv")
    path.write_bytes(gzip.compress(data) if packed else data)
    return path


@quickly
@given(PAIRS, WAYS)
def test_gold_sets_lists_and_corpora_come_back(folder, pairs, way):
    path = saved(folder, ["term", "hypernym"], pairs, **way)
    assert {(entry.term, name) for entry in read_split(path).entries for name in entry.hypernyms} == set(pairs)
    assert read_term_table(path).given_terms == [term for term, _ in pairs]
    passages = Passages([path], ReadOptions(columns=("hypernym",), keep_repeats=True))
    assert [passage.text.lower() for passage in passages] == [name for _, name in pairs]


@quickly
@given(PAIRS, st.integers(11, 100), st.sampled_from(".,"), WAYS)
def test_graded_pairs_come_back(folder, pairs, tenths, point, way):
    rows = [(*pair, f"{tenths // 10}{point}{tenths % 10}") for pair in pairs]
    labelled = read_labelled_pairs(saved(folder, ["term", "candidate", "grade"], rows, **way)).labelled
    assert (labelled.pairs, labelled.gold.tolist()) == (pairs, [tenths / 10] * len(pairs))


@quickly
@given(st.lists(st.sampled_from([*',;\t\n\n"|_ ', "term", "hypernym", "dog", "1", "Total", "entity", "```", "# "])))
def test_any_jumble_gives_whole_terms_or_a_message(folder, pieces):
    path = folder / "jumble.csv"
    path.write_text("".join(pieces))
    terms = []
    with suppress(KindofError):
        terms += read_term_table(path).given_terms
    with suppress(KindofError):
        terms += [name for entry in read_split(path).entries for name in (entry.term, *entry.hypernyms)]
    with suppress(KindofError):
        terms += [name for pair in read_labelled_pairs(path).labelled.pairs for name in pair]
    assert all(term and term == " ".join(term.lower().split()) for term in terms)
