"""A hurried analyst's verdicts land on what the page shows, and are stored once."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace

KINDS = ["dog", "cat", "horse", "sheep", "hammer", "axe", "hunting dog", "sheep dog", "claw hammer", "hand axe"]
TERMS = ["animal", "tool", *KINDS]
OUTBOX = "document.querySelector('.board').parentElement.board.outbox"


class Line:
    """The page's connection to the server, which can delay or lose what the page sends."""

    def __init__(self, page):
        self.delayed = None
        page.route_web_socket("**/stream", self._connect)

    def _connect(self, socket):
        self.server = socket.connect_to_server()
        socket.on_message(self._send)

    def _send(self, message):
        if self.delayed is None:
            self.server.send(message)
        else:
            self.delayed.append(message)

    def cut(self):
        self.delayed = []

    def mend(self):
        """What was sent meanwhile is lost."""
        self.delayed = None

    def deliver(self):
        messages = self.delayed
        self.mend()
        for message in messages:
            self.server.send(message)


class Review:
    """A new list, open on the Taxonomy page."""

    def __init__(self, page, workspace, url, name):
        self.page = page
        self.workspace = workspace
        self.name = name
        self.card = page.get_by_label("Proposal")
        workspace.taxonomies.add(name, [*TERMS, name])
        self.proposals = workspace.taxonomies.proposals(name, "farm")
        self.list_id = workspace.id_of("lists", name)
        page.goto(f"{url}/taxonomy?term_list={self.list_id}")
        expect(self.card.locator("li.proposed")).to_be_visible()

    def term(self):
        return self.card.get_attribute("data-term")

    def shown(self):
        """The card's term and proposal."""
        _, _, parent = self.card.locator("h2").inner_text().removesuffix("?").partition(" is a kind of ")
        return self.term(), parent

    def button(self, name):
        return self.page.locator(".review").get_by_role("button", name=name)

    def expect_placed(self, count):
        expect(self.page.locator(".placed")).to_have_text(re.compile(f"^{count} of "))

    def colleague_decides(self, *verdict):
        self.workspace.taxonomies.decide(self.name, "farm", *verdict)

    def stored(self):
        """Once the server has answered everything: each entry's last verdict, or "undo"."""
        self.page.wait_for_function(f"{OUTBOX}.actions.every((action) => action.held)")
        journal = self.workspace.library.catalog.journal(self.list_id)
        return [" ".join(entry["verdicts"][-1][:3]).strip() if "verdicts" in entry else "undo" for entry in journal]


@pytest.fixture(scope="module")
def served(built, serving, tmp_path_factory):
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("review") / "copy"), progress=False)
    with serving(workspace.path) as (url,):
        yield workspace, url


@pytest.fixture
def line(page):
    return Line(page)


@pytest.fixture
def review(served, page, line):
    workspace, url = served
    return Review(page, workspace, url, f"list {len(workspace.names('lists'))}")


def test_a_double_click_or_a_held_key_acts_once(page, review):
    expected = []
    for name, verdict in [("Accept", "accept {} {}"), ("Reject", "reject {} {}"), ("Top level", "top {}")]:
        expected.append(verdict.format(*review.shown()))
        review.button(name).dblclick()
    expected.append("accept {} {}".format(*review.shown()))
    review.card.locator("li.proposed button").first.dblclick(delay=60)
    assert review.stored() == expected

    following = page.locator(".next button").first.get_attribute("data-term")
    review.button("Later").dblclick()
    assert review.term() == following
    review.button("Undo").dblclick()
    placed = review.term()
    expected += ["undo", "accept {} {}".format(*review.shown())]
    for _ in range(5):
        page.keyboard.down("a")
    page.keyboard.up("a")
    assert review.stored() == expected

    page.get_by_role("radio", name="Tree").click()
    page.get_by_label("Find a concept").fill(placed)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Reopen").dblclick(delay=150)
    expected.append(f"reopen {review.term()}")
    assert review.stored() == expected


def test_a_double_click_stores_one_batch_and_one_verdict_in_the_drawer(page, review, served):
    confident = (review.proposals["confidence"] >= 0.5).sum()
    page.get_by_role("button", name="Accept many").click()
    page.get_by_role("slider").press("Home")
    expect(page.get_by_role("button", name=f"Accept {confident} proposals")).to_be_enabled()
    page.get_by_role("button", name="proposals").dblclick(delay=30)
    expect(review.button("Undo")).to_contain_text("verdicts")
    expect(page.get_by_role("slider")).to_be_hidden()
    assert len(review.stored()) == 1
    page.keyboard.press("z")
    review.expect_placed(0)

    page.goto(f"{served[1]}/?term=cat&candidate=animal&term_list={review.list_id}")
    page.get_by_role("button", name="✓ Accept").dblclick(delay=30)
    expect(page.get_by_text("”: accepted.")).to_be_visible()
    assert review.stored()[1:] == ["undo", "accept cat animal"]


