"""Importing or extending a corpus, or importing word vectors: at once, or as a job that deletes its uploads."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kindof.engine.corpus.extending import Extension
from kindof.engine.corpus.importing import import_corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.vectors.vector_files import import_vectors
from kindof.engine.progress import Report
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace import versions
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import Named
from kindof.jobs.plans.plan import Job
from kindof.jobs.queue import uploads
from kindof.jobs.stage import Stage

_UPLOADS_GONE = "The uploaded files are kept for a day, and are gone now. Upload them again."


def register_corpus(
    library: Library, name: str, passages: Passages, subject: str, report: Report, keep_repeats: bool = False
) -> Artifact:
    """Import text under a name. `keep_repeats` says how the passages are read, which an extension follows."""
    facts = {"keeps_repeats": keep_repeats}
    return library.register("corpora", name, lambda: import_corpus(library.store, passages, subject, report, {}, facts))


def register_version(
    library: Library, name: str, paths: Sequence[Path], options: ReadOptions, report: Report
) -> tuple[Extension, Passages]:
    """Add text to a named corpus. Also returns the passages, which know how they were read."""
    options = versions.reading_options(library, name, options)
    passages = Passages(paths, options)
    return versions.extend(library, name, passages, options.keep_repeats, report), passages


def describe_extension(library: Library, name: str, extension: Extension) -> str:
    """What an extension has changed, for the user."""
    corpus = extension.corpus
    if not extension.new_passages:
        return f"Nothing was added: {name} already has all the text that was read."

    sizes = f"{corpus.facts['words']:,} words in {corpus.facts['sentences']:,} sentences"
    parts = [f"Extended {name}: version {versions.number(corpus)} has {sizes}."]
    for previous in versions.earlier(library, corpus.id)[:1]:
        parts.append(f"The version before it is now called {library.name_of('corpora', previous.id)}.")
    if extension.known_passages:
        parts.append(f"Passages skipped because it had them: {extension.known_passages:,}.")
    if extension.known_sources:
        first, *others = extension.known_sources
        sources = f"“{first}” and {len(others):,} more of these sources" if others else f"“{first}”"
        parts.append(f"It had other text from {sources}, which stays beside the new.")
    return " ".join(parts)


def register_vectors(library: Library, name: str, path: Path, encoding: str, report: Report) -> Artifact:
    """Import a file of word vectors under a name."""
    return library.register("vectors", name, lambda: import_vectors(library.store, path, encoding, report))


def corpus_job(name: str, paths: Sequence[Path], options: ReadOptions, subject: str) -> Job:
    return _job(f"Add the corpus {name}", add_corpus, paths, name=name, options=asdict(options), subject=subject)


def extension_job(name: str, paths: Sequence[Path], options: ReadOptions) -> Job:
    return _job(f"Extend the corpus {name}", extend_corpus, paths, [name], name=name, options=asdict(options))


def vectors_job(name: str, path: Path, encoding: str) -> Job:
    return _job(f"Add the vectors {name}", add_vectors, [path], name=name, encoding=encoding)


def add_corpus(
    workspace: Path, report: Report, files: list[str], name: str, options: dict[str, Any], subject: str
) -> None:
    """The stage of `corpus_job`."""
    library = Library(workspace)
    paths = [Path(file) for file in files]
    if _is_still_to_import(library, "corpora", name, paths):
        read_options = ReadOptions(**options)
        passages = Passages(paths, read_options)
        register_corpus(library, name, passages, subject, report, read_options.keep_repeats)
    uploads.discard(paths)


def extend_corpus(workspace: Path, report: Report, files: list[str], name: str, options: dict[str, Any]) -> str:
    """The stage of `extension_job`. Repeated after a crash, it finds nothing new."""
    library = Library(workspace)
    paths = [Path(file) for file in files]
    if not all(path.exists() for path in paths):
        raise KindofError(_UPLOADS_GONE)
    extension, _ = register_version(library, name, paths, ReadOptions(**options), report)
    uploads.discard(paths)

    summary = describe_extension(library, name, extension)
    if extension.left_out and not extension.new_passages:  # no version holds their list
        first = extension.left_out[0]
        summary += f" Files left out: {len(extension.left_out):,}, such as {first.name}: {first.reason}"
    return summary


def add_vectors(workspace: Path, report: Report, files: list[str], name: str, encoding: str) -> None:
    """The stage of `vectors_job`."""
    library = Library(workspace)
    paths = [Path(file) for file in files]
    if _is_still_to_import(library, "vectors", name, paths):
        register_vectors(library, name, paths[0], encoding, report)
    uploads.discard(paths)


def _job(
    title: str, action: Callable[..., str | None], paths: Sequence[Path], uses: Sequence[str] = (), **arguments: Any
) -> Job:
    upload_folders = [path.parent.name for path in paths]  # `uploads.sweep` spares what an active job uses
    files = [str(path) for path in paths]
    return Job(title, [Stage.calling(title, action, [*upload_folders, *uses], files=files, **arguments)])


def _is_still_to_import(library: Library, kind: Named, name: str, paths: Sequence[Path]) -> bool:
    """False if the stage is being repeated after it had imported its files and begun to delete them."""
    if all(path.exists() for path in paths):
        return True
    if name in library.names(kind):
        return False
    raise KindofError(_UPLOADS_GONE)
