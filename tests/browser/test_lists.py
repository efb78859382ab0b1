"""The lists' sliders, words and focus, and what a page says when the server stops."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

LONG_NAMES = [
    "malignancy",
    "hydrochlorothiazide",
    "angiotensin converting enzyme inhibitor",
    "methylenedioxymethamphetamine",
    "pneumonoultramicroscopicsilicovolcanoconiosis",
]
# Replaces the board with four lists of these names.
SHOW_NAMES = """names => {
  const board = document.querySelector(".kindof.board").parentElement.board;
  const run = Object.values(board.runs).find((run) => !run.alpha);
  const words = names.map((text) => ({ key: text, text, count: 12345, gold: true }));
  const order = [...names.keys()];
  const frames = [{ order, thousandths: order.map(() => 5000), hundredths: order.map(() => -1000) }];
  const columns = Array(4).fill({ run: run.id, term: "drug", notes: [], words, frames });
  board.redraw({ panels: [{ kind: "lists", notices: [], columns, digest: "names" }], steps: board.steps });
  board.held = true;
}"""
# The rows in which a word lies on two lines, is cut short, leaves its row or lies under the figures.
SPOILT_ROWS = """rows => rows.filter((row) => {
  const word = row.querySelector(".word");
  const isBroken = [...word.textContent.matchAll(/\\S+/g)].some((match) => {
    const range = new Range();
    range.setStart(word.firstChild, match.index);
    range.setEnd(word.firstChild, match.index + match[0].length);
    return range.getClientRects().length > 1;
  });
  const box = word.getBoundingClientRect();
  const figures = row.querySelector(".figures").getBoundingClientRect();
  const overlaps = box.right > figures.left + 1 && box.bottom > figures.top + 1;
  return isBroken || overlaps || word.scrollWidth > word.clientWidth + 1 || row.scrollWidth > row.clientWidth + 1;
}).map((row) => row.dataset.word)"""
# While `window.withheld` is a list, the page's messages go there and not to the server.
WITHHOLD = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  if (window.withheld) window.withheld.push(send.bind(this, data.slice()));
  else send.call(this, data);
}"""
RELEASE = "() => { const sends = window.withheld; window.withheld = null; sends.forEach((send) => send()) }"


def words(page, method):
    return page.locator(f'.column[data-method="{method}"] .word')


def test_more_general_is_to_the_right_and_no_word_is_broken(page, site, built):
    page.goto(f"{site}/?term=plum")
    # LM-Measure subtracts α log P, and ClogP adds it.
    for method, title, most_general, next_to_it in (
        ("lm-measure", "LM-Measure", -1, "−0.98"),
        ("clogp", "ClogP", 0.5, "0.495"),
    ):
        slider = page.get_by_role("slider", name=f"α of {title}")
        slider.press("End")
        expected = built.query("plum", "farm", method, alpha=most_general)
        expect(words(page, method)).to_have_text(list(expected["candidate"]))
        page.wait_for_url(re.compile(f"%3A{most_general}"))
        slider.press("ArrowLeft")
        expect(slider).to_have_attribute("aria-valuetext", next_to_it)
    expect(page.locator(".ends span:last-child")).to_have_text(["more general →"] * 2)

    page.evaluate(SHOW_NAMES, LONG_NAMES)
    for width in (1280, 375):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator(".answer li").count() == 4 * len(LONG_NAMES)
        assert page.locator(".answer li").evaluate_all(SPOILT_ROWS) == []


@pytest.mark.slow
def test_following_keeps_the_focus_and_closes_the_evidence_before_the_server_answers(page, site, built):
    page.add_init_script(WITHHOLD)
    page.goto(f"{site}/?term=cat")
    drawer = page.get_by_role("complementary")
    words(page, "clogp").nth(2).press("Enter")
    expect(drawer).to_be_visible()
    followed = words(page, "clogp").nth(2).inner_text()

    page.evaluate("window.withheld = []")
    drawer.get_by_role("button", name="↑ Explore").press("Enter")
    expect(drawer).to_be_hidden()
    page.evaluate(RELEASE)
    expect(words(page, "clogp")).to_have_text(list(built.query(followed, "farm", "clogp")["candidate"]))
    expect(words(page, "clogp").first).to_be_focused()

    page.keyboard.press("Enter")
    expect(drawer).to_be_visible()
    page.locator(".trail").get_by_role("button", name="cat").press("Enter")
    expect(words(page, "clogp")).to_have_text(list(built.query("cat", "farm", "clogp")["candidate"]))
    expect(page.locator(".drawer")).to_have_count(0)
    expect(page.get_by_role("textbox", name="Find a candidate")).to_have_value("")


@pytest.mark.slow
def test_back_typing_and_escape_leave_neither_old_evidence_nor_a_lost_focus(page, site):
    page.add_init_script(WITHHOLD)
    page.goto(f"{site}/?term=cat")
    drawer = page.get_by_role("complementary")
    words(page, "sdsn").nth(1).press("Enter")
    drawer.get_by_role("button", name="Close").press("Enter")
    expect(drawer).to_be_hidden()
    expect(words(page, "sdsn").nth(1)).to_be_focused()

    page.keyboard.press("u")
    expect(page.locator(".trail")).to_be_visible()
    expect(words(page, "sdsn").first).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("candidate="))
    expect(drawer).to_be_visible()

    page.evaluate("window.withheld = []")
    page.get_by_role("combobox", name="Term").fill("plum")
    page.keyboard.press("Enter")
    expect(drawer).to_be_hidden()
    page.evaluate(RELEASE)
    page.wait_for_url(lambda url: "plum" in url and "candidate" not in url)
    expect(page.locator(".drawer")).to_have_count(0)

    page.go_back()
    expect(drawer).to_be_visible()
    page.evaluate("window.withheld = []")
    page.go_back()
    expect(drawer).to_be_hidden()


@pytest.mark.slow
def test_a_stopped_server_says_so_until_it_is_back(page, serving, built):
    notice = page.get_by_role("alert").filter(has_text="kindof has stopped")
    with serving(built.path) as (url,):
        page.goto(f"{url}/?term=cat")
        expect(words(page, "clogp").first).to_be_visible()
        expect(notice).to_be_hidden()
    expect(notice).to_contain_text("kindof serve")
    for _ in range(7):  # Streamlit opens its dialog after six failed attempts
        page.wait_for_event("requestfailed", lambda request: "health" in request.url)
    expect(page.get_by_text("Connection error")).to_have_count(0)
    expect(notice).to_be_visible()

    with serving(built.path, "--port", str(urlsplit(url).port)):
        expect(notice).to_be_hidden()
        words(page, "clogp").first.click()
        expect(page.get_by_role("complementary")).to_contain_text("Is “cat” a kind of")
