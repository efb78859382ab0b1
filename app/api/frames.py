"""Results as DataFrames: the one shape that Python, the command line and downloads share."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from kindof.engine.corpus.acronyms import acronym_note
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import KindofError
from kindof.engine.limits import ASKED_TERMS
from kindof.engine.methods import find_method
from kindof.engine.methods.consensus.evidence import Support
from kindof.engine.methods.scored_as import no_grade
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking, needs_occurrences, rank_terms
from kindof.engine.runs.run import Run, is_outdated, run_name
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.heads import without_remark
from kindof.engine.workspace.graders import chosen_settings, find_system
from kindof.engine.workspace.grading import grade_pairs
from kindof.engine.workspace.library import Library

Row = dict[str, Any]
NOTHING_LEFT = "No candidate passes the filters."
_MISSING_TERM = "The term is missing."
_CANDIDATE_COLUMNS = [
    *("term", "method", "rank", "candidate", "score", "raw_score", "candidate_count", "alpha"),
    *("term_count", "scored_as", "thin_evidence", "unanswered_because", "corpus", "run"),
    *("candidate_scored_as", "same_word", "outdated", "acronym_note", "confident", "voters", "lacked"),
]
_SENTENCE_COLUMNS = ["sentence", "source"]
_RUN_COLUMNS = ["run", "method", "corpus", "gold", "learnt_from", "settings", "built", "outdated", "lacked"]


def as_terms(given: object) -> list[str]:
    """One term or many, as text. They may come from a column of a table, so a gap is an empty term."""
    values = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    return [_as_text(value) for value in values]


def _as_text(value: object) -> str:
    if pd.isna(value) is True:  # of a list, it gives an array
        return ""
    if isinstance(value, float) and value.is_integer():  # a column of whole numbers with gaps holds floats
        return str(int(value))
    return str(value).encode(errors="replace").decode()  # a command line's bytes need not be Unicode


def check_length(terms: Sequence[str]) -> None:
    """Raise KindofError if there are more terms than one request may have."""
    if len(terms) > ASKED_TERMS:
        raise KindofError(f"The list has {len(terms):,} terms. Split it into lists of at most {ASKED_TERMS:,}.")


def candidates(
    library: Library,
    terms: Sequence[str],
    runs: Sequence[tuple[Run, float]],
    filters: Filters,
    top: int,
    sentences: bool = False,
) -> pd.DataFrame:
    """A row for each term, run and candidate, in that order. `runs` holds each run with its α."""
    terms = as_terms(terms)
    corpora = {run.corpus for run, _ in runs}
    corpus_names = {corpus: library.name_of("corpora", corpus.id) for corpus in corpora}
    term_counts = {corpus: _term_counts(corpus, terms) for corpus in corpora}

    rows_by_term: list[list[Row]] = [[] for _ in terms]
    for run, alpha in runs:
        for place, answer in enumerate(_answers(run, terms, filters, alpha, top, sentences)):
            if not terms[place].strip():
                answer = _unanswered(run, _MISSING_TERM)
            context = {
                "term": terms[place],
                "method": run.name,
                "run": run.id,
                "term_count": term_counts[run.corpus][place],
                "alpha": alpha if run.method.alpha else None,
                "acronym_note": acronym_note(run.corpus, terms[place]) if filters.merge_inflections else "",
                "corpus": corpus_names[run.corpus],
                "outdated": is_outdated(run.artifact),
                "lacked": lacked(run),
            }
            rows_by_term[place] += [context | row for row in answer]
    rows = [row for term_rows in rows_by_term for row in term_rows]

    names = _CANDIDATE_COLUMNS + _SENTENCE_COLUMNS if sentences else _CANDIDATE_COLUMNS
    columns: dict[str, Any] = {name: [row.get(name) for row in rows] for name in names}
    columns["confident"] = pd.array(columns["confident"], "boolean")  # a gap where scores are no probabilities
    for name in ("rank", "candidate_count"):  # an unanswered term's gap must not turn these into floats
        columns[name] = pd.array(columns[name], "Int64")
    columns["same_word"] = np.array(columns["same_word"], bool)  # an unanswered term's gap is False
    return pd.DataFrame(columns)


def _term_counts(corpus: Corpus, terms: Sequence[str]) -> list[int]:
    """Singular and plural count together, as they do for candidates."""
    return list(corpus.count_all_forms([without_remark(corpus.read(term)) for term in terms]).tolist())


def lacked(run: Run) -> str:
    """What the run was built without, and why, in sentences. Usually empty."""
    return str(run.artifact.facts.get("lacked", ""))


def _answers(
    run: Run, terms: Sequence[str], filters: Filters, alpha: float, top: int, sentences: bool
) -> list[list[Row]]:
    """For each term, its candidates' rows, or one row with the reason why it has none."""
    answers = []
    try:
        for ranking in rank_terms(run, terms, filters):
            if isinstance(ranking, Ranking):
                answers.append(_top_rows(ranking, alpha, top, sentences))
            else:
                answers.append(_unanswered(run, ranking))
    except KindofError as error:  # a run that cannot be used spoils only its own rows
        answers += [_unanswered(run, error)] * (len(terms) - len(answers))
    return answers


