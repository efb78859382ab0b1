"""A corpus's own definitions: its glossary entries and its defining sentences, each with its source.

An import collects the sentences that may define something into the table `defining_sentences`, which takes one scan
in DuckDB. A corpus without that table is scanned when it is first asked. Reading the sentences takes Python, so it
waits until they are needed, and a look-up of one term reads only those that could hold it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.quotes import Quote
from kindof.engine.store import tables
from kindof.engine.text.definitions import ENTRY_CUE, LONGEST_SENTENCE, SENTENCE_CUES, Defined, defined_in, plain_entry
from kindof.engine.text.noun_runs import singular
from kindof.engine.text.tokens import normalise

Kind = Literal["entry", "sentence"]

SURE = 0.5  # the strength from which a sentence is shown as a definition; weaker ones only hint at a class
_PLAIN_ENTRY = 0.95  # the strength of "term: text" among others like it, against 1 for an entry that markup marks
_ENTRY_GAP = 4  # sentences from one entry of a plain glossary to the next, at most
_LABEL_USES = 3  # what stands before a colon this often is a heading or a speaker

_PLAIN_NAME = re.compile(r"(?!(?i:the|an?) )(?!.* or )[A-Za-z-]+(?: [A-Za-z-]+)*")
_REMARK = re.compile(r" ?\(([^()]*)\)")
_MARKED_ENTRIES = """
SELECT first_sentence, last_sentence, term, first(source ORDER BY number) AS source,
    string_agg(text, ' ' ORDER BY number) AS text
FROM (SELECT *, unnest(range(first_sentence, last_sentence + 1)) AS number FROM entries)
JOIN sentences ON sentences.rowid = number GROUP BY ALL ORDER BY first_sentence
"""
# One scan finds the sentences with any cue. Only those are matched again, to tell which cue they have.
_CUED_SENTENCES = """
WITH cued AS MATERIALIZED (
    SELECT rowid AS number, text, source, {is_emphasised} AS is_emphasised FROM sentences
    WHERE {has_any_cue} OR is_emphasised
), judged AS (
    SELECT *, is_emphasised OR {has_sentence_cue} AS may_define,
        CASE WHEN regexp_matches(text, '{entry_cue}') THEN lower(regexp_extract(text, '{entry_cue}', 1)) END AS label
    FROM cued WHERE NOT suffix(text, '?')
)
SELECT number, text, source, may_define,
    label IS NOT NULL AND count(*) OVER (PARTITION BY label) < {label_uses} AS may_be_entry
FROM judged QUALIFY may_define OR may_be_entry ORDER BY number
"""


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
    """A definition under one of its term's names."""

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
        """The rows of all that is said of the term, under any of its forms, best first and each text once."""
        rows = {row for key in _keys(term, self._corpus) for row in self._rows_by_key.get(key, ())}
        row_by_text: dict[str, int] = {}
        for row in sorted(rows):
            row_by_text.setdefault(self.columns["text"][row], row)
        return list(row_by_text.values())


class _Collected:
    """A corpus's entries, and its other sentences that may define something."""

    def __init__(self, corpus: Corpus) -> None:
        read = partial(tables.read, corpus.artifact.folder)
        facts = corpus.artifact.facts
        marked = _records(read(_MARKED_ENTRIES)) if facts.get("entries") else []
        self.entry_rows: list[_Row] = []
        for number, _, term, source, text in marked:
            self.entry_rows += _rows("entry", _marked_entry(term, text), number, text, source)

        self._emphasised: dict[int, list[str]] = defaultdict(list)
        if facts.get("emphasised"):
            for number, phrase in _records(read("SELECT sentence, phrase FROM emphasis")):
                self._emphasised[number].append(phrase)

        sql = "FROM defining_sentences" if "definitions" in facts else _scan(facts)
        in_entries = {number for number, *_ in marked}
        self._sentences: list[tuple[int, str, str]] = []
        self._rows_by_place: dict[int, list[_Row]] = {}
        plain_entries = []
        for number, text, source, may_define, may_be_entry in _records(read(sql)) if corpus.english else []:
            if number in in_entries:
                continue
            if may_define:
                self._sentences.append((number, text, source))
            entry = plain_entry(text) if may_be_entry else None
            if entry:
                plain_entries.append((entry, number, text, source))
        self.entry_rows += _plain_entries(plain_entries)

    def sentence_rows(self, places: Iterable[int] | None = None) -> Iterator[_Row]:
        """What the sentences at these places define, or all of them. Each is read once."""
        for place in range(len(self._sentences)) if places is None else places:
            if place not in self._rows_by_place:
                number, text, source = self._sentences[place]
                found = defined_in(text, self._emphasised.get(number, ()))
                rows = [row for defined in found for row in _rows("sentence", defined, number, text, source)]
                self._rows_by_place[place] = rows
            yield from self._rows_by_place[place]

    def places_with(self, stems: Iterable[str]) -> set[int]:
        """Of the sentences that have any of the stems."""
        return {place for stem in stems for place, text in enumerate(self._normalised) if stem in text}

    @cached_property
    def _normalised(self) -> list[str]:
        return [normalise(text) for _, text, _ in self._sentences]


