from collections import Counter

import numpy as np
import pytest

from kindof.engine.datasets.gold import split_by_seed
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.datasets.pair_sets import LabelledPairs, split_pairs_by_seed
from kindof.engine.errors import KindofError

ENTRIES = [Entry(f"term {n}", "entity" if n < 10 else "concept", ("thing",)) for n in range(50)]


def labelled(rows):
    pairs = [(term, candidate) for term, candidate, _ in rows]
    grades = np.array([grade for _, _, grade in rows], float)
    return LabelledPairs(pairs, grades, relations=[""] * len(rows), graded=True)


def test_each_half_has_half_of_the_concepts_and_of_the_entities():
    halves = split_by_seed(ENTRIES, 0)
    assert Counter(halves["validation"] + halves["test"]) == Counter(ENTRIES)
    assert Counter(entry.kind for entry in halves["test"]) == {"concept": 20, "entity": 5}


def test_the_seed_decides_and_the_order_of_rows_does_not():
    assert split_by_seed(ENTRIES, 1) == split_by_seed(ENTRIES[::-1], 1) != split_by_seed(ENTRIES, 2)


@pytest.mark.parametrize(
    "forms",
    [
        ("dog", "dog"),
        ("bus", "buses"),
        ("body part", "body parts"),
        ("city", "cities"),
        ("field mouse", "field mice"),
        ("woman", "women"),
        ("t-cell", "t cells"),
    ],
)
def test_the_forms_of_a_term_stay_in_one_half(forms):
    entries = [Entry(term, "concept", ("thing",)) for term in (*forms, "oak", "elm")]
    for seed in range(10):
        assert sum(entry.term in forms for entry in split_by_seed(entries, seed)["test"]) in (0, 2)


def test_pairs_are_split_by_their_terms_and_keep_their_grades():
    rows = []
    for n in range(20):
        rows += [(f"term {n}", "thing", 9), (f"term {n}", "other", n / 10)]
    splits = split_pairs_by_seed(labelled(rows), 0)

    terms_by_split = []
    kept = []
    for part in splits.values():
        terms_by_split.append({term for term, _ in part.pairs})
        kept += [(*pair, grade) for pair, grade in zip(part.pairs, part.gold, strict=True)]
    assert [len(terms) for terms in terms_by_split] == [14, 2, 4]
    assert len(set().union(*terms_by_split)) == 20
    assert sorted(kept) == sorted(rows)
    assert split_pairs_by_seed(labelled(rows[::-1]), 0)["test"].pairs == splits["test"].pairs


def test_too_few_terms_are_refused():
    with pytest.raises(KindofError, match="too few terms"):
        split_by_seed([Entry("dog", "concept", ("pet",)), Entry("dogs", "concept", ("pet",))], 0)
    with pytest.raises(KindofError, match="too few terms"):
        split_pairs_by_seed(labelled([("dog", "pet", 9), ("dog", "cat", 1), ("oak", "tree", 9), ("oak", "elm", 1)]), 0)
