"""Glossary entries that only the layout shows: in tables, and under a heading such as "Key terms"."""

import re
from collections.abc import Iterator

from kindof.engine.reading.documents.blocks import ENTRY, Block, is_short

_GLOSSARY_HEADING = re.compile(
    r"(?:(?:appendix|annex|chapter|section|article) \w+\W+|[A-Z]?[\d.]+\W+|[A-Z]\W+)?"
    r"(?:(?:list|table) of |key |important |technical |defined )?"
    r"(?:(?:[\w-]+ ){0,2}glossary|terms|definitions|terminology|vocabulary|abbreviations|acronyms)"
    r"(?:(?:,| and| &) (?:terms|definitions|abbreviations|acronyms|concepts|abbreviated terms|symbols))*"
    r"(?: of (?:[\w-]+ ){0,2}terms| used\b.*)?:?"
    r"|(?:terms?|abbreviations?|acronyms?) (?:definitions?|meanings?|descriptions?)",  # a table's header, in a PDF
    re.IGNORECASE,
)
_OTHER_SECTION = re.compile(
    r"[\d. ]*(?:references|bibliography|summary|exercises|(?:review )?questions|further reading"
    r"|acknowledge?ments|(?:appendix|annex|chapter) \w+\b.*)",
    re.IGNORECASE,
)
_TERM_COLUMN = re.compile(r"\b(?:terms?|concepts?|words?|abbreviations?|acronyms?)\b", re.IGNORECASE)
_DEFINITION_COLUMN = re.compile(r"\b(?:definitions?|meanings?|means|stands for)\b", re.IGNORECASE)
_DESCRIPTION_COLUMN = re.compile(r"\b(?:descriptions?|explanations?)\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s*[:.–—=-]\s*")
_SHORT_FORM = re.compile(r" \([^()]{1,40}\)")
_RUNS_ON = re.compile(r"[,;]|\w|\s*(?:is|are|means?|refers?)\b")  # a sentence that only starts with a bold word
_WORDS_IN_DEFINITION = 5  # of a table without a header
_FEWEST_ROWS = 3
_MOST_ROWS = 0.8
_BETWEEN_ENTRIES = 8  # blocks; after more, the glossary has ended without a heading

Cell = list[Block]


def is_glossary_heading(text: str) -> bool:
    return is_short(text) and bool(_GLOSSARY_HEADING.fullmatch(text))


def announces_glossary(line: str) -> bool:
    """Whether a line that is not known to be a heading heads a glossary. A table's cell may say "Vocabulary" too."""
    return is_glossary_heading(line) and not line[0].islower() and line.lower() not in ("vocabulary", "terms")


def entry(term: str, definition: Block) -> Block:
    term = term.rstrip(" :–—")
    return definition._replace(text=f"{term}: {definition.text.lstrip(': ')}", defines=term, level=0)


def table_blocks(rows: list[list[Cell]], heading: str) -> Iterator[Block]:
    """A table's text: an entry for each row if it is a glossary, else each cell's own paragraphs."""
    texts = [[" ".join(block.text for block in cell) for cell in row] for row in rows]
    columns = _glossary_columns(texts, heading) if rows else None
    term, definition, first_row = columns or (0, 0, len(rows))

    for number, row in enumerate(rows):
        if number >= first_row and definition < len(row) and row[definition] and is_short(texts[number][term]):
            first, *further = row[definition]
            yield entry(texts[number][term], first)
            yield from further
            row = [cell for column, cell in enumerate(row) if column not in (term, definition)]
        for cell in row:
            yield from cell


def _glossary_columns(rows: list[list[str]], heading: str) -> tuple[int, int, int] | None:
    """The column of terms, that of definitions and the first row of entries, if the table is a glossary."""
    header = rows[0]
    is_pairs = len(header) == 2
    if all(cell.count(" ") < _WORDS_IN_DEFINITION - 1 for cell in header):
        term = next((column for column, cell in enumerate(header[:-1]) if _TERM_COLUMN.search(cell)), None)
        for column in range((term or 0) + 1, len(header)):
            is_described = term is not None and _DESCRIPTION_COLUMN.search(header[column])
            if is_described or _DEFINITION_COLUMN.search(header[column]):
                return term or 0, column, 1
        if is_pairs and is_glossary_heading(heading):
            return 0, 1, int(term is not None or bool(_DESCRIPTION_COLUMN.search(header[1])))
        return None  # its header says that it is something else

    entries = sum(len(row) == 2 and is_short(row[0]) and row[1].count(" ") >= _WORDS_IN_DEFINITION - 1 for row in rows)
    if is_pairs and (is_glossary_heading(heading) or entries >= max(_FEWEST_ROWS, _MOST_ROWS * len(rows))):
        return 0, 1, 0
    return None


def with_entries(blocks: list[Block]) -> list[Block]:
    """Mark the entries of glossary sections: a bold term before its definition, or a term on a line of its own."""
    marked: list[Block] = []
    glossary_level = 0  # of the glossary's heading, while in one
    since_entry = 0
    after_term = False
    for block in blocks:
        text = block.text
        is_bold_title = text in block.emphasised and announces_glossary(text)
        if is_bold_title or (block.level and is_glossary_heading(text)):
            glossary_level = block.level or 6
            since_entry = 0
            after_term = False
            marked.append(block)
            continue
        if glossary_level and (0 < block.level <= glossary_level or since_entry > _BETWEEN_ENTRIES):
            glossary_level = 0
        if glossary_level and not after_term and _OTHER_SECTION.fullmatch(text) and text[0].isupper():
            glossary_level = 0

        if glossary_level and not block.level and not block.defines:
            block = _with_leading_term(block)
            if after_term and _is_definition(block, marked[-1]):
                block = entry(marked.pop().text, block)
        since_entry = 0 if block.defines or ": " in text else since_entry + 1
        after_term = bool(glossary_level) and _is_lone_term(block)
        marked.append(block)
    return marked


def _is_lone_term(block: Block) -> bool:
    text = block.text
    if block.defines or len(text) < 2 or not is_short(text) or text[-1] in ".!?;,":
        return False
    return _is_prominent(block) or (text.count(" ") < _WORDS_IN_DEFINITION - 1 and ":" not in text)


def _is_prominent(block: Block) -> bool:
    return bool(block.level) or block.text.rstrip(":") in block.emphasised


def _is_definition(block: Block, term: Block) -> bool:
    """Whether a block defines the lone term before it, and is no entry or term itself."""
    if block.defines or (ENTRY.match(block.text) and not block.text.startswith("(")):
        return False
    return not _is_lone_term(block) or (_is_prominent(term) and not _is_prominent(block))


def _with_leading_term(block: Block) -> Block:
    if not block.emphasised or not block.text.startswith(block.emphasised[0]):
        return block
    end = len(block.emphasised[0])
    short_form = _SHORT_FORM.match(block.text, end)
    if short_form:
        end = short_form.end()
    separator = _SEPARATOR.match(block.text, end)
    definition = block.text[separator.end() if separator else end :].strip()
    if not definition or _RUNS_ON.match(block.text, end):
        return block
    return entry(block.text[:end], block._replace(text=definition))
