"""Adding a term list under a name, and replacing it with a new version that keeps its verdicts.

A version is stored first, then takes the name in one write, and only then does the earlier one go. So a kill leaves
one of the two whole, and at most a stray version, which is hidden and goes with the next replacement or the list.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.lexicon import wordnet
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.store.artifacts import Artifact, Spec, read_record
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.lists import versions
from kindof.engine.taxonomy.lists.contents import ListContents
from kindof.engine.taxonomy.lists.versions import Predecessor, Succession
from kindof.engine.taxonomy.term_lists import import_list, list_spec, version_ids
from kindof.engine.taxonomy.verdicts import Action, Batch, Origin, Verdict
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import check_name
from kindof.engine.workspace.taxonomies import Taxonomy

_UNCOUNTED = ("add", "reopen", "unreject")  # these decide nothing


def add_list(library: Library, name: str, contents: ListContents, may_replace: bool = False) -> Artifact:
    """Adding the same list under the same name again does no harm, and mends it if it is damaged."""
    check_name(name)
    spec = list_spec(contents)
    with library.store.naming():
        _discard_earlier_versions(library)
        current_id = library.names("lists").get(name)
        current = read_record(library.store.root, "lists", current_id or "")
        if current_id is None:
            # Each name has verdicts of its own, which are kept under the id of its first version.
            is_taken = spec.id in library.list_versions()
            stored = import_list(library.store, contents, _with_settings(spec, copy_for=name) if is_taken else spec)
        elif current and _is_up_to_date(library, current, contents, spec):
            stored = current
        elif may_replace or current is None or _is_same_file(current, contents, spec):
            stored = _new_version(library, current_id, current, contents, spec)
        else:
            raise KindofError(
                f"A different term list is already called {name!r}. "
                f"Choose another name, or {advice.REPLACE_LIST()}, which keeps its verdicts."
            )
        if stored.id != current_id:
            library.move_name("lists", name, stored.id)
            _discard_earlier_versions(library)
    _give_carried_verdicts(library, stored, contents)
    return stored


def name_with_content(library: Library, contents: ListContents) -> str | None:
    """The name of a list that was read from the same file in the same way."""
    spec = list_spec(contents)
    for name, list_id in library.names("lists").items():
        stored = read_record(library.store.root, "lists", list_id)
        if stored and _is_same_file(stored, contents, spec):
            return name
    return None


def _is_same_file(stored: Artifact, contents: ListContents, spec: Spec) -> bool:
    """An earlier release read nothing but the column of terms."""
    settings = stored.spec.settings
    if settings["content"] != spec.settings["content"]:
        return False
    if "concepts" not in settings:
        return bool(stored.facts["column"] == contents.column)
    return bool(settings["concepts"] == spec.settings["concepts"])


def _is_up_to_date(library: Library, stored: Artifact, contents: ListContents, spec: Spec) -> bool:
    """The file of an earlier release's list may have ids and parents, which were not read then."""
    if not (_is_same_file(stored, contents, spec) and library.store.is_usable("lists", stored.id)):
        return False
    return "concepts" in stored.spec.settings or library.term_list(stored.id).concepts == contents.concepts


def _new_version(
    library: Library, current_id: str, current: Artifact | None, contents: ListContents, spec: Spec
) -> Artifact:
    earlier_ids = version_ids(current) if current else [current_id]
    next_spec = _with_settings(spec, replaces=earlier_ids)
    if not library.store.is_usable("lists", current_id):
        if spec.id == current_id or (current and _is_same_file(current, contents, spec)):
            next_spec = current.spec if current else spec
        return import_list(library.store, contents, next_spec, _salvaged(library, earlier_ids[0], contents))

    decisions = Taxonomy(library, current_id, None).decisions()
    unlisted = [key for key in decisions.all_ids() if key not in decisions.listed.concepts]
    reviewed = {key: decisions.named_concept(key) for key in (*unlisted, *decisions.renamed)}
    old = Predecessor(decisions.listed.concepts, reviewed, decisions.listed.former)
    if versions.is_renumbered(old, contents):
        contents = versions.without_own_ids(contents)
    succession = versions.succeed(old, contents.concepts, _are_different_words)
    succession.verdicts, succession.dormant = _count_verdicts(decisions, succession)
    return import_list(library.store, contents, next_spec, succession)