def _top_rows(ranking: Ranking, alpha: float, top: int, sentences: bool) -> list[Row]:
    evidence = {"scored_as": ranking.scores.scored_as, "thin_evidence": ranking.thin, "confident": ranking.is_confident}
    if ranking.scores.lacking:
        evidence["lacked"] = f"{lacked(ranking.run)} {ranking.scores.lacking}".strip()
    rows = []
    for candidate in ranking.top(alpha, top):
        scored_as = ranking.candidate_scored_as(candidate.candidate)
        row = {
            "rank": candidate.rank,
            "candidate": candidate.spelling,
            "score": candidate.score,
            "raw_score": candidate.raw,
            "candidate_count": candidate.count,
            "candidate_scored_as": scored_as,
            "same_word": ranking.is_same_word(scored_as),
        }
        voters = ranking.voters(candidate.candidate)
        if voters is not None:
            row["voters"] = ", ".join(voters)
        if sentences:
            row |= _sentence(inspection.support(ranking, candidate.candidate))
        rows.append(evidence | row)
    return rows or [{**evidence, "unanswered_because": NOTHING_LEFT}]


def _sentence(support: Support | None) -> Row:
    if support and support.quote:
        quote = support.quote
        return {"sentence": quote.before + quote.marked + quote.after, "source": quote.source}
    if support and support.gloss:
        return {"sentence": support.gloss, "source": "WordNet"}
    return {}


def _unanswered(run: Run, reason: Exception | str) -> list[Row]:
    confident = None if run.method.confident_from is None else False
    return [{"unanswered_because": str(reason), "thin_evidence": needs_occurrences(run), "confident": confident}]


def grades(library: Library, graders: Sequence[Artifact], pairs: Sequence[Pair]) -> pd.DataFrame:
    """A row for each pair, with the grade of a variant's seeds, what they scored, and why they gave none."""
    graded = grade_pairs(library, graders, pairs)
    scores = graded.scores.astype(float)  # (seeds, pairs)
    frame = pd.DataFrame(pairs, columns=["term", "candidate"])
    frame["score"] = scores.mean(axis=0)
    frame["spread"] = scores.std(axis=0, ddof=1) if len(graders) > 1 else np.nan
    frame[["scored_as", "candidate_scored_as"]] = pd.DataFrame(graded.scored_as)

    reasons = frame["scored_as"].map(no_grade).where(graded.same_word, "The term or the candidate has no vector.")
    frame["unanswered_because"] = reasons.where(frame["score"].isna())
    return frame


def runs(library: Library, artifacts: Sequence[Artifact]) -> pd.DataFrame:
    """A row for each run, with what it was built from and when."""
    rows = [
        {
            "run": run.id,
            "method": run_name(run),
            "corpus": library.name_of("corpora", run.spec.inputs["corpus"]),
            "gold": library.name_of("golds", run.spec.inputs.get("gold", "")),
            "learnt_from": ", ".join(run.facts["learnt_from"]),
            "settings": changed_settings(library, run),
            "built": f"{datetime.fromtimestamp(run.created):%Y-%m-%d %H:%M}",
            "outdated": is_outdated(run),
            "lacked": run.facts.get("lacked", ""),
        }
        for run in artifacts
    ]
    return pd.DataFrame(rows, columns=_RUN_COLUMNS)


def changed_settings(library: Library, run: Artifact) -> str:
    """The settings of a run or a grader that differ from the defaults, as "name=value, name=value"."""
    if run.spec.kind == "graders":
        values = vars(chosen_settings(run.spec))
        defaults = vars(find_system(run.spec.maker).settings())
    else:
        method = find_method(run.spec.maker)
        if method.is_imported:
            return ""
        values = run.spec.settings
        defaults = vars(method.settings())

    changed = {name: value for name, value in values.items() if value != defaults.get(name)}
    if "vectors" in changed:
        changed["vectors"] = library.name_of("vectors", changed["vectors"])
    return ", ".join(f"{name}={value}" for name, value in changed.items())
