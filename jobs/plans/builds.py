"""Recipes: what a user asks for, expanded into the stages that are still to do."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any

from kindof.engine.datasets import demo
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.methods import DEFAULT_METHODS, find_method
from kindof.engine.methods.base import Method
from kindof.engine.models.pretrained import model_copies
from kindof.engine.progress import Report
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import run_spec
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.library import Library, Named
from kindof.jobs.plans import actions, searches
from kindof.jobs.queue.status import JobStatus
from kindof.jobs.stage import Stage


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
    """`values` are settings, as "name" for every method that has it or "method.name" for one.

    "preset" stands for several, and a list of values for `searches.SEARCHED` asks for a search.
    """
    specs, judge = run_specs(library, corpus_id, methods, gold_id, values)
    if gold_id:
        library.catalog.put("current_golds", corpus_id, gold_id)
    for spec in specs:
        library.catalog.put("asked", spec.id, time.time())
    library.corpus(corpus_id)  # a damaged one is reported once, before anything is queued
    planned = plan(library, specs, judge, None, thorough=True)
    for method in dict.fromkeys(spec.maker for spec in specs):
        tried = [spec for spec in specs if spec.maker == method]
        if judge and len(tried) > 1:
            planned.jobs.extend(_choice(library, tried, judge))
    return planned


def _choice(library: Library, tried: Sequence[Spec], gold_id: str) -> list[Job]:
    """If the runs are all made, the choice is made at once."""
    run_ids, title = [spec.id for spec in tried], f"Choosing the best {find_method(tried[0].maker).title}"
    if all(is_done(library, spec, gold_id) for spec in tried):
        searches.choose(library, run_ids, gold_id)
        return []
    stage = Stage.calling(
        title, actions.choose_run, [*run_ids, gold_id], specs=list(map(asdict, tried)), gold_id=gold_id
    )
    return [Job(f"{title} on {library.name_of('corpora', tried[0].inputs['corpus'])}", [stage])]


def default_methods(library: Library, corpus_id: str, gold_id: str | None) -> list[str]:
    """The lexicon is English, so in another language a method that learns from it needs a gold set."""
    teachable = gold_id or library.corpus(corpus_id).english
    return [name for name in DEFAULT_METHODS if teachable or "lexicon" not in find_method(name).learns_from]


def run_specs(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> tuple[list[Spec], str | None]:
    """The runs that a build asks for, after those that they need, and the gold set that will judge them."""
    asked = [find_method(name) for name in dict.fromkeys(methods or default_methods(library, corpus_id, gold_id))]
    needed = [find_method(name) for method in asked for name in method.needs]
    chosen = list({method.name: method for method in (*needed, *asked)}.values())
    judge, current = gold_id or library.current_gold(corpus_id), library.current_runs(corpus_id, gold_id)
    specs: dict[str, Spec] = {}
    rivals: dict[str, Spec] = {}
    for method, own in zip(chosen, _share(values, chosen), strict=True):
        if method not in asked and not own and not method.reads_gold and method.name in current:
            specs[method.name] = current[method.name].spec  # built already, perhaps with the user's own settings
            continue
        runs = {name: specs[name].id for name in method.needs}
        made = [
            run_spec(method, corpus_id, gold_id, one, runs)
            for one in searches.variants(pinned(library, method.settings, own))
        ]
        specs[method.name], *others = {spec.id: _guarded(spec, judge, specs) for spec in made}.values()
        if others and not judge:
            raise KindofError(f"A gold set must choose among the values of {searches.SEARCHED}. Give one (--gold).")
        if others and method in needed:
            raise KindofError(
                f"Search {method.title}'s {searches.SEARCHED} first, then build what needs {method.title}."
            )
        rivals |= {spec.id: spec for spec in others}
    return [*specs.values(), *rivals.values()], judge


def evaluate(library: Library, runs: Sequence[Artifact], gold_id: str, filters: Filters | None = None) -> Plan:
    for run in runs:
        library.catalog.add("current_golds", run.spec.inputs["corpus"], gold_id)
    judged: list[Spec] = []
    needed: list[Spec] = []
    for run in runs:
        used = {name: library.store.find("runs", run.spec.inputs[name]) for name in find_method(run.spec.maker).needs}
        twins = {name: _guarded(one.spec, gold_id, {}) for name, one in used.items() if one}
        judged.append(_guarded(run.spec, gold_id, twins) if all(used.values()) else run.spec)  # else its job says why
        needed += twins.values() if judged[-1] != run.spec else ()
    planned = plan(library, judged, gold_id, filters, needed)
    return Plan(planned.run_ids, plan(library, needed, gold_id, None).jobs + planned.jobs)


def repair(library: Library, run: Artifact) -> Plan:
    """A damaged run again, with its own settings."""
    return plan(library, [run.spec], library.current_gold(run.spec.inputs["corpus"]), None, thorough=True)


def build_on_samples(library: Library, runs: Sequence[Artifact], fractions: Sequence[float], gold_id: str) -> list[Job]:
    """The runs again, with their own settings, on shares of the whole corpus."""
    jobs = []
    for fraction, run in product(sorted(fractions), runs):
        corpus, title = library.corpus(run.spec.inputs["corpus"]), find_method(run.spec.maker).title
        whole = corpus.artifact.spec.settings.get("sample_of", corpus.id)
        arguments = {"spec": asdict(run.spec), "whole_id": whole, "fraction": fraction, "gold_id": gold_id}
        stage = Stage.calling(title, actions.make_run_on_sample, [whole, gold_id], **arguments)
        jobs.append(Job(f"{title} on {fraction:.0%} of {library.name_of('corpora', whole)}", [stage]))
    return jobs


def build_demo(library: Library) -> list[Job]:
    if actions.has_demo(library, "corpora") and actions.has_demo(library, "golds"):
        specs, gold_id = _demo_specs(library, demo.METHODS)
        if all(is_done(library, spec, gold_id) for spec in specs):
            return []
    runs = [Stage.calling(find_method(name).title, make_demo_run, [], method=name) for name in demo.METHODS]
    return [Job("The demo", [Stage.calling("Corpus and gold set", actions.make_demo_data, [demo.NAME]), *runs])]


def make_demo_run(workspace: Path, report: Report, method: str) -> None:
    """A stage that plans its own runs, because it is queued before the demo's data exist."""
    specs, gold_id = _demo_specs(Library(workspace), [method])
    for spec in specs:
        actions.make_run(workspace, report, asdict(spec), gold_id)


