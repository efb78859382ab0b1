"""A taxonomy's panels: the queue to review, its evidence, the tree and the icicle chart."""

from dataclasses import asdict
from typing import Any

from kindof.app.panels.board import Panel, buttons, table, text
from kindof.app.panels.charts import chart, label
from kindof.engine.corpus.quotes import Quote
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.methods import METHODS
from kindof.engine.taxonomy.hierarchy import Hierarchy, Placement
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

_QUEUED = 14
_REVIEWED, _UNREVIEWED = "#3b5bdb", "#f3d9a4"
_ICICLE_DEPTH = 4
_SAID = {
    "accept": "{} → {}",
    "reject": "{} is not a kind of {}",
    "same": "{} = {}",
    "top": "{} at the top",
    "reopen": "reopening {}",
}


def frequency(count: int) -> str:
    return "frequent" if count >= THIN_EVIDENCE else "rare" if count else "absent"


def progress(hierarchy: Hierarchy) -> Panel:
    return {"kind": "placed", "placed": hierarchy.placed, "total": len(hierarchy.terms)}


def review(hierarchy: Hierarchy, skipped: list[str], first: str) -> Panel:
    """The next terms to review. `first` goes before all, and those that were skipped go last."""
    later = {term: place for place, term in enumerate(skipped, 1)}
    queue = sorted(hierarchy.queue, key=lambda one: -1 if one.term == first else later.get(one.term, 0))
    latest = hierarchy.decisions.batches[max(hierarchy.decisions.batches)] if hierarchy.decisions.batches else []
    return {
        "kind": "review",
        "queue": [_item(hierarchy, one) for one in queue[:_QUEUED]],
        "waiting": len(queue),
        "undoable": _said(hierarchy, latest),
        "names": sorted(map(hierarchy.label, hierarchy.terms)),
        "corpus": hierarchy.corpus.id,
    }


def verdict(taxonomy: Taxonomy, term: str, candidate: str, problem: str) -> list[Panel]:
    """What has been decided of one pair, and the buttons that decide it."""
    decisions, name = taxonomy.decisions(), taxonomy.library.name_of("lists", taxonomy.list_id)
    pair = taxonomy.known_as(decisions, term, candidate)
    state = (
        "accepted"
        if pair[1] in decisions.parents.get(pair[0], ())
        else "rejected"
        if tuple(pair) in decisions.rejected
        else "no verdict"
    )
    orders = {
        label: {"order": {"verdicts": [[action, *pair]], "seen": decisions.revision}}
        for label, action in (("✓ Accept", "accept"), ("✗ Reject", "reject"))
    }
    return [text(f"In the taxonomy “{name}”: {state}."), buttons(orders), *[text(problem, "problem")] * bool(problem)]


def sentences(both: list[Quote], alone: list[Quote]) -> list[dict[str, Any]]:
    groups = {"Sentences with both": both, "Sentences with the term": alone}
    return [{"heading": heading, "quotes": list(map(asdict, found))} for heading, found in groups.items() if found]


def tree(hierarchy: Hierarchy) -> Panel:
    """Nodes in depth-first order, since a proposed chain can be deeper than JSON may nest."""
    nodes, waiting = [], [(term, 0) for term in reversed(hierarchy.children[""])]
    while waiting:
        term, depth = waiting.pop()
        one, below = hierarchy.placement(term), hierarchy.children.get(term, [])
        same = [{"term": other, "text": hierarchy.label(other)} for other in hierarchy.synonyms.get(term, ())]
        remarks = [f"also under {hierarchy.label(parent)}" for parent in one.parents[1:]]
        nodes.append(
            {"term": term, "text": hierarchy.label(term), "depth": depth, "children": len(below), "same": same}
            | {"remark": ", ".join(remarks), "unreviewed": _unreviewed(one), "listed": term in hierarchy.placements}
        )
        waiting += [(child, depth + 1) for child in reversed(below)]
    return {"kind": "tree", "nodes": nodes}


def icicle(hierarchy: Hierarchy) -> Panel:
    links = [(term, parent) for parent, terms in hierarchy.children.items() for term in terms]
    ids = {term: str(place) for place, (term, _) in enumerate(links)} | {"": ""}
    marks = [_unreviewed(hierarchy.placement(term)) for term, _ in links]
    trace = {
        "type": "icicle",
        "ids": [ids[term] for term, _ in links],
        "parents": [ids[parent] for _, parent in links],
        "labels": [
            label(hierarchy.label(term)) + " ?" * bool(mark) for (term, _), mark in zip(links, marks, strict=True)
        ],
        "hovertext": [label(mark or "reviewed") for mark in marks],
        "hoverinfo": "label+text",
        "marker": {
            "colors": [_UNREVIEWED if mark else _REVIEWED for mark in marks],
            "line": {"color": "#fff", "width": 1},
        },
        "leaf": {"opacity": 1},
        "maxdepth": _ICICLE_DEPTH,
    }
    caption = "Pale blocks with a “?” are unreviewed proposals. Click a block to open it."
    return chart("Icicle chart", caption, [trace], {}, {}, height=560, uniformtext={"minsize": 11, "mode": "hide"})


def counts(labels: dict[str, str], found: list[int]) -> Panel:
    rows = [[name, f"{count:,}", frequency(count)] for count, name in sorted(zip(found, labels.values(), strict=True))]
    caption = (
        f"Singular and plural together. With fewer than {THIN_EVIDENCE}, a proposal rests mostly on the term's wording."
    )
    return table("Terms in the corpus", ["Term", ">Count", "Evidence"], rows, caption, compact=True)


def _item(hierarchy: Hierarchy, one: Placement) -> dict[str, Any]:
    def option(parent: str, chance: float) -> dict[str, Any]:
        backers = [f"{METHODS[name].title} #{rank}" for name, rank in hierarchy.backers(one.term, parent).items()]
        about = {"term": parent, "text": hierarchy.label(parent), "new": parent not in hierarchy.placements}
        return about | {"chance": round(chance, 3), "backers": backers}

    count = hierarchy.count(one.term)
    about = "Being looked up…" if count is None else f"{count:,} in the corpus ({frequency(count)})"
    options = [option(*found) for found in hierarchy.options(one.term)]
    return {
        "term": one.term,
        "text": hierarchy.label(one.term),
        "about": about,
        "options": options,
        "proposed": bool(one.parents),
        "pending": count is None,
    }


def _unreviewed(one: Placement) -> str:
    return (
        ""
        if one.status != "unreviewed"
        else "unreviewed" + ("" if one.confidence is None else f", {one.confidence:.0%}")
    )


def _said(hierarchy: Hierarchy, batch: list[Verdict]) -> str:
    if len({one.term for one in batch}) > 1:
        return f"{len(batch):,} verdicts"
    return "".join(
        _SAID[one.action].format(hierarchy.label(one.term), hierarchy.label(one.other)) for one in batch[-1:]
    )
