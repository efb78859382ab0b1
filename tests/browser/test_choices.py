"""A page acts on what it shows: through double clicks, reloads, Back, and a server that lags."""

import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace
from kindof.app.state.selection import Selection
from kindof.app.state.view import View

LAG = (
    "const send = WebSocket.prototype.send;"
    "WebSocket.prototype.send = function (data) { setTimeout(send.bind(this, data.slice()), window.lag ?? 0) }"
)


@pytest.fixture(scope="module")
def copy(everything, tmp_path_factory):
    return Workspace(shutil.copytree(everything.path, tmp_path_factory.mktemp("choices") / "copy"), progress=False)


@pytest.fixture(scope="module")
def url(copy, serving):
    with serving(copy.path) as (address,):
        yield address


def params(address):
    return {name: value for name, (value,) in parse_qs(urlsplit(address).query).items()}


def click_twice_slowly(page, control, in_between):
    """A double click whose second half comes after the page has answered the first."""
    control.click()
    in_between()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(400)


def test_a_double_click_saves_alpha_and_pins_a_term(page, url, copy, box_of):
    page.goto(f"{url}/tune")
    card = page.locator('.card[data-method="clogp"]')
    card.get_by_role("slider").press("End")
    use = card.get_by_role("button", name="Use this α")
    place = box_of(use)
    click_twice_slowly(page, use, lambda: expect(card.locator(".badge")).to_have_text("saved"))
    assert copy.query("cat", "farm", "clogp")["alpha"][0] == 0.5
    assert box_of(card.get_by_role("button", name="Forget"))["x"] > place["x"] + place["width"]
    card.get_by_role("button", name="Forget").click()
    expect(card.locator(".badge")).not_to_have_text("saved")

    page.get_by_role("link", name="Explore").click()

    def expect_pinned():
        expect(page.get_by_role("button", name="Unpin")).to_be_visible()
        page.wait_for_url(re.compile("pinned"))

    click_twice_slowly(page, page.get_by_role("button", name="Pin"), expect_pinned)
    assert "pinned" in params(page.url)


@pytest.mark.slow
def test_a_click_counts_if_the_server_answers_while_the_button_is_down(page, url):
    page.add_init_script(LAG)
    page.goto(f"{url}/tune")
    card = page.locator('.card[data-method="clogp"]')
    expect(card).to_be_visible()
    page.evaluate("window.lag = 1000")
    card.get_by_role("slider").press("End")
    card.get_by_role("button", name="Use this α").hover()
    page.mouse.down()
    page.wait_for_url(re.compile("alphas"))
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.mouse.up()
    expect(card.locator(".badge")).to_have_text("saved")
    card.get_by_role("button", name="Forget").click()
    expect(card.locator(".badge")).not_to_have_text("saved")


def test_the_address_holds_only_choices_and_back_takes_one_press(page, url):
    page.goto(f"{url}/?term=cat")
    slider = page.get_by_role("slider", name="α of ClogP")
    slider.press("End")
    page.wait_for_url(re.compile("alphas"))
    page.get_by_role("button", name="back to").click()
    page.wait_for_url(lambda address: params(address) == {"term": "cat"})

    page.reload()
    expect(slider).to_be_visible()
    page.get_by_role("link", name="Evaluate").click()
    expect(page.get_by_text("Show the test split")).to_be_visible()
    page.wait_for_url(f"{url}/evaluate?term=cat")
    page.go_back()
    assert page.url == f"{url}/?term=cat"

    page.locator(".word").first.click()  # a script's change of page, this time
    page.get_by_role("button", name="Both directions").click()
    page.wait_for_url(re.compile("term-pair.*candidate"))
    page.go_back()
    expect(page.get_by_role("complementary")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("complementary")).to_have_count(0)
    assert page.url == f"{url}/?term=cat"


def test_a_link_pins_everything_and_its_tuned_alpha_does_not_outlast_its_gold_set(page, url, copy):
    page.goto(f"{url}/?term=cat")
    page.get_by_role("button", name="Link").click()
    link = page.get_by_test_id("stCode").inner_text()
    assert params(link).keys() == {"corpus", "gold", "scorer", "runs", "alphas", "term"}

    page.goto(link)
    page.get_by_role("button", name="farm").click()
    page.get_by_role("combobox", name="Gold set").click()
    page.get_by_role("option", name="None").click()
    page.wait_for_url(re.compile("gold=none"))
    assert "alphas" not in params(page.url)


