"""What the ranker is told of each shortlisted candidate, and of the links between candidates.

Shipped weights and stored runs depend on the order and the meaning of these columns. What WordNet says of two words'
relation counts as the WordNet voter's, and is zero without it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon import hierarchy, wordnet
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.methods.consensus.meanings import NO_MEANINGS, Meanings
from kindof.engine.methods.consensus.shortlist import LEADERS, VOTERS, Shortlist, rank_vote
from kindof.engine.text.heads import head_word
from kindof.engine.text.vagueness import VAGUE_HEADS

_MOST_WORDS = 4  # longer phrases are not told apart
_NEAR = 0.5  # the cosine from which two candidates begin to count as alike


@dataclass(frozen=True)
class Case:
    """All that is known of one term."""

    term: str
    occurrences: int
    ballots: Mapping[str, Ballot]  # by method, for every voter of the run, even one that has no answer
    shortlist: Shortlist
    meanings: Meanings | None  # None without a sentence encoder
    is_closed: bool  # whether a gold set lists the candidates. Then even a rare synonym is a wanted answer


def features(case: Case, corpus: Corpus, table: Candidates) -> Floats:
    """(candidates, features)."""
    candidates = case.shortlist.candidates
    heads = [head_word(candidate) for candidate in candidates]
    blocks = [_ballot_features(case.ballots.get(method), case.term, candidates, heads) for method in VOTERS]
    blocks += [
        _wording(case.term, candidates, heads),
        _usage(case, corpus, table),
        _lexicon(case, heads),
        case.meanings.features if case.meanings else np.zeros((len(candidates), NO_MEANINGS)),
        np.tile(_of_term(case, corpus), (len(candidates), 1)),
    ]
    return np.hstack(blocks).astype(np.float32)


def links(case: Case) -> Floats:
    """(candidates, LEADERS, kinds of link): how strongly each leader speaks for each candidate."""
    candidates = case.shortlist.candidates
    leaders = case.shortlist.leaders

    def matrix(weights_by_leader: list[Mapping[str, float]]) -> Floats:
        return np.array([[weights.get(name, 0) for name in candidates] for weights in weights_by_leader]).T

    ends = {name: _ends(name) for name in candidates}
    nothing = np.zeros((len(candidates), len(leaders)))
    kinds = [
        matrix([ends[leader] for leader in leaders]),  # "star" for "variable star"
        np.array([[leader in ends[name] for leader in leaders] for name in candidates]),  # the reverse
        matrix([case.shortlist.chains.get(leader, {}) for leader in leaders]),
    ]
    if "wordnet" in case.ballots:
        above = [hierarchy.usual_hypernyms(name) for name in candidates]
        kinds.append(matrix([hierarchy.usual_hypernyms(leader) for leader in leaders]))
        kinds.append(np.array([[weights.get(leader, 0) for leader in leaders] for weights in above]))
        kinds.append(matrix([hierarchy.synonyms(leader) for leader in leaders]))
    else:
        kinds += [nothing] * 3
    if case.meanings:
        kinds.append((case.meanings.cosines - _NEAR).clip(0) / (1 - _NEAR))
        kinds.append(case.meanings.chances)
    else:
        kinds += [nothing] * 2

    padded = np.zeros((len(candidates), LEADERS, len(kinds)), np.float32)
    padded[:, : len(leaders)] = np.stack(kinds, axis=-1)
    padded[range(len(leaders)), range(len(leaders))] = 0  # no leader speaks for itself
    return padded


def _ballot_features(ballot: Ballot | None, term: str, candidates: list[str], heads: list[str]) -> Floats:
    """A voter's rank and score for each candidate, and how much it knew of the term."""
    scores = ballot.scores if ballot else {}
    votes = {candidate: rank_vote(place) for place, candidate in enumerate(scores)}
    best = max(scores.values(), default=0)
    vote = np.array([votes.get(candidate, 0) for candidate in candidates])
    score = np.array([scores.get(candidate, -np.inf) for candidate in candidates])

    if ballot and ballot.highest:
        strength = score.clip(0) / ballot.highest
        certainty = best / ballot.highest
    else:  # such scores are logarithms, or compare only within a list
        strength = np.exp((score - best) / 2)
        certainty = float(np.exp(best).clip(0, 1)) if best < 0 else 0
    is_whole = bool(scores) and ballot is not None and ballot.scored_as == term

    of_candidates = [vote, np.sqrt(vote), strength, vote * is_whole, [votes.get(head, 0) for head in heads]]
    of_term = [ballot is not None, bool(scores), is_whole, certainty]
    return np.hstack([np.column_stack(of_candidates), np.tile(of_term, (len(candidates), 1))])


