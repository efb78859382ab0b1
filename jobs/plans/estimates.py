"""Roughly how long a build will take, from what each method says of its own work."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kindof.engine.methods import find_method
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import sending
from kindof.jobs.plans.builds import find_mere_voters
from kindof.jobs.plans.fallbacks import Forecast
from kindof.jobs.plans.plan import is_done
from kindof.jobs.plans.searches import SEARCHED
from kindof.jobs.plans.specs import asked_methods, run_specs, specs_to_tune

_SECONDS_A_GOLD_TERM = 0.005  # to evaluate one run
_SECONDS_A_GOLD_TERM_IF_SLOW = 0.3


@dataclass(frozen=True)
class Estimate:
    pieces: dict[str, float]  # seconds on 2 cores for the work that is still to do, by name
    built: list[str]  # titles of the methods that need none
    downloads: list[str]  # the pretrained models that are not on this machine yet
    sends: list[str]  # what will be sent out of kindof, and where, in sentences
    lacks: dict[str, str]  # by a method's title: what its run is known to have to do without, in sentences

    @property
    def seconds(self) -> float:
        return sum(self.pieces.values())


def estimate(
    library: Library,
    corpus_id: str,
    methods: Sequence[str],
    gold_id: str | None,
    values: Mapping[str, Any],
    offline: bool = False,
) -> Estimate:
    """What `builds.build` would take with the same arguments. It changes nothing."""
    planned, evaluating_gold_id = run_specs(library, corpus_id, methods, gold_id, values)
    named = {method.name for method in asked_methods(library, corpus_id, methods, gold_id, values)}
    mere_voters = find_mere_voters(planned, named)
    forecast = Forecast(library, planned, offline, wanted=[spec for spec in planned if spec.maker not in mere_voters])
    specs = list(forecast.by_planned_id.values())
    runs_by_method = Counter(spec.maker for spec in specs)
    unbuilt = [spec for spec in specs if not library.store.is_usable("runs", spec.id)]

    pieces: dict[str, float] = {}
    owners: dict[str, str] = {}  # the method that needs each piece first
    for spec in unbuilt:
        # Each run of a search does its work anew, so its pieces get names of their own.
        is_searched = runs_by_method[spec.maker] > 1
        ending = f" ({SEARCHED}={spec.settings[SEARCHED]})" if is_searched else ""
        finished = _finished_pieces(library, spec)
        for name, seconds in _pieces(library, spec).items():
            if name not in finished:
                pieces[name + ending] = seconds
                owners.setdefault(name + ending, spec.maker)
    small_pieces = [pieces.pop(name) for name, owner in owners.items() if owner in mere_voters]
    if small_pieces:
        pieces["other voters"] = sum(small_pieces)

    if evaluating_gold_id:
        evaluated = specs + specs_to_tune(library, corpus_id, planned) if gold_id else specs
        unevaluated = [spec for spec in evaluated if not library.evaluation(spec.id, evaluating_gold_id)]
        terms = sum(map(len, library.gold(evaluating_gold_id).splits.values()))
        if unevaluated:
            pieces["evaluation"] = terms * sum(map(_seconds_a_gold_term, unevaluated))

    undone = {spec.maker for spec in specs if not is_done(library, spec, evaluating_gold_id)}
    built = [find_method(name).title for name in runs_by_method if name not in undone | mere_voters]
    sends = sending.of_runs(library, [spec for spec in specs if spec.maker in undone])
    lacks = {find_method(name).title: lack for name, lack in forecast.lacks.items() if name not in mere_voters}
    return Estimate(pieces, built, forecast.downloads, sends, lacks)


def _seconds_a_gold_term(spec: Spec) -> float:
    return _SECONDS_A_GOLD_TERM_IF_SLOW if find_method(spec.maker).slow else _SECONDS_A_GOLD_TERM


def _finished_pieces(library: Library, spec: Spec) -> set[str]:
    """The pieces of work that other methods' runs have done, such as shared word vectors."""
    finished: set[str] = set()
    for run in library.runs(spec.inputs["corpus"]):
        if _shares_work(spec, run.spec):
            finished.update(_pieces(library, run.spec))
    return finished


def _pieces(library: Library, spec: Spec) -> dict[str, float]:
    method = find_method(spec.maker)
    return method.seconds(library.corpus(spec.inputs["corpus"]), method.settings(**spec.settings))


def _shares_work(spec: Spec, other: Spec) -> bool:
    """Another method's piece of the same name is taken to serve, if their common settings agree."""
    agree = all(other.settings.get(name, value) == value for name, value in spec.settings.items())
    return other.maker != spec.maker and agree and not find_method(other.maker).is_imported
