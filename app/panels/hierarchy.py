"""A taxonomy's panels: the queue to review, its evidence, the tree and the icicle chart."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from kindof.app.panels.board import Panel, link, table, text
from kindof.app.panels.charts import chart, label
from kindof.app.state.reviewer import Refusal
from kindof.engine.corpus.quotes import Quote
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.methods import METHODS
from kindof.engine.taxonomy.hierarchy import Hierarchy, Placement
from kindof.engine.workspace.taxonomies import Taxonomy

_QUEUE_LENGTH = 14  # terms sent to the browser at a time
_UNDO_DEPTH = 30  # steps that the browser can take back before it hears from the server
_ROOT = ""  # what `Hierarchy.children` has as the parent of the top level
_ICICLE_DEPTH = 4
_REVIEWED_COLOUR = "#3b5bdb"
_UNREVIEWED_COLOUR = "#f3d9a4"


def frequency(count: int) -> str:
    """A word for how much evidence the corpus has on a term."""
    if count >= THIN_EVIDENCE:
        return "frequent"
    return "rare" if count else "absent"


def progress(hierarchy: Hierarchy) -> Panel:
    return {"kind": "placed", "placed": hierarchy.placed, "total": len(hierarchy.terms)}


def review(hierarchy: Hierarchy, skipped: Sequence[str], front: Sequence[str], basis: Sequence[object] = ()) -> Panel:
    """The next terms to review, the most confident first. The terms in `front` lead, and skipped terms go last.

    The card on show stays as it is until `basis` changes, which holds the analyst's own choices that bear on it.
    """
    turns = {term: turn for turn, term in enumerate(skipped, 1)}
    turns.update(dict.fromkeys(front, -1))
    queue = sorted(hierarchy.queue, key=lambda placement: turns.get(placement.term, 0))
    return {
        "kind": "review",
        "queue": [_queue_item(hierarchy, placement) for placement in queue[:_QUEUE_LENGTH]],
        "waiting": len(queue),
        "undoable": _undoable(hierarchy),
        "names": sorted(map(hierarchy.label, hierarchy.terms)),
        "corpus": hierarchy.corpus.id,
        "basis": repr([hierarchy.corpus.id, *basis]),
    }


def verdict(taxonomy: Taxonomy, term: str, candidate: str, refusal: Refusal | None) -> list[Panel]:
    """The verdict on a pair, and buttons that give one. `refusal` is shown only if it was of one of these."""
    decisions = taxonomy.decisions()
    child, parent = taxonomy.known_as(decisions, term, candidate)
    if parent in decisions.parents.get(child, ()):
        state = "accepted"
    elif (child, parent) in decisions.rejected:
        state = "rejected"
    else:
        state = "no verdict"

    buttons = []
    reasons = []
    for name, action, outcome in [("✓ Accept", "accept", "accepted"), ("✗ Reject", "reject", "rejected")]:
        rows = [[action, child, parent]]
        message = {"action": {"verdicts": rows, "seen": decisions.revision}}
        buttons.append({**link(name, message), "given": state == outcome})
        if refusal and refusal.action["verdicts"] == rows:
            reasons.append(text(refusal.reason, "problem"))
    return [{"kind": "verdict", "text": f"In the taxonomy “{taxonomy.name}”: {state}.", "buttons": buttons}, *reasons]


def sentences(both: list[Quote], alone: list[Quote]) -> list[dict[str, Any]]:
    """The evidence beside a proposal: sentences that have the term and its parent, and ones with the term alone."""
    groups = {"Sentences with both": both, "Sentences with the term": alone}
    return [{"heading": heading, "quotes": list(map(asdict, quotes))} for heading, quotes in groups.items() if quotes]


def tree(hierarchy: Hierarchy) -> Panel:
    """The nodes form a flat list in depth-first order, since a proposed chain can be deeper than JSON may nest."""
    nodes = []
    waiting = [(term, 0) for term in reversed(hierarchy.children[_ROOT])]
    while waiting:
        term, depth = waiting.pop()
        nodes.append(_tree_node(hierarchy, term, depth))
        children = hierarchy.children.get(term, [])
        waiting += [(child, depth + 1) for child in reversed(children)]
    return {"kind": "tree", "nodes": nodes}


def icicle(hierarchy: Hierarchy) -> Panel:
    parent_of = {}
    for parent, children in hierarchy.children.items():
        parent_of.update(dict.fromkeys(children, parent))
    ids = {term: str(place) for place, term in enumerate(parent_of)}
    ids[_ROOT] = ""

    labels = []
    hover_texts = []
    colours = []
    for term in parent_of:
        name = label(hierarchy.label(term))
        unreviewed = _unreviewed_badge(hierarchy.placement(term))
        labels.append(f"{name} ?" if unreviewed else name)
        hover_texts.append(label(unreviewed or "reviewed"))
        colours.append(_UNREVIEWED_COLOUR if unreviewed else _REVIEWED_COLOUR)

    trace = {
        "type": "icicle",
        "ids": [ids[term] for term in parent_of],
        "parents": [ids[parent] for parent in parent_of.values()],
        "labels": labels,
        "hovertext": hover_texts,
        "hoverinfo": "label+text",
        "marker": {"colors": colours, "line": {"color": "#fff", "width": 1}},
        "leaf": {"opacity": 1},
        "maxdepth": _ICICLE_DEPTH,
    }
    caption = "Pale blocks with a “?” are unreviewed proposals. Click a block to open it."
    return chart("Icicle chart", caption, [trace], {}, {}, height=560, uniformtext={"minsize": 11, "mode": "hide"})


def counts(labels: dict[str, str], term_counts: list[int]) -> Panel:
    """A table of the list's terms, the rarest first. `term_counts` are in the order of `labels`."""
    rarest_first = sorted(zip(term_counts, labels.values(), strict=True))
    rows = [[name, f"{count:,}", frequency(count)] for count, name in rarest_first]
    caption = (
        f"Singular and plural together. With fewer than {THIN_EVIDENCE}, a proposal rests mostly on the term's wording."
    )
    return table("Terms in the corpus", ["Term", ">Count", "Evidence"], rows, caption, compact=True)


