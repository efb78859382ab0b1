"""How files would be read as a corpus, before anything is imported."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kindof.engine.reading.files import File, open_file
from kindof.engine.reading.folders import members
from kindof.engine.reading.passages import Passage, Passages, ReadOptions
from kindof.engine.reading.tables import TABLES, read_text_table

_SHOWN_PASSAGES = 5
_PREVIEWED_CHARACTERS = 20_000_000  # about a second's reading


@dataclass(frozen=True)
class Preview:
    first: list[Passage]  # the first few passages that would be kept
    passages: int  # how many would be kept
    words: int  # in those passages; rough, as they are counted by spaces
    repeats: int  # passages that had appeared before, whether or not they are kept
    most_repeated: str
    share: float | None  # of the files' bytes that these figures cover; None if they cover all


def preview(paths: Sequence[Path], options: ReadOptions, characters: int = _PREVIEWED_CHARACTERS) -> Preview:
    """Read about `characters` of text from the start of the files, and count what an import would keep."""
    stream = Passages(paths, replace(options, keep_repeats=True))
    occurrences: Counter[str] = Counter()
    first: list[Passage] = []
    characters_read = 0
    kept = 0
    words = 0
    share = None
    for passage in stream:
        if characters_read >= characters:
            share = stream.done / stream.total
            break
        characters_read += len(passage.text)
        occurrences[passage.text] += 1
        if options.keep_repeats or occurrences[passage.text] == 1:
            kept += 1
            words += passage.text.count(" ") + 1
            if kept <= _SHOWN_PASSAGES:
                first.append(passage)

    repeats = occurrences.total() - len(occurrences)
    most_repeated, _ = occurrences.most_common(1)[0]
    return Preview(first, kept, words, repeats, most_repeated, share)


def table_columns(paths: Sequence[Path], encoding: str, sheet: str | None) -> list[str]:
    """The columns that a user can choose from: those of each file that is a table, and of each archive's first."""
    names = []
    for path in paths:
        with open_file(path) as file:
            names += _first_table_columns(file, encoding, sheet)
    return list(dict.fromkeys(names))


def _first_table_columns(opened: File, encoding: str, sheet: str | None) -> list[str]:
    files: Iterable[File] = [opened]
    if opened.suffix == ".zip":
        files = (member.file for member in members(opened))
    for file in files:
        if file.suffix in TABLES:
            return read_text_table(file, encoding, sheet).columns
    return []
