"""Comparisons: views saved under a name, with notes. They pin their runs and α, so newer runs do not change them."""

from dataclasses import dataclass, replace

from kindof.app.scene import Scene
from kindof.app.view import View
from kindof.engine.errors import KindofError
from kindof.engine.library import Library, check_name


@dataclass(frozen=True)
class Comparison:
    name: str
    view: View
    notes: str


def terms_of(scene: Scene) -> list[str]:
    """What a comparison steps through: the pinned terms, else the one being explored."""
    return scene.view.pinned or [scene.term]


def from_scene(scene: Scene, name: str, notes: str) -> Comparison:
    fixed = scene.fixed_view(scene.shown)
    view = replace(fixed, pinned=terms_of(scene), candidate="", trail=[], reverse=False, bin=-1, presenting=False)
    return Comparison(name, replace(view, comparison=name), notes)


def saved(library: Library) -> dict[str, Comparison]:
    entries = library.catalog.entries("comparisons").items()
    return {name: Comparison(name, View.from_params(entry["params"]), entry["notes"]) for name, entry in entries}


def find(library: Library, name: str) -> Comparison:
    if name not in (known := saved(library)):
        advice = f"It has: {', '.join(known)}." if known else "Save one on the dashboard's Present page."
        raise KindofError(f"The workspace has no comparison called {name!r}. {advice}")
    return known[name]


def save(library: Library, comparison: Comparison, overwrite: bool) -> None:
    check_name(comparison.name)
    view = comparison.view
    entry = {"params": view.to_params(), "notes": comparison.notes, "runs": view.runs, "gold": view.gold}
    if overwrite:
        library.catalog.put("comparisons", comparison.name, entry)
    elif not library.catalog.add("comparisons", comparison.name, entry):
        raise KindofError(f"A comparison called {comparison.name!r} exists. Choose another name, or open that one.")
