import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies.concepts import Concept, TaggedText
from kindof.engine.store.catalog import Catalog
from kindof.engine.store.store import Store
from kindof.engine.taxonomy import proposals, ruling
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.placement.proposer import Option
from kindof.engine.taxonomy.verdicts import Origin, Verdict
from kindof.engine.workspace.taxonomies import Taxonomy


class Listed:
    """A version of a term list, from links such as "cat<animal" and bare terms."""

    journal_id = id = "list"
    kind = "table"
    language = "en"

    def __init__(self, text, former=None, concepts=()):
        links = [entry.split("<") for entry in text.split()]
        self.children = {}
        parents = {term: () for link in links for term in link}
        for child, parent in (link for link in links if len(link) == 2):
            parents[child] += (parent,)
            self.children.setdefault(parent, []).append(child)
        self.concepts = {
            term: Concept(term, term, parents=above, is_top=not above and term in self.children)
            for term, above in parents.items()
        } | {concept.id: concept for concept in concepts}
        self.former = {key: SimpleNamespace(label=key, now=now) for key, now in (former or {}).items()}
        self.aliases = {key: now for key, now in (former or {}).items() if now}


@pytest.fixture
def catalog(tmp_path):
    return Catalog(Store(tmp_path))


@pytest.fixture
def open_list(catalog, monkeypatch):
    """Opens a version of the list. `options` gives each term's parents with their chances."""

    def open_version(text="", options=None, **about):
        listed = Listed(text, **about)
        ranked = {term: [Option(*pair) for pair in chances.items()] for term, chances in (options or {}).items()}
        proposer = SimpleNamespace(terms=list(ranked), asked=[])
        proposer.options = lambda terms, *_: proposer.asked.extend(terms) or ranked
        monkeypatch.setattr(Taxonomy, "_proposals", lambda _: SimpleNamespace(proposer=lambda: proposer))
        return Taxonomy(SimpleNamespace(catalog=catalog, term_list=lambda _: listed, asked=proposer.asked), "", None)

    return open_version


@pytest.fixture
def flat(open_list):
    return open_list("cat dog car auto cab taxi pet a b c x")


def give(taxonomy, *rows, **origin):
    """Give one batch, whose verdicts are written as "accept cat animal". Returns the revision after it."""
    taxonomy.give([Verdict(*row.split()) for row in rows], Origin(**origin))
    return taxonomy.decisions().revision


def places(taxonomy):
    hierarchy = taxonomy.hierarchy()
    placements = map(hierarchy.placement, hierarchy.ids)
    return {placement.term: " ".join([placement.shown_status, *placement.parents]) for placement in placements}


def test_later_verdicts_change_earlier_ones_and_undo_takes_back_a_whole_batch(flat):
    give(flat, "accept cat animal", "accept cat pet", "top animal")
    before = flat.decisions()
    give(flat, "reject cat pet", "accept animal being")
    now = flat.decisions()
    assert now.links() == {"cat": ["animal"], "animal": ["being"]}
    assert now.rejected == {("cat", "pet")}
    assert not now.top
    assert before.links() == {"cat": ["animal", "pet"]}  # a reader's copy stays as it was

    flat.undo()
    now = flat.decisions()
    assert now.links() == {"cat": ["animal", "pet"]}
    assert now.rejected == set()
    assert list(now.top) == ["animal"]
    assert not now.has("being")

    flat.undo()
    with pytest.raises(KindofError, match="no verdict"):
        flat.undo()


def test_a_synonym_hands_its_children_to_the_preferred_term(flat):
    give(flat, "accept taxi auto", "same auto car", "accept car vehicle")
    assert flat.decisions().links() == {"taxi": ["car"], "car": ["vehicle"]}
    assert flat.hierarchy().children("car") == ["taxi"]