def test_the_runs_menu_stays_open_and_unticking_the_newest_run_does_not_make_it_news(page, url):
    page.goto(f"{url}/?term=cat")
    page.get_by_role("button", name="Runs (5)").click()
    for title, count in (("Learned", 4), ("SDSN", 3), ("SDSN", 4)):
        page.get_by_test_id("stCheckbox").filter(has_text=title).click()
        expect(page.locator(".column")).to_have_count(count)
    expect(page.get_by_text("Newer runs exist")).to_have_count(0)


def test_a_download_and_a_link_just_after_a_drag_hold_the_alpha_on_show(page, visit, url, download):
    page.add_init_script(LAG)
    page.goto(f"{url}/list")
    page.get_by_role("textbox", name="Paste terms").fill("cat")
    page.get_by_role("button", name="Find candidates").click()
    slider = page.get_by_role("slider", name="α of ClogP")
    expect(slider).to_be_visible()
    page.evaluate("window.lag = 500")
    slider.press("End")
    table = pd.read_csv(download(page.get_by_test_id("stDownloadButton").get_by_text("CSV")))
    assert set(table[table["method"] == "clogp"]["alpha"]) == {0.5}

    visit("Term")
    expect(page.locator(".column")).to_have_count(5)
    slider.press("ArrowLeft")
    page.get_by_role("button", name="Link").click()
    alphas = View.from_params(params(page.get_by_test_id("stCode").inner_text())).alphas
    assert float(slider.get_attribute("aria-valuetext")) in [round(alpha, 3) for alpha in alphas.values()]


def test_filters_and_weights_show_wherever_they_act_and_can_be_undone(page, visit, url, all_runs):
    page.goto(f'{url}/?runs=["{all_runs["blend"].id}"]&weights={{"head-words":0}}&max_count=90&gold=none')
    for title in ("Pair", "List", "Overview", "Present"):
        visit(title)
        page.wait_for_url(re.compile("weights"))
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(page.get_by_role("button", name="Weights (1 changed)")).to_be_visible()
        expect(page.get_by_role("button", name="Filters (1 changed)")).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("button", name="Back to the default filters").click()
    page.wait_for_url(lambda address: "max_count" not in address)


def test_notes_outlast_a_reload_in_their_own_tab_only(page, url, copy):
    notes = page.get_by_role("textbox", name="Notes")
    page.goto(f"{url}/present")
    page.get_by_role("textbox", name="Name").fill("Friday")
    page.wait_for_function("sessionStorage.getItem('kindof drafts')")
    notes.fill("Still typing")
    page.reload()
    expect(notes).to_have_value("Still typing")
    assert "typing" not in page.url
    with page.context.new_page() as other_tab:
        other_tab.goto(page.url)
        other_tab.wait_for_function("sessionStorage.getItem('kindof drafts')")
        expect(other_tab.get_by_role("textbox", name="Notes")).to_have_value("")

    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert copy.comparisons.get("Friday").notes == "Still typing"
    notes.fill("Second thoughts")
    page.reload()
    expect(notes).to_have_value("Second thoughts")
    page.get_by_role("button", name="Discard changes").click()
    expect(notes).to_have_value("Still typing")
    page.get_by_role("combobox", name="Comparison").click()
    page.get_by_role("option", name="A new one").click()
    expect(notes).to_have_value("")


def test_a_deleted_corpus_is_not_replaced_under_its_comparisons_title(page, url, copy, jobs_run_here):
    sample = copy.sample_corpus("farm", 0.5)
    copy.build(sample, "patterns")
    comparison = Selection(copy, View(corpus=sample, term="cat")).as_comparison("Gone", "On half the farm")
    copy.comparisons.save(comparison)
    copy.disk.delete(comparison.view.corpus)

    page.goto(f"{url}/present?comparison=Gone")
    expect(page.get_by_role("alert")).to_contain_text("The corpus of “Gone” was deleted")
    expect(page.get_by_text("On half the farm")).to_be_visible()
    expect(page.locator(".word").or_(page.get_by_role("button", name="Export"))).to_have_count(0)

    page.get_by_role("link", name="Explore").click()
    page.wait_for_url(re.compile(r"/\?corpus"))
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("its corpus. Showing farm instead")


@pytest.mark.slow
def test_charts_and_suggestions_recover_from_a_failed_fetch(page, url):
    page.route("**/kindof/plotly.min.js", lambda route: route.abort(), times=1)
    page.route("**/kindof/suggest*", lambda route: route.abort(), times=1)
    page.goto(f"{url}/?term=cat&rank_charts=true")
    page.get_by_role("combobox", name="Term").fill("wr")
    page.keyboard.type("e")
    expect(page.get_by_role("option")).to_have_text([re.compile("wrench")])
    expect(page.locator(".chart .trace").first).to_be_attached()
