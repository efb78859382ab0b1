"""A corpus's versions. Its name stands for the newest, and each earlier one is called NAME-v1, NAME-v2 and so on.

So an earlier version is a corpus like any other, and what pins it or its runs goes on working.
"""

import hashlib
from dataclasses import replace
from itertools import count

from kindof.engine.corpus.extending import Extension, extend_corpus
from kindof.engine.corpus.samples import sample_name
from kindof.engine.errors import KindofError, RetryableError
from kindof.engine.methods import METHODS
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.store import disk
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import MAX_NAME_LENGTH, earlier_version_ids


def number(corpus: Artifact) -> int:
    return len(earlier_version_ids(corpus)) + 1


def earlier(library: Library, corpus_id: str) -> list[Artifact]:
    """The versions before this one that have not been deleted, newest first."""
    stored = {corpus.id: corpus for corpus in library.store.all("corpora")}
    earlier_ids = earlier_version_ids(stored[corpus_id]) if corpus_id in stored else []
    return [stored[earlier_id] for earlier_id in reversed(earlier_ids) if earlier_id in stored]


def newest_name(library: Library, corpus_id: str) -> str | None:
    """The name of the corpus that this is an earlier version of, if it is one."""
    names = library.names("corpora")
    for corpus in reversed(library.store.all("corpora")):
        name = corpus.spec.settings.get("version_of", "")
        if names.get(name) == corpus.id and corpus_id in earlier_version_ids(corpus):
            return str(name)
    return None


def runs_to_rebuild(library: Library, corpus_id: str) -> list[Artifact]:
    """Of each method that is not built on this version, its current run on the latest version that has one."""
    versions = earlier(library, corpus_id)
    if not versions:
        return []
    gold_id = library.current_gold(corpus_id)
    runs: dict[str, Artifact] = {}
    for version in reversed(versions):
        runs.update(library.current_runs(version.id, gold_id))
    built = library.current_runs(corpus_id, gold_id)
    return [run for name, run in runs.items() if name not in built and not METHODS[run.spec.maker].is_imported]


def why_not_extendable(library: Library, name: str) -> str:
    """Empty if the corpus can be extended."""
    corpus = library.store.get("corpora", library.resolve("corpora", name))
    if "sample_of" in corpus.spec.settings:
        return f"{name!r} is a sample. Extend the whole corpus, and then take the sample again."
    newest = newest_name(library, corpus.id)
    if newest and name == _numbered_name(library, newest, corpus):  # in format 1, it may have a second name
        return f"{name!r} is an earlier version. Extend {newest!r}, which is the newest."
    return ""


def reading_options(library: Library, name: str, options: ReadOptions) -> ReadOptions:
    """The options, with those that must hold for all of a corpus's text."""
    corpus = library.store.get("corpora", library.resolve("corpora", name))
    keep_repeats = options.keep_repeats or corpus.facts.get("keeps_repeats", False)
    return replace(options, tokenised=corpus.spec.settings.get("tokenised", False), keep_repeats=keep_repeats)


def extend(library: Library, name: str, passages: Passages, keep_repeats: bool, report: Report) -> Extension:
    """Add passages as a new version, which takes over the name and the gold set. Extensions of one name take turns."""
    reason = why_not_extendable(library, name)
    if reason:
        raise KindofError(reason)

    store = library.store
    store.create()
    lock_name = f"extend-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    report(Progress("Waiting for its turn"))
    with disk.writing_to(store.root), store.unfinished.lock(lock_name):
        old = store.get("corpora", library.resolve("corpora", name))
        extension = extend_corpus(store, old, name, passages, keep_repeats, report)
        if extension.corpus.id == old.id:
            return extension

        with store.naming():
            if library.names("corpora").get(name) != old.id:
                store.discard(extension.corpus.path)
                raise RetryableError(f"The corpus {name!r} was deleted while it was being extended.")
            _hand_over(library, name, old, extension.corpus)
    return extension


def successor(library: Library, corpus: Artifact) -> Artifact | None:
    """The version that gets this one's name back if this one is deleted."""
    if library.names("corpora").get(corpus.spec.settings.get("version_of", "")) != corpus.id:
        return None
    return next(iter(earlier(library, corpus.id)), None)


def step_back(library: Library, deleted: Artifact, restored: Artifact) -> None:
    """Give the name of a newest version that has been deleted to the one before it."""
    name = deleted.spec.settings["version_of"]
    with library.store.naming():
        names = library.names("corpora")
        if name in names:
            return
        _rename_samples(library, deleted, name, _numbered_name(library, name, deleted))
        numbered = _numbered_name(library, name, restored)
        library.move_name("corpora", name, restored.id)
        library.catalog.remove("corpora", numbered)
        _rename_samples(library, restored, numbered, name)


def _hand_over(library: Library, name: str, old: Artifact, new: Artifact) -> None:
    """The name moves last, so that after a kill the extension has not happened, and can be repeated."""
    gold_id = library.current_gold(old.id)
    if gold_id:
        library.set_current_gold(new.id, gold_id)
    numbered = _numbered_name(library, name, old)
    library.move_name("corpora", numbered, old.id)
    _rename_samples(library, old, name, numbered)
    library.move_name("corpora", name, new.id)


def _numbered_name(library: Library, name: str, version: Artifact) -> str:
    """NAME-v1 for the first version. If another corpus is called so, NAME-v1.2 and so on."""
    names = library.names("corpora")
    for attempt in count(1):
        ending = f"-v{number(version)}" if attempt == 1 else f"-v{number(version)}.{attempt}"
        numbered = name[: MAX_NAME_LENGTH - len(ending)] + ending
        if names.get(numbered, version.id) == version.id:
            break
    return numbered


def _rename_samples(library: Library, whole: Artifact, old_name: str, new_name: str) -> None:
    """Samples are called after their corpus, and another version's will need the names."""
    for sample in library.store.all("corpora"):
        settings = sample.spec.settings
        if settings.get("sample_of") != whole.id:
            continue
        before = sample_name(old_name, settings["fraction"], settings["seed"])
        after = sample_name(new_name, settings["fraction"], settings["seed"])
        names = library.names("corpora")
        if before != after and names.get(before) == sample.id and names.get(after, sample.id) == sample.id:
            library.move_name("corpora", after, sample.id)
            library.catalog.remove("corpora", before)
