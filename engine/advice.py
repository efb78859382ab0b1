"""What to do about an error, in each interface's own words. No other message may name an option or a command.

A message travels as plain text: from a job's process, into its record, or into a corpus's list of files left out. So
it is written once, as `text`, and an interface that has other words finds the advice in it and puts in its own.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

_FIELD = re.compile(r"\\\{(\w+)\\\}")  # in a template that is escaped as a pattern


@dataclass(frozen=True)
class Advice:
    """Each wording is a template for `str.format`. One that is left empty is the same as `text`."""

    text: str
    page: str = ""  # it names controls as “Label”
    command: str = ""

    def __call__(self, **values: object) -> str:
        return self.text.format(**values)


def reworded(message: str, interface: Literal["page", "command"]) -> str:
    """A message, with any advice in it in the words of an interface."""
    for advice, pattern in _patterns():
        wording = getattr(advice, interface)
        match = pattern.search(message)
        if wording and match:
            rest = reworded(message[match.end() :], interface)
            message = message[: match.start()] + wording.format(**match.groupdict()) + rest
    return message


def all_advice() -> list[Advice]:
    return [value for value in globals().values() if isinstance(value, Advice)]


@cache
def _patterns() -> list[tuple[Advice, re.Pattern[str]]]:
    patterns = []
    for advice in all_advice():
        pattern = _FIELD.sub(r"(?P<\1>.+?)", re.escape(advice.text))
        if advice.text.endswith(("}", "}.")):  # such advice ends its line, and the field may hold full stops
            pattern += "$"
        patterns.append((advice, re.compile(pattern, re.MULTILINE)))
    return patterns


# Reading files.
KEEP_REPEATS = Advice("--keep-repeats counts them.", "To count them, untick “Count repeated lines once”.")
UNKNOWN_ENCODING = Advice("--encoding {encoding} is not known.", "The “Encoding” {encoding} is not known.")
NAME_ENCODING = Advice(
    "Name {whose} encoding with --encoding (often windows-1252)",
    "Choose {whose} encoding under “Encoding” (often windows-1252)",
)
GIVE_UTF8 = Advice("Give utf-8 as --encoding", "Choose utf-8 under “Encoding”")
GIVE_UTF16 = Advice("give --encoding utf-16le", "choose utf-16le under “Encoding”")
CHOOSE_SHEET = Advice("Choose one with --sheet:", "Choose one under “Sheet”:")
SHEETS_OFFERED = Advice("--sheet takes", "“Sheet” offers")

# A table's header and columns. The fields for columns hold whole options, ready to paste.
_ROLES = "under “Header and columns”"
SKIP_HEADER = Advice(
    "Give --header {line} to skip it, or --header {none} if there is no header.",
    f"Choose that line or “No header” as the “Header”, {_ROLES}.",
)
OTHER_HEADER = Advice(
    "Give --header with another line, or --header {none} if there is none.",
    f"Choose another line or “No header” as the “Header”, {_ROLES}.",
)
NAME_COLUMN = Advice("Give --column {role}=HEADING.", f"Choose the {{role}} column {_ROLES}.")
ROLES_OFFERED = Advice("--column takes ROLE=HEADING, with one of the roles", "The roles are")
CHOOSE_COLUMN = Advice("Choose one, as in {column}.", f"Choose one {_ROLES}.")
SAY_ROLE = Advice(
    'Say what the column "{heading}" holds, as in {column}.', f'Say what the column "{{heading}}" holds, {_ROLES}.'
)
ONE_COLUMN = Advice(
    "To read only one of these columns, give it as in {column}.",
    f"To read only one of these columns, choose it as the term column {_ROLES}.",
)
WHOLE_LINES = Advice(
    "If each whole line is a term, give {column}.",
    f"If each whole line is a term, choose column 1 as the term column {_ROLES}.",
)
LEVELS_OR_TERM = Advice(
    "Give each level, as in {levels}, or give {column}.", f"Choose the level columns or the term column {_ROLES}."
)
NAME_VERDICTS = Advice(
    "Name each verdict that marks a true pair with --true, or give {column}.",
    f"Answer with “True verdicts” or “Columns to ignore”, {_ROLES}.",
)
VERDICT_OR_NOT = Advice(
    "If so, give {verdict}; if not, {ignore}. "
    "If it holds more hypernyms, name each of their columns with --column hypernyms=HEADING.",
    f"Choose it as the verdict column, a hypernym column or one of the “Columns to ignore”, {_ROLES}.",
)

# Adding and saving.
GIVE_GOLD_FILE = Advice(
    "Give its gold file too (--validation-gold, --test-gold or --split-gold)",
    "Choose “SemEval’s two files” and upload its gold file too",
)
GIVE_GOLD_SPLITS = Advice(
    "Give a validation file and a test file (--validation, --test), or one file to --split.",
    "Upload a validation file and a test file, or choose “One table to split”.",
)
GIVE_PAIR_SPLITS = Advice(
    "Give a file for each split (--train, --validation, --test), or one file to --split.",
    "Upload a file for each split, or choose “One table to split”.",
)
GIVE_TERMS_FILE = Advice("give the terms file too (--terms)", "upload the terms file too")
ADD_LIST = Advice("Add one with `kindof list add`.", "Add one on the Taxonomy page.")
ADD_DATA = Advice("Add one with `kindof {group} add`.", "Add one on the Data page.")
ADD_PREDICTIONS = Advice("Add its file with `kindof predictions add`.", "Choose another method.")
OVERWRITE = Advice(
    "Choose another name, or pass overwrite=True.",
    "Choose another name.",
    command="Choose another name, or pass --overwrite.",
)
REPLACE_LIST = Advice(
    "give replace=True to make this its new version",
    "upload it again on the Taxonomy page to make this its new version",
    command="give --replace to make this its new version",
)

# Building and training.
_BUILD = "under “Build” on the Data page"
BUILD_METHOD = Advice("Run: kindof build {corpus} -m {method}", f"Tick it {_BUILD}, and press “Start building”.")
BUILD = Advice("Run: kindof build {corpus}", f"Press “Start building”, {_BUILD}.")
REBUILD = Advice("Run: kindof corpus rebuild {corpus}", f"Press “Rebuild”, {_BUILD}.")
BUILD_WITH_GOLD = Advice("Choose one to build with (--gold).", f"Choose a “Gold set” {_BUILD}.")
GIVE_GOLD = Advice("Give one (--gold).", "Choose one under “Gold set”.")
CHOOSE_CORPUS = Advice("Choose one (--corpus).", "Choose one under “Corpus”.")
METHOD_SETTINGS = Advice("`kindof methods` lists them.", "“Settings (optional)” lists them.")
SYSTEM_SETTINGS = Advice("`kindof pairs systems` lists them.", "“Settings (optional)” lists them.")
RUNS_LISTED = Advice("`kindof runs` lists them.", "“Disk”, on the Data page, lists them.")
TRAIN = Advice("Run `kindof pairs train`.", "Press “Start training”.")
CHOOSE_GRADER = Advice("Choose what grades the pairs (--name).", "Choose the “System” that grades the pairs.")
