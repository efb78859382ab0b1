"""Making a gold set by judging the runs' candidates, as `workspace.judging`.

Every change is saved at once, and repeating a call does no harm. Pools, the gold set and its evaluations are made by a
job, which the changes queue themselves. `corpus` is a corpus's name or its id.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from kindof.app.api import frames
from kindof.app.api.base import Names, WorkspaceBase, as_list
from kindof.engine.corpus.definitions import Definition, definitions_of_term
from kindof.engine.corpus.quotes import Quote
from kindof.engine.errors import KindofError
from kindof.engine.judging.examples import example
from kindof.engine.judging.ticks import Card, Choice
from kindof.engine.workspace import judged_gold
from kindof.engine.workspace.judgements import Judgements
from kindof.jobs.plans import judging as plans
from kindof.jobs.plans.plan import Plan
from kindof.jobs.queue.status import JobStatus

__all__ = ["USUAL_TERMS", "Card", "Choice", "Context", "Judging", "Status"]

USUAL_TERMS = 30


@dataclass(frozen=True)
class Context:
    """What the corpus says of a term. Either may be missing."""

    definition: Definition | None
    sentence: Quote | None


@dataclass(frozen=True)
class Status:
    """How far the judging on a corpus has come.

    Attributes:
        terms: How many there are to judge in all, without those that were skipped.
        ready: Those that have their candidates.
        finished: Those that the analyst has finished.
        fewest: How many must be finished before there is a gold set.
        reopened: The finished terms for which new runs have brought candidates.
        new_candidates: How many such candidates there are.
        gold: The gold set's name, once there is one.
        gold_id: Its id, which changes with the ticks.
        up_to_date: Whether the pools, the gold set and its evaluations have caught up with the ticks and the runs.
        working: Whether a job is seeing to that.
        problem: Why the last such job stopped short. Else empty.
    """

    terms: int
    ready: int
    finished: int
    fewest: int
    reopened: int
    new_candidates: int
    gold: str | None
    gold_id: str | None
    up_to_date: bool
    working: bool
    problem: str


class Judging:
    def __init__(self, workspace: WorkspaceBase) -> None:
        self._workspace = workspace

    def draw(self, corpus: str, total: int = USUAL_TERMS) -> None:
        """Draw characteristic terms at random, across the frequency bins.

        Args:
            corpus: The corpus. Something must be built on it.
            total: How many terms there are to be, with those that there are already.
        """
        judgements = self._with_runs(corpus)
        judgements.draw(total)
        self._follow(judgements)

    def add(self, corpus: str, terms: Names) -> None:
        """Add terms of your own, or take back terms that were skipped.

        Args:
            corpus: The corpus. Something must be built on it.
            terms: A term, or a list or Series of terms.
        """
        judgements = self._with_runs(corpus)
        judgements.add(frames.as_terms(terms))
        self._follow(judgements)

    def skip(self, corpus: str, term: str) -> None:
        """Leave a term out. If it was drawn, another is drawn in its place.

        Args:
            corpus: The corpus.
            term: One of its terms to judge.
        """
        judgements = self._judgements(corpus)
        judgements.skip(term)
        self._follow(judgements)

    def tick(self, corpus: str, term: str, candidate: str, is_true: bool = True) -> None:
        """Say that a term is a kind of something, or take that back.

        Args:
            corpus: The corpus.
            term: One of its terms to judge.
            candidate: One of the term's candidates, or a hypernym that they lack.
            is_true: False takes the tick away.
        """
        judgements = self._judgements(corpus)
        judgements.tick(term, candidate, is_true)
        if judgements.ticks()[term].finished:
            self._follow(judgements)

    def finish(self, corpus: str, term: str, shown: Sequence[str] | None = None, none: bool = False) -> None:
        """Say that a term's unticked candidates are wrong. From then on the term counts. Its ticks can still change.

        Args:
            corpus: The corpus.
            term: One of its terms to judge.
            shown: The candidates that were looked at. By default, all on its card. Any other stays unknown.
            none: Whether none of those is true, whatever was ticked. A typed hypernym stays.
        """
        judgements = self._judgements(corpus)
        judgements.finish(term, None if shown is None else as_list(shown), none)
        self._follow(judgements)

    def cards(self, corpus: str) -> list[Card]:
        """List the terms to judge.

        Args:
            corpus: The corpus.

        Returns:
            A card for each term, in the order of their drawing. Its `choices` are shuffled, always in the same way.
        """
        return [term.card() for term in self._judgements(corpus).ticks().terms]

    def context(self, corpus: str, term: str) -> Context:
        """Find what helps to judge a term.

        Args:
            corpus: The corpus.
            term: The term.

        Returns:
            Its best definition, and another sentence that uses it.
        """
        text = self._workspace.library.corpus(self._corpus_id(corpus))
        definition = next(iter(definitions_of_term(text, term)), None)
        return Context(definition, example(text, term, unlike=definition.quote if definition else None))

    def status(self, corpus: str) -> Status:
        """Say how far the judging has come.

        Args:
            corpus: The corpus.

        Returns:
            The counts of terms, the gold set, and what is still to be worked out.
        """
        judgements = self._judgements(corpus)
        jobs = self._jobs(judgements)  # first, so that a job that ends meanwhile is not missed with its work undone
        ticks = judgements.ticks()
        cards = [term.card() for term in ticks.terms]
        reopened = [card for card in cards if card.finished and card.unjudged]
        gold_id = judged_gold.stored_id(judgements, ticks)
        is_behind = plans.is_behind(judgements)
        return Status(
            terms=len(cards),
            ready=sum(card.ready for card in cards),
            finished=sum(card.finished for card in cards),
            fewest=judged_gold.FEWEST,
            reopened=len(reopened),
            new_candidates=sum(len(card.unjudged) for card in reopened),
            gold=ticks.gold_name if gold_id else None,
            gold_id=gold_id,
            up_to_date=not is_behind,
            working=any(job.active for job in jobs),
            problem=_problem(jobs) if is_behind else "",
        )

    def keep_up(self, corpus: str, retry: bool = False) -> None:
        """Queue whatever is missing, such as a new run's candidates, without waiting for it.

        Args:
            corpus: The corpus.
            retry: Whether to do so even if the last job failed or was cancelled.
        """
        judgements = self._judgements(corpus)
        jobs = self._jobs(judgements)
        if not any(job.active for job in jobs) and (retry or not _problem(jobs)):
            self._follow(judgements)

    def wait(self, corpus: str) -> Status:
        """Work out whatever is missing, and wait for it: the pools, the gold set and its evaluations.

        Args:
            corpus: The corpus.

        Returns:
            The status afterwards.
        """
        judgements = self._judgements(corpus)
        if plans.is_behind(judgements):
            self._workspace.carry_out(Plan([], [plans.catch_up(judgements)]))
        return self.status(corpus)

    def unjudged(self, corpus: str) -> pd.DataFrame:
        """List what new runs bring for the finished terms. Their candidates are pooled first, if they are not yet.

        Args:
            corpus: The corpus.

        Returns:
            A row for each `term` and `candidate` that nobody has judged. `tick` the true ones, then `finish` the term.
        """
        self.wait(corpus)
        finished = [card for card in self.cards(corpus) if card.finished]
        rows = [(card.term, candidate) for card in finished for candidate in card.unjudged]
        return pd.DataFrame(rows, columns=["term", "candidate"])

    def _corpus_id(self, corpus: str) -> str:
        id_by_name = self._workspace.names("corpora")
        return corpus if corpus in id_by_name.values() else self._workspace.id_of("corpora", corpus)

    def _judgements(self, corpus: str) -> Judgements:
        return Judgements(self._workspace.library, self._corpus_id(corpus))

    def _with_runs(self, corpus: str) -> Judgements:
        judgements = self._judgements(corpus)
        if not judgements.run_ids():
            name = judgements.library.name_of("corpora", judgements.corpus_id)
            raise KindofError(f"Nothing is built on {name!r} yet, so there are no candidates to judge. Build it first.")
        return judgements

    def _jobs(self, judgements: Judgements) -> list[JobStatus]:
        title = plans.title(judgements)
        return [job for job in self._workspace.jobs() if job.title == title]

    def _follow(self, judgements: Judgements) -> None:
        """Queue the job, unless one is still waiting. It replaces those that have ended, or there would be dozens."""
        if not plans.is_behind(judgements):
            return
        jobs = self._jobs(judgements)
        if any(job.state == "waiting" for job in jobs):
            return
        self._workspace.start([plans.catch_up(judgements)])
        for job in jobs:
            if not job.active:
                self._workspace.queue.dismiss(job.id)


def _problem(newest_first: Sequence[JobStatus]) -> str:
    if not newest_first or newest_first[0].state not in ("failed", "cancelled"):
        return ""
    return newest_first[0].error or "The job was cancelled."
