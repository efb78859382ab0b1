"""A corpus's own definitions: its glossary entries and its defining sentences, each with its source.

An import collects them from the stored sentences into the table `definitions`. A corpus that was imported without
that table gets them by the same code, when they are first asked for.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.quotes import Quote
from kindof.engine.store import tables
from kindof.engine.text.definitions import LONGEST_SENTENCE, WORTH_READING, Defined, defined_in, plain_entry
from kindof.engine.text.noun_runs import singular
from kindof.engine.text.tokens import normalise

Kind = Literal["entry", "sentence"]
Read = Callable[..., tables.Columns]  # runs SQL with parameters on a corpus's tables

SURE = 0.5  # the strength from which a sentence is shown as a definition; weaker ones only hint at a class
_PLAIN_ENTRY = 0.95  # the strength of "term: text" among others like it, against 1 for an entry that markup marks
_ENTRY_GAP = 4  # sentences from one entry of a plain glossary to the next, at most
_LABEL_USES = 4  # what stands before a colon this often is a heading or a speaker

_REMARK = re.compile(r" ?\(([^()]*)\)")
_MARKED_ENTRIES = """
SELECT first_sentence, last_sentence, term, first(source ORDER BY number) AS source,
    string_agg(text, ' ' ORDER BY number) AS text
FROM (SELECT *, unnest(range(first_sentence, last_sentence + 1)) AS number FROM entries)
JOIN sentences ON sentences.rowid = number GROUP BY ALL ORDER BY first_sentence
"""
_SENTENCES = "SELECT rowid AS number, text, source FROM sentences WHERE regexp_matches(text, ?) {} ORDER BY number"


@dataclass(frozen=True)
class Definition:
    term: str  # as the text writes it
    kind: Kind
    strength: float  # from 0 to 1: how surely it is a definition
    quote: Quote  # the whole entry or sentence, with the term marked
    body: str  # what the term is said to be, from the words that name its class onwards

    @property
    def text(self) -> str:
        """An entry without its term, or the whole sentence."""
        if self.kind == "entry":
            return self.body
        return self.quote.before + self.quote.marked + self.quote.after


class _Row(NamedTuple):
    """A row of the table, which has one for each name of a defined term."""

    key: str
    name: str
    kind: Kind
    strength: float
    sentence: int  # its number in the corpus
    text: str
    source: str
    term_start: int
    term_end: int
    body: str


class Definitions:
    """The definitions of one corpus, to be looked up by term. A "row" is a definition's place in `columns`."""

    def __init__(self, corpus: Corpus, columns: tables.Columns) -> None:
        self.columns = columns
        self._corpus = corpus
        self._rows_by_key: dict[str, list[int]] = defaultdict(list)
        for row, key in enumerate(columns["key"].tolist()):
            self._rows_by_key[key].append(row)

    def __len__(self) -> int:
        return len(self.columns["key"])

    def __getitem__(self, row: int) -> Definition:
        stored = _Row(*(self.columns[field][row] for field in _Row._fields))
        term = stored.text[stored.term_start : stored.term_end]
        quote = Quote(stored.text[: stored.term_start], term, stored.text[stored.term_end :], stored.source)
        return Definition(term, stored.kind, float(stored.strength), quote, stored.body)

    def terms(self) -> dict[str, Kind]:
        """Each term that is surely defined, normalised and without remarks, with the kind of its best definition."""
        best_rows = [rows[0] for rows in self._rows_by_key.values()]
        sure_rows = [row for row in best_rows if self.columns["strength"][row] >= SURE]
        return {self.columns["name"][row]: self.columns["kind"][row] for row in sure_rows}

    def of(self, term: str) -> list[Definition]:
        """The sure definitions of a term as a user might type it, best first."""
        definitions = [self[row] for row in self.rows_of(term)]
        return [definition for definition in definitions if definition.strength >= SURE]

    def rows_of(self, term: str) -> list[int]:
        """The rows of all that is said of the term, under any of its forms, best first and each sentence once."""
        term = normalise(term)
        forms = [term, *_names(term)[:1], *self._corpus.inflections(term)]
        rows = {row for form in forms for row in self._rows_by_key.get(_key(form), ())}
        row_by_sentence: dict[int, int] = {}
        for row in sorted(rows):
            row_by_sentence.setdefault(self.columns["sentence"][row], row)
        return list(row_by_sentence.values())


@lru_cache(4)
def definitions_of(corpus: Corpus) -> Definitions:
    read = partial(tables.read, corpus.artifact.folder)
    if "definitions" in corpus.artifact.facts:
        return Definitions(corpus, read("FROM definitions"))
    table = _collect(read, corpus.artifact.facts)
    return Definitions(corpus, {name: column.to_numpy(zero_copy_only=False) for name, column in table.items()})


def write_definitions(writer: tables.TableWriter, facts: Mapping[str, Any]) -> int:
    """Add the table to a corpus whose other tables are written. Returns its number of rows."""
    table = _collect(writer.read, facts)
    writer.append("definitions", table)
    return len(table["key"])


