"""An analyst with no labels judges some terms, and is told which run to trust."""

import re
import shutil
import zipfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace

pytestmark = pytest.mark.slow

TERMS = ["dog", "cat", "hammer", "spade", "apple", "plum", "bus", "truck", "horse", "pear", "van", "drill"]
OUTBOX = "document.querySelector('.board:has(.judge)').parentElement.board.outbox"
BUILD_MS = 180_000


class Judge:
    """The Judge section, as an analyst uses it."""

    def __init__(self, page):
        self.page = page
        self.card = page.get_by_role("region", name="Term to judge")
        self.offered = page.get_by_role("group", name="Candidates").get_by_role("checkbox")
        self.ticked = self.card.get_by_role("checkbox", checked=True)

    def term(self):
        return self.card.get_attribute("data-term")

    def candidates(self):
        expect(self.page.get_by_role("textbox", name="A missing hypernym")).to_be_visible(timeout=BUILD_MS)
        return self.offered.locator("span:last-child").all_inner_texts()

    def answer(self, hypernym_of):
        """Tick the term's hypernym by its key, or type it if it is missing, and go on."""
        candidates = self.candidates()
        hypernym = hypernym_of.get(self.term())
        if hypernym in candidates:
            self.page.keyboard.press("1234567890"[candidates.index(hypernym)])
        elif hypernym:
            self.page.keyboard.type(f"t{hypernym}\n")
        self.page.keyboard.press("Enter")

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def expect_term(self, term):
        expect(self.card).to_have_attribute("data-term", term)

    def wait_until_saved(self):
        self.page.wait_for_function(f"{OUTBOX}.actions.length === 0")


@pytest.fixture
def judge(page):
    return Judge(page)


@pytest.fixture(scope="module")
def hypernym_of(samples):
    lines = [line for split in ("validation", "test") for line in (samples / f"{split}.tsv").read_text().splitlines()]
    return dict(line.split("\t")[:2] for line in lines)


