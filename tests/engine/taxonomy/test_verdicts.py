import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from kindof.engine.errors import KindofError
from kindof.engine.store.catalog import Catalog
from kindof.engine.store.store import Store
from kindof.engine.taxonomy import verdicts
from kindof.engine.taxonomy.verdicts import Origin, Verdict


@pytest.fixture
def catalog(tmp_path):
    return Catalog(Store(tmp_path))


def give(catalog, *rows, **origin):
    """Give one batch, whose verdicts are written as "accept cat animal". Returns the revision after it."""
    batch = [Verdict(*row.split()) for row in rows]
    verdicts.give(catalog, "list", batch, Origin(**origin))
    return verdicts.read(catalog, "list").revision


def test_later_verdicts_change_earlier_ones_and_undo_takes_back_a_whole_batch(catalog):
    give(catalog, "accept cat animal", "accept cat pet", "top animal")
    give(catalog, "reject cat pet", "accept animal being")
    now = verdicts.read(catalog, "list")
    assert now.links() == {"cat": ["animal"], "animal": ["being"]}
    assert now.rejected == {("cat", "pet")}
    assert now.top == set()

    verdicts.undo(catalog, "list")
    now = verdicts.read(catalog, "list")
    assert now.links() == {"cat": ["animal", "pet"]}
    assert now.rejected == set()
    assert now.top == {"animal"}

    verdicts.undo(catalog, "list")
    with pytest.raises(KindofError, match="no verdict"):
        verdicts.undo(catalog, "list")


def test_a_synonym_hands_its_children_to_the_preferred_term(catalog):
    give(catalog, "accept taxi auto", "same auto car", "accept car vehicle")
    assert verdicts.read(catalog, "list").links() == {"taxi": ["car"], "car": ["vehicle"]}


def test_reopening_forgets_only_that_term(catalog):
    give(catalog, "accept cat pet", "reject cat tool", "reject dog tool")
    give(catalog, "reopen cat")
    now = verdicts.read(catalog, "list")
    assert now.is_placed("cat") is False
    assert now.rejected == {("dog", "tool")}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("accept c a", "below itself"),
        ("accept c x", "below itself"),
        ("same c a", "below itself"),
        ("same a x", "already marked"),
        ("accept a x", "already marked"),
        ("accept a a", "two different terms"),
        ("accept a", "two different terms"),
        ("approve a b", "one of"),
    ],
)
def test_a_verdict_that_cannot_hold_is_refused_with_its_whole_batch(catalog, row, message):
    give(catalog, "accept a b", "accept b c", "same x a")
    with pytest.raises(KindofError, match=message):
        give(catalog, "top z", row)
    assert verdicts.read(catalog, "list").revision == 1


def test_nobody_overwrites_or_undoes_a_verdict_that_they_have_not_seen(catalog):
    theirs = give(catalog, "accept cat pet", seen=0)
    with pytest.raises(KindofError, match="Someone else has just decided on “cat”"):
        give(catalog, "top cat", seen=0)
    give(catalog, "reject dog tool", seen=0, author="me")
    give(catalog, "accept dog pet", seen=0, author="me")
    with pytest.raises(KindofError, match="Someone else"):
        verdicts.undo(catalog, "list", str(theirs))
    give(catalog, "top cat", seen=theirs)
    assert verdicts.read(catalog, "list").top == {"cat"}


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        ("accept car vehicle", "reject auto vehicle"),
        ("reject auto vehicle", "accept car vehicle"),
        ("accept taxi cab", "same cab taxi"),
    ],
)
def test_nobody_overwrites_an_unseen_verdict_by_way_of_a_synonym(catalog, theirs, mine):
    seen = give(catalog, "same auto car")
    latest = give(catalog, theirs, seen=seen)
    with pytest.raises(KindofError, match="Someone else"):
        give(catalog, mine, seen=seen)
    assert give(catalog, mine, seen=latest) == 3


def test_of_visitors_who_decide_or_undo_at_the_same_moment_exactly_one_succeeds(catalog):
    def successes(act):
        with ThreadPoolExecutor(4) as pool:
            attempts = [pool.submit(act, number) for number in range(4)]
        errors = [attempt.exception() for attempt in attempts]
        assert all(isinstance(error, KindofError | None) for error in errors)
        return errors.count(None)

    give(catalog, "top pet")
    assert successes(lambda number: give(catalog, f"accept cat parent{number}", seen=1)) == 1
    successes(lambda _: verdicts.undo(catalog, "list", "2"))
    assert list(verdicts.read(catalog, "list").batches) == [1]
    assert len(catalog.journal("list")) == 3


@pytest.mark.parametrize("row", ["accept cat animal", "reject cat pet", "same cat pet", "top cat", "reopen cat"])
def test_a_verdict_that_is_given_twice_is_stored_once(catalog, row):
    give(catalog, "accept cat pet")
    assert give(catalog, row, seen=1) == 2
    assert give(catalog, row, seen=1) == 2


def test_a_batch_that_is_sent_again_does_not_override_what_came_after_it(catalog):
    give(catalog, "accept cat pet", id="first")
    give(catalog, "reject cat pet", id="second")
    assert give(catalog, "accept cat pet", id="first") == 2


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_verdicts_makes_a_cycle_or_strands_a_term(catalog, seed):
    chance = random.Random(seed)
    terms = "abcde"
    for _ in range(120):
        action = chance.choice(["accept", "accept", "same", "same", "reject", "top", "reopen", "undo"])
        with suppress(KindofError):
            if action == "undo":
                verdicts.undo(catalog, "list")
            else:
                term, other = chance.sample(terms, 2)
                give(catalog, f"{action} {term} {other}")

        now = verdicts.read(catalog, "list")
        synonym_links = {synonym: [other] for synonym, other in now.same.items()}
        for term in terms:
            assert term not in verdicts.ancestors(synonym_links, term)
            assert term not in verdicts.ancestors(now.links(), term)
            assert now.is_placed(term) == (term in now.links() or term in now.top or term in now.same)
