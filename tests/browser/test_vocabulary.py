"""The loop on a vocabulary that the analyst has: load it, add terms, review, edit the tree, and export."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

BASE = "https://example.org/farm/"
UNHURRIED_MS = 400  # a click that comes sooner after another, on the same spot, counts as half of a double click
# name -> its label, its parents and its definition
CONCEPTS = {
    "animal": ("Animals", [], "Living things that move"),
    "tool": ("Tools", [], "Things to work with"),
    "pet": ("Pets", [], ""),
    "dog": ("Dogs", ["animal", "pet"], "Animals that bark"),
    "chart": ("Colour charts", ["tool"], ""),
    "hammer": ("Hammers", ["tool"], ""),
    "bird-crane": ("Cranes", ["animal"], ""),
    "lifting-crane": ("Cranes", ["tool"], ""),
}


def write_skos(path, concepts):
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", f"@prefix : <{BASE}> ."]
    for name, (label, parents, definition) in concepts.items():
        lines.append(f':{name} a skos:Concept ; skos:prefLabel "{label}"@en .')
        lines += [f":{name} skos:broader :{parent} ." for parent in parents]
        lines += [f':{name} skos:definition "{definition}"@en .'] if definition else []
    path.write_text("\n".join(lines))
    return path


def press(page, name):
    page.get_by_role("button", name=name).click()


def go_to(page, section):
    page.get_by_role("radio", name=section).click()


def tree_row(page, text):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(text, exact=True))


def turn_to(page, term):
    card = page.get_by_label("Proposal")
    expect(card).to_be_visible()
    if card.get_attribute("data-term") != term:
        page.locator(f'.next [data-term="{term}"]').click(delay=UNHURRIED_MS)
    expect(card).to_have_attribute("data-term", term)


@pytest.mark.slow
def test_a_thesaurus_is_extended_and_its_changes_go_home_with_no_corpus(page, serve, upload, download, tmp_path):
    page.goto(f"{serve(tmp_path / 'workspace')}/taxonomy")
    upload("Vocabulary", write_skos(tmp_path / "farm.ttl", CONCEPTS))
    expect(page.get_by_text("8 concepts · 6 links")).to_be_visible()
    page.get_by_role("button", name="Add this list").dblclick()
    expect(tree_row(page, "Animals")).to_be_visible()

    go_to(page, "Add terms")
    page.get_by_text("Type them").click()
    page.get_by_role("textbox", name="New terms").fill(
        "dog\nsheep dog: a dog that herds sheep\ntower crane\nmallet\ncolor chart"
    )
    press(page, "Add these terms")
    expect(page.get_by_role("row").filter(has_text="dog")).to_contain_text("already there, as Dogs")
    press(page, "Go to Review")

    card = page.get_by_label("Proposal")
    expect(card.locator("h2")).to_have_text("color chart is already there, as Colour charts?")
    page.keyboard.press("a")
    expect(page.locator(".next")).to_contain_text("→", timeout=90_000)
    turn_to(page, "sheep dog")
    expect(card.locator("h2")).to_have_text("sheep dog is a kind of Dogs?")
    for evidence in ("a dog that herds sheep", "Animals that bark", "Pets"):
        expect(page.get_by_label("Evidence")).to_contain_text(evidence)
    page.keyboard.press("r")
    press(page, "Take back the rejection of Dogs")
    expect(card.locator("h2")).to_have_text("sheep dog is a kind of Dogs?")
    page.keyboard.press("a")

    turn_to(page, "tower crane")
    page.keyboard.type("pcrane")
    page.get_by_role("option").filter(has_text="Cranes").filter(has_text="Tools").click()
    turn_to(page, "mallet")
    page.keyboard.type("phamers\n")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean “Hammers”?")
    page.get_by_role("option", name="Did you mean Hammers").click()
    expect(page.get_by_text("4 of 4 placed")).to_be_visible()

    press(page, "Look at the tree")
    page.get_by_label("Find a concept").fill("sheep")
    page.keyboard.press("Enter")
    concept = page.get_by_label("Concept", exact=True)
    expect(concept.locator("h3")).to_have_text("sheep dog")
    page.wait_for_url(re.compile("concept=.*sheep"))
    page.keyboard.type("eherding dog\n")
    expect(tree_row(page, "herding dog")).to_be_visible()
    page.keyboard.type("ccollie\n")
    expect(tree_row(page, "collie")).to_contain_text("new")
    page.reload()
    expect(concept.locator("h3")).to_have_text("herding dog")

    tree_row(page, "Pets").locator(".name").click()
    expect(tree_row(page, "Dogs")).to_have_count(2)
    page.wait_for_url(re.compile("concept=.*pet"))  # the tree does not wait for the server, which sets the address
    page.go_back()
    expect(concept.locator("h3")).to_have_text("herding dog")
    tree_row(page, "Dogs").last.locator(".name").click()
    page.keyboard.type("mtools\n")  # only the link to Pets goes
    expect(concept).not_to_contain_text("Pets")
    expect(concept).to_contain_text("Tools")
    expect(concept).to_contain_text("Animals")
    page.keyboard.press("z")
    expect(concept).to_contain_text("Pets")
    page.get_by_label("Find a concept").fill("mallet")
    page.get_by_role("option", name="mallet").click()
    expect(concept.locator("h3")).to_have_text("mallet")
    page.get_by_role("button", name="Drop").dblclick()
    expect(tree_row(page, "mallet")).to_have_count(0)

    go_to(page, "Changes")
    expect(page.get_by_text("4 changed concepts")).to_be_visible()
    press(page, "Export")
    expect(page.get_by_role("button", name="HTML")).to_be_visible()
    page.get_by_label("Base URI").fill("https://example.org/new/")
    page.get_by_text("Only the changes").click()
    expect(page.get_by_role("button", name="HTML")).to_have_count(0)  # so the server has both choices
    turtle = download(page.get_by_role("button", name="SKOS").first).read_text()
    assert "https://example.org/new/" in turtle
    assert "lifting-crane" in turtle
    assert "Hammers" not in turtle
    page.keyboard.press("Escape")

    press(page, "farm")
    press(page, "Upload a new list or version")
    upload("Vocabulary", write_skos(tmp_path / "farm.ttl", CONCEPTS | {"cat": ("Cats", ["animal"], "")}))
    expect(page.get_by_text("This becomes its new version")).to_be_visible()
    press(page, "Make the new version")
    expect(page.get_by_role("row").filter(has_text="Cats")).to_contain_text("added")
    go_to(page, "Changes")
    expect(page.get_by_text("4 changed concepts")).to_be_visible()


@pytest.mark.slow
def test_missing_terms_are_ticked_and_explore_gives_verdicts_on_uris(page, serve, workspace, download, tmp_path):
    workspace.taxonomies.add("farm", write_skos(tmp_path / "farm.ttl", CONCEPTS))
    url = serve(workspace.path)
    page.goto(f"{url}/taxonomy?stage=add")
    missing = page.get_by_label("Missing terms")
    missing.get_by_text("barn", exact=True).click()
    expect(missing.get_by_text("tool", exact=True)).to_have_count(0)
    page.get_by_role("button", name="Add 1 term").dblclick()
    expect(page.get_by_label("Proposal")).to_have_attribute("data-term", "barn", timeout=90_000)

    page.goto(f"{url}/?term=barn&candidate=tool")
    press(page, "✓ Accept")
    expect(page.get_by_text("In the taxonomy “farm”: accepted.")).to_be_visible()
    page.goto(f"{url}/?term=dog&candidate=tool")
    press(page, "✗ Reject")
    expect(page.get_by_text("In the taxonomy “farm”: rejected.")).to_be_visible()
    assert workspace.taxonomies.show("farm").set_index("term").loc["barn", "parents"] == [f"{BASE}tool"]

    page.goto(f"{url}/taxonomy?stage=changes")
    press(page, "Take back")
    expect(page.get_by_text("0 rejections")).to_be_visible()
    press(page, "Export")
    sheet = pd.read_csv(download(page.get_by_role("button", name="CSV")))
    assert "barn" in sheet.to_numpy()

    page.goto(download(page.get_by_role("button", name="HTML")).rename(tmp_path / "farm.html").as_uri())
    expect(tree_row(page, "Animals")).to_be_visible()
    expect(tree_row(page, "barn")).to_have_count(0)
    page.get_by_label("Find a concept").fill("ba")
    page.get_by_role("option", name="barn").click()
    expect(tree_row(page, "barn")).to_have_attribute("aria-selected", "true")
