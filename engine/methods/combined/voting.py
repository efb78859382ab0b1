"""What a combined method asks of all its voters at once."""

from collections.abc import Mapping, Sequence

from kindof.engine.methods.base import Source, Voter
from kindof.engine.methods.combined.votes import Votes

_SOURCE_ORDER: tuple[Source, ...] = ("corpus", "pretrained model", "lexicon", "shipped labels", "labels")


def collect(voters: Mapping[str, Voter], terms: Sequence[str]) -> list[dict[str, Votes]]:
    """For each term, each voter's votes."""
    by_term: list[dict[str, Votes]] = [{} for _ in terms]
    for method, voter in voters.items():
        for term_votes, votes in zip(by_term, voter.votes(terms), strict=True):
            term_votes[method] = votes
    return by_term


def with_their_voters(voters: Mapping[str, Voter]) -> dict[str, Voter]:
    """The voters, each followed by its own."""
    found: dict[str, Voter] = {}
    for method, voter in voters.items():
        found |= {method: voter, **voter.voters}
    return found


def all_candidates(voters: Mapping[str, Voter]) -> list[str]:
    return [candidate for voter in voters.values() for candidate in voter.candidates()]


def learnt_from(voters: Mapping[str, Voter], *own_sources: Source) -> tuple[Source, ...]:
    """A combined run has learnt from all that its voters have."""
    sources = set(own_sources)
    for voter in voters.values():
        sources.update(voter.learnt_from)
    return tuple(source for source in _SOURCE_ORDER if source in sources)
