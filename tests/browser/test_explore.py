import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from kindof.app.api import Filters, Workspace


def words(page, method):
    return page.locator(f'.column[data-method="{method}"] .word')


def search(page, term):
    page.get_by_role("combobox", name="Term").fill(term)
    page.keyboard.press("Enter")


def expect_lists(page, frame):
    for method, rows in frame.groupby("method"):
        expect(words(page, method)).to_have_text(list(rows["candidate"]))


def test_typing_a_term_fills_three_columns_with_pythons_ranking(page, site, built):
    page.goto(site)
    search(page, "Hammer")
    expect(page.locator(".column")).to_have_count(3)
    expect_lists(page, built.query("hammer", "farm"))
    expect(page.locator('[data-method="lm-measure"] .gold .word')).to_have_text(["tool"])
    expect(page).to_have_url(re.compile("term=Hammer"))


def test_dragging_alpha_reranks_before_the_button_is_released(page, site, built, drag):
    before = built.query("plum", "farm", "lm-measure")
    after = built.query("plum", "farm", "lm-measure", alpha=1.0)
    assert list(before["candidate"]) != list(after["candidate"])
    page.goto(f"{site}/?term=plum")
    expect_lists(page, built.query("plum", "farm"))
    drag(page.get_by_role("slider", name="α of LM-Measure"), 0)
    expect_lists(page, after)
    expect(page.locator('[data-method="lm-measure"] .move.up').first).to_have_text(re.compile("▲|new"))
    page.mouse.up()
    search(page, "cat")
    expect_lists(page, built.query("cat", "farm", "lm-measure", alpha=1.0))


def test_suggestions_can_be_picked_from_the_keyboard(page, site, built):
    page.goto(site)
    page.get_by_role("combobox", name="Term").fill("wre")
    expect(page.get_by_role("option")).to_have_text([re.compile("wrench")])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_lists(page, built.query("wrench", "farm"))


def test_an_unknown_term_gets_the_reason_and_near_matches_and_a_phrase_says_what_was_scored(page, site):
    page.goto(f"{site}/?term=green+trakctor")
    expect(page.get_by_text("does not occur in the corpus")).to_have_count(3)
    page.get_by_role("button", name="green tractor").click()
    expect(page.get_by_text("Scored as “tractor”").first).to_be_visible()


def test_a_term_stays_text(page, site):
    page.goto(site)
    search(page, "<img src=x> ![a](b.png) www.a.test **cat**")
    page.get_by_role("button", name="Pin").click()
    words(page, "clogp").first.click()
    expect(page.get_by_role("complementary")).to_contain_text("![a](b.png) www.a.test **cat**” a kind of")
    expect(page.get_by_test_id("stMain").locator("img, strong, a[href*='a.test']")).to_have_count(0)


def test_the_metrics_and_the_chart_follow_alpha(page, site, built, drag):
    def plotted():
        return page.locator(".chart").first.evaluate("chart => chart.data[0].y")

    def expect_map(alpha):
        figure = built.evaluate("farm", "kinds", "lm-measure", alpha=alpha)["MAP"][0]
        expect(page.locator('tr[data-method="lm-measure"] td').nth(2)).to_contain_text(f"{figure:.2f}")

    page.goto(f"{site}/evaluate?section=leaderboard")
    expect_map(None)
    expect(page.locator(".chart .point").first).to_be_visible()
    before = plotted()
    drag(page.get_by_role("slider", name="α of LM-Measure"), 0)
    expect_map(1.0)
    page.wait_for_function(
        "before => String(document.querySelector('.chart').data[0].y) !== String(before)", arg=before
    )