def test_reopening_forgets_only_that_term(flat):
    give(flat, "accept cat pet", "reject cat tool", "reject dog tool")
    give(flat, "reopen cat")
    assert "cat" in flat.decisions().waiting
    assert flat.hierarchy().rejections() == [("dog", "tool")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("accept c a", "below itself"),
        ("accept c x", "below itself"),
        ("move c a", "below itself"),
        ("same c a", "below itself"),
        ("same a x", "already marked"),
        ("accept a x", "already marked"),
        ("accept a a", "two different terms"),
        ("accept a", "two different terms"),
        ("approve a b", "one of"),
        ("rename cat", "1 to 300 characters"),
        ("add Cat", "on the list already"),
        ("same cab taxxi", "“taxxi” is not on the list.*Did you mean “taxi”"),
        ("drop taxxi", "Did you mean “taxi”"),
    ],
)
def test_a_verdict_that_cannot_hold_is_refused_with_its_whole_batch(flat, row, message):
    give(flat, "accept a b", "accept b c", "same x a")
    with pytest.raises(KindofError, match=message):
        give(flat, "top z", row)
    assert flat.decisions().revision == 1
    assert not flat.decisions().has("z")


def test_nobody_overwrites_or_undoes_a_verdict_that_they_have_not_seen(flat):
    theirs = give(flat, "accept cat pet", seen=0)
    with pytest.raises(KindofError, match="Someone else has just decided on “cat”"):
        give(flat, "top cat", seen=0)
    give(flat, "reject dog tool", seen=0, author="me")
    give(flat, "accept dog pet", seen=0, author="me")
    with pytest.raises(KindofError, match="Someone else"):
        flat.undo(str(theirs))
    give(flat, "top cat", seen=theirs)
    assert list(flat.decisions().top) == ["cat"]


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        ("accept car vehicle", "reject auto vehicle"),
        ("reject auto vehicle", "accept car vehicle"),
        ("accept taxi cab", "same cab taxi"),
    ],
)
def test_nobody_overwrites_an_unseen_verdict_by_way_of_a_synonym(flat, theirs, mine):
    seen = give(flat, "same auto car")
    latest = give(flat, theirs, seen=seen)
    with pytest.raises(KindofError, match="Someone else"):
        give(flat, mine, seen=seen)
    assert give(flat, mine, seen=latest) == 3


def test_of_servers_that_decide_or_undo_at_the_same_moment_exactly_one_succeeds(open_list, catalog):
    servers = [open_list("cat pet") for _ in range(4)]

    def successes(act):
        with ThreadPoolExecutor(4) as pool:
            attempts = [pool.submit(act, number) for number in range(4)]
        errors = [attempt.exception() for attempt in attempts]
        assert all(isinstance(error, KindofError | None) for error in errors)
        return errors.count(None)

    give(servers[0], "top pet")
    assert successes(lambda number: give(servers[number], f"accept cat parent{number}", seen=1)) == 1
    successes(lambda number: servers[number].undo("2"))
    assert list(servers[0].decisions().batches) == [1]
    assert len(catalog.journal("list")) == 3


@pytest.mark.parametrize(
    "row",
    [
        *("accept cat animal", "reject cat pet", "same cat pet", "top cat", "reopen cat"),
        *("add lion", "add lion cat", "rename cat feline", "drop cat", "move cat dog", "unreject cat tool"),
    ],
)
def test_a_verdict_that_is_given_twice_is_stored_once(flat, row):
    give(flat, "accept cat pet", "reject cat tool")
    assert give(flat, row, seen=1) == 2
    assert give(flat, row, seen=1) == 2


def test_a_batch_that_is_sent_again_does_not_override_what_came_after_it(flat):
    give(flat, "accept cat pet", id="first")
    give(flat, "reject cat pet", id="second")
    assert give(flat, "accept cat pet", id="first") == 2