def _demo_specs(library: Library, methods: Sequence[str]) -> tuple[list[Spec], str | None]:
    return run_specs(library, library.resolve("corpora", demo.NAME), methods, library.resolve("golds", demo.NAME), {})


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
    """Each method's own settings. "method.name" goes before "name", and both before a preset's."""
    shares: list[dict[str, Any]] = [{} for _ in methods]
    for key in sorted(values, key=lambda key: "." in key):
        owner, _, name = key.rpartition(".")
        name = name.replace("-", "_")
        takers = [
            (share, offered[name])
            for method, share in zip(methods, shares, strict=True)
            if owner in ("", method.name) and name in (offered := _choices(method))
        ]
        # Methods may offer different choices under one name. A value that none offers is refused when it is parsed.
        willing = [share for share, choices in takers if not choices or str(values[key]).strip() in choices]
        if name == "preset" and not willing:
            known = ", ".join(sorted({preset for _, choices in takers for preset in choices})) or "none"
            raise KindofError(f"None of the methods being built has the preset {values[key]!r}. They have: {known}.")
        if not takers:
            raise KindofError(f"None of the methods being built has the setting {key!r}. `kindof methods` lists them.")
        for share in willing or [share for share, _ in takers]:
            share[name] = values[key]
    presets = [str(share.pop("preset", "")).strip() for share in shares]
    return [method.presets.get(name, {}) | share for method, name, share in zip(methods, presets, shares, strict=True)]


def _choices(method: Method) -> dict[str, tuple[str, ...]]:
    """All that can be set, each with the values that it is limited to, if it is."""
    own = {field.name: field.metadata["choices"] for field in fields(method.settings)}
    return own | ({"preset": tuple(method.presets)} if method.presets else {})


def pinned(library: Library, settings_type: type, values: dict[str, Any]) -> dict[str, Any]:
    """Names of vector files and folders of models become ids, which never change and hold no path."""
    ids = {"vectors": library.resolve("vectors", values["vectors"])} if values.get("vectors") else {}
    for field in fields(settings_type):
        given = values.get(field.name) if field.metadata["model"] else None
        if given and (folder := Path(given).expanduser()).is_dir():
            ids[field.name] = model_copies.import_folder(library.store, folder).id
    return values | ids


def _guarded(spec: Spec, gold_id: str | None, needed: Mapping[str, Spec]) -> Spec:
    """A run made with no gold set in view is judged by a twin that has its candidates and is denied its terms."""
    method = find_method(spec.maker)
    if not gold_id or not method.reads_gold or "gold" in spec.inputs:
        return spec
    runs = {name: needed[name].id for name in method.needs}
    return run_spec(method, spec.inputs["corpus"], gold_id, spec.settings | method.without_labels, runs)


def plan(
    library: Library,
    specs: Sequence[Spec],
    gold_id: str | None,
    filters: Filters | None,
    earlier: Sequence[Spec] = (),
    thorough: bool = False,
) -> Plan:
    """`earlier` are runs that other jobs are to make. `thorough` reads all of each finished run, to find any damage."""
    jobs = []
    for spec in specs:
        title, stages = find_method(spec.maker).title, []
        uses = {spec.id, *spec.inputs.values(), *filter(None, [gold_id])}
        if not is_done(library, spec, gold_id, thorough):
            first = [asdict(one) for one in (*earlier, *specs) if one.id in spec.inputs.values()]
            stages.append(Stage.calling(title, actions.make_run, uses, spec=asdict(spec), gold_id=gold_id, first=first))
        main = gold_filters(library.gold(gold_id)) if gold_id else None
        if gold_id and filters and filters != main and (stages or not library.evaluation(spec.id, gold_id, filters)):
            changes = {name: value for name, value in vars(filters).items() if value != getattr(main, name)}
            stages.append(
                Stage.calling(title, actions.evaluate_run, uses, run_id=spec.id, gold_id=gold_id, filters=changes)
            )
        if stages:
            jobs.append(Job(f"{title} on {library.name_of('corpora', spec.inputs['corpus'])}", stages))
    return Plan([spec.id for spec in specs], jobs)


def is_done(library: Library, spec: Spec, gold_id: str | None, thorough: bool = False) -> bool:
    return bool(
        library.store.sound("runs", spec.id, thorough) and (not gold_id or library.evaluation(spec.id, gold_id))
    )
