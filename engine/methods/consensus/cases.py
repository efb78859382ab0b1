"""Gathers all that is known of a term: its voters' ballots, its shortlist, and what the encoder makes of them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.methods.base import Voter
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.methods.consensus.features import Case
from kindof.engine.methods.consensus.meanings import MeaningReader
from kindof.engine.methods.consensus.shortlist import draw_up


def candidate_table(corpus: Corpus, voters: Iterable[Voter], classes: Sequence[str]) -> Candidates:
    """All that the voters can vote for, and the judge's classes. The voters have counted theirs already."""
    tables = [voter.table() for voter in voters] + [Candidates.of(corpus, classes)]
    columns = {name: np.concatenate([table.columns()[name] for table in tables]) for name in tables[0].columns()}
    last_rows = {name: row for row, name in enumerate(columns["candidate"].tolist())}
    rows = list(last_rows.values())
    return Candidates(**{name: column[rows] for name, column in columns.items()})


class CaseReader:
    def __init__(
        self,
        corpus: Corpus,
        table: Candidates,
        voters: Mapping[str, Voter],
        meanings: MeaningReader | None,
        is_closed: bool,
    ) -> None:
        self._corpus = corpus
        self._table = table
        self._voters = voters
        self._meanings = meanings
        self._is_closed = is_closed

    def cases(self, terms: Sequence[str]) -> list[Case]:
        by_method = {method: voter.ballots(terms) for method, voter in self._voters.items()}
        return [
            self._case(term, {method: ballots[place] for method, ballots in by_method.items()})
            for place, term in enumerate(terms)
        ]

    def _case(self, term: str, ballots: dict[str, Ballot]) -> Case:
        occurrences = int(self._corpus.count(self._corpus.forms(term)).sum())
        if self._meanings is None:
            shortlist = draw_up(term, ballots, [], self._ask, self._table.rows)
            return Case(term, occurrences, ballots, shortlist, None, self._is_closed)

        definitions = definitions_of(self._corpus).of(term)
        vectors = self._meanings.term_vectors(term, definitions[0].body if definitions else "")
        shortlist = draw_up(term, ballots, self._meanings.proposals(vectors), self._ask, self._table.rows)
        meanings = None
        if shortlist.candidates:
            meanings = self._meanings.read(vectors, shortlist.candidates, len(shortlist.leaders))
        return Case(term, occurrences, ballots, shortlist, meanings, self._is_closed)

    def _ask(self, method: str, terms: Sequence[str]) -> list[Ballot]:
        return self._voters[method].ballots(terms)
