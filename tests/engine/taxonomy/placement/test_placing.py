"""Placing with the shipped weights and no encoder, so that nothing is downloaded."""

from dataclasses import replace

import pytest
import torch

from kindof.engine.progress import silent
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.store.store import Store
from kindof.engine.taxonomy.placement import gathering, groups, neighbours
from kindof.engine.taxonomy.placement.clues import Said
from kindof.engine.taxonomy.placement.placing import Placer
from kindof.engine.taxonomy.placement.profiles import Profiles
from kindof.engine.taxonomy.placement.proposer import LEAST_CHANCE, Proposer, Reviewed
from kindof.engine.taxonomy.placement.ranker import Weights
from kindof.engine.taxonomy.placement.shortlist_store import Shortlist

KINDS = {
    "Valves": ["Gate valves", "Ball valves", "Check valves", "Stopcocks"],
    "Pumps": ["Gear pumps", "Piston pumps", "Jet pumps", "Ejectors"],
    "Pipes": ["Steel pipes", "Copper pipes", "Drain pipes", "Risers"],
}
GLOSSARY = {
    "zorbing": "the process by which a grain takes up water",
    "flenning": "a process that strips the husk from a seed",
    "quilling": "the process of drying leaves in the sun",
    "Marlow's rule": "a law that relates yield to rainfall",
    "Tarn's principle": "the law that older fields give less",
    "blick": "a tool for lifting roots",
    "xyzzyq": "",
}


def thesaurus(*new):
    concepts = [Concept("top", "Equipment", is_top=True)]
    for parent, children in KINDS.items():
        concepts.append(Concept(f"id:{parent}", parent, parents=("top",)))
        concepts += [Concept(f"id:{child}", child, parents=(f"id:{parent}",)) for child in children]
    return [*concepts, *new]


def options(proposer, accepted=None, rejected=(), anywhere=False):
    return proposer.options(proposer.terms, Reviewed(accepted or {}, set(rejected), lambda name: name), anywhere)


@pytest.fixture
def place(tmp_path):
    def run(concepts, wordnet=True):
        sources = gathering.Sources(Store(tmp_path), "0" * 12, None, None, {}, wordnet)
        terms = [concept.id for concept in concepts if not concept.parents and not concept.is_top]
        return Proposer(gathering.shortlists(sources, concepts, terms, {}, silent))

    return run


def test_new_terms_go_under_the_concept_that_their_name_or_definition_gives(place):
    by_name = Concept("a", "needle valve")
    by_definition = Concept("b", "frobnicator", definition="A pump that moves slurry through pipes.")
    found = options(place(thesaurus(by_name, by_definition)))
    assert (found["a"][0].parent, found["b"][0].parent) == ("id:Valves", "id:Pumps")
    assert "its name" in found["a"][0].reasons
    assert "its definition" in found["b"][0].reasons


def test_wordnet_is_asked_unless_it_is_switched_off(place):
    concepts = [Concept(name, name) for name in ("animal", "dog", "poodle", "bird", "sparrow", "beagle")]
    found = options(place(concepts))
    assert [found[name][0].parent for name in ("poodle", "sparrow", "dog")] == ["dog", "bird", "animal"]
    without = options(place(concepts, wordnet=False))
    assert not any("WordNet" in option.reasons for listed in without.values() for option in listed)


def test_a_glossary_gets_the_groups_that_gather_several_terms_and_a_doubtful_term_gets_none(place):
    proposer = place([Concept(term, term, definition=definition) for term, definition in GLOSSARY.items()])
    found = options(proposer)
    parents = {term: best.parent for term, (best, *_) in found.items() if best.chance >= LEAST_CHANCE}
    assert parents == {
        **dict.fromkeys(["zorbing", "flenning", "quilling"], "process"),
        **dict.fromkeys(["Marlow's rule", "Tarn's principle"], "law"),
    }
    assert options(proposer, anywhere=True)["blick"][0].parent == "tool"


def test_a_group_that_only_one_term_would_join_gives_way_to_its_next_best():
    chances = {0: {"rare": 0.9, "tool": 0.6}, 1: {"tool": 0.8, "rare": 0.3}, 2: {"alone": 0.9}, 3: {"tool": 0.5}}
    needed = {0: 0.1, 1: 0.1, 2: 0.1, 3: 0.7}
    assert groups.gathering(chances, needed) == {0: "tool", 1: "tool"}


