"""The prose of HTML. Markdown, e-books and office files come through here too, once they are HTML."""

import re

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode

from kindof.engine import advice
from kindof.engine.limits import DOCUMENT_NESTING
from kindof.engine.reading.documents.blocks import (
    LONGEST_HEADING,
    Block,
    clean,
    is_short,
    paragraph_blocks,
    superscript,
)
from kindof.engine.reading.documents.glossaries import Cell, entry, table_blocks
from kindof.engine.reading.documents.refusals import DAMAGED, RefusalError

_UNREAD_TAGS = (
    "script style noscript template pre nav svg canvas iframe object audio video button select textarea rt rp "
    "annotation annotation-xml mjx-container"
)
_UNREAD_ROLES = (
    "navigation banner contentinfo search menu menubar dialog doc-toc doc-noteref doc-backlink doc-pagebreak"
)
_UNREAD_CLASSES = (
    "navbar nav navbox breadcrumb breadcrumbs toc headerlink skip-link sr-only visually-hidden cookie-banner "
    "mw-editsection footnote-ref footnote-backref katex MathJax"
)
_UNREAD = ",".join(
    [
        *_UNREAD_TAGS.split(),
        *(f"[role={role}]" for role in _UNREAD_ROLES.split()),
        *(f".{name}" for name in _UNREAD_CLASSES.split()),
        *(f"[epub\\:type~={kind}]" for kind in ("pagebreak", "noteref", "toc")),
        "span.math,div.math,#toc,[hidden],[aria-hidden=true]",
        "[style*='display:none'],[style*='display: none']",
        "footer:not(blockquote *),body>header:not(:has(h1)),body>#footer",
    ]
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_EMPHASIS = {"b", "strong", "i", "em", "dfn"}
_BLOCK_TAGS = (
    "p div li ul ol section article main aside header footer blockquote figure figcaption caption address details "
    "summary form fieldset legend center hr tr td th dt dd"
)
_BLOCKS = set(_BLOCK_TAGS.split())
_MARKED_AS_TERM = re.compile(r"\b(?:term|keyterm|glossterm|firstterm|bold|italic)\b")
_REFERENCE = re.compile(r"\[[^\[\]]{1,20}\]|[¶#§↩↑^*†‡]\ufe0e?")  # all that some links say
_LINE_BREAK = "\0"  # which no parsed text can hold
_DECLARATION = re.compile(rb"<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE)
_COMMENT = re.compile(rb"<!--.*?(?:-->|$)", re.DOTALL)
_DECLARATION_BYTES = 16_000
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe|a|span|div|b|i|em|strong)(\s[^<>]*)?/>")  # as in XHTML
_MENU_LINKS = 3


def decoded(content: bytes, encoding: str) -> str:
    """A page's text, by its byte order mark, else as it declares, else as `encoding`."""
    declaration = _DECLARATION.search(_COMMENT.sub(b"", content[:_DECLARATION_BYTES]))
    declared = webencodings.lookup(declaration[1].decode()) if declaration else None
    if declared and declared.name.startswith("utf-16"):
        declared = webencodings.UTF8  # as browsers do, since the declaration itself was not UTF-16
    try:
        text: str = webencodings.decode(content, declared or encoding, "replace" if declared else "strict")[0]
    except UnicodeDecodeError:
        if b"\0" in content:
            raise RefusalError(DAMAGED) from None
        raise RefusalError(
            f"It declares no encoding, and is not {encoding}. {advice.NAME_ENCODING(whose='its')}, or save it as UTF-8."
        ) from None
    if "\0" in text:
        raise RefusalError(DAMAGED)
    return text


def read_html(html: str, title: str = "") -> list[Block]:
    """The blocks of a page, each placed under its heading, or under the title before the first one."""
    page = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html))
    title_element = page.css_first("head>title")
    if title_element:
        title = title_element.text().strip() or title
    if page.body is None:
        return []

    main_parts = page.body.css("main,[role=main]:not(main)")
    content = main_parts[0] if len(main_parts) == 1 else page.body  # without the site's sidebars
    # Last first, so that nothing is removed after the element that holds it.
    for node in reversed(content.css(_UNREAD)):
        if node.mem_id != content.mem_id:
            node.decompose(recursive=False)
    reader = _Reader(clean(title)[:LONGEST_HEADING])
    return reader.blocks_in(content, depth=0)


