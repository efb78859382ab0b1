"""Answers the questions of assets/taxonomy/concepts.js, so that a page never holds a whole list."""

import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from kindof.app.api.workspace import Workspace
from kindof.app.panels.taxonomy import tree
from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.workspace.taxonomies import Taxonomy

_ASKING = threading.Lock()  # a hierarchy makes its proposals as it is asked, so it serves one thread at a time


def source(taxonomy: Taxonomy, anywhere: bool) -> dict[str, str]:
    """The parameters by which a question names its hierarchy."""
    return {"list": taxonomy.list_id, "corpus": taxonomy.corpus_id or "", "anywhere": "yes" if anywhere else ""}


def answer(workspace: Workspace, parameters: Mapping[str, str]) -> dict[str, Any]:
    """`parameters` are those of `source`, the "question", and the question's own."""
    taxonomy = workspace.taxonomies.choose(parameters.get("corpus") or None, parameters.get("list", ""))
    if taxonomy is None or taxonomy.list_id != parameters.get("list"):
        raise KindofError("That list is gone.")
    inputs, pending = taxonomy.wanted()
    state = (taxonomy.decisions(), tuple(inputs.values()), len(pending))
    question = parameters.get("question", "")
    with _ASKING:
        hierarchy = _hierarchy(taxonomy, bool(parameters.get("anywhere")), state)
        # The card's questions must not wait for the whole queue.
        is_complete = question not in ("search", "parent") and tree.propose_all_if_few(hierarchy)
        if not is_complete:
            return _answer(hierarchy, question, parameters)
    return _answer(hierarchy, question, parameters)  # it no longer changes, so a long count holds nobody up


@lru_cache(2)
def _hierarchy(taxonomy: Taxonomy, anywhere: bool, state: object) -> Hierarchy:
    """The questions of one view share its proposals, until a verdict or a job changes the `state`."""
    return taxonomy.hierarchy(anywhere)


def _answer(hierarchy: Hierarchy, question: str, parameters: Mapping[str, str]) -> dict[str, Any]:
    term = parameters.get("id", tree.TOP)
    if question == "search":
        return tree.search(hierarchy, parameters.get("text", "")[:LONGEST_TERM])
    if question in ("concept", "parent"):
        return tree.concept(hierarchy, term)
    if question == "sizes":
        return tree.sizes(hierarchy, term)
    start = parameters.get("start", "")
    return tree.branch(hierarchy, term, int(start) if start.isdecimal() else 0, parameters.get("around", ""))
