import io

import pytest
from pptx import Presentation

from kindof.engine.reading.documents.hyphens import Spellings
from kindof.engine.reading.documents.pdf_lines import HYPHEN
from kindof.engine.reading.documents.refusals import RefusalError

DRONE = "A drone is a male bee & no worker."


def texts(blocks):
    return [block.text for block in blocks]


def entries(blocks):
    return {block.defines: block.text for block in blocks if block.defines}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<nav>Home</nav><script>x()</script><style>p{}</style><p title=t>Bees &amp; wasps", ["Bees & wasps"]),
        ("<div>Our shop</div><main><p>Bees</main>", ["Bees"]),
        ('<p><x-note>class="a" title="B c"</x-note><p>Bees', ["Bees"]),
        ("<p>Bees<pre>code()</pre><p hidden>no<footer>Copyright</footer>", ["Bees"]),
        ("<ul><li><a href=a>One</a><li><a href=b>Two</a><li><a href=c>Three</a></ul>Bees", ["Bees"]),
        ("Wax<sup><a href=#n>1</a></sup> melts,<sup>2</sup> at 10<sup>2</sup> K", ["Wax melts, at 10² K"]),
        (r"If <math><mi>x</mi></math> is <math><mi>a</mi><mo>+</mo></math> or \(\pi\) so", ["If x is or so"]),
        ("It costs $5 or $6 (https://a.org/b).", ["It costs $5 or $6."]),
        ("<b>Hon</b>ey&shy;comb is ﬁne<br>and sweet<br>wax: a fat", ["Honeycomb is fine and sweet", "wax: a fat"]),
        ("<table><tr><td>Queen<td>12<td>lays eggs</table>", ["Queen", "lays eggs"]),
        ('<head><title/><script src="a"/></head><p>Bees</p>', ["Bees"]),
    ],
)
def test_only_the_prose_of_html_comes_through(parse, html, expected):
    assert texts(parse(".html", html)) == expected


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('<meta charset="windows-1252">café'.encode("cp1252"), "utf-8"),
        ('<meta http-equiv=Content-Type content="text/html; charset=utf-8">café'.encode(), "windows-1252"),
        ('<?xml version="1.0" encoding="iso-8859-1"?><p>café'.encode("cp1252"), "utf-8"),
        ('<!-- <meta charset="koi8-r"> -->café'.encode(), "utf-8"),
        ('<meta charset="utf-8">café'.encode("utf-16"), "utf-8"),
        ("café".encode("cp1252"), "windows-1252"),
    ],
)
def test_html_is_decoded_as_it_declares(parse, content, encoding):
    assert texts(parse(".html", content, encoding)) == ["café"]


def test_markdown_loses_the_markup_of_every_dialect(parse):
    markdown = """---
title: "Hives"
layout: page
---
A **drone**{: data-type="term"} is a [male](http://a.org) bee[^1] ([\\[link\\]](#f)). ![alt](a b.png "title"){: #f}

## Wax {#wax}
<div markdown="1">
It *melts* at $T_m$ or \\(x^2\\) heat. {% include a.html %}
</div>

```
code()
```
| Soft wax |
{: valign="top"}| Hard wax |

comb
: a sheet of cells
^

[^1]: Mostly.
"""
    assert [block[:4] for block in parse(".md", markdown)] == [
        ("A drone is a male bee.", "Hives", "", ("drone",)),
        ("Wax", "Wax", "", ()),
        ("It melts at or heat.", "Wax", "", ("melts",)),
        ("Soft wax", "Wax", "", ()),
        ("Hard wax", "Wax", "", ()),
        ("comb: a sheet of cells", "Wax", "comb", ()),
        ("Mostly.", "Wax", "", ()),
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<dl><div><dt>comb:<dd><p>a sheet of wax cells<p>More.</div></dl>",
        "<table><tr><th>No.<th>Term<th>Meaning<tr><td>1<td>comb<td>a sheet of wax cells</table>",
        "<h2>Key terms</h2><p><b>comb</b> – a sheet of wax cells<h2>Next</h2><p><b>Note</b> that it is",
        "<h2>Glossary</h2><h3>C</h3><h3>comb</h3><p>a sheet of wax cells",
        "<p><b>Glossary</b><p>comb<p>a sheet of wax cells<p><b>References</b><p>A book about bees, 1990.",
    ],
)
def test_glossary_entries_are_marked(parse, html):
    assert entries(parse(".html", html)) == {"comb": "comb: a sheet of wax cells"}


