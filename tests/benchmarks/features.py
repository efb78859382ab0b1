"""An analyst's whole loop, by command, from Python and on the page, on inputs that nothing was tuned on.

Usage: python tests/benchmarks/features.py DATA [small] [large]
The documents are web pages made of the music corpus, and the vocabulary is a stretch of WordNet's nouns.
Each interface has its own copy of the built workspace, so that none finds another's answers stored.
"""

import csv
import gzip
import html
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from dashboard import HELPERS
from installations import Installation, new_page, wait_for

from kindof.app.api import Workspace
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.lexicon.hierarchy import hierarchy

SIZES = {"small": (40_000, 300), "large": (4_000_000, 20_000)}  # words, and concepts
WORDS_A_PAGE = 4000
FIRST_NOUN = 15_000  # where WordNet's artefacts begin
NEW_CONCEPTS = 200
LISTED_TERMS = 100
CONSENSUS = '.column[data-method="consensus"]'


@contextmanager
def timed(name):
    started = time.perf_counter()
    yield
    print(f"  {name}: {time.perf_counter() - started:.2f} s", flush=True)


def write_pages(lines, folder, words):
    folder.mkdir()
    for number in range(words // WORDS_A_PAGE):
        paragraphs = []
        written = 0
        while written < WORDS_A_PAGE:
            line = next(lines)
            paragraphs.append(f"<p>{html.escape(line)}</p>")
            written += len(line.split())
        (folder / f"{number}.html").write_text('<meta charset="utf-8">' + "".join(paragraphs), encoding="utf-8")


def write_table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def write_inputs(data, folder, words, concepts):
    with gzip.open(data / "corpora" / "music.txt.gz", "rt", encoding="utf-8") as lines:
        write_pages(lines, folder / "pages", words)
        write_pages(lines, folder / "more", words // 10)

    nouns = hierarchy()
    senses = iter(range(FIRST_NOUN, len(nouns.names)))
    listed = set(islice(senses, concepts))
    rows = []
    for sense in sorted(listed):
        parents = "|".join(str(parent) for parent in nouns.parents[sense] if parent in listed)
        rows.append((sense, nouns.names[sense][0], nouns.glosses[sense], parents))
    write_table(folder / "nouns.csv", ("id", "term", "definition", "parent"), rows)
    new = [(nouns.names[sense][0], nouns.glosses[sense]) for sense in islice(senses, NEW_CONCEPTS)]
    write_table(folder / "new.csv", ("term", "definition"), new)


def copy_of(built, folder):
    kindof = Installation(folder, None)
    kindof.environment["KINDOF_CACHE"] = built.environment["KINDOF_CACHE"]
    shutil.copytree(built.environment["KINDOF_WORKSPACE"], kindof.environment["KINDOF_WORKSPACE"])
    return kindof


def judge_every_card(workspace):
    """Only the time matters, so each card's first candidate counts as true."""
    for card in workspace.judging.cards("music"):
        for choice in card.choices[:1]:
            workspace.judging.tick("music", card.term, choice.candidate)
        workspace.judging.finish("music", card.term)


def by_command(kindof, folder, terms):
    steps = {
        "the corpus's terms": ("terms", "music"),
        "a term in Consensus": ("query", terms[0], "--corpus", "music", "-m", "consensus"),
        f"{LISTED_TERMS} terms in Consensus": ("query", *terms[2:], "--corpus", "music", "-m", "consensus"),
        "adding the vocabulary": ("list", "add", "nouns", folder / "nouns.csv"),
        "its missing terms": ("terms", "music", "--missing-from", "nouns"),
        f"placing {NEW_CONCEPTS} terms": ("taxonomy", folder / "new.csv", "--into", "nouns"),
        "exporting SKOS": ("taxonomy", "nouns", "--output", folder / "by-command.ttl"),
        "a tenth more documents": ("corpus", "extend", "music", folder / "more"),
    }
    for name, arguments in steps.items():
        with timed(name):
            kindof.run(*arguments)


def from_python(kindof, folder, terms):
    workspace = Workspace(kindof.environment["KINDOF_WORKSPACE"], progress=False)
    with timed("the corpus's terms"):
        workspace.terms("music")
    with timed("a term in Consensus"):
        workspace.query(terms[0], "music", "consensus")
    with timed("the next term"):
        workspace.query(terms[1], "music", "consensus")
    with timed(f"{LISTED_TERMS} terms in Consensus"):
        workspace.query(terms[2:], "music", "consensus")

    with timed("30 cards to judge"):
        workspace.judging.draw("music")
        workspace.judging.wait("music")
    judge_every_card(workspace)
    with timed("the recommendation"):
        workspace.recommendation("music", workspace.judging.wait("music").gold)
    workspace.comparisons.save(Selection(workspace, View(pinned=terms[:10])).as_comparison("talk", ""))
    with timed("a report on ten terms"):
        workspace.report("talk")

    with timed("adding the vocabulary"):
        workspace.taxonomies.add("nouns", folder / "nouns.csv")
    with timed("its missing terms"):
        workspace.terms("music", missing_from="nouns")
    with timed(f"placing {NEW_CONCEPTS} terms"):
        workspace.taxonomies.place(folder / "new.csv", into="nouns")
    with timed("exporting SKOS"):
        workspace.taxonomies.export("nouns", folder / "from-python.ttl")
    with timed("importing the documents"):
        workspace.add_corpus("again", folder / "pages", folder / "more")


def on_the_page(kindof, folder, terms):
    workspace = Workspace(kindof.environment["KINDOF_WORKSPACE"], progress=False)
    with new_page() as page, kindof.serving() as link:
        address = link.partition("/?")[0]
        page.set_default_timeout(300_000)
        page.add_init_script(HELPERS)
        with timed("a term in Consensus"):
            page.goto(link)
            wait_for(page, f"{CONSENSUS} ol li")
        with timed("the next term"):
            page.evaluate("(term) => { ask(term) }", terms[1])
            page.locator(f'{CONSENSUS} ol[aria-label$="for {terms[1]}"]').wait_for()
        with timed("the corpus's terms"):
            page.goto(f"{address}/?section=corpus-terms")
            page.get_by_role("cell", name=terms[0], exact=True).first.wait_for()

        page.goto(f"{address}/evaluate")
        page.get_by_role("button", name="Draw 30 terms").click()
        with timed("the first card to judge"):
            page.get_by_role("textbox", name="A missing hypernym").wait_for()
        workspace.judging.wait("music")
        judge_every_card(workspace)
        with timed("the recommendation"):
            page.goto(f"{address}/evaluate?section=judge")
            page.get_by_label("Recommendation").locator(".headline").wait_for()
        page.get_by_role("button", name="Present it").click()
        with timed("a report on ten terms"):
            page.get_by_role("button", name="Export").click()
            with page.expect_download():
                page.get_by_role("button", name="Download the report").click()

        workspace.taxonomies.add("nouns", folder / "nouns.csv")
        with timed("the vocabulary's tree"):
            page.goto(f"{address}/taxonomy?stage=tree")
            page.get_by_role("treeitem").first.wait_for()


def main(data, *sizes):
    for size in sizes or SIZES:
        words, concepts = SIZES[size]
        print(f"{words:,} words, {concepts:,} concepts", flush=True)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            write_inputs(Path(data), folder, words, concepts)
            built = Installation(folder / "built", None)
            with timed("importing the documents"):
                built.run("corpus", "add", "music", folder / "pages", "--subject", "music")
            with timed("the default build"):
                built.run("build", "music")

            # A build stores its answers for the most characteristic terms.
            listed = csv.DictReader(built.run("terms", "music", "--format", "csv").splitlines())
            terms = [row["term"] for row in listed][-LISTED_TERMS - 2 :]
            for interface in (by_command, from_python, on_the_page):
                print(interface.__name__.replace("_", " "), flush=True)
                interface(copy_of(built, folder / interface.__name__), folder, terms)


if __name__ == "__main__":
    main(*sys.argv[1:])