def test_only_new_entries_are_replayed_unless_the_journal_was_replaced(flat, catalog, monkeypatch):
    give(flat, "accept cat pet")
    replayed = []
    replay = ruling.replay
    monkeypatch.setattr(ruling, "replay", lambda *given: replayed.append(given[1][0].term) or replay(*given))
    give(flat, "top dog")
    flat.undo()
    give(flat, "top car")
    assert replayed == ["dog", "car"]

    catalog.forget_journal("list")
    catalog.append("list", {"verdicts": [["accept", "cab", "motor car", "Motor Car"]]}, len)  # as the release wrote it
    assert flat.decisions().links() == {"cab": ["motor car"]}
    assert flat.hierarchy().label("motor car") == "Motor Car"


def test_imported_links_never_wait_but_can_be_moved_rejected_and_put_back(open_list):
    taxonomy = open_list("cat<pet cat<hunter cat<animal pet<animal hunter<animal")
    assert taxonomy.hierarchy().queue == []
    assert places(taxonomy)["cat"] == "imported pet hunter animal"  # though "pet" implies "animal"
    taxonomy.give([Verdict("move", "cat", "Feline", instead_of="hunter")])
    assert places(taxonomy)["cat"] == "accepted pet animal feline"
    give(taxonomy, "move cat hunter")
    assert places(taxonomy)["cat"] == "accepted hunter"
    assert "feline" not in places(taxonomy)
    give(taxonomy, "reject cat hunter")
    assert taxonomy.hierarchy().waiting == 1
    give(taxonomy, "unreject cat hunter")
    assert taxonomy.hierarchy().children("hunter") == ["cat"]
    give(taxonomy, "reopen cat")
    assert taxonomy.hierarchy().changes() == []


def test_the_children_of_a_dropped_or_merged_concept_are_kept(open_list):
    taxonomy = open_list("cat<pet dog<pet pet<animal bee<insect insect<bug bug<animal")
    give(taxonomy, "drop pet", "same bug insect")
    assert taxonomy.hierarchy().children("animal") == ["cat", "dog", "insect"]
    changed = {change.before.id: change for change in taxonomy.hierarchy().changes()}
    assert set(changed) == {"pet", "cat", "dog", "bug", "insect"}
    assert changed["bug"][1:] == (None, "insect")
    assert changed["insect"].after == Concept("insect", "insect", synonyms=("bug",), parents=("animal",))
    give(taxonomy, "drop animal")
    assert taxonomy.hierarchy().roots() == ["cat", "dog", "insect"]
    assert taxonomy.hierarchy().waiting == 0


def test_an_added_term_belongs_to_the_vocabulary_once_it_is_reviewed(open_list):
    taxonomy = open_list("cat<animal")
    taxonomy.give([Verdict("add", "Dog", definition="It barks.", synonyms=["hound"], cells={"Owner": "Ann"})])
    assert taxonomy.hierarchy().changes() == []
    assert [concept.id for concept in taxonomy.hierarchy().concepts()] == ["cat", "animal"]
    give(taxonomy, "accept hounds animals")
    hierarchy = open_list("cat<animal").hierarchy()
    assert [change.after for change in hierarchy.changes()] == [
        Concept("dog", "Dog", ("hound",), "It barks.", ("animal",))
    ]
    assert hierarchy.other_cells("dog") == {"Owner": "Ann"}


def test_renaming_changes_one_language_and_the_name_that_can_be_typed(open_list):
    texts = (TaggedText("label", "Nova", "de"), TaggedText("label", "Nova", "en"))
    taxonomy = open_list("star", concepts=[Concept("urn:1", "Nova", texts=texts)])
    give(taxonomy, "rename nova Outburst")
    give(taxonomy, "accept outbursts star")
    assert taxonomy.hierarchy().concept("urn:1").texts == (texts[0], TaggedText("label", "Outburst", "en"))
    assert taxonomy.hierarchy().search("outb") == taxonomy.hierarchy().children("star") == ["urn:1"]