def test_entries_on_neighbouring_lines_of_markdown_stay_apart(parse):
    markdown = "**comb**: a sheet\nof cells\n**drone**: a male bee\n\nBees make\ntwo things: wax and honey."
    expected = ["comb: a sheet of cells", "drone: a male bee", "Bees make two things: wax and honey."]
    assert texts(parse(".md", markdown)) == expected


def test_a_table_about_something_else_is_no_glossary(parse):
    rows = "<tr><td>Swarming<td>give the colony a larger hive" * 4
    assert not entries(parse(".html", f"<table><tr><th>Problem<th>Remedy{rows}</table>"))


def test_office_files_and_books_give_the_same_prose_under_its_heading(parse, make):
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Bees</w:t></w:r></w:p>'
    runs = '<w:r><w:t xml:space="preserve">A </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>drone</w:t></w:r>'
    runs += '<w:r><w:t xml:space="preserve"> is a male bee &amp; no worker.</w:t></w:r>'
    escaped = DRONE.replace("&", "&amp;")
    styles = r"{\stylesheet{\s1\outlinelevel0 heading 1;}}"
    documents = {
        ".docx": make.docx(f"{heading}<w:tbl><w:tr><w:tc><w:p>{runs}</w:p></w:tc></w:tr></w:tbl>"),
        ".odt": make.odt(f'<text:h text:outline-level="1">Bees</text:h><text:p>{escaped}</text:p>'),
        ".rtf": rf"{{\rtf1{styles}{{\footer Page 1\par}}\pard\s1\outlinelevel0 Bees\par\pard {DRONE}\par}}",
        ".epub": make.epub({"z.xhtml": "<h1>Bees</h1>", "a.xhtml": f"<p>{escaped}</p>"}),
    }
    for suffix, content in documents.items():
        assert [block[:2] for block in parse(suffix, content)] == [("Bees", "Bees"), (DRONE, "Bees")], suffix
    assert parse(".docx", documents[".docx"])[1].emphasised == ("drone",)


def test_slides_are_numbered_and_keep_their_notes(parse):
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Bees"
    untitled = deck.slides.add_slide(deck.slide_layouts[6])
    untitled.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = DRONE
    untitled.notes_slide.notes_text_frame.text = "Say more."
    saved = io.BytesIO()
    deck.save(saved)
    expected = [("Bees", "slide 1"), (DRONE, "slide 2"), ("Say more.", "slide 2")]
    assert [block[:2] for block in parse(".pptx", saved.getvalue())] == expected


def test_a_pdf_loses_its_running_heads_and_marks_and_its_lines_are_joined(parse, make):
    line = make.line

    def page(number, head, *lines):
        return [line(760, f"{head} {number + 10}"), *lines, line(40, "The Bee Society")]

    first = page(
        1,
        "Hives",
        line(700, "Colonies", size=16),
        line(670, "A <B>worker bee<R> is well-fed,<^>1<R> and she gathers the nec-"),
        line(658, "tar that the colony needs in order to raise its well-"),
        line(646, "fed young."),
        line(622, "<C>print[bees]"),
        line(598, "In the autumn the workers drive out every one of the"),
        line(80, "<^>1<R> In a good year.", size=8),
    )
    second = page(2, "Swarms", line(700, "drones. Winter follows."))
    third = page(3, "Wax", line(700, "Wax melts."))
    blocks = parse(".pdf", make.pdf(first, second, third))
    assert [block[:2] for block in blocks] == [
        ("Colonies", "page 1"),
        ("A worker bee is well-fed, and she gathers the nectar that the colony needs in order to raise its "
         "well-fed young.", "page 1"),
        ("In the autumn the workers drive out every one of the drones.", "page 1"),
        ("In a good year.", "page 1"),
        ("Winter follows.", "page 2"),
        ("Wax melts.", "page 3"),
    ]  # fmt: skip
    assert blocks[1].emphasised == ("worker bee",)