def test_a_refusal_brings_its_term_back_and_holds_what_was_typed_meanwhile(page, review, line):
    term = review.term()
    line.cut()
    page.keyboard.type("sanmal\nsanimal\nptoo")  # the correction falls on the next card, and a third is begun
    line.deliver()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean “animal”?")
    page.keyboard.type("l\nat")
    expect(review.card).to_have_attribute("data-term", term)
    assert review.stored() == []

    review.button("Drop it").click()
    page.keyboard.type("sanimal\n")
    assert review.stored() == [f"same {term} animal"]
    expect(page.locator(".problem")).to_have_count(0)

    child = review.term()
    page.keyboard.type("ptool\n")
    page.locator('.next [data-term="tool"]').click()
    line.cut()
    page.keyboard.type(f"p{child}\n")
    meant = "accept {} {}".format(*review.shown())
    page.keyboard.press("a")
    line.deliver()
    expect(page.get_by_role("alert")).to_contain_text("would lie below itself")
    assert review.term() == "tool"
    review.button("save it").click()
    page.keyboard.press("t")
    assert review.stored()[1:] == [f"accept {child} tool", meant, "top tool"]


def test_the_card_stays_as_it_is_shown_and_a_correction_follows_its_undo(page, review, line):
    term, parent = review.shown()
    before = review.card.inner_text()
    for other in [kind for kind in KINDS if kind != term][:6]:
        review.colleague_decides("accept", other, review.name)
    review.expect_placed(6)
    assert review.card.inner_text() == before

    line.cut()
    page.keyboard.type("azt")
    line.deliver()
    assert review.stored()[6:] == [f"accept {term} {parent}", "undo", f"top {term}"]

    term = review.term()
    review.colleague_decides("same", term, review.name)
    review.expect_placed(8)
    assert review.term() == term
    page.keyboard.press("t")
    expect(page.get_by_role("alert")).to_contain_text(f"Someone else has just decided on “{term}”")
    assert len(review.stored()) == 10


def test_verdicts_that_do_not_arrive_are_marked_and_outlast_a_reload(page, review, line, served):
    line.cut()
    term, parent = review.shown()
    page.keyboard.type("rt")
    expect(page.get_by_text("2 verdicts are not saved yet")).to_be_visible()
    line.mend()
    page.reload()
    review.expect_placed(1)
    assert review.stored() == [f"reject {term} {parent}", f"top {term}"]
    expect(page.get_by_text("not saved")).to_have_count(0)

    page.goto(f"{served[1]}/?term=cat&candidate=tool&term_list={review.list_id}")
    expect(page.get_by_role("button", name="✗ Reject")).to_be_visible()
    line.cut()
    page.get_by_role("button", name="✗ Reject").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")


@pytest.mark.slow
def test_a_double_click_makes_one_gold_set_and_the_page_says_that_it_is_current(page, review, box_of):
    place = box_of(review.card)
    for number in range(15):
        review.colleague_decides("accept", f"beast {number}", "animal")
    review.expect_placed(15)
    page.get_by_role("radio", name="Changes").click()
    page.get_by_role("button", name="Gold set").click()
    page.get_by_role("button", name="Use the verdicts").dblclick(delay=60)
    expect(page.get_by_text("are now the current gold set of “farm”").first).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="Review").click()
    expect(page.locator(".st-key-jobs")).to_be_visible()
    assert box_of(review.card) == place  # or a click would hit another option
    assert list(review.workspace.names("golds")) == ["kinds", f"{review.name} verdicts"]


@pytest.mark.slow
def test_verdicts_outlast_a_restart_of_the_server(page, serving, workspace):
    with serving(workspace.path) as (url,):
        review = Review(page, workspace, url, "words")
        expected = ["accept {} {}".format(*review.shown())]
        page.keyboard.press("a")
        review.expect_placed(1)

    for _ in range(2):
        expected.append("accept {} {}".format(*review.shown()))
        page.keyboard.press("a")
    expect(page.get_by_text("2 verdicts are not saved yet")).to_be_visible()
    with serving(workspace.path, "--port", str(urlsplit(url).port)):
        review.expect_placed(3)
        assert review.stored() == expected
        expect(page.get_by_text("not saved")).to_have_count(0)
