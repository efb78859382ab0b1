"""What takes up a workspace's disk, and deleting it with all that depends on it, as `workspace.disk`."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from kindof.app.api.frames import changed_settings
from kindof.engine.runs.run import is_outdated, run_title
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace import removal, versions
from kindof.engine.workspace.graders import find_system
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import Named
from kindof.jobs.plans.plan import in_use
from kindof.jobs.queue import uploads
from kindof.jobs.queue.job_queue import JobQueue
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
    # corpora, golds, pairs, lists, models (vector files), pretrained, runs, graders (trained on a pair set) or uploads
    kind: str
    title: str
    details: str  # its sizes, or when and with what it was built
    size: int  # bytes


@dataclass(frozen=True)
class Deletion:
    """What deleting something would free, and what would go with it."""

    size: int  # bytes
    jobs: list[str]  # the titles of the failed or cancelled jobs that need it, and could no longer be resumed
    runs: list[str] = field(default_factory=list)  # the titles of the other runs that are built on it, oldest first
    voters: list[str] = field(default_factory=list)  # the titles of the runs that were built only to vote in it
    trained_systems: list[str] = field(default_factory=list)  # the other systems trained on pair sets that need it
    comparisons: list[str] = field(default_factory=list)  # saved ones, which are kept but lose what is deleted
    unreadable_folders: list[str] = field(default_factory=list)  # relative to the workspace
    loses_verdicts: bool = False  # it is a term list that has been reviewed
    loses_checkpoints: bool = False  # of cancelled work
    restored_version: str = ""  # the name of the earlier version that takes a deleted corpus's place


class Disk:
    def __init__(self, library: Library, queue: JobQueue) -> None:
        self._library = library
        self._queue = queue

    def total_size(self) -> int:
        """Measure the workspace's folder.

        Returns:
            Its size in bytes.
        """
        return removal.folder_size(self._library.store.root)

    def shared_size(self) -> int:
        """Measure the pretrained models that other workspaces share.

        Returns:
            The bytes of `total_size` that deleting the workspace would not free.
        """
        return sum(removal.shared_size(model.path) for model in self._library.store.all("models"))

    def items(self) -> list[StoredItem]:
        """List what can be deleted.

        Returns:
            Everything imported or built, oldest first, then the uploads that have not been imported. A run's size
            includes its evaluations and the models trained for it, so word vectors that several runs share are counted
            under each. A pretrained model is listed by itself.
        """
        stored = [
            StoredItem(artifact.id, _kind(artifact), self._title(artifact), self._details(artifact), size)
            for artifact, size in removal.disk_use(self._library)
        ]
        return stored + [_upload_item(folder) for folder in uploads.folders(self._queue)]

    def preview_deletion(self, item_id: str | None) -> Deletion:
        """Find what `delete` would delete. Nothing is changed.

        Args:
            item_id: As for `delete`.

        Returns:
            The bytes that it would free, and what else would be lost.

        Raises:
            KindofError: If an active job uses any of it.
        """
        if upload := self._upload(item_id):
            return Deletion(removal.folder_size(upload), [job.title for job in self._stopped_jobs({upload.name})])

        plan = removal.plan_removal(self._library, item_id, self._in_use())
        runs = [self._title(run) for run in reversed(plan.runs) if run.id not in {item_id, *plan.voter_ids}]

        # The seeds of one system share a title, and are deleted together.
        grader_titles = {grader.id: self._title(grader) for grader in reversed(plan.graders)}
        own_title = grader_titles.get(item_id or "")
        systems = [title for title in dict.fromkeys(grader_titles.values()) if title != own_title]

        return Deletion(
            size=plan.size,
            jobs=[job.title for job in self._stopped_jobs({artifact.id for artifact in plan.artifacts})],
            runs=runs,
            voters=[self._title(run) for run in reversed(plan.runs) if run.id in plan.voter_ids],
            trained_systems=systems,
            comparisons=plan.comparisons,
            unreadable_folders=[f"{folder.parent.name}/{folder.name}" for folder in plan.damaged],
            loses_verdicts=bool(item_id and self._library.has_verdicts(item_id)),
            loses_checkpoints=bool(plan.checkpoints),
            restored_version=self._title(plan.restored) if plan.restored else "",
        )

    def delete(self, item_id: str | None) -> None:
        """Delete something for good, with all that is built on it.

        Args:
            item_id: An id from `items`. None deletes just the leftovers: checkpoints of cancelled work, unused models
                and unreadable folders.

        Raises:
            KindofError: If an active job uses any of it.
        """
        if upload := self._upload(item_id):
            uploads.delete(self._queue, upload)
            return
        removed = removal.remove(self._library, item_id, self._in_use())
        for job in self._stopped_jobs({artifact.id for artifact in removed.artifacts}):
            self._queue.dismiss(job.id)

    def free_unneeded(self) -> None:
        """Let go of what other processes have deleted and of idle runs on a GPU, and delete abandoned uploads."""
        self._library.loaded.release_unneeded(self._library.store)
        uploads.sweep(self._queue)

    def _upload(self, item_id: str | None) -> Path | None:
        """The folder of the upload with this id, if it is one. Raises KindofError if it is being imported."""
        for folder in uploads.folders(self._queue):
            if folder.name == item_id:
                removal.refuse_if_in_use({folder.name}, self._in_use())
                return folder
        return None

    def _stopped_jobs(self, item_ids: set[str]) -> list[JobStatus]:
        """The jobs that could be resumed, and need any of these."""
        return [job for job in self._queue.jobs() if job.can_resume and job.uses & item_ids]

    def _in_use(self) -> removal.Busy:
        return in_use(self._library, self._queue.jobs())

    def _title(self, artifact: Artifact) -> str:
        spec = artifact.spec
        if removal.is_pretrained(artifact):
            return str(spec.settings.get("name", f"Model {artifact.id}, from a folder"))
        if spec.kind == "runs":
            corpus = self._library.name_of("corpora", spec.inputs["corpus"])
            return f"{run_title(artifact)} on {corpus}"
        if spec.kind == "graders":
            pair_set = self._library.name_of("pairs", spec.inputs["pairs"])
            return f"{self._grader_name(artifact)} on {pair_set}"
        # In a workspace of format 1, one import may have several names.
        names = [name for name, named in self._library.names(_NAMED_AS[spec.kind]).items() if named == artifact.id]
        return ", also named ".join(names) or artifact.id

    def _grader_name(self, grader: Artifact) -> str:
        """The name that it was trained under, or else its system's title."""
        for name, grader_ids in self._library.variant_ids(grader.spec.inputs["pairs"]).items():
            if grader.id in grader_ids:
                return name
        return find_system(grader.spec.maker).title

    def _version(self, artifact: Artifact) -> str:
        """The start of a corpus's details, if it has several versions."""
        if artifact.spec.kind != "corpora":
            return ""
        newest = versions.newest_name(self._library, artifact.id)
        if newest:
            return f"Earlier version of {newest}: "
        number = versions.number(artifact)
        return f"Version {number}: " if number > 1 else ""

    def _details(self, artifact: Artifact) -> str:
        spec = artifact.spec
        if removal.is_pretrained(artifact):
            is_shared = removal.shared_size(artifact.path)
            return "Other workspaces share this copy, so it takes its room once" if is_shared else "Pretrained model"
        if spec.kind in _SIZES:
            return self._version(artifact) + _SIZES[spec.kind].format(**artifact.facts)

        built_with = []
        if "gold" in spec.inputs:
            built_with.append(self._library.name_of("golds", spec.inputs["gold"]))
        settings = changed_settings(self._library, artifact)
        if settings:
            built_with.append(settings)

        built = time.strftime("Built %d %b %Y at %H:%M", time.localtime(artifact.created))
        if spec.kind == "runs" and is_outdated(artifact):
            built += " by an older version of the method"
        return f"{built} with {', '.join(built_with)}" if built_with else built


def _kind(artifact: Artifact) -> str:
    return "pretrained" if removal.is_pretrained(artifact) else artifact.spec.kind


def _upload_item(folder: Path) -> StoredItem:
    title = ", ".join(path.name for path in folder.glob("*"))
    return StoredItem(folder.name, "uploads", title, "Not imported", removal.folder_size(folder))