def test_verdicts_follow_a_concept_into_later_versions_and_lie_dormant_where_they_cannot_hold(open_list):
    first = open_list("cat dog pet bird kiwi tool axe saw")
    give(first, "accept cat pet", "accept dog hound", "accept bird kiwi", "accept axe tool", "top saw")
    second = open_list("felis dog pet kiwi<bird axe saw<pet", former={"cat": "felis", "tool": ""})
    assert places(second) == {
        "felis": "accepted pet",
        "dog": "accepted hound",
        "hound": "unreviewed",
        "pet": "imported",
        "kiwi": "imported bird",  # the accepted link would close a cycle
        "bird": "imported",
        "axe": "unreviewed",
        "saw": "imported pet",
    }
    assert places(open_list("cat dog pet bird kiwi tool axe saw")) == places(first)
    give(second, "accept axe Tool")
    assert [second.hierarchy().label(step.term) for step in second.hierarchy().path("axe")] == ["Tool", "axe"]


def test_a_label_that_two_concepts_share_is_refused_with_their_parents_and_ids(open_list):
    twins = [Concept("urn:1", "Mercury", parents=("planet",)), Concept("urn:2", "Mercury", parents=("metal",))]
    taxonomy = open_list("planet metal crater", concepts=twins)
    with pytest.raises(KindofError, match=r"under “planet” \(id urn:1\); “Mercury” under “metal” \(id urn:2\)"):
        give(taxonomy, "accept crater mercury")
    give(taxonomy, "accept crater urn:1")
    assert taxonomy.hierarchy().close_to("plannet") == ["planet"]
    assert taxonomy.hierarchy().close_to("planets") == []


def test_proposals_make_no_cycle_leave_doubtful_terms_unplaced_and_gather_groups(open_list):
    options = {
        "cat": {"pet": 0.9},
        "pet": {"cat": 0.6, "being": 0.3},
        "dog": {"being": 0.5, "dogs": 0.4},
        "volcano": {"cat": 0.05},
    }
    hierarchy = open_list("cat pet dog dogs volcano", options).hierarchy()
    assert [(placement.term, *placement.parents) for placement in hierarchy.next_up(4)] == [
        ("cat", "pet"),
        ("dog", "being"),
        ("pet", "being"),
        ("volcano",),
    ]
    assert hierarchy.options("volcano") == [Option("cat", 0.05)]
    assert hierarchy.options("dog") == [Option("being", 0.5)]  # its own plural is no parent
    assert hierarchy.groups() == {"being": ["dog", "pet"]}
    assert hierarchy.roots() == ["being", "dogs", "volcano"]


def test_nothing_unreviewed_is_proposed_above_an_imported_concept(open_list):
    taxonomy = open_list("cat<pet pet<animal feline", {"cat": {"feline": 0.35, "beast": 0.33, "animal": 0.32}})
    give(taxonomy, "reject cat pet")
    assert places(taxonomy)["cat"] == "unreviewed animal"


def test_only_the_front_of_a_long_queue_is_ranked_until_another_term_is_asked_about(open_list, monkeypatch):
    monkeypatch.setattr(proposals, "WINDOW", 2)
    options = {"a": {"b": 0.9}, "b": {"c": 0.8}, "c": {"d": 0.7}, "d": {"a": 0.6, "e": 0.2}}
    taxonomy = open_list("e d c b a", options)
    hierarchy = taxonomy.hierarchy()
    assert [placement.term for placement in hierarchy.next_up(5)] == taxonomy.library.asked == ["a", "b"]
    assert [step.term for step in hierarchy.path("a")] == ["e", "d", "c", "b", "a"]


VOCABULARY = [
    Concept("1", "Comets"),
    Concept("2", "Centres of mass", synonyms=("Barycentre",)),
    Concept("3", "Active galactic nuclei", texts=(TaggedText("label", "Aktiver Galaxienkern", "de"),)),
    Concept("4", "X-ray binary stars"),
    Concept("5", "Ångström exponent"),
    Concept("6", "Cosmic microwave background (CMB)"),
    Concept("7", "Mercury (planet)"),
    *(
        Concept(label.lower(), label)
        for label in ("Co", "aids", "physic", "DNA", "glass", "Body parts", "Type 12", "GP")
    ),
    *(Concept(label, label) for label in ("Solar wind", "Stellar wind", "The Sun", "Galaxies")),
]