def _queue_item(hierarchy: Hierarchy, placement: Placement) -> dict[str, Any]:
    term = placement.term
    count = hierarchy.count(term)
    about = "Being looked up…" if count is None else f"{count:,} in the corpus ({frequency(count)})"
    return {
        "term": term,
        "text": hierarchy.label(term),
        "about": about,
        "options": [_parent_option(hierarchy, term, parent, chance) for parent, chance in hierarchy.options(term)],
        "proposed": bool(placement.parents),
        "pending": count is None,
    }


def _parent_option(hierarchy: Hierarchy, term: str, parent: str, chance: float) -> dict[str, Any]:
    rank_by_method = hierarchy.voter_ranks(term, parent)
    return {
        "term": parent,
        "text": hierarchy.label(parent),
        "new": parent not in hierarchy.placements,
        "chance": float(chance),
        "backers": [f"{METHODS[method].title} #{rank}" for method, rank in rank_by_method.items()],
    }


def _tree_node(hierarchy: Hierarchy, term: str, depth: int) -> dict[str, Any]:
    placement = hierarchy.placement(term)
    synonyms = hierarchy.synonyms.get(term, ())
    other_parents = placement.parents[1:]  # the node hangs under the first
    return {
        "term": term,
        "text": hierarchy.label(term),
        "depth": depth,
        "children": len(hierarchy.children.get(term, ())),
        "same": [{"term": synonym, "text": hierarchy.label(synonym)} for synonym in synonyms],
        "remark": ", ".join(f"also under {hierarchy.label(parent)}" for parent in other_parents),
        "unreviewed": _unreviewed_badge(placement),
        "listed": term in hierarchy.placements,
    }


def _unreviewed_badge(placement: Placement) -> str:
    """Empty once the term has been reviewed."""
    if placement.status != "unreviewed":
        return ""
    if placement.confidence is None:
        return "unreviewed"
    return f"unreviewed, {placement.confidence:.0%}"


def _undoable(hierarchy: Hierarchy) -> list[dict[str, Any]]:
    """The latest steps, oldest first. Each has its size in terms, and tells of its last verdict."""
    decisions = hierarchy.decisions
    steps = []
    for revision, batch in list(decisions.batches.items())[-_UNDO_DEPTH:]:
        last = batch[-1]
        step = {
            "id": decisions.ids[revision],
            "term": batch[0].term,
            "action": last.action,
            "names": [hierarchy.label(last.term), hierarchy.label(last.other)],
            "size": len({verdict.term for verdict in batch}),
        }
        steps.append(step)
    return steps
