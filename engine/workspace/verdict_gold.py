"""A list's accepted links as a gold set, which takes the place of the one made from its earlier verdicts."""

import zlib

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Split, import_gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.errors import KindofError
from kindof.engine.store.artifacts import Artifact
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace import removal, superseded_golds
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import MAX_NAME_LENGTH

FEWEST = 15  # terms with an accepted parent
_TEST_EVERY = 5  # one term in so many is a test term
_NAME_ENDING = " verdicts"


def save(library: Library, decisions: Decisions, corpus: Corpus) -> Artifact:
    """A term's hypernyms are all its ancestors. Its split follows from its spelling, so it never changes."""
    list_id = decisions.listed.id
    links: dict[str, list[str]] = {}  # by label, since a gold set knows no ids
    for concept in decisions.links():
        labels = [normalise(decisions.label(ancestor)) for ancestor in decisions.ancestors(concept)]
        links.setdefault(normalise(decisions.label(concept)), []).extend(map(corpus.lemma, labels))

    splits: dict[Split, list[Entry]] = {"validation": [], "test": []}
    for term, hypernyms in sorted(links.items()):
        split: Split = "test" if zlib.crc32(term.encode()) % _TEST_EVERY == 0 else "validation"
        splits[split].append(Entry(term, "concept", tuple(dict.fromkeys(hypernyms))))
    if len(links) < FEWEST or not all(splits.values()):
        needed = max(FEWEST, len(links) + 1)
        raise KindofError(f"A gold set needs parents for {needed} terms or more. {len(links)} have one.")

    gold = import_gold(library.store, splits, scorer="textbook", verdicts_of=decisions.listed.journal_id)
    name = gold_name(library, list_id)
    earlier_id = library.names("golds").get(name)
    if earlier_id and not _is_made_from(library.store.get("golds", earlier_id), decisions.listed):
        raise KindofError(f"A different gold set is already called {name!r}. Delete it on the Data page first.")
    library.move_name("golds", name, gold.id)
    return gold


def gold_name(library: Library, list_id: str) -> str:
    list_name = library.name_of("lists", list_id)
    return list_name[: MAX_NAME_LENGTH - len(_NAME_ENDING)] + _NAME_ENDING


def clear_superseded(library: Library, list_id: str, busy: removal.Busy) -> None:
    """Remove the list's earlier gold sets with their runs, unless a comparison or an active job uses any of it."""
    listed = library.term_list(list_id)
    golds = [gold for gold in library.store.all("golds") if _is_made_from(gold, listed)]
    superseded_golds.clear(library, gold_name(library, list_id), golds, busy)


def _is_made_from(gold: Artifact, listed: TermList) -> bool:
    return bool(gold.spec.settings.get("verdicts_of") == listed.journal_id)
