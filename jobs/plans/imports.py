"""Jobs that import uploaded files, and delete them when they are done."""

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
from kindof.engine.workspace.library import Library, Named
from kindof.jobs.plans.builds import Job
from kindof.jobs.queue import uploads
from kindof.jobs.stage import Stage


def corpus_job(name: str, paths: Sequence[Path], options: ReadOptions, subject: str) -> Job:
    return _job(f"Add the corpus {name}", add_corpus, paths, name=name, options=asdict(options), subject=subject)


def vectors_job(name: str, path: Path, encoding: str) -> Job:
    return _job(f"Add the vectors {name}", add_vectors, [path], name=name, encoding=encoding)


def add_corpus(
    workspace: Path, report: Report, files: list[str], name: str, options: dict[str, Any], subject: str
) -> None:
    library, paths = Library(workspace), list(map(Path, files))
    chosen = ReadOptions(**options)
    _add(
        library, "corpora", name, paths, lambda: import_corpus(library.store, Passages(paths, chosen), subject, report)
    )


def add_vectors(workspace: Path, report: Report, files: list[str], name: str, encoding: str) -> None:
    library, paths = Library(workspace), list(map(Path, files))
    _add(library, "vectors", name, paths, lambda: import_vectors(library.store, paths[0], encoding, report))


def _job(title: str, action: Callable[..., None], paths: Sequence[Path], **arguments: Any) -> Job:
    uses = [path.parent.name for path in paths]
    return Job(title, [Stage.calling(title, action, uses, files=list(map(str, paths)), **arguments)])


def _add(library: Library, kind: Named, name: str, paths: list[Path], make: Callable[[], Artifact]) -> None:
    if all(path.exists() for path in paths):
        library.register(kind, name, make)
    elif name not in library.names(kind):  # else this repeats a stage that had finished
        raise KindofError("The uploaded files are kept for a day, and are gone now. Upload them again.")
    uploads.discard(paths)
