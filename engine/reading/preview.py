"""How files would be read, before anything is imported."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kindof.engine.reading.files import File, UnreadableError, open_file
from kindof.engine.reading.folders import LeftOut, Member, members
from kindof.engine.reading.passages import Passage, Passages, ReadOptions
from kindof.engine.reading.roles import Choices, Reading, Schema
from kindof.engine.reading.tables import TABLES, Table, read_table, row_text

_KEPT_CHARACTERS = 500_000  # enough to tell whether the text has words to learn from
_OFFERED_VALUES = 20
_PREVIEWED_CHARACTERS = 20_000_000  # about a second's reading
_PREVIEWED_SECONDS = 1.5  # for documents, which are slower


@dataclass(frozen=True)
class Preview:
    first: list[Passage]  # the first passages that would be kept
    passages: int  # how many would be kept
    words: int  # in those passages; rough, as they are counted by spaces
    repeats: int  # passages that had appeared before, whether or not they are kept
    most_repeated: str
    share: float | None  # of the files' bytes that these figures cover; None if they cover all
    readings: list[Reading]  # of the tables among them
    left_out: list[LeftOut]  # among them


@dataclass(frozen=True)
class Offer:
    """What a user can choose from in some tables."""

    lines: dict[int, str]  # that could be the header, by number
    columns: dict[str, list[str]]  # each heading with its first few values; none while the header is in doubt


def preview(paths: Sequence[Path], options: ReadOptions, characters: int = _PREVIEWED_CHARACTERS) -> Preview:
    """Read about `characters` of text from the start of the files, and count what an import would keep."""
    stream = Passages(paths, replace(options, keep_repeats=True))
    occurrences: Counter[str] = Counter()
    first: list[Passage] = []
    characters_read = 0
    kept = 0
    characters_kept = 0
    words = 0
    share = None
    deadline = time.monotonic() + _PREVIEWED_SECONDS
    for passage in stream:
        has_enough = stream.documents and characters_kept >= _KEPT_CHARACTERS and stream.done < stream.total
        if characters_read >= characters or (has_enough and time.monotonic() > deadline):
            share = stream.done / stream.total
            stream.close()
            break
        characters_read += len(passage.text)
        occurrences[passage.text] += 1
        if options.keep_repeats or occurrences[passage.text] == 1:
            kept += 1
            words += passage.text.count(" ") + 1
            if characters_kept < _KEPT_CHARACTERS:
                characters_kept += len(passage.text)
                first.append(passage)

    repeats = occurrences.total() - len(occurrences)
    most_repeated, _ = occurrences.most_common(1)[0]
    return Preview(first, kept, words, repeats, most_repeated, share, stream.readings, stream.left_out)


def offer(paths: Sequence[Path], schema: Schema, encoding: str, sheet: str | None, header: int | None) -> Offer:
    """The first lines of the first table, and the columns of each file that is a table and of each archive's first."""
    tables = []
    for path in paths:
        # A corpus leaves out what cannot be read, and its preview says so.
        with open_file(path) as file, suppress(UnreadableError) if schema.prose else nullcontext():
            tables += _first_table(file, schema, encoding, sheet, Choices(header=header))

    lines = {row.number: row_text(row) for row in tables[0].top} if tables else {}
    columns: dict[str, list[str]] = {}
    for table in tables:
        if table.possible_header:
            continue
        for place, name in enumerate(table.columns):
            values = dict.fromkeys(row.cell(place) for row in table.sample if row.cell(place))
            columns.setdefault(name, list(values)[:_OFFERED_VALUES])
    return Offer(lines, columns)


def _first_table(opened: File, schema: Schema, encoding: str, sheet: str | None, choices: Choices) -> list[Table]:
    files: Iterable[File] = [opened]
    if opened.suffix == ".zip" and schema.prose:
        files = (member.file for member in members(opened) if isinstance(member, Member))
    for file in files:
        if file.suffix in TABLES or not schema.prose:
            return [read_table(file, schema, encoding, sheet, choices)]
    return []
