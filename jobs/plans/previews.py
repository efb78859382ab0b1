"""A preview: a Consensus of the quick voters, which answers while the full one is being built.

It is a run like any other, so links and comparisons that pin it go on working. Once the full run has taken its place,
menus no longer offer it.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kindof.engine.methods import find_method
from kindof.engine.progress import Report
from kindof.engine.runs.run import run_spec, voter_ids
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions, fallbacks, voter_choice
from kindof.jobs.plans.plan import Job
from kindof.jobs.stage import LANGUAGE_LANE, MAIN_LANE, Lane, Stage

# The voters that train nothing and download nothing, each with the settings that this takes
_QUICK_VOTERS: dict[str, dict[str, Any]] = {
    "definitions": {},
    "patterns": {"siblings": 0},
    "head-words": {},
    "wordnet": {"encoder": ""},
}
_SLOWEST_VOTER = "wordnet"  # it takes as long as the others together, so the other lane makes it meanwhile
_FULL_RUN = "preview_of"  # a fact of a preview and of the voters that were made for it alone


def full_run_id(run: Artifact) -> str | None:
    """The run that this one was made ahead of. None unless it is a preview, or votes only in one."""
    return run.facts.get(_FULL_RUN)


def plan(library: Library, full: Spec, planned: Mapping[str, Spec]) -> list[Job]:
    """The jobs that make a run's preview, if it can have one and nothing answers for its method yet.

    `planned` has its voters, by id.
    """
    method = find_method(full.maker)
    corpus = library.corpus(full.inputs["corpus"])
    if not method.can_lack_voters or not corpus.english or method.name in library.current_runs(corpus.id):
        return []

    full_ids = voter_ids(full)
    full_voters = {name: planned[full_ids[name]] for name in _QUICK_VOTERS if name in full_ids}
    voters = {name: _quickened(library, voter) for name, voter in full_voters.items()}
    values = full.settings | method.without_models | voter_choice.as_setting(method, list(voters))
    ids = {name: voter.id for name, voter in voters.items()}
    if not voters or ids == full_ids:  # the full run is quick itself
        return []
    preview = run_spec(method, corpus.id, full.inputs.get("gold"), values, ids)

    for name, voter in voters.items():
        if voter != full_voters[name]:
            library.keep_from_becoming_current(voter.id)
    library.make_current(preview.id)
    library.make_current(full.id)  # asked for last, so it wins as soon as it exists

    def job(title: str, runs: list[list[actions.SpecAsJSON]], lane: Lane) -> Job:
        stage = Stage.calling(title, make_preview, [preview.id, *preview.inputs.values()], runs=runs)
        return Job(f"{title} on {library.name_of('corpora', corpus.id)}", [stage], lane)

    pairs = {name: [asdict(voters[name]), asdict(full_voters[name])] for name in voters}
    jobs = [job(f"A first {method.title}", [*pairs.values(), [asdict(preview), asdict(full)]], MAIN_LANE)]
    if _SLOWEST_VOTER in pairs:
        title = f"{find_method(_SLOWEST_VOTER).title} for a first {method.title}"
        jobs.append(job(title, [pairs[_SLOWEST_VOTER]], LANGUAGE_LANE))
    return jobs


def make_preview(workspace: Path, report: Report, runs: list[list[actions.SpecAsJSON]]) -> None:
    """Each of `runs`, voters first, is a pair: the run to make, and the one that was asked for."""
    library = Library(workspace)
    for quick_json, full_json in runs:
        quick = Spec(**quick_json)
        full = Spec(**full_json)
        facts = {}
        if quick != full:
            facts = fallbacks.lack_in(quick, full, _what_it_is(quick)) | {_FULL_RUN: full.id}
        actions.ensure_with_voters(library, quick, actions.under_title(find_method(quick.maker).title, report), facts)


def _quickened(library: Library, voter: Spec) -> Spec:
    if library.store.is_usable("runs", voter.id):
        return voter
    return replace(voter, settings=voter.settings | _QUICK_VOTERS[voter.maker])


def _what_it_is(quick: Spec) -> str:
    titles = [find_method(name).title for name in voter_ids(quick)]
    if not titles:
        return "Built with quick settings, to vote in a first answer."
    return f"A first answer, from the quick voters alone: {', '.join(titles)}."
