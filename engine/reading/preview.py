"""How files would be read as a corpus, before anything is imported."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kindof.engine.reading.files import open_file
from kindof.engine.reading.passages import Passage, Passages, ReadOptions, members
from kindof.engine.reading.tables import TABLES, read_text_table

_SHOWN = 5  # passages
_LOOKED_AT = 20_000_000  # characters: about a second's reading


@dataclass(frozen=True)
class Preview:
    first: list[Passage]
    passages: int  # that would be kept
    words: int  # roughly, as they are counted by spaces
    repeats: int  # passages that had appeared before, whether or not they are kept
    most_repeated: str
    share: float | None  # of the files that these figures cover; None if they cover all


def preview(paths: Sequence[Path], options: ReadOptions, characters: int = _LOOKED_AT) -> Preview:
    stream = Passages(paths, replace(options, keep_repeats=True))
    seen: Counter[str] = Counter()
    first: list[Passage] = []
    kept, words, share = 0, 0, None
    for passage in stream:
        if characters <= 0:
            share = stream.done / stream.total
            break
        characters -= len(passage.text)
        seen[passage.text] += 1
        if options.keep_repeats or seen[passage.text] == 1:
            kept, words = kept + 1, words + passage.text.count(" ") + 1
            if kept <= _SHOWN:
                first.append(passage)
    return Preview(first, kept, words, seen.total() - len(seen), seen.most_common(1)[0][0], share)


def table_columns(paths: Sequence[Path], encoding: str, sheet: str | None) -> list[str]:
    """The columns to choose from: those of each file that is a table, and of each archive's first table."""
    names = []
    for path in paths:
        with open_file(path) as outer:
            files = (file for file, _, _ in members(outer)) if outer.suffix == ".zip" else [outer]
            tables = (read_text_table(file, encoding, sheet).columns for file in files if file.suffix in TABLES)
            names += next(tables, [])
    return list(dict.fromkeys(names))
