"""A list's accepted links as a gold set, which takes the place of the one made from its earlier verdicts."""

import zlib
from collections.abc import Collection

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Split, import_gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.errors import KindofError
from kindof.engine.store.artifacts import Artifact
from kindof.engine.taxonomy import verdicts
from kindof.engine.workspace import removal
from kindof.engine.workspace.library import MAX_NAME_LENGTH, Library

FEWEST = 15  # terms with an accepted parent
_TEST_EVERY = 5


def save(library: Library, list_id: str, corpus: Corpus) -> Artifact:
    """A term's hypernyms are all its accepted ancestors. Its split follows from its spelling, so it never changes."""
    links = verdicts.read(library.catalog, list_id).links()
    splits: dict[Split, list[Entry]] = {"validation": [], "test": []}
    for term in sorted(links):
        hypernyms = tuple(dict.fromkeys(map(corpus.lemma, verdicts.ancestors(links, term))))
        splits["validation" if zlib.crc32(term.encode()) % _TEST_EVERY else "test"].append(
            Entry(term, "concept", hypernyms)
        )
    if len(links) < FEWEST or not all(splits.values()):
        raise KindofError(
            f"A gold set needs parents for {max(FEWEST, len(links) + 1)} terms or more. {len(links)} have one."
        )
    gold, name = import_gold(library.store, splits, verdicts_of=list_id), gold_name(library, list_id)
    if (taken := library.names("golds").get(name)) and library.store.get("golds", taken).spec.settings.get(
        "verdicts_of"
    ) != list_id:
        raise KindofError(f"A different gold set is already called {name!r}. Delete it on the Data page first.")
    library.catalog.put("golds", name, gold.id)
    return gold


def gold_name(library: Library, list_id: str) -> str:
    return f"{library.name_of('lists', list_id)[: MAX_NAME_LENGTH - 9]} verdicts"


def clear_superseded(library: Library, list_id: str, busy: Collection[str]) -> None:
    """Remove the list's earlier gold sets with their runs, unless a comparison or an active job uses any of it."""
    named = library.names("golds").values()
    for gold in library.store.all("golds"):
        if gold.spec.settings.get("verdicts_of") == list_id and gold.id not in named:
            plan = removal.plan_removal(library, gold.id, {"": ()})  # as if a job were active, so leftovers stay
            if not plan.comparisons and not any(one.id in busy for one in plan.artifacts):
                removal.remove(library, gold.id, {"": busy})
