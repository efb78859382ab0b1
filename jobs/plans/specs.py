"""Which runs a request asks for, with the voters that they need."""

from collections.abc import Mapping, Sequence
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.methods import DEFAULT_METHODS, find_method, needed_by
from kindof.engine.runs.run import run_spec, voter_ids
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import method_settings, searches
from kindof.jobs.plans.searches import SEARCHED


def default_methods(library: Library, corpus_id: str, gold_id: str | None) -> list[str]:
    """The lexicon is English, so in another language a method that learns from it needs a gold set."""
    if gold_id or library.corpus(corpus_id).english:
        return list(DEFAULT_METHODS)
    return [name for name in DEFAULT_METHODS if "lexicon" not in find_method(name).learns_from]


def run_specs(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> tuple[list[Spec], str | None]:
    """The runs that a build asks for, each after its voters, and the id of the gold set that will evaluate them."""
    asked = [find_method(name) for name in methods or default_methods(library, corpus_id, gold_id)]
    needed = needed_by(asked)
    in_order = list({method.name: method for method in (*needed, *asked)}.values())
    values_by_method = method_settings.deal_out(values, in_order)
    evaluating_gold_id = gold_id or library.current_gold(corpus_id)
    current = library.current_runs(corpus_id, gold_id)

    specs: dict[str, Spec] = {}
    rivals: list[Spec] = []  # a search's second and later runs
    for method in in_order:
        own_values = values_by_method[method.name]
        is_untouched_voter = method not in asked and not own_values and not method.reads_gold and not method.needs
        if is_untouched_voter and method.name in current:
            specs[method.name] = current[method.name].spec  # built already, perhaps with the user's own settings
            continue

        voters = {name: specs[name].id for name in method.needs}
        tried: dict[str, Spec] = {}
        for variant in searches.variants(method_settings.pinned(library, method.settings, own_values)):
            spec = run_spec(method, corpus_id, gold_id, variant, voters)
            tried[spec.id] = _twin(spec, evaluating_gold_id, voters)
        first, *others = tried.values()
        if others and not evaluating_gold_id:
            raise KindofError(f"A gold set must choose among the values of {SEARCHED}. Give one (--gold).")
        if others and method in needed:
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

    That is the stored run alone, unless it needs a twin.
    """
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


def specs_on_corpus(library: Library, spec: Spec, corpus_id: str) -> list[Spec]:
    """A stored run with its settings and gold set on another corpus, last, after its voters to any depth."""
    method = find_method(spec.maker)
    gold_id = spec.inputs.get("gold")
    stored_voter_ids = voter_ids(spec)

    needed: list[Spec] = []
    voters = {}
    for name in method.needs:
        if library.store.has_folder("runs", stored_voter_ids.get(name, "")):
            voter = library.store.get("runs", stored_voter_ids[name]).spec
            needed += specs_on_corpus(library, voter, corpus_id)
        else:  # the method has come to need it since
            needed += run_specs(library, corpus_id, [name], gold_id, {})[0]
        voters[name] = needed[-1].id
    return [*needed, run_spec(method, corpus_id, gold_id, spec.settings, voters)]


def _twin(spec: Spec, gold_id: str | None, voters: Mapping[str, str]) -> Spec:
    """A run made with no gold set may have learnt the test terms from WordNet, so a twin is evaluated in its place.

    The twin has the gold set's candidates and is denied its terms. A run that needs none is returned as it is.
    """
    method = find_method(spec.maker)
    is_affected = method.reads_gold or voters != voter_ids(spec)
    if not gold_id or "gold" in spec.inputs or not is_affected:
        return spec
    return run_spec(method, spec.inputs["corpus"], gold_id, spec.settings | method.without_labels, voters)
