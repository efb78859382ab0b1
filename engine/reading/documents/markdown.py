"""Markdown as HTML. What other dialects add to CommonMark would come through as text, so it is taken out first."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from kindof.engine.reading.documents.blocks import ENTRY, Block
from kindof.engine.reading.documents.web_pages import read_html

_MARKDOWN = (
    MarkdownIt("commonmark", {"maxNesting": 100})
    .enable(["table", "strikethrough"])
    .use(admon_plugin)
    .use(deflist_plugin)
    .use(footnote_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=[\w#\"-]).*?\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
_TITLE = re.compile(r"^title *[:=] *[\"']?(.*?)[\"']? *$", re.MULTILINE)
_DIALECTS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\{(?:::comment\}|% comment %\})(?s:.{0,5000}?)\{(?::/\w*|% endcomment %)\}", ""),
        (r"\{% highlight(?s:.{0,20000}?)endhighlight %\}", ""),
        (r"\{(?::|[#.][A-Za-z]|[\w-]+=\")(?:[^\"}\n]|\"[^\"\n]*\"|\"){0,2000}+\}", ""),  # attribute lists
        (r"\{%[^\n]{0,500}?%\}|\{\{[^\n]{0,500}?\}\}", ""),  # templates
        (r"\n(?:\^ *$|:{3,}.*|\*\[[^\]\n]+\]:.*|\[TOC\] *$)", "\n"),  # ends of blocks, fences and abbreviations
        (r"\* \* \*$", "  "),  # a rule, which converters also leave at the end of a line
        (
            r"!\[(?:[^\[\]\n]|\[[^\[\]\n]*\]){0,3000}+\]\([^\n()\"]*+(?:\"[^\n]*?\")?\)",
            "",
        ),  # even with spaces in the path
        (r"\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]", ""),
        (r"\[\[(?:[^\[\]|\n]+\|)?([^\[\]|\n]+)\]\](?!\()", r"\1"),  # wiki links
        # LaTeX, whose brackets CommonMark would take for escaped ones
        (r"\\\((?=[^\n]{0,500}?\\\))(?:(?!\\\))[^\n])*?(?:[=^_]|\\[A-Za-z])[^\n]*?\\\)", " "),
        (r"\\\[(?:(?!\\\])(?s:.)){0,500}?(?:[=^]|\\[A-Za-z])(?s:.){0,500}?\\\]", " "),
        # CommonMark reads on as HTML until an empty line.
        (r"(markdown=[\"']?(?:1|block)[^<>]{0,500}>)", "\\1\n\n"),
        (r"(</(?:div|table|figure|details|summary|section|aside)> *\n)(?=[^\s<]|<(?:span|a|strong|em)\b)", "\\1\n"),
    ]
]
_SEVERAL_LINES = re.compile(r"<p>([^\n]*+(?<!</p>)\n.*?)</p>", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_LOOSE_TABLE = re.compile(r"<p>(\|.*?)</p>", re.DOTALL)  # kramdown's need no header


def read_markdown(text: str) -> list[Block]:
    title = ""
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:
        title = next(iter(_TITLE.findall(front_matter[0])), "")
        text = text[front_matter.end() :]

    text = "\n" + text
    for pattern, replacement in _DIALECTS:
        text = pattern.sub(replacement, text)
    html = _MARKDOWN.render(text)
    html = _LOOSE_TABLE.sub(_as_table, html)
    html = _SEVERAL_LINES.sub(_with_entries_apart, html)
    return read_html(html, title)


def _with_entries_apart(paragraph: re.Match[str]) -> str:
    """Markdown runs lines together, though a glossary is often typed with one "term: text" on each."""
    lines = paragraph[1].split("\n")
    starts_entry = [bool(ENTRY.match(_TAG.sub("", line))) for line in lines]
    if not starts_entry[0]:
        return paragraph[0]
    return (
        "".join(("<p>" if starts else "\n") + line for line, starts in zip(lines, starts_entry, strict=True)) + "</p>"
    )


def _as_table(paragraph: re.Match[str]) -> str:
    lines = [line.strip("| ") for line in paragraph[1].splitlines() if line.strip("|-+=: ")]
    rows = ["<tr><td>" + line.replace("|", "<td>") for line in lines]
    return f"<table>{''.join(rows)}</table>"
