import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from rdflib import SKOS, Graph

TERMS = ["Animal", "Tool", "Dog", "Hunting dog", "Sheep dog", "Claw hammer", "Hammer", "Axe", "Hatchet", "<i>x</i>"]
UNHURRIED_MS = 400  # a click that comes sooner after another, on the same spot, counts as half of a double click


def press(page, name):
    page.get_by_role("button", name=name).click()


@pytest.mark.slow
def test_two_uploaded_files_become_a_reviewed_workbook(page, serve, upload, download, samples, tmp_path):
    lines = (samples / "corpus.txt").read_text().splitlines()[-600:]
    pd.DataFrame({"ticket": range(600), "text": lines}).to_csv(tmp_path / "tickets.csv", index=False)
    glossary = pd.DataFrame({"Term": TERMS, "Owner": [f"team {number}" for number in range(10)]})
    glossary.to_excel(tmp_path / "glossary.xlsx", index=False)

    page.goto(f"{serve(tmp_path / 'workspace')}/data")
    upload("Text files", tmp_path / "tickets.csv")
    press(page, "Add this corpus")
    press(page, "Choose methods")
    for title in ("LM-Measure", "SDSN"):
        page.get_by_test_id("stCheckbox").get_by_text(title, exact=True).click()
    expect(page.get_by_text("SDSN: 50 s")).to_have_count(0)
    press(page, "Start building")
    page.get_by_role("link", name="Taxonomy").click()
    upload("Vocabulary", tmp_path / "glossary.xlsx")
    expect(page.get_by_text("10 concepts · 0 links · 10 to place")).to_be_visible()
    press(page, "Add this list")

    card = page.get_by_label("Proposal")
    progress = page.get_by_role("status").filter(has_text="placed")
    expect(card.locator("li.proposed")).to_be_visible(timeout=60_000)
    expect(progress).to_have_text("0 of 10 placed")

    def turn_to(term):
        if card.get_attribute("data-term") != term.lower():
            page.locator(f'.next [data-term="{term.lower()}"]').click(delay=UNHURRIED_MS)
        expect(card).to_have_attribute("data-term", term.lower())

    def answer(term, key, typed=""):
        turn_to(term)
        page.keyboard.press(key)
        if typed:
            page.keyboard.type(typed + "\n")

    for term in ("Claw hammer", "Hunting dog", "Sheep dog"):
        answer(term, "a")
    answer("Tool", "t")
    answer("Hatchet", "s", "axes")
    answer("Axe", "p", "cutting tool")
    expect(progress).to_have_text("6 of 11 placed")
    turn_to("Dog")
    expect(page.get_by_label("Evidence").locator("mark").first).to_contain_text("dog")
    answer("Dog", "p", "hunting dog")
    expect(page.get_by_role("alert")).to_contain_text("would lie below itself")
    answer("Animal", "t")
    expect(progress).to_have_text("7 of 11 placed")
    page.keyboard.press("z")
    expect(progress).to_have_text("6 of 11 placed")

    page.reload()
    expect(progress).to_have_text("6 of 11 placed")
    page.get_by_role("radio", name="Tree").click()
    page.get_by_label("Find a concept").fill("Hatchet")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Concept", exact=True)).to_contain_text("Same asHatchet")
    page.get_by_role("button", name="Close cutting tool").click()
    expect(page.locator(".tree").get_by_text("Axe", exact=True)).to_be_hidden()
    page.get_by_role("radio", name="Terms", exact=True).click()
    expect(page.get_by_role("row").filter(has_text="Hatchet")).to_contain_text("absent")

    press(page, "Export")
    sheet = pd.read_excel(download(page.get_by_role("button", name="Excel")), engine="calamine", index_col="Term")
    assert list(sheet.index) == [*TERMS, "cutting tool"]
    assert list(sheet.loc["Claw hammer", ["Owner", "parent", "status"]]) == ["team 5", "Hammer", "accepted"]
    assert sheet["status"].value_counts().to_dict() == {"unreviewed": 5, "accepted": 4, "top level": 1, "same as": 1}
    graph = Graph().parse(download(page.get_by_role("button", name="SKOS", exact=True)), format="turtle")
    assert len(set(graph.subjects(SKOS.broader))) == 4
    assert [str(label) for label in graph.objects(None, SKOS.altLabel)] == ["Hatchet"]
    page.goto(download(page.get_by_role("button", name="HTML")).rename(tmp_path / "taxonomy.html").as_uri())
    page.get_by_label("Find a concept").fill("<i>")
    page.get_by_role("option").click()
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("<i>x</i>")


def test_verdicts_on_explore_and_in_bulk_are_saved(page, serve, workspace):
    def decisions():
        return workspace.taxonomies.choose(None).decisions()

    workspace.taxonomies.add("words", TERMS)
    confident = int((workspace.taxonomies.proposals("words", "farm")["confidence"] >= 0.5).sum())
    page.goto(f"{serve(workspace.path)}/taxonomy")
    press(page, "Accept many")
    page.get_by_role("slider").press("Home")
    press(page, f"Accept {confident} proposals")
    expect(page.get_by_text(f"{confident} of 10 placed")).to_be_visible()
    press(page, f"Undo {confident} verdicts")
    expect(page.get_by_text("0 of 10 placed", exact=True)).to_be_visible()

    first = page.get_by_label("Proposal").get_attribute("data-term")
    page.keyboard.type("r1")  # with no pause
    expect(page.get_by_text(re.compile("^1 of"))).to_be_visible()
    assert [term for term, _ in decisions().rejected] == [first]
    assert list(decisions().links()) == [first]

    page.goto(page.url.partition("/taxonomy")[0] + "/?term=cat&candidate=animal")
    press(page, "✓ Accept")
    expect(page.get_by_text("In the taxonomy “words”: accepted.")).to_be_visible()
    assert decisions().links()["cat"] == ["animal"]


@pytest.mark.slow
def test_a_list_is_taken_from_the_corpus_and_a_term_is_put_off_and_reopened(page, serve, workspace):
    page.goto(f"{serve(workspace.path)}/taxonomy")
    page.get_by_text("I have no glossary").click()
    press(page, "Add this list")
    card = page.get_by_label("Proposal")
    expect(card.locator("li.proposed")).to_be_visible(timeout=60_000)
    assert list(workspace.names("lists")) == ["characteristic terms"]

    put_off = card.get_attribute("data-term")
    page.keyboard.press("n")
    expect(card).not_to_have_attribute("data-term", put_off)
    placed = card.get_attribute("data-term")
    page.keyboard.press("1")
    expect(page.get_by_text(re.compile(r"^1 of \d+ placed"))).to_be_visible()

    page.get_by_role("radio", name="Tree").click()
    page.get_by_label("Find a concept").fill(placed)
    page.keyboard.press("Enter")
    press(page, "Reopen")
    expect(card).to_have_attribute("data-term", placed)
    expect(page.get_by_text(re.compile(r"^0 of \d+ placed"))).to_be_visible()
