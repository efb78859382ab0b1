"""Five pages, whose sections are in the address."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace


def open_section(page):
    return page.locator('[class*="-sections"]').get_by_role("radio", checked=True)


def test_back_and_a_reload_keep_to_sections_and_a_page_opens_on_its_first(page, site, visit):
    page.goto(f"{site}/list?term=cat")
    expect(page.get_by_test_id("stTopNavLink")).to_contain_text(["Explore", "Evaluate", "Taxonomy", "Present", "Data"])
    page.get_by_role("radio", name="The corpus's terms").click()
    page.wait_for_url(f"{site}/?section=corpus-terms&term=cat")
    page.reload()
    expect(page.get_by_text("Only defined terms")).to_be_visible()

    visit("Evaluate")
    expect(page.get_by_role("region", name="Recommendation")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Only defined terms")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("textbox", name="Paste terms")).to_be_visible()


@pytest.mark.slow
def test_the_addresses_of_pages_that_became_sections_open_for_a_visitor(page, serving, built, runs):
    gold_id = built.id_of("golds", "kinds")
    link = f'corpus={runs["clogp"].corpus.id}&gold={gold_id}&runs=["{runs["clogp"].id}"]'
    titles = {
        "/pair?candidate=animal": "Pair",
        "/list?top=3": "List",
        f"/tune?{link}": "Overview",
        "/grades?section=frequency": "Grades",
        f"/evaluate?{link}": "Leaderboard",
        "/evaluate?section=pair": "Two runs",
        "/?section=pair": "Term",
    }
    with serving(built.path, "--share", "--host-name", "127.0.0.1") as (visitor, _):
        parts = urlsplit(visitor)
        for address, title in titles.items():
            page.goto(f"http://{parts.netloc}{address}&term=cat&{parts.query}")
            expect(open_section(page)).to_have_text(title)
            page.wait_for_url(re.compile("term=cat"))


@pytest.mark.slow
def test_without_a_gold_set_explore_and_evaluate_lead_to_judge(page, serve, visit, samples, tmp_path):
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build("farm", "patterns")
    page.goto(serve(workspace.path))
    page.get_by_role("button", name="Which method is best?").click()
    expect(open_section(page)).to_have_text("Judge")
    visit("Leaderboard")
    expect(page.get_by_role("button", name="Judge some terms")).to_be_visible()
    visit("Term")
    visit("Evaluate")
    expect(open_section(page)).to_have_text("Judge")


@pytest.mark.slow
def test_a_job_takes_one_line_moves_nothing_and_stays_open(page, serve, workspace, box_of):
    page.goto(f"{serve(workspace.path)}/?term=cat")
    first_word = page.locator(".column .word").first
    expect(page.locator("ol.answer")).to_have_count(3)
    place = box_of(first_word)

    workspace.start_build("farm", "lm-measure", settings={"epochs": 5000})
    line = page.locator(".st-key-jobs").get_by_role("button")
    expect(line).to_contain_text("LM-Measure on farm")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    assert box_of(first_word) == place

    line.click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(line).not_to_have_text(line.text_content())
    expect(page.get_by_role("progressbar")).to_be_visible()