@pytest.mark.parametrize(
    ("terms", "indent"),
    [(("comb: ", "brood cell: "), 0), (("<B>comb<R> ", "<B>brood cell<R> "), 0), (("comb", "brood cell"), 90)],
    ids=["colons", "bold", "columns"],
)
def test_each_entry_of_a_pdfs_glossary_is_a_block(parse, make, terms, indent):
    lines = [make.line(720, "Glossary", size=14)]
    definitions = [("a sheet of six-sided cells that the workers build", "from wax"), ("a cell for one larva",)]
    y = 700
    for term, (first, *more) in zip(terms, definitions, strict=True):
        lines += [make.line(y, term), make.line(y, first, 72 + indent)] if indent else [make.line(y, term + first)]
        lines += [make.line(y - 12, text, 72 + indent) for text in more]
        y -= 24
    assert texts(parse(".pdf", make.pdf(lines)))[1:] == [
        "comb: a sheet of six-sided cells that the workers build from wax",
        "brood cell: a cell for one larva",
    ]


@pytest.mark.parametrize(
    ("broken", "elsewhere", "expected"),
    [
        ("nec|tar", "", "nectar"),
        ("re|use", "re-use", "re-use"),
        ("honey|comb", "honey comb honeycomb", "honeycomb"),
        ("honey|laden", "honey", "honey-laden"),
        ("up|to-date", "up to", "up-to-date"),
        ("long-estab|lished", "", "long-established"),
        ("pre|and", "", "pre- and"),
        ("anti|European", "", "anti-European"),
    ],
)
def test_a_broken_word_keeps_only_a_hyphen_of_its_own(broken, elsewhere, expected):
    broken = broken.replace("|", HYPHEN)
    assert Spellings([broken, elsewhere]).mend(broken) == expected


def test_a_short_definition_under_a_bold_term_is_no_term(parse):
    html = "<h1>Glossary</h1><p><b>drone</b><p>a male bee<p><b>comb</b><p>(plural: combs) wax cells"
    assert list(entries(parse(".html", html))) == ["drone", "comb"]


def test_a_glossary_entry_that_fills_its_line_does_not_run_into_the_next(parse, make):
    entry_lines = ["<B>comb<R> a sheet of six-sided cells of wax", "<B>drone<R> a male bee"]
    lines = [make.line(700 - 12 * number, text) for number, text in enumerate(["<B>Glossary", *entry_lines])]
    assert list(entries(parse(".pdf", make.pdf(lines)))) == ["comb", "drone"]


def test_a_sentence_runs_on_into_the_next_column(parse, make):
    lines = [
        make.line(700, "The queen lays her eggs in the middle"),
        make.line(688, "of the comb, where it is warmest and"),
    ]
    lines.append(make.line(730, "most humid.", x=320))
    assert len(parse(".pdf", make.pdf(lines))) == 1


def test_copy_protection_and_deep_nesting_are_refused(parse, make):
    encryption = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'}
    with pytest.raises(RefusalError, match="copy protection"):
        parse(".epub", make.epub({"a.xhtml": "x"}, others=encryption))
    with pytest.raises(RefusalError, match="nested over 200 deep"):
        parse(".html", "<div>" * 300 + "Bees")
