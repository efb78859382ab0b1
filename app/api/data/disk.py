"""What takes up a workspace's disk, and deleting it with all that depends on it, as `workspace.disk`."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from kindof.app.api.frames import changed_settings
from kindof.engine.runs.run import run_title
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace import removal
from kindof.engine.workspace.graders import find_system
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import Named
from kindof.jobs.plans.plan import in_use
from kindof.jobs.queue.status import JobStatus

# By the store's kind, for what is imported: the kind of its name, and its sizes as a template for its facts.
_NAMED_AS: dict[str, Named] = {
    "corpora": "corpora",
    "golds": "golds",
    "pairs": "pairs",
    "lists": "lists",
    "models": "vectors",
}
_SIZES = {
    "corpora": "{words:,} words in {sentences:,} sentences",
    "golds": "{validation:,} validation and {test:,} test terms",
    "pairs": "{train:,} train, {validation:,} validation and {test:,} test pairs",
    "lists": "{terms:,} terms",
    "models": "{words:,} words, {dim} dimensions",
}


@dataclass(frozen=True)
class StoredItem:
    """Something that was imported or built, and can be deleted."""

    id: str
    kind: str  # corpora, golds, pairs, lists, models (vector files), runs or graders (trained on a pair set)
    title: str
    details: str  # its sizes, or when and with what it was built
    size: int  # bytes


@dataclass(frozen=True)
class Deletion:
    """What deleting something would free, and what would go with it."""

    size: int  # bytes
    runs: list[str]  # the titles of the other runs that are built on it, oldest first
    trained_systems: list[str]  # the titles of the other systems trained on pair sets that need it
    comparisons: list[str]  # the names of saved comparisons, which are kept but lose what is deleted
    unreadable_folders: list[str]  # relative to the workspace
    loses_verdicts: bool  # it is a term list that has been reviewed
    loses_checkpoints: bool  # those of all cancelled work


class Disk:
    def __init__(self, library: Library, list_jobs: Callable[[], list[JobStatus]]) -> None:
        self._library = library
        self._list_jobs = list_jobs

    def total_size(self) -> int:
        """Measure the workspace's folder.

        Returns:
            Its size in bytes.
        """
        return removal.folder_size(self._library.store.root)

    def items(self) -> list[StoredItem]:
        """List what can be deleted.

        Returns:
            Everything imported or built, oldest first. A run's size includes its evaluations and its models, so a
            model that several runs share is counted under each.
        """
        return [
            StoredItem(artifact.id, artifact.spec.kind, self._title(artifact), self._details(artifact), size)
            for artifact, size in removal.disk_use(self._library)
        ]

    def preview_deletion(self, item_id: str | None) -> Deletion:
        """Find what `delete` would delete. Nothing is changed.

        Args:
            item_id: As for `delete`.

        Returns:
            The bytes that it would free, and what else would be lost.

        Raises:
            KindofError: If an active job uses any of it.
        """
        plan = removal.plan_removal(self._library, item_id, self._in_use())
        runs = [self._title(run) for run in reversed(plan.runs) if run.id != item_id]

        # The seeds of one system share a title, and are deleted together.
        grader_titles = {grader.id: self._title(grader) for grader in reversed(plan.graders)}
        own_title = grader_titles.get(item_id or "")
        systems = [title for title in dict.fromkeys(grader_titles.values()) if title != own_title]

        return Deletion(
            size=plan.size,
            runs=runs,
            trained_systems=systems,
            comparisons=plan.comparisons,
            unreadable_folders=[f"{folder.parent.name}/{folder.name}" for folder in plan.damaged],
            loses_verdicts=bool(item_id and self._library.catalog.journal(item_id)),
            loses_checkpoints=bool(plan.checkpoints),
        )

    def delete(self, item_id: str | None) -> None:
        """Delete something for good, with all that is built on it.

        Args:
            item_id: An id from `items`. None deletes just the leftovers: checkpoints of cancelled work, unused models
                and unreadable folders.

        Raises:
            KindofError: If an active job uses any of it.
        """
        removal.remove(self._library, item_id, self._in_use())

    def _in_use(self) -> removal.Busy:
        return in_use(self._library, self._list_jobs())

    def _title(self, artifact: Artifact) -> str:
        spec = artifact.spec
        if spec.kind == "runs":
            corpus = self._library.name_of("corpora", spec.inputs["corpus"])
            return f"{run_title(artifact)} on {corpus}"
        if spec.kind == "graders":
            pair_set = self._library.name_of("pairs", spec.inputs["pairs"])
            return f"{self._grader_name(artifact)} on {pair_set}"
        return self._library.name_of(_NAMED_AS[spec.kind], artifact.id)

    def _grader_name(self, grader: Artifact) -> str:
        """The name that it was trained under, or else its system's title."""
        for name, grader_ids in self._library.variant_ids(grader.spec.inputs["pairs"]).items():
            if grader.id in grader_ids:
                return name
        return find_system(grader.spec.maker).title

    def _details(self, artifact: Artifact) -> str:
        spec = artifact.spec
        if spec.kind in _SIZES:
            return _SIZES[spec.kind].format(**artifact.facts)

        built_with = []
        if "gold" in spec.inputs:
            built_with.append(self._library.name_of("golds", spec.inputs["gold"]))
        settings = changed_settings(self._library, artifact)
        if settings:
            built_with.append(settings)

        built = time.strftime("Built %d %b %Y at %H:%M", time.localtime(artifact.created))
        return f"{built} with {', '.join(built_with)}" if built_with else built
