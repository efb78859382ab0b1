"""A gold set that is made from an analyst's own decisions is made anew as they change. This clears the earlier ones."""

from collections.abc import Iterable
from itertools import count

from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace import removal
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import MAX_NAME_LENGTH


def free_name(library: Library, start: str, ending: str = "") -> str:
    """A name that no gold set has. It gets a number if it needs one."""
    names = library.names("golds")
    for number in count(1):
        numbered = ending if number == 1 else f"{ending} {number}"
        name = start[: MAX_NAME_LENGTH - len(numbered)] + numbered
        if name not in names:
            break
    return name


def clear(
    library: Library, name: str, versions: Iterable[Artifact], busy: removal.Busy, keep_runs: bool = False
) -> None:
    """Remove the versions that no longer have the name, with all that was made from them.

    One that an active job uses is left for next time. One that a comparison shows stays, as does, with `keep_runs`,
    one that a run learnt from. Those get a name of their own, since only a named gold set can be shown.
    """
    busy_ids = set().union(*busy.values())
    current_id = library.names("golds").get(name)
    for gold in versions:
        its_names = [known for known, gold_id in library.names("golds").items() if gold_id == gold.id]
        if gold.id == current_id:  # the decisions may have come back to those of a version that was kept
            for other_name in set(its_names) - {name}:
                library.catalog.remove("golds", other_name)
            continue

        plan = removal.plan_removal(library, gold.id, busy={})
        if plan.comparisons or (keep_runs and plan.runs):
            if not its_names:
                library.move_name("golds", free_name(library, name, " earlier"), gold.id)
        elif busy_ids.isdisjoint(artifact.id for artifact in plan.artifacts):
            removal.remove(library, gold.id, busy)
