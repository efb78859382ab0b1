"""Which concept of a new version is which of the old."""

import pytest

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.lists.reading import list_of
from kindof.engine.taxonomy.lists.versions import Predecessor, succeed


def aliases(old, new, reviewed=()):
    def by_id(concepts):
        return {concept.id: concept for concept in concepts}

    def are_different_words(*words):
        return set(words) == {"ileum", "ilium"}

    succession = succeed(Predecessor(by_id(old), by_id(reviewed), {}), by_id(new), are_different_words)
    return {key: former.now for key, former in succession.former.items() if former.now}


def terms(*labels):
    return list_of(labels).concepts.values()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("black hole", "black holes"),
        ("bodies of water", "body of water"),
        ("x ray", "x-ray"),
        ("night-jar", "nightjar"),
        ("athsma", "athsam"),
        ("liver desease", "liver disease"),
        ("tumour", "tumor"),
    ],
)
def test_a_respelled_term_is_the_same_concept(old, new):
    assert aliases(terms(old), terms(new)) == {old: new}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["hepatitis a"], ["hepatitis b"]),
        (["type 1 diabetes"], ["type 2 diabetes"]),
        (["hypertension"], ["hypotension"]),
        (["ileum"], ["ilium"]),
        (["cat"], ["bat"]),
        (["1,2-diol"], ["12-diol"]),
        (["alkune"], ["alkane", "alkene"]),
    ],
)
def test_a_doubtful_likeness_is_no_match(old, new):
    assert aliases(terms(*old), terms(*new)) == {}


def test_with_ids_on_both_sides_a_like_label_is_another_concept():
    assert aliases([Concept("K1", "desease")], [Concept("K2", "disease")]) == {}


def test_namesakes_follow_their_definitions():
    old = [Concept("kite", "kite", definition="a toy")]
    new = [Concept("K1", "kite", definition="a bird"), Concept("K2", "kite", definition="a toy")]
    assert aliases(old, new) == {"kite": "K2"}


def test_a_concept_that_was_added_here_is_known_by_its_uri_or_its_label():
    new = [Concept("https://example.org/sea_duck", "Marine ducks"), Concept("https://example.org/7", "Waders")]
    found = aliases([], new, reviewed=terms("sea duck", "wader"))
    assert found == {"sea duck": "https://example.org/sea_duck", "wader": "https://example.org/7"}
