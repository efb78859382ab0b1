"""Roughly how long a build will take, from what each method says of its own work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kindof.engine.methods import find_method
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import builds
from kindof.jobs.plans.searches import SEARCHED

_SECONDS_A_GOLD_TERM = 0.02  # to evaluate one run


@dataclass(frozen=True)
class Estimate:
    pieces: dict[str, float]  # seconds on 2 cores for the work that is still to do, by name
    built: list[str]  # titles of the methods that need none

    @property
    def seconds(self) -> float:
        return sum(self.pieces.values())


def estimate(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> Estimate:
    """For `builds.build` with the same arguments. It changes nothing."""
    specs, judge = builds.run_specs(library, corpus_id, methods, gold_id, values)
    finished = [run.spec for run in library.runs(corpus_id)]
    pieces: dict[str, float] = {}
    makers = [spec.maker for spec in specs]
    for spec in specs:
        if not library.store.sound("runs", spec.id):
            shared = {name for other in finished if _shares_work(spec, other) for name in _pieces(library, other)}
            # Each run of a search does its work anew.
            variant = f" ({SEARCHED}={spec.settings[SEARCHED]})" if makers.count(spec.maker) > 1 else ""
            own = _pieces(library, spec)
            pieces |= {name + variant: seconds for name, seconds in own.items() if name not in shared}
    if judge and (unjudged := sum(not library.evaluation(spec.id, judge) for spec in specs)):
        terms = sum(map(len, library.gold(judge).splits.values()))
        pieces["evaluation"] = unjudged * terms * _SECONDS_A_GOLD_TERM
    undone = {spec.maker for spec in specs if not builds.is_done(library, spec, judge)}
    return Estimate(pieces, [find_method(maker).title for maker in dict.fromkeys(makers) if maker not in undone])


def _pieces(library: Library, spec: Spec) -> dict[str, float]:
    method = find_method(spec.maker)
    return method.seconds(library.corpus(spec.inputs["corpus"]), method.settings(**spec.settings))


def _shares_work(spec: Spec, other: Spec) -> bool:
    """Another method's piece of the same name is taken to serve, if their common settings agree."""
    agree = all(other.settings.get(name, value) == value for name, value in spec.settings.items())
    return other.maker != spec.maker and agree and find_method(other.maker).tier != "imported"
