"""Saved comparisons, as `workspace.comparisons`: views kept under a name, with notes.

A comparison pins its runs and their α, so newer runs do not change it. Several people may edit at once, so a change
names the version that its author saw, and is refused if that is no longer the saved one.
"""

from dataclasses import dataclass, field
from typing import Any

from kindof.app.state.view import View
from kindof.engine.errors import KindofError
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import check_name

_CHANGED = "Someone changed or deleted this comparison after you opened it."


@dataclass(frozen=True)
class Comparison:
    """A view under a name.

    Attributes:
        name: Its name, which is its report's title.
        view: Its runs, α and filters, and in `pinned` its terms.
        notes: Notes on the whole.
        term_notes: By term, a note on it. One on a term that is no longer pinned is kept, but not shown.
    """

    name: str
    view: View
    notes: str
    term_notes: dict[str, str] = field(default_factory=dict)


class Comparisons:
    def __init__(self, library: Library) -> None:
        self._library = library

    def all(self) -> dict[str, Comparison]:
        """List the saved comparisons.

        Returns:
            The comparisons by name, oldest first.
        """
        return {name: _from_entry(name, entry) for name, entry in self._library.saved_comparisons().items()}

    def get(self, name: str) -> Comparison:
        """Look up a comparison. Raises KindofError if there is none of this name.

        Args:
            name: Its name.

        Returns:
            The comparison.
        """
        saved = self.all()
        if name not in saved:
            advice = f"It has: {', '.join(saved)}." if saved else "Save one on the dashboard's Present page."
            raise KindofError(f"The workspace has no comparison called {name!r}. {advice}")
        return saved[name]

    def save(self, comparison: Comparison, over: Comparison | None = None) -> None:
        """Save a new comparison, or a change to one.

        Args:
            comparison: What to save.
            over: The saved comparison that it replaces, as the caller last saw it. Without it, the name must be free.
        """
        check_name(comparison.name)
        if self._replace(comparison.name, over, comparison):
            return
        if over:
            raise KindofError(f"{_CHANGED} Save yours under another name.")
        raise KindofError(f"A comparison called {comparison.name!r} exists. Choose another name, or open that one.")

    def delete(self, comparison: Comparison) -> None:
        """Delete a comparison and its notes. Its runs stay.

        Args:
            comparison: The comparison, as the caller last saw it.
        """
        if not self._replace(comparison.name, comparison, None):
            raise KindofError(f"{_CHANGED} Open it again to see it as it is now.")

    def _replace(self, name: str, seen: Comparison | None, new: Comparison | None) -> bool:
        """Store `new` only if the saved comparison is still `seen`, and say whether it was. None stands for none."""
        entry = self._library.saved_comparisons().get(name)
        saved = _from_entry(name, entry) if entry else None
        if saved == new:  # as when a request is sent twice
            return True
        if saved != seen:
            return False
        return self._library.replace_comparison(name, entry, _to_entry(new) if new else None)


def _to_entry(comparison: Comparison) -> dict[str, Any]:
    """The runs and the gold set are repeated outside `params`, so that a deletion can say which comparisons it hits."""
    view = comparison.view
    return {
        "params": view.to_params(),
        "notes": comparison.notes,
        "term_notes": comparison.term_notes,
        "runs": view.runs,
        "gold": view.gold,
    }


def _from_entry(name: str, entry: dict[str, Any]) -> Comparison:
    return Comparison(name, View.from_params(entry["params"]), entry["notes"], entry.get("term_notes", {}))