def test_a_leafs_own_link_does_not_show_in_its_features():
    def features_under(parent):
        concepts = thesaurus(Concept("new", "relief valve", parents=(parent,)))
        profiles = Profiles(concepts, {}, None, None, Weights.shipped().generality, wordnet=False)
        found = Placer(concepts, profiles, set(), {}).examples(torch.tensor([len(concepts) - 1]))
        return found.features[found.is_real].float().sort(0).values

    assert torch.allclose(features_under("id:Valves"), features_under("id:Pipes"), atol=0.01)


def test_a_corpus_vote_raises_a_parent():
    concepts = thesaurus(Concept("new", "frobnicator"))
    weights = Weights.shipped()

    def chance_of_pumps(said):
        placer = Placer(concepts, Profiles(concepts, said, None, None, weights.generality, True), {"new"}, {})
        ranked = placer.rank(torch.tensor([placer.row_of["new"]]), weights, lambda *_: None, rounds=1)
        return ranked.chances[ranked.candidates == placer.row_of["id:Pumps"]].item()

    assert chance_of_pumps({len(concepts) - 1: Said({"pump": 0.9}, {"pump": 0.9})}) > 2 * chance_of_pumps({})


def test_searching_by_cells_finds_nearly_the_same_neighbours_as_comparing_all_pairs(monkeypatch):
    chance = torch.Generator().manual_seed(0)
    centres = torch.randn(30, 4, 8, generator=chance)
    vectors = torch.nn.functional.normalize(
        centres.repeat(50, 1, 1) + 0.3 * torch.randn(1500, 4, 8, generator=chance), dim=-1
    )
    vectors = vectors[torch.randperm(1500, generator=chance)]
    rows = torch.arange(1500)
    products = (vectors.flatten(1) @ vectors.flatten(1).T).fill_diagonal_(-9)
    expected = products.topk(neighbours.NEAREST).indices

    monkeypatch.setattr(neighbours, "_EXACT_PAIRS", 0)
    monkeypatch.setattr(neighbours, "_CELL_SIZE", 50)
    found = neighbours.find(vectors, rows, rows).rows
    assert (found[:, :, None] == expected[:, None]).any(-1).float().mean() > 0.98
    assert not (found == rows[:, None]).any()


def test_verdicts_on_its_neighbours_change_a_terms_proposal_and_a_rejected_parent_goes():
    alike = [f"term {number}" for number in range(8)]
    shortlist = Shortlist("", -1, ["usual", "ours"], [0.6, 0.2], [0, 0], 0.2, [], [], "", alike, [1 / 8] * 8)
    proposer = Proposer([shortlist._replace(term=term) for term in [*alike, "new"]])
    assert options(proposer)["new"][0][:2] == ("usual", pytest.approx(0.6, abs=0.01))
    assert options(proposer, dict.fromkeys(alike, ("ours",)))["new"][0].parent == "ours"
    assert [option.parent for option in options(proposer, rejected=[("new", "usual")])["new"]] == ["ours"]


@pytest.mark.parametrize("count", [1, 3, 6, 20, 200])
def test_verdicts_against_the_proposals_never_put_the_least_likely_parent_first(count):
    reviewed = [f"term {number}" for number in range(count)]
    shortlist = Shortlist("", -1, ["usual", "rare"], [0.9, 0.01], [0, 0], 0.09, [], [], "", [], [])
    proposer = Proposer([shortlist._replace(term=term) for term in [*reviewed, "new"]])
    found = options(proposer, dict.fromkeys(reviewed, ("ours",)), rejected=[("new", "ours")])
    assert [option.parent for option in found["new"]] == ["usual", "rare"]


def test_one_correction_leaves_the_other_terms_their_proposals():
    parents = ["usual", *(f"rare {number}" for number in range(11))]
    shortlist = Shortlist("", -1, parents, [0.9, *[0.005] * 11], [0] * 12, 0.045, [], [], "", [], [])
    proposer = Proposer([shortlist._replace(term=term) for term in ("corrected", "new")])
    first = options(proposer, {"corrected": ("ours",)})["new"][0]
    assert first.parent == "usual"
    assert first.chance > 0.5


def test_a_lists_own_links_teach_its_habits(place):
    """Here a concept goes under its first word, where the shipped weights expect its last."""
    firsts = [f"q{letter}x" for letter in "abcdefghijklmnopqrst"]
    lasts = [f"z{letter}v" for letter in "abcdefghijklmnopqrst"]
    concepts = [Concept(name, name, is_top=True) for name in firsts + lasts]
    concepts += [Concept(f"{first} {last}", f"{first} {last}", parents=(first,)) for first in firsts for last in lasts]
    concepts[-1] = replace(concepts[-1], parents=())
    (found,) = options(place(concepts, wordnet=False)).values()
    assert found[0].parent == "qtx"
    assert found[0].chance > 0.8