@pytest.fixture(scope="module")
def pooled(samples, tmp_path_factory):
    """A workspace with no gold set, in which TERMS wait to be judged."""
    workspace = Workspace(tmp_path_factory.mktemp("pooled"), progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build("farm", "clogp")
    workspace.judging.add("farm", TERMS)
    workspace.judging.wait("farm")
    return workspace


@pytest.fixture
def workspace(pooled, tmp_path):
    return Workspace(shutil.copytree(pooled.path, tmp_path / "copy"), progress=False)


def stored(workspace):
    """By term, whether it is finished and what is ticked. Terms with neither are left out."""
    found = {}
    for card in workspace.judging.cards("farm"):
        ticked = {choice.candidate for choice in card.choices if choice.ticked}
        if ticked or card.finished:
            found[card.term] = (card.finished, ticked)
    return found


def test_documents_lead_to_a_recommendation_and_a_report(
    page, judge, serve, visit, upload, download, samples, hypernym_of, tmp_path
):
    facts = [f"The {term} and other {kind}s are here. A {term} is a {kind}." for term, kind in hypernym_of.items()]
    with zipfile.ZipFile(tmp_path / "farm.zip", "w") as archive:
        archive.write(samples / "corpus.txt", "reports.txt")
        archive.writestr("glossary.md", "\n\n".join(facts))
    page.goto(serve(tmp_path / "workspace"))
    judge.press("Add your text")
    upload("Text files", tmp_path / "farm.zip")
    judge.press("Add this corpus")
    judge.press("Choose methods")
    page.get_by_text("Baselines and variants").click()
    for title in ("Patterns", "Consensus", "LM-Measure", "SDSN"):  # that leaves ClogP and Patterns ticked
        page.get_by_test_id("stCheckbox").get_by_text(title, exact=True).click()
    expect(page.get_by_text("SDSN: ")).to_have_count(0)
    judge.press("Start building")
    expect(page.get_by_role("button", name="Explore them")).to_be_visible(timeout=BUILD_MS)

    visit("Evaluate")
    page.get_by_role("button", name="Draw 30 terms").dblclick(delay=60)
    for count in range(30):
        expect(page.get_by_text(f"{count} of 30 judged", exact=True)).to_be_visible()
        judge.answer(hypernym_of)
    recommendation = page.get_by_label("Recommendation")
    # ClogP's first answer is "report", which is in every sentence.
    expect(recommendation).to_contain_text(re.compile("[Uu]se Patterns"), timeout=BUILD_MS)
    expect(recommendation).to_contain_text("30 terms")
    headline = recommendation.locator(".headline").inner_text()

    judge.press("Present it")
    judge.press("Export")
    report = shutil.copy(download(page.get_by_role("button", name="Download the report")), tmp_path / "report.html")
    page.goto(report.as_uri())
    expect(page.get_by_text(headline)).to_be_in_viewport()


def test_quick_keys_and_double_clicks_are_stored_as_they_are_shown(page, judge, serve, workspace):
    page.goto(f"{serve(workspace.path)}/evaluate")
    dog = judge.candidates()
    page.keyboard.type("1232\n4tpet\n\ns")
    judge.expect_term("spade")
    spade = judge.candidates()
    judge.offered.nth(1).dblclick(delay=60)
    page.get_by_role("textbox", name="A missing hypernym").fill("*blade*")
    page.get_by_role("button", name="Next").dblclick(delay=60)
    judge.expect_term("apple")

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    cat = judge.candidates()
    page.reload()
    judge.expect_term("cat")
    expect(judge.ticked).to_have_count(2)
    judge.wait_until_saved()
    assert stored(workspace) == {
        "dog": (True, {dog[0], dog[2]}),
        "cat": (True, {cat[3], "pet"}),
        "spade": (True, {spade[1], "*blade*"}),
    }
    expect(page.get_by_text("3 of 11 judged")).to_be_visible()

    page.keyboard.type("tcat\n")
    expect(page.get_by_role("alert")).to_contain_text("not a kind of itself")
    expect(judge.ticked).to_have_count(2)


def test_ticks_outlast_a_server_that_is_away_and_a_page_that_is_left(page, judge, serving, workspace):
    with serving(workspace.path) as (url,):
        page.goto(f"{url}/evaluate")
        dog = judge.candidates()
    same_port = ("--port", str(urlsplit(url).port))

    page.keyboard.type("1\n")
    cat = judge.candidates()
    expect(page.get_by_text("2 changes are not saved yet")).to_be_visible()
    with serving(workspace.path, *same_port):
        judge.wait_until_saved()

    page.keyboard.type("2")
    page.goto("about:blank")
    with serving(workspace.path, *same_port):
        page.go_back()
        judge.expect_term("cat")
        judge.wait_until_saved()
    assert stored(workspace) == {"dog": (True, {dog[0]}), "cat": (False, {cat[1]})}


def test_a_term_is_reopened_from_the_result_and_a_new_run_is_judged(page, judge, serve, workspace, hypernym_of, quick):
    for term in TERMS:
        workspace.judging.tick("farm", term, hypernym_of[term])
        workspace.judging.finish("farm", term)
    page.goto(f"{serve(workspace.path)}/evaluate?section=judge")
    recommendation = page.get_by_label("Recommendation")
    expect(recommendation).to_contain_text("12 terms", timeout=BUILD_MS)

    page.get_by_role("navigation", name="Terms").get_by_role("button", name="plum").click()
    judge.expect_term("plum")
    page.keyboard.type("tfood\n\n")
    expect(recommendation).to_be_visible(timeout=BUILD_MS)
    judge.wait_until_saved()
    assert stored(workspace)["plum"] == (True, {"fruit", "food"})

    workspace.build("farm", "lm-measure", settings={name: quick[name] for name in ("dim", "epochs")})
    expect(page.get_by_text("A new run has brought")).to_be_visible(timeout=BUILD_MS)
    expect(recommendation).to_contain_text("LM-Measure", timeout=BUILD_MS)
    unjudged = {card.term: card.unjudged for card in workspace.judging.cards("farm") if card.unjudged}
    judge.press("Judge what is new")
    for term, candidates in unjudged.items():
        judge.expect_term(term)
        assert judge.candidates() == candidates
        page.keyboard.press("Enter")
    expect(recommendation).to_be_visible(timeout=BUILD_MS)
    judge.wait_until_saved()
    assert workspace.judging.status("farm").reopened == 0

    page.get_by_role("button", name=re.compile("Use ")).click()
    expect(page.locator(".column")).to_have_count(1)
