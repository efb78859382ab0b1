import http.client
import re

from playwright.sync_api import expect

from kindof.app.api import Workspace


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
    before, after = (built.query("plum", "farm", "lm-measure", alpha=alpha) for alpha in (None, 1.0))
    assert list(before["candidate"]) != list(after["candidate"])
    page.goto(f"{site}/?term=plum")
    expect_lists(page, built.query("plum", "farm"))
    drag(page.get_by_role("slider", name="α of LM-Measure"), 1)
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
    expect(page.get_by_text("**cat**” occurs")).to_be_visible()
    expect(page.get_by_test_id("stMain").locator("img, strong, a[href*='a.test']")).to_have_count(0)


def test_the_metrics_and_the_chart_follow_alpha(page, site, built, drag):
    def plotted():
        return page.locator(".chart").first.evaluate("chart => chart.data[0].y")

    def expect_map(alpha):
        figure = built.evaluate("farm", "kinds", "lm-measure", alpha=alpha)["MAP"][0]
        expect(page.locator('tr[data-method="lm-measure"] td').first).to_contain_text(f"{figure:.2f}")

    page.goto(f"{site}/evaluate")
    expect_map(None)
    expect(page.locator(".chart .point").first).to_be_visible()
    before = plotted()
    drag(page.get_by_role("slider", name="α of LM-Measure"), 1)
    expect_map(1.0)
    assert plotted() != before


def test_columns_fill_in_as_jobs_finish_and_alpha_is_marked_untuned(page, serve, samples, tmp_path):
    page.goto(serve(tmp_path))
    expect(page.get_by_text("Nothing is built yet")).to_be_visible()
    workspace = Workspace(tmp_path, progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build("farm", "clogp", settings={"vector_dim": 8})
    expect(words(page, "clogp")).to_have_count(15)
    expect(page.locator(".badge")).to_have_text("untuned")


def test_other_host_names_are_refused(site):
    for host, status in (("localhost", 200), ("other.test", 400)):
        connection = http.client.HTTPConnection(site.removeprefix("http://"))
        connection.request("GET", "/kindof/plotly.min.js", headers={"Host": host})
        assert connection.getresponse().status == status
        connection.close()
