"""Importing a corpus or word vectors: at once, or as a job that deletes its uploaded files when it is done."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kindof.engine.corpus.importing import import_corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.vectors.vector_files import import_vectors
from kindof.engine.progress import Report
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import Named
from kindof.jobs.plans.plan import Job
from kindof.jobs.queue import uploads
from kindof.jobs.stage import Stage


def register_corpus(library: Library, name: str, passages: Passages, subject: str, report: Report) -> Artifact:
    """Import text under a name."""
    return library.register("corpora", name, lambda: import_corpus(library.store, passages, subject, report))


def register_vectors(library: Library, name: str, path: Path, encoding: str, report: Report) -> Artifact:
    """Import a file of word vectors under a name."""
    return library.register("vectors", name, lambda: import_vectors(library.store, path, encoding, report))


def corpus_job(name: str, paths: Sequence[Path], options: ReadOptions, subject: str) -> Job:
    return _job(f"Add the corpus {name}", add_corpus, paths, name=name, options=asdict(options), subject=subject)


def vectors_job(name: str, path: Path, encoding: str) -> Job:
    return _job(f"Add the vectors {name}", add_vectors, [path], name=name, encoding=encoding)


def add_corpus(
    workspace: Path, report: Report, files: list[str], name: str, options: dict[str, Any], subject: str
) -> None:
    """The stage of `corpus_job`."""
    library = Library(workspace)
    paths = [Path(file) for file in files]
    if _is_still_to_import(library, "corpora", name, paths):
        passages = Passages(paths, ReadOptions(**options))
        register_corpus(library, name, passages, subject, report)
    uploads.discard(paths)


def add_vectors(workspace: Path, report: Report, files: list[str], name: str, encoding: str) -> None:
    """The stage of `vectors_job`."""
    library = Library(workspace)
    paths = [Path(file) for file in files]
    if _is_still_to_import(library, "vectors", name, paths):
        register_vectors(library, name, paths[0], encoding, report)
    uploads.discard(paths)


def _job(title: str, action: Callable[..., None], paths: Sequence[Path], **arguments: Any) -> Job:
    upload_folders = [path.parent.name for path in paths]  # `uploads.sweep` spares what an active job uses
    files = [str(path) for path in paths]
    return Job(title, [Stage.calling(title, action, upload_folders, files=files, **arguments)])


def _is_still_to_import(library: Library, kind: Named, name: str, paths: Sequence[Path]) -> bool:
    """False if the stage is being repeated after it had imported its files and begun to delete them."""
    if all(path.exists() for path in paths):
        return True
    if name in library.names(kind):
        return False
    raise KindofError("The uploaded files are kept for a day, and are gone now. Upload them again.")
