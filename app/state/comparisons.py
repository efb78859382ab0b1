"""Comparisons: views saved under a name, with notes. They pin their runs and α, so newer runs do not change them."""

from dataclasses import dataclass, replace
from typing import Any

from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.errors import KindofError
from kindof.engine.workspace.library import Library, check_name

_CHANGED = "Someone changed or deleted this comparison after you opened it."


@dataclass(frozen=True)
class Comparison:
    name: str
    view: View
    notes: str


def terms_of(selection: Selection) -> list[str]:
    """What a comparison steps through: the pinned terms, else the one being explored."""
    return selection.view.pinned or [selection.term]


def from_selection(selection: Selection, name: str, notes: str) -> Comparison:
    fixed = selection.fixed_view(selection.shown)
    view = replace(fixed, pinned=terms_of(selection), candidate="", trail=[], reverse=False, bin=-1, presenting=False)
    return Comparison(name, replace(view, comparison=name), notes)


def saved(library: Library) -> dict[str, Comparison]:
    return {name: _read(name, entry) for name, entry in library.saved_comparisons().items()}


def find(library: Library, name: str) -> Comparison:
    if name not in (known := saved(library)):
        advice = f"It has: {', '.join(known)}." if known else "Save one on the dashboard's Present page."
        raise KindofError(f"The workspace has no comparison called {name!r}. {advice}")
    return known[name]


def save(library: Library, comparison: Comparison, over: Comparison | None = None) -> None:
    """`over` is the saved one that it replaces, as the caller last saw it."""
    check_name(comparison.name)
    if not _replace(library, comparison.name, over, comparison):
        taken = f"A comparison called {comparison.name!r} exists. Choose another name, or open that one."
        raise KindofError(f"{_CHANGED} Save yours under another name." if over else taken)


def delete(library: Library, seen: Comparison) -> None:
    if not _replace(library, seen.name, seen, None):
        raise KindofError(f"{_CHANGED} Reload the page to see it as it is now.")


def _replace(library: Library, name: str, seen: Comparison | None, new: Comparison | None) -> bool:
    stored = library.saved_comparisons().get(name)
    entry = None
    if new:
        entry = {"params": new.view.to_params(), "notes": new.notes, "runs": new.view.runs, "gold": new.view.gold}
    return (stored and _read(name, stored)) == seen and library.replace_comparison(name, stored, entry)


def _read(name: str, entry: dict[str, Any]) -> Comparison:
    return Comparison(name, View.from_params(entry["params"]), entry["notes"])
