"""What Consensus makes of the ranker's log odds."""

import numpy as np
import pytest

from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.methods.consensus import answers
from kindof.engine.methods.consensus.features import Case
from kindof.engine.methods.consensus.shortlist import Shortlist, draw_up


def case(term, candidates, ballots=None, occurrences=5, is_closed=False):
    return Case(term, occurrences, ballots or {}, Shortlist(candidates, {}), None, is_closed)


def log_odds(*chances):
    return np.log(chances) - np.log1p(-np.array(chances))


def test_a_likely_informative_answer_goes_before_the_terms_own_head_and_vague_words():
    candidates = ["saw", "object", "tool", "wood"]
    found = answers.chances(case("band saw", candidates), log_odds(0.95, 0.85, 0.8, 0.1))
    assert [candidates[place] for place in np.argsort(-found)] == ["tool", "saw", "object", "wood"]
    assert found[2:] == pytest.approx([0.8, 0.1])


def test_the_head_stays_first_if_nothing_else_is_likely_or_a_gold_set_lists_the_candidates():
    assert answers.chances(case("band saw", ["saw", "tool"]), log_odds(0.9, 0.3)) == pytest.approx([0.9, 0.3])
    closed = case("band saw", ["saw", "tool"], is_closed=True)
    assert answers.chances(closed, log_odds(0.9, 0.8)) == pytest.approx([0.9, 0.8])


def test_a_voter_that_the_weights_do_not_know_raises_its_own_answers_alone():
    found = answers.chances(case("awl", ["tool", "wood"], {"llm": Ballot({"tool": 1})}), log_odds(0.3, 0.3))
    assert found[0] > 0.7
    assert found[1] == pytest.approx(0.3)


def test_a_prompts_guess_alone_is_no_answer():
    guess = {"cloze": Ballot({"disease": -2}), "patterns": Ballot({})}
    assert answers.why_unanswered(case("xyzzyq", ["disease"], guess, occurrences=0))
    assert not answers.why_unanswered(case("xyzzyq", ["disease"], guess, occurrences=2))
    assert not answers.why_unanswered(case("gout", ["disease"], {"wordnet": Ballot({"disease": 1})}, occurrences=0))


def test_alpha_runs_from_specific_to_general_and_keeps_scores_between_0_and_1():
    chances = np.array([0.7, 0.7, 0.7])
    slopes = answers.slopes(["hound", "dog", "animal"], np.array([9, 9, 9]), chances)
    assert list(np.argsort(slopes)) == [0, 1, 2]
    assert slopes[0] < 0 < slopes[2]
    assert (np.abs(slopes) <= 0.3).all()


def test_the_shortlist_follows_chains_and_holds_only_what_may_be_offered():
    def ask(method, terms):
        return [Ballot({"pet": 1, "forbidden": 0.5} if term == "hunting dog" else {}) for term in terms]

    ballots = {"patterns": Ballot({"hunting dog": 1, "beagle": 0.5})}
    offered = {"hunting dog", "beagle", "dog", "pet", "canine"}
    assert draw_up("beagle", ballots, [], ask, offered).candidates == ["hunting dog", "dog", "pet"]
    with_wordnet = draw_up("beagle", {**ballots, "wordnet": Ballot({})}, [], ask, offered)
    assert "canine" in with_wordnet.candidates
