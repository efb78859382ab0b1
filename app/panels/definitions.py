"""What the corpus says that its terms are. A definition is a corpus sentence, so not everyone may see it."""

from dataclasses import asdict

import pandas as pd

from kindof.app.panels.board import Panel, table, term_link, text
from kindof.app.state.selection import Selection

NOT_SHARED = "The owner has not shared the corpus's sentences, so its definitions are hidden."
_SHOWN = 3  # definitions of one term, all but the first folded away


def definition(selection: Selection, term: str) -> list[Panel]:
    """A panel with the term's best definitions and their sources, or no panel if it has none that may be shown."""
    if selection.corpus is None or not selection.sentences:
        return []
    definitions = selection.workspace.definitions(selection.corpus.id, term)[:_SHOWN]
    if not definitions:
        return []
    return [{"kind": "definition", "quotes": [asdict(definition.quote) for definition in definitions]}]


def terms_table(terms: pd.DataFrame) -> list[Panel]:
    """The rows of `Workspace.terms`, each term with a link to Explore."""
    if terms.empty:
        return [text("No such terms were found in this corpus.", "reason")]
    quoting = [name for name in ("definition", "source") if name in terms]
    headings = ["Term", ">Count", *map(str.capitalize, quoting)]
    cells = terms[["term", "count", *quoting]].fillna("").itertuples(index=False)
    rows = [[term_link(term), f"{count:,}", *quoted] for term, count, *quoted in cells]
    panel = table("Terms", headings, rows, bare=True, compact=True)
    return [panel] if quoting else [text(NOT_SHARED), panel]