def test_a_term_is_looked_for_under_every_spelling_but_never_taken_for_another_word(open_list):
    sure = {
        **{"comet": "1", "COMETS": "1", "centre of mass": "2", "barycentres": "2", "active galactic nucleus": "3"},
        **{"aktiver Galaxienkern": "3", "Xray binary star": "4", "x ray binary stars": "4", "angstrom exponent": "5"},
        **{"CMB": "6", "cosmic microwave background": "6", "dna": "dna", "body part": "body parts"},
    }
    sure["Sun"] = "The Sun"
    likely = {
        **{"center of mass": "2", "AGN": "3", "AGNs": "3", "active galactic nuclei (AGN)": "3"},
        **{"mercury": "7", "glasses": "glass"},
    }
    others = ["CO", "AIDS", "physics", "type 1-2", "GPS", "SW", "comet tail"]
    matcher = open_list(concepts=VOCABULARY).matcher()
    assert matcher.close_to("galxy", 3) == ["Galaxies"]
    assert {name: matcher.find(name) for name in [*sure, *likely, *others]} == {
        **{name: ((term,), True) for name, term in sure.items()},
        **{name: ((term,), False) for name, term in likely.items()},
        **dict.fromkeys(others, ((), False)),
    }


def test_new_terms_are_added_once_and_only_a_less_sure_match_waits(open_list):
    taxonomy = open_list("", {"agn": {"1": 0.8}}, concepts=[replace(concept, is_top=True) for concept in VOCABULARY])
    terms = [Concept(label, label) for label in ("comet", "AGN", "CO", "quasar")]
    arrivals = taxonomy.add_terms(terms)
    assert [arrival[1:] for arrival in arrivals] == [
        ("1", "already there"),
        ("agn", "added"),
        ("co (2)", "added"),
        ("quasar", "added"),
    ]
    first = taxonomy.hierarchy().placement("agn")
    assert (first.same_as, first.parents) == (("3",), ())
    assert taxonomy.hierarchy().options("agn") == [Option("1", 0.8)]

    give(taxonomy, "reject agn 3", "drop quasar")
    assert places(taxonomy)["agn"] == "unreviewed 1"
    outcomes = [arrival.outcome for arrival in taxonomy.add_terms(terms)]
    assert outcomes == ["already there", "added before", "added before", "dropped"]
    assert taxonomy.decisions().revision == 2


@pytest.mark.parametrize("seed", range(20))
def test_no_sequence_of_verdicts_makes_a_cycle_or_strands_a_term(seed):
    chance = random.Random(seed)
    terms = "abcdefgh"
    now = Decisions(Listed("a<b b<c d<c a<d e f"))
    history = []
    for _ in range(100):
        action = chance.choice(["accept", "accept", "same", "reject", "unreject", "top", "reopen", "move", "drop"])
        action = chance.choice([action, action, action, action, "add", "undo"])
        term, other = chance.sample(terms, 2)
        if action == "undo" and history:
            earlier, overwritten = history.pop()
            ruling.restore(now, overwritten)
            assert vars(now) == vars(earlier)
        elif action != "undo":
            cuts = [parent for parent in now.imported_parents(term) if action != "reject" or parent == other]
            verdict = Verdict(action, term, other, term, cuts=cuts, new={"g": "g", "h": "h"})
            with suppress(KindofError):
                history.append((now.copy(), ruling.apply(now, [verdict])))

        for term in terms:
            has_place = term in now.same or bool(now.parents_of(term)) or now.is_top(term)
            assert (term in now.waiting) == (now.has(term) and not has_place)
            assert term not in now.ancestors(term)
            assert all(map(now.has, now.parents_of(term)))
            assert now.children_of(term) == [child for child in terms if term in now.direct_parents(child)]