@pytest.mark.slow
def test_columns_fill_in_as_jobs_finish_and_alpha_is_marked_untuned(page, serve, samples, tmp_path):
    page.goto(serve(tmp_path))
    expect(page.get_by_text("Nothing is built yet")).to_be_visible()
    workspace = Workspace(tmp_path, progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build("farm", "clogp", settings={"vector_dim": 8})
    expect(words(page, "clogp")).to_have_count(15)
    expect(page.locator(".badge")).to_have_text("untuned")


def test_hovering_lights_a_word_in_every_column_that_has_it(page, site, built):
    frame = built.query("cat", "farm")
    holders = set(frame[frame["candidate"] == "animal"]["method"])
    assert len(holders) > 1
    page.goto(f"{site}/?term=cat")
    expect_lists(page, frame)
    row = page.locator('[data-word="animal"]').first
    row.hover()
    expect(page.locator(".lit")).to_have_count(len(holders))
    expect(row.locator(".agreement .on")).to_have_count(len(holders))


def test_filters_act_at_once_and_say_what_they_removed(page, site, built):
    page.goto(f"{site}/?term=cat&candidate=animal")
    page.get_by_role("button", name="Filters").click()
    for label, value in (("Most count", "100"), ("List length", "5")):
        page.get_by_role("spinbutton", name=label).fill(value)
        page.keyboard.press("Enter")
    expect_lists(page, built.query("cat", "farm", top=5, filters=Filters(max_count=100)))
    expect(page.get_by_text("Removed by the frequency range")).to_have_count(3)


def test_own_kinds_are_hidden_until_their_filter_is_turned_off(page, site, built):
    page.goto(f"{site}/?term=tool&candidate=old+tool")
    expect(page.get_by_text("hides the term's own kinds").first).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_text("Hide the term's own kinds").click()
    expect_lists(page, built.query("tool", "farm", filters=Filters(hide_own_kinds=False)))
    expect(page).to_have_url(re.compile("hide_own_kinds=false"))


def test_a_candidate_is_explained_followed_and_asked_in_reverse(page, site, built):
    page.goto(f"{site}/?term=cat")
    words(page, "lm-measure").first.focus()
    page.keyboard.press("Enter")
    drawer = page.get_by_role("complementary", name="Is “cat” a kind of “animal”?")
    raw = built.query("cat", "farm", "lm-measure")["raw_score"][0]
    expect(drawer.locator('tr[data-method="lm-measure"]')).to_contain_text(re.compile(f"{abs(raw):.2f}.*1 of"))
    expect(drawer.locator("mark")).to_have_text(["cat"] * 8)
    drawer.get_by_role("button", name="Explore “animal”").click()
    expect_lists(page, built.query("animal", "farm"))
    page.get_by_role("radio", name="Kinds").click()
    kinds = page.locator('.card[data-method="lm-measure"] td button')
    expect(kinds.first).to_have_text(re.compile("dog|cat|horse|sheep|rabbit|tiger|wolf|camel"))
    page.get_by_role("radio", name="Hypernyms").click()
    page.locator(".trail").get_by_role("button", name="cat").click()
    expect_lists(page, built.query("cat", "farm"))


def test_the_keyboard_moves_a_slider_and_the_rank_chart_follows(page, site, box_of):
    page.goto(f"{site}/?term=cat&rank_charts=true")
    slider = page.get_by_role("slider", name="α of ClogP")
    cursor = page.locator(".cursor").nth(1)
    expect(page.get_by_role("img", name="ClogP: rank against α").locator(".trace").first).to_be_attached()
    start = int(slider.input_value())
    left = box_of(cursor)["x"]
    for _ in range(5):
        slider.press("ArrowRight")
    page.wait_for_url(re.compile(f"%3A{slider.get_attribute('aria-valuetext')[:4]}"))
    expect(slider).to_have_value(str(start + 5))
    expect(slider).to_be_focused()
    assert box_of(cursor)["x"] > left


@pytest.mark.slow
def test_a_link_means_the_same_after_newer_runs_and_two_runs_of_a_method_stand_side_by_side(page, serve, workspace):
    old = workspace.query("plum", "farm", "clogp", alpha=0.5, top=5)
    page.goto(f"{serve(workspace.path)}/?term=plum&top=5")
    page.get_by_role("slider", name="α of ClogP").press("End")
    page.wait_for_url(re.compile("%3A0.5"))
    page.get_by_role("button", name="Link").click()
    expect(page.get_by_text("works only for you")).to_be_visible()
    link = page.get_by_test_id("stCode").inner_text()
    new = workspace.build("farm", "clogp", settings={"vector_dim": 4, "vector_epochs": 1})["run"][0]
    page.goto(link)
    expect(page.get_by_text("Newer runs exist")).to_be_visible()
    expect_lists(page, old)
    page.get_by_role("button", name="Runs (3)").click()
    page.get_by_test_id("stCheckbox").filter(has_text="vector_dim=4").click()
    new_candidates = list(workspace.query("plum", "farm", new, top=5)["candidate"])
    expect(page.locator(f'[data-run="{new}"] .word')).to_have_text(new_candidates)
    colours = page.locator('.column[data-method="clogp"]').evaluate_all("nodes => nodes.map(n => n.style.cssText)")
    assert len(set(colours)) == 2


def test_a_pair_is_graded_both_ways(page, site, runs):
    page.goto(f"{site}/pair?term=cat")
    page.get_by_role("textbox", name="Hypernym").fill("animal")
    page.keyboard.press("Enter")
    run = runs["sdsn"]
    forward = run.score("cat").raw[run.candidates.rows["animal"]]
    backward = run.score("animal").raw[run.candidates.rows["cat"]]
    expect(page.locator(".gauge b")).to_have_text([f"{forward:.1f}", f"{backward:.1f}"])


def test_a_pasted_or_uploaded_list_downloads_in_each_format(page, site, built, download, tmp_path):
    terms = ["cat", "qzxv", "=red apple", "cat"]
    page.goto(f"{site}/list")
    page.get_by_role("textbox", name="Paste terms").fill("\n".join(terms))
    page.get_by_role("button", name="Find candidates").click()
    expect(page.get_by_role("heading", name="3 terms")).to_be_visible()
    expected = built.query(terms[:3], "farm")
    table = pd.read_csv(download(page.get_by_test_id("stDownloadButton").get_by_text("CSV")))
    assert table["candidate"].equals(expected["candidate"])
    sheet = pd.read_excel(download(page.get_by_role("button", name="Excel")), engine="calamine")
    assert list(sheet["term"]) == list(expected["term"])
    lines = download(page.get_by_role("button", name=re.compile("SemEval.*ClogP"))).read_text().splitlines()
    assert [len(line.split()) for line in lines] == [15, 0, 15, 15]
    (tmp_path / "terms.csv").write_text("id;term\n1;hammer\n2;plum\n")
    page.locator("input[type=file]").set_input_files(tmp_path / "terms.csv")
    expect(page.locator("td button")).to_have_text(["hammer", "plum"])


@pytest.mark.slow
def test_learned_is_the_last_column_and_a_blends_weights_can_be_changed(page, serve, everything, all_runs):
    url = serve(everything.path)
    page.goto(f"{url}/?term=yellow+bus")
    expect(page.locator(".column h3")).to_have_text(["Consensus", "LM-Measure", "ClogP", "SDSN", "Learned"])
    expect_lists(page, everything.query("yellow bus", "farm", "learned"))
    page.goto(f'{url}/?term=yellow+bus&candidate=bus&runs=["{all_runs["blend"].id}"]')
    expect(page.get_by_role("region", name="What carried it in Blend")).to_contain_text("Head words")
    page.get_by_role("button", name="Weights").click()
    page.get_by_role("slider", name="Head words").press("Home")
    expect(page.get_by_role("region", name="What carried it in Blend")).not_to_contain_text("Head words")
    expect_lists(page, everything.query("yellow bus", "farm", "blend", filters=Filters(weights=(("head-words", 0),))))


def test_the_back_button_returns_to_the_previous_term(page, site, built):
    page.goto(site)
    for term in ("cat", "plum"):
        search(page, term)
        page.wait_for_url(re.compile(f"term={term}"))
    page.go_back()
    expect_lists(page, built.query("cat", "farm"))


def test_on_a_slow_network_a_poll_that_was_under_way_undoes_no_change(page, site, built):
    page.add_init_script(
        "const send = WebSocket.prototype.send;"
        "WebSocket.prototype.send = function (data) { setTimeout(send.bind(this, data.slice()), window.lag ?? 0) }"
    )
    page.goto(f"{site}/?term=cat&candidate=animal")
    expect_lists(page, built.query("cat", "farm"))
    page.evaluate("window.lag = 2500")  # so that two polls are under way
    page.keyboard.press("Escape")
    page.wait_for_url(lambda url: "candidate" not in url)
    built.library.catalog.path.touch()  # the next poll draws the page again
    page.wait_for_timeout(2200)
    assert page.get_by_role("complementary").count() == 0
