"""Which runs a request asks for, with the voters that they need."""

from collections.abc import Mapping, Sequence
from typing import Any

from kindof.engine import advice, settings
from kindof.engine.errors import KindofError
from kindof.engine.methods import DEFAULT_METHODS, find_method
from kindof.engine.methods.base import Method
from kindof.engine.runs.run import is_outdated, run_spec, voter_ids
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import fallbacks, method_settings, searches, voter_choice
from kindof.jobs.plans.searches import SEARCHED


def default_methods(library: Library, corpus_id: str, gold_id: str | None) -> list[str]:
    """Those of the default methods that suit the corpus's language."""
    corpus = library.corpus(corpus_id)
    return [name for name in DEFAULT_METHODS if fallbacks.suits(find_method(name), corpus, bool(gold_id))]


def asked_methods(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> list[Method]:
    """The methods that a build names, or else the default ones."""
    if methods:
        return [find_method(name) for name in methods]
    defaults = [find_method(name) for name in default_methods(library, corpus_id, gold_id)]
    searched = [{SEARCHED: value} for key, value in values.items() if key.replace("-", "_").endswith(SEARCHED)]
    if any(len(searches.variants(setting)) > 1 for setting in searched):  # nothing can build on an undecided search
        return [method for method in defaults if not method.needs]
    return defaults


def run_specs(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> tuple[list[Spec], str | None]:
    """The runs that a build asks for, each after its voters, and the id of the gold set that will evaluate them."""
    asked = asked_methods(library, corpus_id, methods, gold_id, values)
    evaluating_gold_id = gold_id or library.current_gold(corpus_id)
    current = library.current_runs(corpus_id, gold_id)
    # A method that is needed but not named goes on with the settings of its current run.
    kept = {name: run for name, run in current.items() if find_method(run.spec.maker) not in asked}
    kept_values = {name: _values_to_keep(run) for name, run in kept.items()}

    voters_of = voter_choice.voters_by_method(asked, values, kept_values)
    in_order = [find_method(name) for name in voters_of]
    values_by_method = method_settings.deal_out(values, in_order)
    needed = {name for names in voters_of.values() for name in names}

    withheld_gold_id = None if library.ticks_behind(evaluating_gold_id) else evaluating_gold_id
    specs: dict[str, Spec] = {}
    rivals: list[Spec] = []  # a search's second and later runs
    for method in in_order:
        own_values = values_by_method[method.name]
        if method.name in kept and not own_values and _serves_as_it_is(kept[method.name]):
            specs[method.name] = kept[method.name].spec
            continue

        own_values = method_settings.pinned(library, method.settings, own_values) or kept_values.get(method.name, {})
        own_values = own_values | voter_choice.as_setting(method, voters_of[method.name])
        voters = {name: specs[name].id for name in voters_of[method.name]}
        tried: dict[str, Spec] = {}
        for variant in searches.variants(own_values):
            spec = run_spec(method, corpus_id, gold_id, variant, voters)
            tried[spec.id] = _twin(spec, withheld_gold_id, voters)
        first, *others = tried.values()
        if others and not evaluating_gold_id:
            raise KindofError(f"A gold set must choose among the values of {SEARCHED}. {advice.GIVE_GOLD()}")
        if others and method.name in needed:
            raise KindofError(f"Search {method.title}'s {SEARCHED} first, then build what needs {method.title}.")
        specs[method.name] = first
        rivals += others
    return [*specs.values(), *rivals], evaluating_gold_id


def specs_to_tune(library: Library, corpus_id: str, built: Sequence[Spec]) -> list[Spec]:
    """The corpus's other current runs that have an α.

    A build with a gold set tunes these too. Otherwise their answers would change later, when they are first evaluated.
    """
    built_methods = {spec.maker for spec in built}
    others = [run for run in library.current_runs(corpus_id).values() if run.spec.maker not in built_methods]
    return [run.spec for run in others if find_method(run.spec.maker).alpha and not library.why_unusable(run.id)]


def specs_to_evaluate(library: Library, spec: Spec, gold_id: str) -> list[Spec]:
    """The run that is evaluated for a stored one, last, after the voters that it needs to any depth.

    That is the stored run alone, unless it needs a twin. A judged gold set is about the runs as they answer, so it
    needs none: the terms whose labels a run saw are counted beside its figures.
    """
    if library.ticks_behind(gold_id):
        return [spec]
    stored_voter_ids = voter_ids(spec)
    has_voters = all(library.store.has_folder("runs", voter_id) for voter_id in stored_voter_ids.values())
    if "gold" in spec.inputs or not has_voters:
        return [spec]  # if a voter is gone, the run's job says so

    needed: list[Spec] = []
    voters = {}
    for method, voter_id in stored_voter_ids.items():
        needed += specs_to_evaluate(library, library.store.get("runs", voter_id).spec, gold_id)
        voters[method] = needed[-1].id
    twin = _twin(spec, gold_id, voters)
    return [spec] if twin == spec else [*needed, twin]


def specs_on_corpus(library: Library, run: Artifact, corpus_id: str) -> list[Spec]:
    """A stored run as it was asked for, with its gold set, on another corpus: last, after its voters to any depth."""
    method = find_method(run.spec.maker)
    gold_id = run.spec.inputs.get("gold")
    values = fallbacks.asked_settings(run)
    stored_voter_ids = voter_ids(run.spec)

    needed: list[Spec] = []
    voters = {}
    for name in voter_choice.chosen(method, values):
        if library.store.has_folder("runs", stored_voter_ids.get(name, "")):
            needed += specs_on_corpus(library, library.store.get("runs", stored_voter_ids[name]), corpus_id)
        else:  # the run lacked it, or the method has come to need it since
            needed += run_specs(library, corpus_id, [name], gold_id, {})[0]
        voters[name] = needed[-1].id
    return [*needed, run_spec(method, corpus_id, gold_id, values, voters)]


def _serves_as_it_is(run: Artifact) -> bool:
    """Whether a current run can vote in a new one, whatever the gold set."""
    method = find_method(run.spec.maker)
    return not (method.reads_gold or method.needs or is_outdated(run) or fallbacks.lack_of(run))


def _values_to_keep(run: Artifact) -> dict[str, Any]:
    """A run's settings, less those that a twin was given. An older version's would bring its old defaults along."""
    method = find_method(run.spec.maker)
    if is_outdated(run) and method.reads_gold:
        return {}
    known = set(settings.names(method.settings)) - set(method.without_labels)
    return {name: value for name, value in fallbacks.asked_settings(run).items() if name in known}


def _twin(spec: Spec, gold_id: str | None, voters: Mapping[str, str]) -> Spec:
    """A run made with no gold set may have learnt the test terms from WordNet, so a twin is evaluated in its place.

    The twin has the gold set's candidates and is denied its terms. A run that needs none is returned as it is.
    """
    method = find_method(spec.maker)
    is_affected = method.reads_gold or voters != voter_ids(spec)
    if not gold_id or "gold" in spec.inputs or not is_affected:
        return spec
    return run_spec(method, spec.inputs["corpus"], gold_id, spec.settings | method.without_labels, voters)
