"""The names that users give to what they import."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.store.artifacts import Artifact, Spec, read_record
from kindof.engine.store.catalog import TICKS, Catalog
from kindof.engine.store.layout import Kind
from kindof.engine.store.store import Store

Named = Literal["corpora", "golds", "pairs", "lists", "vectors"]
_NOUNS = {"corpora": "corpus", "golds": "gold set", "pairs": "pair set", "lists": "term list", "vectors": "vector file"}
_COMMANDS = {"corpora": "corpus", "golds": "gold", "pairs": "pairs", "vectors": "vectors"}
MAX_NAME_LENGTH = 80


def stored_as(kind: Named) -> Kind:
    """The store's folder for what has this kind of name."""
    return "models" if kind == "vectors" else kind


def check_name(name: str) -> None:
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or name != name.strip():
        raise KindofError(f"A name needs 1 to {MAX_NAME_LENGTH} printable characters, with no space at its ends.")


def earlier_version_ids(corpus: Artifact) -> list[str]:
    """The corpora that this one was made from by extending them, oldest first. They may have been deleted."""
    return list(corpus.spec.settings.get("earlier_versions", ()))


def ticks_journal(corpus: Artifact) -> str:
    """The journal of what has been judged on a corpus. It is the first version's, so that it outlasts extending."""
    first_id, *_ = [*earlier_version_ids(corpus), corpus.id]
    return TICKS + first_id


def _holds_text_of(corpus: Artifact, *specs: Spec) -> bool:
    """Whether a corpus began as one of these imports, though an earlier release made it or it has been extended."""
    ids = {replace(spec, version=version).id for spec in specs for version in range(1, spec.version + 1)}
    return not ids.isdisjoint([corpus.id, *earlier_version_ids(corpus)])


class Names:
    """The part of `Library` that deals with names."""

    def __init__(self, root: Path) -> None:
        self.store = Store(root.expanduser().resolve())
        self.catalog = Catalog(self.store)

    def names(self, kind: Named) -> dict[str, str]:
        """Name -> artifact id, oldest first. A name is free again once its artifact's folder is gone."""
        return {
            name: artifact_id
            for name, artifact_id in self.catalog.entries(kind).items()
            if self.store.has_folder(stored_as(kind), artifact_id)
        }

    def name_of(self, kind: Named, artifact_id: str) -> str:
        """An artifact's name, or its id if it has none."""
        for name, named_id in self.names(kind).items():
            if named_id == artifact_id:
                return name
        return artifact_id

    def resolve(self, kind: Named, name: str) -> str:
        """The id that a name stands for."""
        names = self.names(kind)
        if name not in names:
            add_one = advice.ADD_LIST() if kind == "lists" else advice.ADD_DATA(group=_COMMANDS[kind])
            remedy = f"It has: {', '.join(names)}." if names else add_one
            raise KindofError(f"The workspace {self.store.root} has no {_NOUNS[kind]} called {name!r}. {remedy}")
        return names[name]

    def register(self, kind: Named, name: str, make: Callable[[], Artifact]) -> Artifact:
        """Name what `make` imports. Importing the same content under the same name again does no harm.

        Content that has another name already is copied, so that each name has its own runs, verdicts and deletion.
        """
        check_name(name)
        ids_before = self.store.ids(stored_as(kind))
        self.names(kind)  # a catalog that cannot be read is reported before the long part
        imported = make()

        with self.store.naming():
            try:
                return self._name(kind, name, imported)
            finally:
                if imported.id not in ids_before and imported.id not in self.names(kind).values():
                    self.store.discard(imported.path)

    def move_name(self, kind: Named, name: str, artifact_id: str) -> None:
        """Let a name stand for this artifact, whatever it stood for before."""
        self.catalog.put(kind, name, artifact_id)

    def _name(self, kind: Named, name: str, imported: Artifact) -> Artifact:
        names = self.names(kind)
        copy_spec = replace(imported.spec, settings={**imported.spec.settings, "copy_for": name})
        if names.get(name, imported.id) not in (imported.id, copy_spec.id):
            named = read_record(self.store.root, stored_as(kind), names[name])
            if kind == "corpora" and named and _holds_text_of(named, imported.spec, copy_spec):
                if not self.store.is_usable("corpora", named.id):
                    raise KindofError(
                        f"{name!r} is damaged, and these files cannot mend it. Delete it on the Data page."
                    )
                return named
            other_way = ", or extend that corpus" if kind == "corpora" else ""
            raise KindofError(f"A different {_NOUNS[kind]} is already called {name!r}. Choose another name{other_way}.")

        imported.check()  # another command that was refused its name for the same content may have discarded it
        is_named_otherwise = name not in names and imported.id in names.values()
        artifact = imported
        if is_named_otherwise or self.store.has_folder(copy_spec.kind, copy_spec.id):
            artifact = self.store.ensure_copy(imported, copy_spec)
        if name not in names:
            self.catalog.put(kind, name, artifact.id)
        return artifact
