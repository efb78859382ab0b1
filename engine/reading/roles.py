"""The roles that a table's columns can play, the headings that tell them, and what a user can say instead."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

from kindof.engine import advice
from kindof.engine.errors import KindofError

NO_HEADER = 0  # in place of the header's line
TEXT_HEADINGS = {"text", "body", "content", "abstract", "description", "sentence", "paragraph", "message", "comment"}
_NAMED_COLUMNS = 6
_LANGUAGE_TAG = re.compile(r"(?: ?@|\s[(\[])([a-z]{2,3}(?: [a-z0-9]{2,4})?)[)\]]?$")  # "label@en", "term (pt BR)"
_UNHEADED = re.compile(r"column \d+")


def heading(cell: str) -> str:
    """The spelling by which headings are matched."""
    words = cell.lower().replace("_", " ").replace("-", " ").split()
    return " ".join(words).strip("#:*? ")


def language_of(cell: str) -> str:
    """The language that a heading names, spelt as `heading` spells it; empty if it names none."""
    tag = _LANGUAGE_TAG.search(heading(cell))
    return tag[1] if tag else ""


def stem(cell: str) -> str:
    """A heading without number or plural: "hypernym" for "Gold hypernyms" and "Hypernym 2"."""
    name = heading(cell)
    unspaced = name.replace(" ", "")
    if unspaced in ("word1", "word2", "term1", "term2"):
        return unspaced
    if name.startswith("avg score"):  # HyperLex's differ only in their numbers
        return name
    name = _LANGUAGE_TAG.sub("", name)
    name = re.sub(r" ?\d+$| \(\w\w+\)$", "", name)  # "hypernym 2", "term (en)"
    name = re.sub(r"ies$", "y", name)  # "categories"
    name = re.sub(r"(?:\(s\)|(?<=ss)es|(?<![su])s)$", "", name)  # "parent(s)", "classes", "terms"
    name = re.sub(r"^gold (?=hyper)|^preferred (?=term)", "", name)
    return re.sub(r"^(broader|narrower|parent|child) (?:term|concept|class|category|name)$", r"\1", name)


@dataclass(frozen=True)
class Role:
    name: str
    headings: tuple[str, ...] = ()  # stems, in order of preference
    needed: bool = False
    several: bool = False  # whether more than one column can have it
    ending: str = ""  # failing `headings`, a heading's last word, as in "Medical term"

    def best_matches(self, stems: Sequence[str]) -> list[int]:
        """The places of the most preferred heading among these."""
        for wanted in self.headings:
            if wanted in stems:
                return [place for place, name in enumerate(stems) if name == wanted]
        return [place for place, name in enumerate(stems) if self.ending and name.split()[-1:] == [self.ending]]


@dataclass(frozen=True)
class Schema:
    """The roles in one kind of table. Of two that a heading fits, the earlier gets the column."""

    roles: tuple[Role, ...]
    prose: bool = False  # cells hold text and not terms, so the table is streamed, and any short labels are a header
    plain: bool = False  # outside .csv files, commas and semicolons separate cells only if that reveals a header
    nested: bool = False  # indentation and Markdown's headings tell which term lies under which

    @cached_property
    def headings(self) -> frozenset[str]:
        return frozenset(name for role in self.roles for name in role.headings)

    def role(self, name: str) -> Role:
        """The role that a user means: by its name or, as "parent" stands for hypernyms, by one of its headings."""
        roles = (*self.roles, IGNORE)
        by_name = [role for role in roles if stem(role.name) == stem(name)]
        by_heading = [role for role in roles if stem(name) in role.headings]
        if not (by_name or by_heading):
            names = ", ".join(role.name for role in roles)
            raise KindofError(f'"{name}" is not a role. {advice.ROLES_OFFERED()} {names}.')
        return (by_name or by_heading)[0]


# Most headings are words that data could hold too, so one alone seldom makes a header.
TERM_HEADINGS = (
    *("term", "hyponym", "word1", "term1", "word", "narrower", "child", "subclass", "subtype"),
    *("query", "phrase", "keyword", "name"),
)
_CLEAR_HYPERNYM_HEADINGS = ("hypernym", "hyperonym", "word2", "term2", "broader", "parent", "superclass", "supertype")
_LOOSE_HYPERNYM_HEADINGS = ("is a", "kind of", "category", "class")
HYPERNYM_HEADINGS = (*_CLEAR_HYPERNYM_HEADINGS, "gold", *_LOOSE_HYPERNYM_HEADINGS)
_VERDICT_HEADINGS = ("verdict", "label", "correct", "valid", "accepted", "is hypernym")
_CANDIDATE_HEADINGS = ("candidate", *_CLEAR_HYPERNYM_HEADINGS, *_LOOSE_HYPERNYM_HEADINGS, "y")

# No column gets this role unasked. Its headings are those of columns that say nothing of which pairs are true.
IGNORE = Role(
    "ignore",
    ("id", "code", "definition", "description", "synonym", "note", "comment", "source", "count", "frequency"),
    several=True,
    ending="id",
)
CORPUS = Schema((Role("text", several=True), Role("id")), prose=True)
TERMS = Schema(
    (
        Role("term", (*TERM_HEADINGS, "candidate", "preferred label", "label", "concept"), needed=True, ending="term"),
        Role("id", ("id", "code"), ending="id"),
        Role("definition", ("definition", "description")),
        Role("parent", HYPERNYM_HEADINGS, several=True),
        Role("synonyms", ("synonym",), several=True),
    ),
    plain=True,
)
_PARENT_ID_HEADINGS = ("parent id", "parentid", "parent code", "parent uri", "parent iri", "broader id", "broader uri")
# Unlike "category", these leave no doubt that the column names parents.
CLEAR_PARENT_HEADINGS = (
    *(*_PARENT_ID_HEADINGS, *_CLEAR_HYPERNYM_HEADINGS),
    *("parent label", "skos:broader", "subclass of", "subclassof", "bt", "is a", "kind of"),
)
LEVEL_HEADINGS = ("level", "tier", "lvl", "l")
LISTS = Schema(
    (
        Role(
            "term", (*TERMS.roles[0].headings, "preflabel", "pref label", "skos:preflabel"), needed=True, ending="term"
        ),
        Role("parent", (*CLEAR_PARENT_HEADINGS, "category", "class", "gold"), several=True),
        Role("id", ("id", "uri", "iri", "identifier", "curie", "code"), ending="id"),
        Role("definition", ("definition", "skos:definition", "description", "meaning", "gloss", "scope note")),
        Role(
            "synonyms",
            ("synonym", "altlabel", "alt label", "skos:altlabel", "alternative label", "alias", "aliase", "used for"),
            several=True,
        ),
        Role("path", ("path", "full path", "hierarchy", "breadcrumb")),
        Role("levels", LEVEL_HEADINGS, several=True),
        Role("obsolete", ("obsolete", "deprecated", "is obsolete")),
    ),
    plain=True,
    nested=True,
)
GOLD = Schema(
    (
        Role("term", (*TERM_HEADINGS, "preferred label", "concept"), needed=True, ending="term"),
        Role(
            "hypernyms",
            (*_CLEAR_HYPERNYM_HEADINGS, "candidate", "gold", *_LOOSE_HYPERNYM_HEADINGS),
            needed=True,
            several=True,
        ),
        Role("kind"),  # told by its cells
        Role("verdict", (*_VERDICT_HEADINGS, "gold")),
    )
)
PAIRS = Schema(
    (
        Role("term", (*TERM_HEADINGS, "x"), needed=True),
        Role("candidate", _CANDIDATE_HEADINGS, needed=True),
        Role("label", ("avg score 0 10", "label", "gold", "grade", "score", "rating", *_VERDICT_HEADINGS)),
        Role("relation", ("relation", "relation type", "type")),
    )
)


@dataclass(frozen=True)
class Choices:
    """What a user has said of a table."""

    columns: tuple[tuple[str, str], ...] = ()  # each a role and a heading
    header: int | None = None  # its line, or NO_HEADER; None leaves it to be found
    true: tuple[str, ...] = ()  # the verdicts that mark a pair as true, if they are not yes and no
    language: str = ""  # of the columns to read, where headings such as "term (de)" offer several

    @classmethod
    def of(cls, schema: Schema, columns: Iterable[str], header: int | None, true: Iterable[str] = ()) -> "Choices":
        """From texts of the form ROLE=HEADING. For a corpus, any other text names a column of text."""
        if header is not None and (isinstance(header, bool) or not isinstance(header, int) or header < 0):
            raise KindofError(f"The header must be a line's number, or {NO_HEADER} if there is none, not {header!r}.")
        pairs = []
        for text in columns:
            role, equals, name = text.partition("=")
            if schema.prose and not (equals and heading(role) in ("text", "id", IGNORE.name)):
                pairs.append(("text", text))
            elif equals:
                pairs.append((schema.role(role).name, name))
            else:
                raise KindofError(advice.SAY_ROLE(heading=text, column=column_option("term", text)))
        return cls(tuple(pairs), header, tuple(true))

    def headings(self, role: str) -> list[str]:
        return [name for chosen_role, name in self.columns if chosen_role == role]

    @cached_property
    def named_headings(self) -> frozenset[str]:
        """The headings that the header must hold: all that were named, except "column 2" and the like."""
        names = {heading(name) for _, name in self.columns}
        return frozenset(name for name in names if name and not _UNHEADED.fullmatch(name))

    @property
    def deny_header(self) -> bool:
        """Whether the user has said that there is no header, if only by naming every column as one without."""
        if self.header is None:
            return bool(self.columns) and not self.named_headings
        return self.header == NO_HEADER


NO_CHOICES = Choices()


class TableQuestion(KindofError):
    """A table can be read in two ways. A page shows the `problem`, and points to its controls for the `choices`."""

    def __init__(self, problem: str, options: str, choices: Sequence[str]) -> None:
        """`options` is the answer on the command line. `choices` are names of roles, or of fields of `Choices`."""
        super().__init__(f"{problem} {options}")
        self.problem = problem
        self.options = options
        self.choices = choices


def column_option(role: str, name: str) -> str:
    """The option that gives a column a role, ready to paste into a shell."""
    return f"--column {shlex.quote(f'{role}={name}')}"


class Reading(TypedDict):
    """How a table was read."""

    file: str
    header: int | None  # its line, or NO_HEADER; None in JSON and Parquet, which have keys
    columns: dict[str, list[str]]  # the headings of each role
    other_columns: list[str]
    notes: list[str]  # on what was left out or changed


def describe(reading: Reading) -> list[str]:
    """A line that says how a table was read, and then its notes."""
    parts = [f"{role}: {listed(names, _NAMED_COLUMNS)}" for role, names in reading["columns"].items()]
    if reading["other_columns"]:
        parts.append(f"no role: {listed(reading['other_columns'], _NAMED_COLUMNS)}")

    header = reading["header"]
    if header is None:
        start = reading["file"]
    elif header == NO_HEADER:
        start = f"{reading['file']}, with no header"
    else:
        start = f"{reading['file']}, with its header on line {header}"
    return [f"Read {start} ({'; '.join(parts)}).", *reading["notes"]]


def listed(names: Iterable[str], most: int | None = None) -> str:
    """Names as a message lists them: quoted, with commas between. Beyond `most`, they are only counted."""
    quoted = [f'"{name}"' for name in names]
    shown = quoted[:most]
    more = len(quoted) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")
