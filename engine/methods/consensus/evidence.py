"""Why Consensus offers a candidate: who voted for it, and the sentences behind those votes."""

from collections.abc import Mapping

from kindof.engine.methods.base import Evidence, Voter

# The voters whose sentences are shown, the most direct first, with the heading of each.
_QUOTING = {
    "definitions": "Definitions that name it",
    "patterns": "Sentences that say so",
    "in-context": "Sentences from which a pretrained model infers it",
}
_QUOTED = 2  # sentences under each heading


def of_candidate(term: str, candidate: str, voters: Mapping[str, Voter]) -> Evidence:
    ranks = {}
    for method, voter in voters.items():
        (ballot,) = voter.ballots([term])
        if candidate in ballot.scores:
            ranks[method] = list(ballot.scores).index(candidate) + 1
    if not ranks:
        return Evidence("No voter lists it. It follows from the likelier answers, or from the term's meaning.", {})

    by_rank = sorted(ranks, key=lambda method: ranks[method])
    summary = "Voted for by " + ", ".join(f"{voters[method].title} (rank {ranks[method]})" for method in by_rank) + "."

    quotes = {}
    for method, heading in _QUOTING.items():
        found = voters[method].explain(term, candidate) if method in ranks else None
        if found and any(found.quotes.values()):
            quotes[heading] = next(filter(None, found.quotes.values()))[:_QUOTED]
    if "wordnet" in ranks and (found := voters["wordnet"].explain(term, candidate)):
        summary += f" {found.summary}"
    return Evidence(summary, quotes)