def _collect(read: Read, facts: Mapping[str, Any]) -> dict[str, pa.Array]:
    """The table's columns, with the strongest definitions first and equals in the order of the text."""
    rows: list[_Row] = []
    in_entries: set[int] = set()
    if facts.get("entries"):
        entries = read(_MARKED_ENTRIES)
        for first, last, term, source, text in zip(*(column.tolist() for column in entries.values()), strict=True):
            rows += _rows("entry", _marked_entry(term, text), first, text, source)
            in_entries.add(first)
    if facts["english"]:
        rows += _from_sentences(read, bool(facts.get("emphasised")), in_entries)

    rows.sort(key=lambda row: (row.kind != "entry", -row.strength, row.sentence))
    types = {"strength": pa.float64(), "sentence": pa.int64(), "term_start": pa.int32(), "term_end": pa.int32()}
    return {
        field: pa.array([row[place] for row in rows], types.get(field, pa.string()))
        for place, field in enumerate(_Row._fields)
    }


def _marked_entry(term: str, text: str) -> Defined:
    term_end = len(" ".join(term.split()))
    return Defined(0, term_end, text[term_end:].lstrip(": "), strength=1)


def _from_sentences(read: Read, has_emphasis: bool, in_entries: set[int]) -> Iterator[_Row]:
    emphasised: dict[int, list[str]] = defaultdict(list)
    if has_emphasis:
        emphasis = read("SELECT sentence, phrase FROM emphasis")
        for number, phrase in zip(emphasis["sentence"].tolist(), emphasis["phrase"], strict=True):
            emphasised[number].append(phrase)

    sql = _SENTENCES.format("OR rowid IN (SELECT sentence FROM emphasis)" if has_emphasis else "")
    sentences = read(sql, WORTH_READING)
    entries = []
    for number, text, source in zip(*(column.tolist() for column in sentences.values()), strict=True):
        if number in in_entries:
            continue
        entry = plain_entry(text)
        if entry:
            entries.append((entry, number, text, source))
        for defined in defined_in(text, emphasised.get(number, ())):
            yield from _rows("sentence", defined, number, text, source)
    yield from _plain_entries(entries)


def _plain_entries(entries: list[tuple[Defined, int, str, str]]) -> Iterator[_Row]:
    """Sentences of the form "term: text". Several in a row are a glossary, but one alone may be a title."""
    terms = [text[entry.start : entry.end].lower() for entry, _, text, _ in entries]
    uses = Counter(terms)
    entries = [entry for entry, term in zip(entries, terms, strict=True) if uses[term] < _LABEL_USES]

    numbers = [number for _, number, _, _ in entries]
    for place, (entry, number, text, source) in enumerate(entries):
        gaps = [abs(other - number) for other in numbers[max(place - 2, 0) : place + 3] if other != number]
        is_in_a_run = sum(gap <= _ENTRY_GAP for gap in gaps) > 1 or sum(gap <= 2 * _ENTRY_GAP for gap in gaps) > 2
        if is_in_a_run or (1 in gaps and entry.strength >= SURE):
            yield from _rows("entry", entry._replace(strength=_PLAIN_ENTRY), number, text, source)
        else:
            yield from _rows("sentence", entry, number, text, source)


def _rows(kind: Kind, defined: Defined, number: int, text: str, source: str) -> list[_Row]:
    body = defined.body
    if len(text) > LONGEST_SENTENCE:
        text = text[:LONGEST_SENTENCE].rpartition(" ")[0] + " …"
        body = text[defined.end :].lstrip(":–—- ") if kind == "entry" else body

    # An acronym in brackets after the term is another name for it.
    remark = _REMARK.match(text, defined.end)
    written = text[defined.start : remark.end() if remark else defined.end]
    return [
        _Row(_key(name), name, kind, defined.strength, number, text, source, defined.start, defined.end, body)
        for name in _names(written)
    ]


def _names(written: str) -> list[str]:
    """The names in a term as a glossary writes it: "horizon (astronomical)" has one, "value added tax (VAT)" two."""
    names = re.split(r" or |; | / ", _REMARK.sub("", written))
    if " " in names[-1] and any(" " not in name for name in names[:-1]):  # "open or closed economy"
        names = [_REMARK.sub("", written), names[-1]]
    for remark in _REMARK.findall(written):
        is_acronym = " " not in remark and sum(map(str.isupper, remark)) > 1
        is_long_form = names[0].isupper() and len(remark.split()) > 1 and remark[0].upper() == names[0][0]
        if is_acronym or is_long_form or remark.startswith("or "):
            names.append(remark.removeprefix("or "))
    normalised = [re.sub(r"^(?:the|an?) (?=\w\w)", "", normalise(name)) for name in names]
    return [name for name in dict.fromkeys(normalised) if name]


def _key(name: str) -> str:
    """What the spellings of a name share: they may differ in hyphens and in number."""
    words = name.replace("-", " ").split() or [name]
    head = words.index("of", 1) - 1 if "of" in words[1:] else -1
    words[head] = singular(words[head])
    return " ".join(words)
