"""Recipes: what a user asks for, expanded into the stages that are still to do."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from kindof.engine import settings
from kindof.engine.datasets import demo
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.filters import Filters
from kindof.engine.library import Library, Named
from kindof.engine.methods import DEFAULT_METHODS, find_method
from kindof.engine.methods.base import Method
from kindof.engine.runs import run_spec
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.jobs import actions
from kindof.jobs.stage import Stage
from kindof.jobs.status import JobStatus


@dataclass(frozen=True)
class Job:
    title: str
    stages: list[Stage]


@dataclass(frozen=True)
class Plan:
    run_ids: list[str]  # of the runs that exist once the jobs are done
    jobs: list[Job]  # one a run, so that one method's failure stops no other


def build(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> Plan:
    """`values` are settings, as "name" for every method that has it or "method.name" for one."""
    specs, judge = run_specs(library, corpus_id, methods, gold_id, values)
    if gold_id:
        library.catalog.put("current_golds", corpus_id, gold_id)
    for spec in specs:
        library.catalog.put("asked", spec.id, time.time())
    return _plan(library, specs, judge, None)


def run_specs(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> tuple[list[Spec], str | None]:
    """The runs that a build asks for, and the gold set that will judge them."""
    chosen = [find_method(name) for name in dict.fromkeys(methods or DEFAULT_METHODS)]
    judge, specs = gold_id or library.current_gold(corpus_id), []
    for method, own in zip(chosen, _share(values, chosen), strict=True):
        if own.get("vectors"):
            own["vectors"] = library.resolve("vectors", own["vectors"])
        specs.append(_guarded(run_spec(method, corpus_id, gold_id, own), judge))
    return specs, judge


def evaluate(library: Library, runs: Sequence[Artifact], gold_id: str, filters: Filters | None = None) -> Plan:
    for run in runs:
        library.catalog.add("current_golds", run.spec.inputs["corpus"], gold_id)
    return _plan(library, [_guarded(run.spec, gold_id) for run in runs], gold_id, filters)


def build_demo(library: Library) -> list[Job]:
    has_data = demo.NAME in library.names("corpora") and demo.NAME in library.names("golds")
    gold_id = library.names("golds").get(demo.NAME)
    if has_data and all(is_done(library, actions.demo_spec(library, name), gold_id) for name in DEFAULT_METHODS):
        return []
    runs = [Stage.calling(find_method(name).title, actions.make_demo_run, [], method=name) for name in DEFAULT_METHODS]
    return [Job("The demo", [Stage.calling("Corpus and gold set", actions.make_demo_data, [demo.NAME]), *runs])]


def in_use(library: Library, jobs: Sequence[JobStatus]) -> dict[str, set[str]]:
    """The ids that active jobs use, by title."""
    kinds: tuple[Named, ...] = ("corpora", "golds")
    named = [pair for kind in kinds for pair in library.names(kind).items()]
    busy: dict[str, set[str]] = {}
    for job in jobs:
        if job.active:
            busy.setdefault(job.title, set()).update(job.uses, (found for name, found in named if name in job.uses))
    return busy


def _share(values: Mapping[str, Any], methods: Sequence[Method]) -> list[dict[str, Any]]:
    """Each method's own settings. "method.name" goes before "name"."""
    shares: list[dict[str, Any]] = [{} for _ in methods]
    for key in sorted(values, key=lambda key: "." in key):
        owner, _, name = key.rpartition(".")
        name = name.replace("-", "_")
        takers = [
            share
            for method, share in zip(methods, shares, strict=True)
            if owner in ("", method.name) and name in settings.names(method.settings)
        ]
        if not takers:
            raise KindofError(f"None of the methods being built has the setting {key!r}. `kindof methods` lists them.")
        for share in takers:
            share[name] = values[key]
    return shares


def _guarded(spec: Spec, gold_id: str | None) -> Spec:
    """A run that learnt from a lexicon with no gold set in view is judged by a twin that is denied its terms."""
    method = find_method(spec.maker)
    if not gold_id or not method.takes_gold or "gold" in spec.inputs:
        return spec
    return run_spec(method, spec.inputs["corpus"], gold_id, spec.settings | method.without_labels)


def _plan(library: Library, specs: Sequence[Spec], gold_id: str | None, filters: Filters | None) -> Plan:
    jobs = []
    for spec in specs:
        title, stages = find_method(spec.maker).title, []
        uses = {spec.id, *spec.inputs.values(), *filter(None, [gold_id])}
        if not is_done(library, spec, gold_id):
            stages.append(Stage.calling(title, actions.make_run, uses, spec=asdict(spec), gold_id=gold_id))
        main = gold_filters(library.gold(gold_id)) if gold_id else None
        if gold_id and filters and filters != main and not library.evaluation(spec.id, gold_id, filters):
            changes = {name: value for name, value in vars(filters).items() if value != getattr(main, name)}
            stages.append(
                Stage.calling(title, actions.evaluate_run, uses, run_id=spec.id, gold_id=gold_id, filters=changes)
            )
        if stages:
            jobs.append(Job(f"{title} on {library.name_of('corpora', spec.inputs['corpus'])}", stages))
    return Plan([spec.id for spec in specs], jobs)


def is_done(library: Library, spec: Spec, gold_id: str | None) -> bool:
    return bool(library.store.find("runs", spec.id) and (not gold_id or library.evaluation(spec.id, gold_id)))