def _salvaged(library: Library, journal_id: str, contents: ListContents) -> Succession:
    """A damaged list cannot be compared. Ids that were made from terms still tell which concepts its verdicts name."""
    rows = [row for entry in library.catalog.journal(journal_id) for row in entry.get("verdicts", ())]
    named = {key: Concept(key, key) for row in rows for key in Verdict.from_row(row).concepts}
    succession = versions.succeed(Predecessor({}, named, {}), contents.concepts, _are_different_words)
    return Succession(succession.former, is_compared=False)


def _count_verdicts(decisions: Decisions, succession: Succession) -> tuple[int, int]:
    """How many still apply, and how many lie dormant."""
    removed = {key for key, former in succession.former.items() if not former.now}
    standing = {(verdict.action, *verdict.concepts) for verdict in _standing(decisions)}
    counted = [concepts for action, *concepts in standing if action not in _UNCOUNTED]
    kept = sum(removed.isdisjoint(concepts) for concepts in counted)
    return kept, len(counted) - kept


def _standing(decisions: Decisions) -> Iterable[Verdict]:
    return (verdict for batch in decisions.batches.values() for verdict in batch)


def _are_different_words(first: str, second: str) -> bool:
    """As "ileum" and "ilium" are, and "colour" and "color" are not."""
    if not (wordnet.has_noun(first) and wordnet.has_noun(second)):
        words = wordnet.parts_of_speech()
        if not all(word in words.nouns or word in words.others for word in (first, second)):
            return False
    return set(wordnet.reader().synsets(first)).isdisjoint(wordnet.reader().synsets(second))


def _discard_earlier_versions(library: Library) -> None:
    """With what was worked out for them, which a job may have stored since they were replaced."""
    strays = library.stray_list_versions()
    earlier_ids = {key for key, current_id in library.list_versions().items() if key != current_id} | set(strays)
    derived = [batch for batch in library.store.all("signals") if batch.uses & earlier_ids]
    for artifact in [*derived, *(library.store.get("lists", stray_id) for stray_id in strays)]:
        library.loaded.release([artifact.label])
        library.store.discard(artifact.path)


def _give_carried_verdicts(library: Library, stored: Artifact, contents: ListContents) -> None:
    """Those of an export. One that the list has had before is left out, since a later verdict may have overruled it."""
    if not contents.verdicts:
        return
    taxonomy = Taxonomy(library, stored.id, None)
    decisions = taxonomy.decisions()
    if decisions.listed.concepts.keys() != contents.concepts.keys():
        contents = versions.without_own_ids(contents)
    known = {(verdict.action, verdict.term, verdict.other) for verdict in _standing(decisions)}
    batch = [
        Verdict(cast(Action, action), key, other)
        for action, key, other in contents.verdicts
        if (action, key, other) not in known
    ]
    _give_what_fits(taxonomy, batch, f"import {stored.id}")


def _give_what_fits(taxonomy: Taxonomy, batch: Batch, batch_id: str) -> None:
    """An edited export may contradict itself. The terms whose verdicts are refused stay in the queue."""
    if not batch:
        return
    try:
        taxonomy.give(batch, Origin(id=batch_id))
    except KindofError as error:
        if type(error) is not KindofError:  # the fault is the workspace's, and not the verdict's
            raise
        half = len(batch) // 2
        if half:
            _give_what_fits(taxonomy, batch[:half], f"{batch_id}a")
            _give_what_fits(taxonomy, batch[half:], f"{batch_id}b")


def _with_settings(spec: Spec, **settings: object) -> Spec:
    return replace(spec, settings={**spec.settings, **settings})
