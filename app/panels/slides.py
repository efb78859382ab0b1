"""A comparison's terms, one at a time."""

from collections.abc import Sequence

from kindof.app.api.columns import Column
from kindof.app.panels import evidence as pairs
from kindof.app.panels.board import Panel, row
from kindof.app.panels.lists import lists, rank_charts
from kindof.app.state.selection import Selection


def slides(
    selection: Selection,
    shown: Sequence[Column],
    terms: Sequence[str],
    top: int,
    charts: bool = False,
    evidence: bool = False,
) -> Panel:
    made = []
    for term in terms:
        panels = [listed := lists(shown, term, selection.filters, top, selection.gold)]
        if charts:
            panels.append(rank_charts(shown, listed))
        if evidence:
            leaders = [
                (one, column["words"][column["frames"][one.step()]["order"][0]]["key"])
                for one, column in zip(shown, listed["columns"], strict=True)
                if "frames" in column
            ]
            panels.append(row(*(p for one, leader in leaders for p in pairs.evidence(selection, one, term, leader))))
        made.append({"term": term, "panels": panels})
    return {"kind": "slides", "slides": made, "rows": top}
