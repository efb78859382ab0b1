"""The candidates that Consensus weighs for a term: each voter's best, and what the likeliest of those are kinds of."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from kindof.engine.lexicon import hierarchy
from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.text.heads import head_word

LEADERS = 24  # the likeliest candidates, which speak for the others

# Each voter that the weights know, with its rough worth and how many of its candidates are shortlisted.
# SDSN is not one: it learns from a gold set, which Consensus must not, and the judge reads WordNet's pairs as it does.
VOTERS = {
    "definitions": (1.5, 20),
    "in-context": (1.2, 25),
    "wordnet": (0.8, 40),
    "patterns": (0.8, 20),
    "head-words": (0.8, 8),
    "cloze": (0.5, 20),
    "pretrained-measure": (0.2, 8),
    "lm-measure": (0.1, 8),
    "clogp": (0.05, 8),
}
_OTHER_VOTER = (1.0, 10)
_PROPOSED = (0.6, 25)  # the same for the judge's proposals
CHAINED_VOTERS = ("patterns", "definitions")  # are asked in turn about the first few candidates
_CHAINED = 5
_PER_CHAIN = 6
_LOOKED_UP = 4  # leaders whose hypernyms and synonyms in WordNet are shortlisted
_PER_LOOK_UP = 14

Chains = dict[str, dict[str, float]]  # a candidate -> votes for its own hypernyms
Ask = Callable[[str, Sequence[str]], list[Ballot]]  # a voter's method and some terms -> its ballots


@dataclass(frozen=True)
class Shortlist:
    candidates: list[str]  # the likeliest first, by a plain sum of votes
    chains: Chains

    @property
    def leaders(self) -> list[str]:
        return self.candidates[:LEADERS]


def draw_up(
    term: str, ballots: Mapping[str, Ballot], proposals: Sequence[str], ask: Ask, offered: Container[str]
) -> Shortlist:
    """`proposals` are the judge's best classes, and `offered` all that the run may answer with."""
    sums: dict[str, float] = defaultdict(float)
    for method, ballot in ballots.items():
        _add_votes(sums, ballot.scores, *VOTERS.get(method, _OTHER_VOTER))
    _add_votes(sums, proposals, *_PROPOSED)
    voted_for = sorted(sums, key=lambda candidate: (-sums[candidate], candidate))
    voted_for = [candidate for candidate in voted_for if candidate != term and candidate in offered]

    chains = _chains(voted_for[:_CHAINED], ballots, ask)
    further = [head_word(candidate) for candidate in voted_for[:LEADERS]]
    for votes in chains.values():
        further += islice(votes, _PER_CHAIN)
    if "wordnet" in ballots:
        for leader in voted_for[:_LOOKED_UP]:
            related = hierarchy.usual_hypernyms(leader) | hierarchy.synonyms(leader)
            further += sorted(related, key=lambda name: -related[name])[:_PER_LOOK_UP]

    candidates = dict.fromkeys([*voted_for, *further])
    return Shortlist([candidate for candidate in candidates if candidate != term and candidate in offered], chains)


def rank_vote(place: int) -> float:
    """What a place in a list is worth. The first is 0."""
    return 3 / (3 + place)


def _add_votes(sums: dict[str, float], best_first: Iterable[str], worth: float, depth: int) -> None:
    for place, candidate in enumerate(islice(best_first, depth)):
        sums[candidate] += worth * rank_vote(place)


def _chains(candidates: list[str], ballots: Mapping[str, Ballot], ask: Ask) -> Chains:
    """What the text says that each of these candidates is a kind of."""
    chains: Chains = {candidate: {} for candidate in candidates}
    for method in CHAINED_VOTERS:
        if method not in ballots:
            continue
        for votes, ballot in zip(chains.values(), ask(method, candidates), strict=True):
            for place, hypernym in enumerate(ballot.scores):
                votes[hypernym] = max(votes.get(hypernym, 0), rank_vote(place))
    return {candidate: dict(sorted(votes.items(), key=lambda vote: -vote[1])) for candidate, votes in chains.items()}