class _Reader:
    """A walk through the elements, which gathers text until a block ends."""

    def __init__(self, heading: str) -> None:
        self._heading = heading
        self._blocks: list[Block] = []
        self._texts: list[str] = []  # of the unfinished block
        self._emphasised: list[str] = []

    def blocks_in(self, node: LexborNode, depth: int) -> list[Block]:
        """The blocks inside an element, which the caller is to place."""
        self._end_block()
        outer_blocks = self._blocks
        self._blocks = []
        self._read_children(node, depth)
        self._end_block()
        inner_blocks = self._blocks
        self._blocks = outer_blocks
        return inner_blocks

    def _end_block(self) -> None:
        if not self._texts:
            return
        text = "".join(self._texts)
        if not text.isspace():
            spans = [_with_typed_breaks(span) for span in self._emphasised]
            self._blocks += paragraph_blocks(_with_typed_breaks(text), spans, self._heading)
        self._texts = []
        self._emphasised = []

    def _read_children(self, parent: LexborNode, depth: int) -> None:
        if depth > DOCUMENT_NESTING:
            raise RefusalError(f"Its elements are nested over {DOCUMENT_NESTING} deep. Save it as plain text.")
        for node in parent.iter(include_text=True):
            tag = node.tag or ""
            if tag == "-text":
                self._texts.append(node.text_content or "")
            elif tag in _BLOCKS:
                self._end_block()
                if tag != "ul" or not _is_menu(node):
                    self._read_children(node, depth + 1)
                    self._end_block()
            elif tag in _HEADINGS:
                self._read_heading(node, _HEADINGS[tag], depth + 1)
            elif tag == "table":
                self._read_table(node, depth + 1)
            elif tag == "dl":
                self._read_definitions(node, depth + 1)
            elif node.is_element_node:
                self._read_inline(node, tag, depth + 1)

    def _read_inline(self, node: LexborNode, tag: str, depth: int) -> None:
        if tag == "br":
            self._texts.append(_LINE_BREAK)
        elif tag in ("math", "m:math", "mml:math"):
            symbols = node.text(separator=" ").split()
            self._texts.append(symbols[0] if len(symbols) == 1 else " ")  # a lone symbol is a word of its sentence
        elif tag == "sup":
            if not node.css_first("a"):
                self._texts.append(superscript("".join(self._texts[-2:]), node.text()))
        elif tag != "a" or not _REFERENCE.fullmatch(node.text()):
            texts = self._texts
            start = len(texts)
            self._read_children(node, depth)
            if texts is self._texts and (tag in _EMPHASIS or _is_marked_as_term(node)):
                self._emphasised.append("".join(texts[start:]))
            if tag == "span" and node.attributes.get("data-type") == "title":
                self._end_block()

    def _read_heading(self, node: LexborNode, level: int, depth: int) -> None:
        text = " ".join(block.text for block in self.blocks_in(node, depth))
        if text:
            self._heading = text[:LONGEST_HEADING]
            self._blocks.append(Block(text, self._heading, level=level))

    def _read_table(self, table: LexborNode, depth: int) -> None:
        self._end_block()
        heading = self._heading
        rows: list[list[Cell]] = []
        for part in table.iter():
            if part.tag == "caption":
                caption = self.blocks_in(part, depth)
                self._blocks += caption
                continue
            for row in part.iter():
                cells = [self.blocks_in(cell, depth) for cell in row.iter() if cell.is_element_node]
                if cells:
                    rows.append(cells)
        self._blocks += table_blocks(rows, heading)

    def _read_definitions(self, definition_list: LexborNode, depth: int) -> None:
        terms: list[str] = []  # that share the next definition
        is_defined = False
        for node in _items(definition_list):
            blocks = self.blocks_in(node, depth)
            if node.tag == "dt":
                terms = [] if is_defined else terms
                terms += [block.text for block in blocks]
                is_defined = False
            elif blocks:
                for term in terms:
                    is_entry = is_short(term) and not blocks[0].defines
                    self._blocks.append(entry(term, blocks[0]) if is_entry else Block(term, self._heading))
                is_used = any(map(is_short, terms)) and not blocks[0].defines
                self._blocks += blocks[1:] if is_used else blocks
                is_defined = True
            else:
                self._blocks += [Block(term, self._heading) for term in terms if not is_defined]
                terms = []
        if not is_defined:
            self._blocks += [Block(term, self._heading) for term in terms]


def _with_typed_breaks(text: str) -> str:
    return text.replace("\n", " ").replace(_LINE_BREAK, "\n")


def _items(definition_list: LexborNode) -> list[LexborNode]:
    """Its terms and definitions, which HTML allows to be grouped in divs."""
    items: list[LexborNode] = []
    for node in definition_list.iter():
        if node.tag == "div" and node.css_first("dt,dd"):
            items += node.iter()
        else:
            items.append(node)
    return [item for item in items if item.is_element_node]


def _is_marked_as_term(node: LexborNode) -> bool:
    attributes = node.attributes
    if not attributes:
        return False
    marks = [attributes.get(name) or "" for name in ("class", "data-type", "epub:type", "role", "style")]
    return bool(_MARKED_AS_TERM.search(" ".join(marks)))


def _is_menu(bulleted_list: LexborNode) -> bool:
    """Whether a list has nothing but links."""
    links = bulleted_list.css("a[href]")
    if len(links) < _MENU_LINKS:
        return False
    return "".join(link.text(strip=True) for link in links) == bulleted_list.text(strip=True)