def _wording(term: str, candidates: list[str], heads: list[str]) -> Floats:
    term_words = set(term.replace("-", " ").split())
    term_head = head_word(term)
    term_ends = _ends(term)
    rows = []
    for candidate, head in zip(candidates, heads, strict=True):
        words = candidate.replace("-", " ").split() or [candidate]
        shared = len(term_words.intersection(words)) / len(words)
        rows.append(
            [
                min(len(words), _MOST_WORDS),
                len(words) > 1,
                shared,
                shared == 1,
                candidate in term_ends,
                head == term_head,
                head == term_head and shared < 1,  # often a sibling
                term.endswith(candidate),
                term in candidate,
                candidate[:4] == term[:4],
                candidate[-4:] == term[-4:],
                head in VAGUE_HEADS,
            ]
        )
    return np.array(rows)


def _usage(case: Case, corpus: Corpus, table: Candidates) -> Floats:
    """How the corpus uses each candidate."""
    candidates = case.shortlist.candidates
    counts = table.lemma_count[[table.rows[candidate] for candidate in candidates]]
    per_million = np.log1p(1e6 * counts / corpus.size) * (counts > 0)
    against_term = np.log((counts + 1) / (case.occurrences + 1))
    is_name = [corpus.spelling(candidate)[0].isupper() for candidate in candidates]
    return np.column_stack([per_million, counts == 0, against_term, is_name])


def _lexicon(case: Case, heads: list[str]) -> Floats:
    """How everyday and how general each candidate is, and how WordNet relates it to the term besides hypernymy."""
    nouns = hierarchy.hierarchy()
    noun_uses = wordnet.tagged_counts(only_nouns=True)
    uses = wordnet.tagged_counts()
    has_links = "wordnet" in case.ballots
    synonyms = hierarchy.synonyms(case.term) if has_links else {}
    parents = {parent for sense in nouns.senses.get(case.term, ()) for parent in nouns.parents[sense]}

    rows = []
    for candidate, head in zip(case.shortlist.candidates, heads, strict=True):
        senses = nouns.senses.get(candidate, [])
        is_sibling = has_links and any(not parents.isdisjoint(nouns.parents[sense]) for sense in senses)
        rows.append(
            [
                bool(senses),
                np.log1p(len(senses)),
                np.log1p(noun_uses[candidate]),
                np.log1p(uses[head] - noun_uses[head]),
                bool(senses) and nouns.names[senses[0]][0] == candidate,  # the usual name of its usual sense
                np.log1p(nouns.kinds_of(candidate)),
                np.log1p(nouns.kinds_of(head)),
                synonyms.get(candidate, 0),
                hierarchy.usual_hypernyms(candidate).get(case.term, 0) if has_links else 0,
                is_sibling,
            ]
        )
    return np.array(rows)


def _of_term(case: Case, corpus: Corpus) -> list[float]:
    senses = hierarchy.hierarchy().senses.get(case.term, ())
    return [
        min(len(case.term.split()), _MOST_WORDS),
        np.log1p(min(case.occurrences, 100)),
        corpus.spelling(case.term)[0].isupper(),
        np.log1p(len(senses)),
        case.is_closed,
    ]


def _ends(phrase: str) -> dict[str, float]:
    """The shorter phrases that it is a kind of by its wording, down to its head."""
    words = phrase.split(" ")
    ends = [" ".join(words[start:]) for start in range(1, len(words))]
    return {end: 1.0 for end in [*ends, head_word(phrase)] if end != phrase}
