"""Work out a slow run's answers ahead of the page or the report that will show them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kindof.engine.errors import UnanswerableError
from kindof.engine.progress import Progress, Report
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import BATCH, Ranking, canonical, rank_terms
from kindof.engine.runs.run import Run

FEW_TERMS = 12  # a longer list takes long enough to need a progress bar, and is worth a job
_STORED_TOGETHER = 3 * BATCH  # terms; at most these are lost with a job that is stopped


def missing_terms(run: Run, terms: Sequence[str], filters: Filters) -> list[str]:
    """The terms that a slow run has yet to work out, as it scores them."""
    scored_forms = []
    for term in terms:
        with suppress(UnanswerableError):
            scored_forms.append(canonical(term, run, filters))
    return run.kept.missing(scored_forms)


def find_supports(run: Run, terms: Sequence[str], filters: Filters) -> None:
    """Look for the sentence behind each term's first answer, at every α."""
    for ranking, name in _first_answers(run, terms, filters):
        inspection.support(ranking, name)


def lacks_supports(run: Run, terms: Sequence[str], filters: Filters) -> bool:
    """Whether `find_supports` has anything left to do."""
    return any(inspection.kept_support(ranking, name) is None for ranking, name in _first_answers(run, terms, filters))


def store_answers(run: Run, terms: Sequence[str], filters: Filters, report: Report, with_supports: bool = True) -> None:
    """Work out and store what is missing. Looking for the supports takes as long again."""
    missing = missing_terms(run, terms, filters)
    done = len(set(terms)) - len(missing)
    for start in range(0, len(missing), _STORED_TOGETHER):
        batch = missing[start : start + _STORED_TOGETHER]
        for place in range(0, len(batch), BATCH):
            report(Progress("Answering", done + start + place, done + len(missing)))
            together = batch[place : place + BATCH]
            run.score_terms(together)
            if with_supports:
                find_supports(run, together, filters)
        run.kept.store(batch)


def _first_answers(run: Run, terms: Sequence[str], filters: Filters) -> Iterator[tuple[Ranking, str]]:
    """Those that have voters, and so may have a sentence."""
    for ranking in rank_terms(run, terms, filters):
        if isinstance(ranking, Ranking) and ranking.scores.ballots is not None:
            for name in ranking.first_answers():
                yield ranking, name
