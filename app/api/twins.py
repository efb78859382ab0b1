"""Twins: runs that differ only by the gold set that they were made to be evaluated on.

A method that draws on WordNet is built again for each gold set, without that set's terms. To a user it is one run.
"""

import json
from collections.abc import Sequence

from kindof.engine.methods import METHODS
from kindof.engine.runs.run import voter_ids
from kindof.engine.store.artifacts import Artifact


def twin_groups(runs: Sequence[Artifact]) -> list[list[Artifact]]:
    """The runs in groups of twins, in the order given. Most groups have one run. `runs` must include the voters."""
    run_by_id = {run.id: run for run in runs}
    groups: dict[str, list[Artifact]] = {}
    for run in runs:
        groups.setdefault(_likeness(run.id, run_by_id), []).append(run)
    return list(groups.values())


def _likeness(run_id: str, run_by_id: dict[str, Artifact]) -> str:
    """Text that is equal for twins, and for no other runs."""
    run = run_by_id.get(run_id)
    if run is None or "labels" in run.facts.get("learnt_from", ()) or METHODS[run.spec.maker].is_imported:
        return run_id  # a gold set that a run has learnt from makes it another run

    spec = run.spec
    settings = spec.settings | METHODS[spec.maker].without_labels
    voters = {method: _likeness(voter_id, run_by_id) for method, voter_id in voter_ids(spec).items()}
    return json.dumps([spec.maker, spec.version, spec.inputs["corpus"], settings, voters], sort_keys=True)
