"""Why Consensus offers a candidate: who voted for it, and the sentences behind those votes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

from kindof.engine.corpus.quotes import Quote
from kindof.engine.methods.base import Evidence, Voter
from kindof.engine.methods.combined.votes import Ballot

VOTED = 20  # a voter votes for this many of its first candidates
NO_VOTER = "No voter ranks it high. It follows from the likelier answers, or from the term's meaning."
_QUOTED = 2  # sentences under each heading
_OF_ANOTHER_TERM = "The text says so of a similar term"

# Where to look for a sentence, the most direct first: a voter, the heading in its evidence, and the heading here.
_SOURCES = (
    ("definitions", "Definitions of the term", "The text defines it"),
    ("patterns", "Said of the term", "The text says so"),
    ("definitions", "Definitions of its head", "The text defines its head"),
    ("patterns", "Said of its head", "The text says so of its head"),
    ("in-context", "Sentences, the most telling first", "A pretrained model infers it from the text"),
    ("patterns", "Said of similar terms", _OF_ANOTHER_TERM),
)


@dataclass(frozen=True)
class Support:
    """The best that can be shown for an answer."""

    heading: str = ""
    quote: Quote | None = None  # from the corpus, so not everyone may see it
    gloss: str = ""  # what a lexicon says


def voter_ranks(candidate: str, ballots: Mapping[str, Ballot]) -> dict[str, int]:
    """By method, the rank of the candidate with each voter that votes for it, the keenest first."""
    ranks = {}
    for method, ballot in ballots.items():
        voted_for = list(islice(ballot.scores, VOTED))
        if candidate in voted_for:
            ranks[method] = voted_for.index(candidate) + 1
    return dict(sorted(ranks.items(), key=lambda vote: vote[1]))


def support(term: str, candidate: str, voters: Mapping[str, Voter], ballots: Mapping[str, Ballot]) -> Support:
    """The most direct sentence. A lexicon's word on it comes too, for readers who may not see the corpus."""
    ranks = voter_ranks(candidate, ballots)
    gloss = _gloss(term, candidate, voters, ranks)
    for heading, quotes in _sentences(term, candidate, voters, ranks):
        if heading != _OF_ANOTHER_TERM or not gloss:  # a sentence about another term says less than the lexicon
            return Support(heading, quotes[0], gloss)
    return Support(gloss=gloss)


def of_candidate(
    term: str, candidate: str, voters: Mapping[str, Voter], ballots: Mapping[str, Ballot] | None = None
) -> Evidence:
    """Without `ballots`, the voters are asked again."""
    ballots = ballots or {method: voter.ballots([term])[0] for method, voter in voters.items()}
    ranks = voter_ranks(candidate, ballots)
    if not ranks:
        return Evidence(NO_VOTER, {})

    votes = ", ".join(f"{voters[method].title} (rank {rank})" for method, rank in ranks.items())
    summary = f"Voted for by {votes}. {_gloss(term, candidate, voters, ranks)}"
    # Each voter's figures are on a scale of its own, and would be mistaken for parts of the probability.
    quoted = {}
    for heading, quotes in _sentences(term, candidate, voters, ranks):
        quoted[heading] = [(math.nan, quote) for quote in quotes[:_QUOTED]]
    return Evidence(summary.strip(), quoted)


def _gloss(term: str, candidate: str, voters: Mapping[str, Voter], ranks: Mapping[str, int]) -> str:
    for method in ranks:
        if voters[method].looks_up_lexicon and (evidence := voters[method].explain(term, candidate)):
            return evidence.summary
    return ""


def _sentences(
    term: str, candidate: str, voters: Mapping[str, Voter], ranks: Mapping[str, int]
) -> Iterator[tuple[str, list[Quote]]]:
    """Each heading that has new sentences, with them. A voter is asked only when its turn comes."""
    explain = cache(lambda method: voters[method].explain(term, candidate))
    seen = set()
    for method, voters_heading, heading in _SOURCES:
        evidence = explain(method) if method in ranks else None
        quotes = []
        for _, quote in evidence.quotes.get(voters_heading, []) if evidence else []:
            sentence = quote.before + quote.marked + quote.after
            if sentence not in seen:
                seen.add(sentence)
                quotes.append(quote)
        if quotes:
            yield heading, quotes
