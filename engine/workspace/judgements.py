"""An analyst's judging on a corpus: its terms, their pools and the ticks. All of a corpus's versions share them."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import islice

from kindof.engine.datasets.matching import match_key
from kindof.engine.errors import KindofError
from kindof.engine.judging import pooling
from kindof.engine.judging.drawing import drawing_order
from kindof.engine.judging.ticks import Change, TermTicks, Ticks
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.methods import METHODS
from kindof.engine.progress import Progress, Report
from kindof.engine.runs import preparing
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking, rank_terms
from kindof.engine.runs.run import Run
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import ticks_journal

MOST_TERMS = 500
_POOLED_TOGETHER = 8  # terms
_ARTICLE = re.compile(r"^an? ")  # of a typed hypernym, as in "a planet"


class Judgements:
    def __init__(self, library: Library, corpus_id: str) -> None:
        self.library = library
        self.corpus_id = corpus_id
        self.journal = ticks_journal(library.store.get("corpora", corpus_id))

    def ticks(self) -> Ticks:
        return Ticks.replayed(self.library.catalog.journal(self.journal))

    def run_ids(self) -> list[str]:
        """The runs that are judged: those that answer a query which names no method."""
        library = self.library
        current = library.current_runs(self.corpus_id, library.current_gold(self.corpus_id))
        mere_voters = library.mere_voters(self.corpus_id)
        runs = [run for name, run in current.items() if name not in mere_voters] or current.values()
        built = [run for run in runs if not METHODS[run.spec.maker].is_imported]
        return [run.id for run in built if not library.why_unusable(run.id)]

    # What the analyst does

    def draw(self, total: int) -> None:
        """Draw terms until there are `total`, or the corpus has no more."""
        _check_total(total)
        order = drawing_order(self.library.corpus(self.corpus_id))

        def drawing(ticks: Ticks) -> Change:
            missing = max(total - len(ticks.terms), 0)
            terms = _undrawn(order, ticks, missing)
            if missing and not terms:
                raise KindofError("The corpus has no further terms to draw. Add terms of your own.")
            return {"terms": terms, "drawn": True}

        self._change(drawing)

    def add(self, terms: Sequence[str]) -> None:
        own_terms = [_checked(term, "term") for term in terms if term.strip()]
        if not own_terms:
            raise KindofError("Give at least one term to judge.")

        def adding(ticks: Ticks) -> Change:
            _check_total(len({match_key(term) for term in own_terms + [known.term for known in ticks.terms]}))
            return {"terms": own_terms, "drawn": False}

        self._change(adding)

    def skip(self, term: str) -> None:
        order = drawing_order(self.library.corpus(self.corpus_id))

        def skipping(ticks: Ticks) -> Change:
            found = _find(ticks, term)
            is_replaced = found.drawn and not found.skipped
            return {"skip": found.term, "instead": _undrawn(order, ticks, 1) if is_replaced else []}

        self._change(skipping)

    def tick(self, term: str, candidate: str, is_true: bool) -> None:
        def ticking(ticks: Ticks) -> Change:
            found = _find(ticks, term)
            hypernym = candidate
            if match_key(candidate) not in found.ever_offered | found.ticked:
                hypernym = _ARTICLE.sub("", _checked(candidate, "hypernym"))
                if is_true and match_key(hypernym) == match_key(found.term):
                    raise KindofError(f"“{found.term}” is not a kind of itself. Type something more general.")
            return {"tick": found.term, "candidate": hypernym, "is_true": bool(is_true)}

        self._change(ticking)

    def finish(self, term: str, shown: Sequence[str] | None, none: bool) -> None:
        def finishing(ticks: Ticks) -> Change:
            found = _find(ticks, term)
            card = found.card()
            if not card.ready:
                raise KindofError(f"The candidates for “{found.term}” are not ready yet. Wait for them, or skip it.")
            candidates = [choice.candidate for choice in card.choices] if shown is None else list(shown)
            return {"finish": found.term, "shown": candidates, "none": bool(none)}

        self._change(finishing)

    def _change(self, decide: Callable[[Ticks], Change]) -> None:
        """Record what `decide` makes of the ticks as they stand, unless it holds already. Writers take turns."""
        with self.library.store.naming():
            before = self.ticks()
            change = decide(before)
            after = deepcopy(before)
            after.apply(change)
            if after != before:
                self.record(change)

    def record(self, change: Change) -> None:
        self.library.catalog.append(self.journal, change, check=lambda _: None)

    # Pools, which a job makes

    def unpooled(self, ticks: Ticks, run_ids: Sequence[str]) -> list[TermTicks]:
        """The terms that some of these runs have yet to be asked about. Those with no pool at all come first."""
        terms = [term for term in ticks.terms if not term.run_ids.issuperset(run_ids)]
        return sorted(terms, key=lambda term: bool(term.run_ids))

    def make_pools(self, report: Report) -> None:
        """The batches start small, so that the analyst can begin. Terms that are added meanwhile are taken up too."""
        runs = [self.library.run(run_id) for run_id in self.run_ids()]
        run_ids = [run.id for run in runs]
        batch_size = 1
        while True:
            ticks = self.ticks()
            waiting = self.unpooled(ticks, run_ids)
            if not waiting:
                return
            report(Progress("Gathering candidates", len(ticks.terms) - len(waiting), len(ticks.terms)))
            self._pool(waiting[:batch_size], runs)
            batch_size = min(2 * batch_size, _POOLED_TOGETHER)

    def _pool(self, terms: Sequence[TermTicks], runs: Sequence[Run]) -> None:
        library = self.library
        gold_id = library.current_gold(self.corpus_id)
        asked = [normalise(term.term) for term in terms]  # as the gold set will have them
        lists: dict[str, list[pooling.TopLists]] = {term.term: [] for term in terms}
        for run in runs:
            if run.method.slow:  # every later evaluation then reads the stored answers
                preparing.store_answers(run, asked, Filters(), lambda _: None)
            alpha = library.alpha(run, gold_id)
            for term, ranking in zip(terms, rank_terms(run, asked, Filters()), strict=True):
                if isinstance(ranking, Ranking):
                    lists[term.term].append(pooling.TopLists.of(ranking, alpha.value if alpha else 0))

        spelling = library.corpus(self.corpus_id).spelling
        pools = {}
        for term in terms:
            if term.finished:
                candidates = pooling.pool_again(term.term, lists[term.term], term.shown.values())
            else:
                candidates = pooling.pool(term.term, lists[term.term])
            pools[term.term] = [spelling(candidate) for candidate in candidates]
        self.record({"pools": pools, "runs": [run.id for run in runs]})


def _undrawn(order: Sequence[str], ticks: Ticks, count: int) -> list[str]:
    term_by_key = {match_key(term): term for term in order if term not in ticks}
    return list(islice(term_by_key.values(), count))


def _find(ticks: Ticks, term: str) -> TermTicks:
    if term not in ticks:
        raise KindofError(f"“{term[:LONGEST_TERM]}” is not among the terms to judge. Add it first.")
    return ticks[term]


def _checked(typed: str, what: str) -> str:
    text = " ".join(typed.split())
    if len(text) > LONGEST_TERM:
        raise KindofError(f"A {what} can have at most {LONGEST_TERM} characters. Shorten “{text[:30]}…”.")
    if not text.isprintable() or not any(map(str.isalnum, text)):
        raise KindofError(f"A {what} must be a word or a phrase, which {text!r} is not.")
    return text


def _check_total(total: int) -> None:
    if not 1 <= total <= MOST_TERMS:
        raise KindofError(f"From 1 to {MOST_TERMS} terms can be judged on a corpus, not {total:,}.")
