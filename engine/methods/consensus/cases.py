"""Gathers all that is known of a term: its voters' ballots, its shortlist, and what the encoder makes of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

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
        ballots = [{method: cast[place] for method, cast in by_method.items()} for place in range(len(terms))]
        if self._meanings is None:
            return [self._case(term, its_ballots, []) for term, its_ballots in zip(terms, ballots, strict=True)]

        # The encoder reads all the terms, and then all their candidates: a term's few texts would leave it idle.
        meanings = self._meanings
        term_vectors = meanings.term_vectors(terms, [self._definition(term) for term in terms])
        cases = list(map(self._case, terms, ballots, map(meanings.proposals, term_vectors)))
        meanings.encode([candidate for case in cases for candidate in case.shortlist.candidates])
        for place, case in enumerate(cases):
            shortlist = case.shortlist
            if shortlist.candidates:
                read = meanings.read(term_vectors[place], shortlist.candidates, len(shortlist.leaders))
                cases[place] = replace(case, meanings=read)
        return cases

    def _case(self, term: str, ballots: dict[str, Ballot], proposals: list[str]) -> Case:
        """As yet without its meanings."""
        occurrences = int(self._corpus.count(self._corpus.forms(term)).sum())
        shortlist = draw_up(term, ballots, proposals, self._ask, self._table.rows)
        return Case(term, occurrences, ballots, shortlist, None, self._is_closed)

    def _definition(self, term: str) -> str:
        definitions = definitions_of(self._corpus).of(term)
        return definitions[0].body if definitions else ""

    def _ask(self, method: str, terms: Sequence[str]) -> list[Ballot]:
        return self._voters[method].ballots(terms)