_collected = lru_cache(4)(_Collected)


@lru_cache(4)
def definitions_of(corpus: Corpus) -> Definitions:
    """All of a corpus's definitions."""
    collected = _collected(corpus)
    return _indexed(corpus, [*collected.entry_rows, *collected.sentence_rows()])


@lru_cache(256)
def definitions_of_term(corpus: Corpus, term: str) -> list[Definition]:
    """The same as `definitions_of(corpus).of(term)`, but quick for one term."""
    keys = _keys(term, corpus)
    collected = _collected(corpus)
    entry_rows = [row for row in collected.entry_rows if row.key in keys]

    # A sentence that defines the term has each word of it, perhaps with another ending.
    places: set[int] = set()
    for key in keys:
        places_by_word = [collected.places_with(_stems(word, corpus)) for word in key.split(" ")]
        places |= set.intersection(*places_by_word)
    return _indexed(corpus, [*entry_rows, *collected.sentence_rows(sorted(places))]).of(term)


def _stems(word: str, corpus: Corpus) -> set[str]:
    stems = {form.lower().removesuffix("y") for form in [word, *corpus.inflections(word)]}
    return {stem for stem in stems if not any(other != stem and other in stem for other in stems)}


def write_definitions(writer: tables.TableWriter, facts: Mapping[str, Any]) -> int:
    """Add the table `defining_sentences` to a corpus whose other tables are written. Returns its number of rows."""
    writer.execute(f"CREATE TABLE defining_sentences AS {_scan(facts)}")
    return int(writer.read("SELECT count(*) AS n FROM defining_sentences")["n"][0])


def _scan(facts: Mapping[str, Any]) -> str:
    """The query for the sentences that may define something."""
    cues = [
        f"(regexp_matches(text, '{cue}') AND NOT regexp_matches(text, '{unless}'))"
        for cue, unless in SENTENCE_CUES.items()
    ]
    return _CUED_SENTENCES.format(
        # As one pattern, they take RE2 twice as long.
        has_any_cue=" OR ".join(f"regexp_matches(text, '{cue}')" for cue in [*SENTENCE_CUES, ENTRY_CUE]),
        has_sentence_cue=" OR ".join(cues),
        is_emphasised="rowid IN (SELECT sentence FROM emphasis)" if facts.get("emphasised") else "false",
        entry_cue=ENTRY_CUE,
        label_uses=_LABEL_USES,
    )


def _records(columns: tables.Columns) -> list[tuple[Any, ...]]:
    return list(zip(*(column.tolist() for column in columns.values()), strict=True))


def _indexed(corpus: Corpus, rows: list[_Row]) -> Definitions:
    """Entries come first, then the strongest, and equals in the order of the text."""
    rows = sorted(rows, key=lambda row: (row.kind != "entry", -row.strength, row.sentence))
    columns = {field: np.array([row[place] for row in rows], object) for place, field in enumerate(_Row._fields)}
    return Definitions(corpus, columns)


def _marked_entry(term: str, text: str) -> Defined:
    term_end = len(" ".join(term.split()))
    return Defined(0, term_end, text[term_end:].lstrip(": "), strength=1)


def _plain_entries(entries: list[tuple[Defined, int, str, str]]) -> Iterator[_Row]:
    """Sentences of the form "term: text". Several in a row are a glossary, but one alone may be a title."""
    numbers = [number for _, number, _, _ in entries]
    for place, (entry, number, text, source) in enumerate(entries):
        gaps = [abs(other - number) for other in numbers[max(place - 2, 0) : place + 3] if other != number]
        is_in_a_run = sum(gap <= _ENTRY_GAP for gap in gaps) > 1 or sum(gap <= 2 * _ENTRY_GAP for gap in gaps) > 2
        if is_in_a_run or (1 in gaps and entry.strength >= SURE):
            yield from _rows("entry", entry._replace(strength=_PLAIN_ENTRY), number, text, source)
        elif entry.strength:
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
    if _PLAIN_NAME.fullmatch(written):  # a fast path, which most terms take
        return [written.lower()]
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


def _keys(typed: str, corpus: Corpus) -> set[str]:
    """The keys of a term in all its forms, long and short."""
    return {_key(form) for form in [*_names(typed)[:1], *corpus.forms(corpus.term(typed))]}


def _key(name: str) -> str:
    """What the spellings of a name share: they may differ in hyphens and in number."""
    words = name.lower().replace("-", " ").split() or [name]
    head = words.index("of", 1) - 1 if "of" in words[1:] else -1
    words[head] = singular(words[head])
    return " ".join(words)
