"""A comparison's terms as slides, one term to a slide."""

from collections.abc import Mapping, Sequence

from kindof.app.api.columns import Column
from kindof.app.panels.board import Panel, row
from kindof.app.panels.definitions import definition
from kindof.app.panels.evidence import evidence
from kindof.app.panels.first_answer import first_answer, heading_panels
from kindof.app.panels.lists import lists_of_terms, rank_charts
from kindof.app.state.selection import Selection


def slides(
    selection: Selection,
    columns: Sequence[Column],
    terms: Sequence[str],
    top: int,
    notes: Mapping[str, str] | None = None,
    charts: bool = False,
    answers: bool = False,
    evidence: bool = False,
) -> Panel:
    """Each slide has the term's lists, and its entry in `notes`.

    `charts` adds rank against α, and `answers` the first answer with its voters. `evidence` adds the term's definition,
    and explains each first candidate.
    """
    deck = []
    for lists in lists_of_terms(columns, terms, selection.filters, top, selection.gold):
        panels = definition(selection, lists["term"]) if evidence else []
        if answers:
            panels = heading_panels(first_answer(selection, columns, lists["term"]), panels)
        panels.append(lists)
        if charts:
            panels.append(rank_charts(columns, lists))
        if evidence:
            panels.append(_evidence_for_first_candidates(selection, columns, lists))
        note = (notes or {}).get(lists["term"], "")
        deck.append({"term": lists["term"], "note": note, "panels": panels})
    return {"kind": "slides", "slides": deck, "rows": top}


def _evidence_for_first_candidates(selection: Selection, columns: Sequence[Column], lists: Panel) -> Panel:
    panels = []
    for column, candidates in zip(columns, lists["columns"], strict=True):
        if "frames" in candidates:
            order = candidates["frames"][column.step()]["order"]
            words = [candidates["words"][index] for index in order]
            graded = [word["key"] for word in words if "noGrade" not in word]
            if graded:
                panels += evidence(selection, column, lists["term"], graded[0])
    return row(*panels)
