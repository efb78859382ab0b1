"""From the ranker's log odds to an answer: whether there is one, its probabilities, and how α moves them."""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.methods.consensus.features import Case
from kindof.engine.methods.consensus.meanings import sigmoid
from kindof.engine.methods.consensus.shortlist import VOTERS, rank_vote
from kindof.engine.text.vagueness import is_informative

# These fill in a prompt for any string of letters, so their answer does not show that a term is known.
_ALWAYS_ANSWER = ("cloze", "in-context", "llm")

# A voter that the weights were not fitted with adds this to the log odds of its first answer, and less further down.
_OTHER_VOTER_GAIN = 2.0

_LIKELY = 0.5  # an informative answer this likely goes before any that is not informative
_JUST_BELOW = 0.99


def why_unanswered(case: Case) -> str:
    """Empty if there is an answer."""
    knowing = [method for method, ballot in case.ballots.items() if ballot.scores and method not in _ALWAYS_ANSWER]
    if not knowing and not case.occurrences:
        return "Neither it nor its head is in the corpus, and no voter knows it."
    if not any(ballot.scores for ballot in case.ballots.values()) or not case.shortlist.candidates:
        return "The corpus says too little of it for any voter to answer."
    return ""


def chances(case: Case, log_odds: Floats) -> Floats:
    """Each shortlisted candidate's probability of being right."""
    candidates = case.shortlist.candidates
    for method, ballot in case.ballots.items():
        if method not in VOTERS:
            votes = {candidate: rank_vote(place) for place, candidate in enumerate(ballot.scores)}
            log_odds = log_odds + _OTHER_VOTER_GAIN * np.array([votes.get(name, 0) for name in candidates])
    found = sigmoid(log_odds)
    if case.is_closed:  # such a gold set counts a term's head like any other hypernym
        return found

    informative = np.array([is_informative(case.term, candidate) for candidate in candidates])
    best = found[informative].max(initial=0)
    if best >= _LIKELY and found[~informative].max(initial=0) > best:
        # They shrink together, and so keep their order.
        found[~informative] *= _JUST_BELOW * best / found[~informative].max()
    return found


def slopes(candidates: Sequence[str], counts: Ints, chances: Floats) -> Floats:
    """What a unit of α adds to each probability p: `p (1 - p) g`, which keeps it between 0 and 1.

    g runs from -1 for the most specific of the likely candidates to 1 for the most general. A general word has many
    kinds in WordNet, and is frequent in the corpus.
    """
    nouns = hierarchy()
    generality = np.log1p([nouns.kinds_of(candidate) for candidate in candidates]) + np.log1p(counts) / 2
    weights = chances.astype(float) ** 2 + 1e-12
    centred = generality - np.average(generality, weights=weights)
    spread = max(np.sqrt(np.average(centred**2, weights=weights)), 1.0)
    found: Floats = chances * (1 - chances) * np.tanh(1.5 * centred / spread)
    return found
