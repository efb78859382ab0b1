"""A search: one ordinary run for each listed value of a setting, of which the best on validation becomes current."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Scope
from kindof.engine.runs.filters import Filters
from kindof.engine.workspace.library import Library

SEARCHED = "vector_dim"  # only this takes a list: elsewhere a comma is likelier to be that of "20,000"


@dataclass(frozen=True)
class Trial:
    run_id: str
    alpha: float | None  # the tuned one, or the default; None for a method without α
    validation_map: float  # in percent, on the concepts if the split has any
    scorer: str  # the title of the one that measured it


def variants(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A method's settings, once for each listed value."""
    listed = values.get(SEARCHED)
    if isinstance(listed, str):
        listed = listed.split(",")
    if not isinstance(listed, list | tuple) or not listed:
        return [dict(values)]
    return [{**values, SEARCHED: value} for value in listed]


def trials(library: Library, run_ids: Sequence[str], gold_id: str, filters: Filters | None = None) -> list[Trial]:
    """Evaluated runs, the best first, and equals in the order given. `filters` picks which of their evaluations."""
    has_concepts = any(entry.kind == "concept" for entry in library.gold(gold_id).splits["validation"])
    scope = Scope("validation", "concepts" if has_concepts else "all")
    results = []
    for run_id in run_ids:
        evaluation = library.evaluation(run_id, gold_id, filters)
        if evaluation is None:
            raise KindofError(f"The run {run_id} failed or was not evaluated, so the best is unknown. Build it again.")
        method_alpha = library.run(run_id).method.alpha
        alpha = evaluation.tuning(method_alpha.default).alpha if method_alpha else None
        term_figures = evaluation.per_term(scope, "MAP")[:, evaluation.step(alpha or 0)]
        results.append(Trial(run_id, alpha, float(term_figures.mean()), evaluation.scorer.title))
    return sorted(results, key=lambda trial: -trial.validation_map)


def choose(library: Library, run_ids: Sequence[str], gold_id: str) -> list[Trial]:
    """Make the best of these runs its method's current one. Returns them all, as `trials` does."""
    ranked = trials(library, run_ids, gold_id)
    library.make_current(ranked[0].run_id)
    return ranked


def summary(library: Library, ranked: Sequence[Trial]) -> str:
    descriptions = []
    for trial in ranked:
        value = library.store.get("runs", trial.run_id).spec.settings[SEARCHED]
        at_alpha = "" if trial.alpha is None else f" (α {trial.alpha:.3g})"
        descriptions.append(f"{trial.validation_map:.2f} at {value}{at_alpha}")
    return f"Validation MAP ({ranked[0].scorer}) by {SEARCHED}, the chosen first: {', '.join(descriptions)}"
