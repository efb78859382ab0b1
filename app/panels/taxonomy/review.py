"""The panels on which verdicts are given: the queue of terms, and a pair's buttons on Explore."""

from collections.abc import Container, Sequence
from dataclasses import asdict
from itertools import chain, islice
from typing import Any

from kindof.app.panels.board import Panel, link, text
from kindof.app.state.reviewer import Refusal
from kindof.app.wording import counted
from kindof.engine.corpus.quotes import Quote
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.taxonomy.hierarchy import OPTIONS, Hierarchy
from kindof.engine.taxonomy.placement.proposer import LEAST_CHANCE
from kindof.engine.text.tokens import normalise

_QUEUE_LENGTH = 14  # terms sent to the browser at a time
_UNDO_DEPTH = 30  # steps that the browser can take back before it hears from the server


def frequency(count: int) -> str:
    """A word for how much evidence the corpus has on a term."""
    if count >= THIN_EVIDENCE:
        return "frequent"
    return "rare" if count else "absent"


def progress(hierarchy: Hierarchy) -> Panel:
    about = f"{counted(len(hierarchy.listed.concepts), 'concept')} imported"
    return {"kind": "placed", "placed": hierarchy.placed, "total": hierarchy.placed + hierarchy.waiting, "about": about}


def queue(
    hierarchy: Hierarchy,
    source: dict[str, str],
    skipped: Sequence[str] = (),
    front: Sequence[str] = (),
    pending: Container[str] = (),
    bulk_steps: int = 0,
) -> Panel:
    """The next terms to review, the surest first. The terms in `front` lead, and `skipped` terms go last.

    `source` is from `lookups.source`. The `pending` terms are still being looked up. The card on show stays as it is
    until the source or the number of `bulk_steps` changes, since those are the analyst's own doing.
    """
    put_off = set(skipped)
    surest = [placement.term for placement in hierarchy.next_up(_QUEUE_LENGTH + len(skipped))]
    in_turn = dict.fromkeys(chain(front, (term for term in surest if term not in put_off), skipped))
    terms = islice((term for term in in_turn if term in hierarchy.decisions.waiting), _QUEUE_LENGTH)
    return {
        "kind": "review",
        "queue": [_queue_item(hierarchy, term, term in pending) for term in terms],
        "waiting": hierarchy.waiting,
        "source": source,
        "leastChance": LEAST_CHANCE,
        "basis": repr([source, bulk_steps]),
    }


def undoable(hierarchy: Hierarchy) -> list[dict[str, Any]]:
    """The latest steps, oldest first. Each has its size in terms, and tells of its last verdict."""
    decisions = hierarchy.decisions
    steps = []
    for revision, batch in islice(reversed(decisions.batches.items()), _UNDO_DEPTH):
        last = batch[-1]
        other = last.other if last.action == "rename" else hierarchy.label(last.other)
        step = {
            "id": decisions.ids[revision],
            "term": batch[0].term,
            "action": last.action,
            "names": [hierarchy.label(last.term), other],
            "size": len({verdict.term for verdict in batch}),
        }
        steps.append(step)
    return steps[::-1]


def pair_verdict(hierarchy: Hierarchy, name: str, term: str, candidate: str, refusal: Refusal | None) -> list[Panel]:
    """The verdict on a pair, and buttons that give one. `refusal` is shown only if it was of one of these."""
    decisions = hierarchy.decisions
    ids = []
    for typed in (term, candidate):
        concepts = list(dict.fromkeys(map(decisions.preferred, hierarchy.named(typed))))
        if len(concepts) > 1:
            return [text(f"“{typed}” names {len(concepts)} concepts of “{name}”. Choose one on the Taxonomy page.")]
        ids.append(concepts[0] if concepts else normalise(typed))
    child, parent = ids

    state = "no verdict"
    if parent in decisions.parents_of(child):
        state = "accepted" if parent in decisions.parents.get(child, ()) else "imported"
    elif (child, parent) in decisions.rejected:
        state = "rejected"

    buttons = []
    reasons = []
    choices = [("✓ Accept", "accept", ("accepted", "imported")), ("✗ Reject", "reject", ("rejected",))]
    for label, action, outcomes in choices:
        rows = [[action, child, parent]]
        message = {"action": {"verdicts": rows, "seen": decisions.revision}}
        buttons.append({**link(label, message), "given": state in outcomes})
        if refusal and refusal.action["verdicts"] == rows:
            reasons.append(text(refusal.reason, "problem"))
    return [{"kind": "verdict", "text": f"In the taxonomy “{name}”: {state}.", "buttons": buttons}, *reasons]


def sentences(both: list[Quote], alone: list[Quote]) -> list[dict[str, Any]]:
    """The evidence beside a proposal: sentences that have the term and its parent, and ones with the term alone."""
    groups = {"Sentences with both": both, "Sentences with the term": alone}
    return [{"heading": heading, "quotes": list(map(asdict, quotes))} for heading, quotes in groups.items() if quotes]


def _queue_item(hierarchy: Hierarchy, term: str, is_pending: bool) -> dict[str, Any]:
    concept = hierarchy.concept(term)
    placement = hierarchy.placement(term)
    options = [{**_option(hierarchy, twin), "same": True} for twin in placement.same_as]
    for option in hierarchy.options(term):
        options.append({**_option(hierarchy, option.parent), "chance": float(option.chance), "reasons": option.reasons})

    count = hierarchy.count(term)
    about = "" if count is None else f"{count:,} in the corpus ({frequency(count)})."
    rejected = hierarchy.decisions.rejections.get(term, ())
    return {
        "term": term,
        "text": concept.label,
        "definition": concept.definition,
        "synonyms": concept.synonyms,
        "about": "Being looked up…" if is_pending else about,
        "options": options[:OPTIONS],
        "proposed": bool(placement.parents or placement.same_as),
        "pending": is_pending and not options,
        "rejected": [{"term": parent, "text": hierarchy.label(parent)} for parent in rejected],
    }


def _option(hierarchy: Hierarchy, parent: str) -> dict[str, Any]:
    """Its own parents tell it from a concept with the same label."""
    above = ", ".join(map(hierarchy.label, hierarchy.decisions.parents_of(parent)))
    return {
        "term": parent,
        "text": hierarchy.label(parent),
        "new": not hierarchy.has(parent),
        "about": f"under {above}" if above else "",
    }
