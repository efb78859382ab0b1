import csv
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace


@pytest.fixture
def open_data(page, serve):
    return lambda folder: page.goto(f"{serve(folder)}/data")


def turn_to(page, section):
    page.locator(".st-key-data-sections").get_by_text(section).click()


def press(place, name):
    place.get_by_role("button", name=name).click()


def choose(page, label, option):
    menu = page.get_by_role("combobox", name=label)
    menu.wait_for()
    # A fold that is still opening scrolls, and that closes its menus.
    page.wait_for_function("[...document.querySelectorAll('details')].every((fold) => !fold.getAnimations().length)")
    menu.click()
    page.get_by_role("option", name=option, exact=True).click()


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")


def untick(page, *titles):
    for title in titles:
        page.get_by_test_id("stCheckbox").get_by_text(title, exact=True).click()


def job(page, title):
    return page.locator("[class*=st-key-job-]").filter(has_text=title)


def test_an_empty_workspace_leads_from_a_table_to_results(page, upload, open_data, samples, tmp_path):
    lines = ["**Café** <b>![x](http://127.0.0.1:1/x.png)", *(samples / "corpus.txt").read_text().splitlines()[:300]]
    with (tmp_path / "tickets.csv").open("w", encoding="cp1252", newline="") as file:
        rows = [
            (f"T{number}", f"{line}\nBest regards, Ann", "It was all put right") for number, line in enumerate(lines)
        ]
        csv.writer(file).writerows([("ticket", "problem", "answer"), *rows])
    open_data(tmp_path / "empty")
    expect(page.get_by_text("Start with your text.")).to_be_visible()
    upload("Text files", tmp_path / "tickets.csv")
    expect(page.get_by_role("alert")).to_contain_text("Choose the file's encoding under “Encoding”")
    choose(page, "Encoding", "windows-1252")
    expect(page.get_by_role("alert")).to_contain_text("say which columns hold the text")
    choose(page, "Text columns", "problem")
    page.keyboard.press("Escape")
    expect(page.get_by_text("300 repeated lines")).to_be_visible()
    choose(page, "Id column", "ticket")
    expect(page.get_by_role("row").filter(has_text=lines[0])).to_contain_text("T0")
    type_in(page, "Subject", "farming")
    press(page, "Add this corpus")

    press(page, "Choose methods")
    untick(page, "Consensus", "LM-Measure", "SDSN")
    expect(page.get_by_text("SDSN: 50 s")).to_have_count(0)
    expect(page.get_by_text("Roughly")).to_be_visible()
    press(page, "Start building")
    expect(job(page, "ClogP on tickets")).to_contain_text("Done")
    workspace = Workspace(tmp_path / "empty")
    corpus = workspace.library.corpus(workspace.id_of("corpora", "tickets"))
    assert corpus.subject == "farming"
    assert corpus.artifact.facts["repeats"] == 300
    assert "café" in corpus.ids
    assert list(workspace.queue.state.uploads.iterdir()) == []
    press(page, "Explore them")
    expect(page.get_by_text("ClogP", exact=True).first).to_be_visible()
    assert f"corpus={corpus.id}" in page.url


@pytest.mark.slow
def test_a_gold_set_and_vectors_are_previewed_added_and_offered(page, upload, open_data, workspace, samples, tmp_path):
    files = {
        "Validation terms": "dog\tConcept\n",
        "Validation hypernyms": "animal\tpet\n",
        "Test terms": "cat\tConcept\nParis\tEntity\n",
        "Test hypernyms": "animal\ncity\n",
        "Candidates": "animal\npet\ncity\n",
    }
    open_data(workspace.path)
    turn_to(page, "Add a gold set")
    page.get_by_text("SemEval’s two files").click()
    for label, content in files.items():
        upload(label, {"name": f"{label}.txt", "mimeType": "text/plain", "buffer": content.encode()})
    expect(page.get_by_role("row").filter(has_text="dog")).to_contain_text("animal; pet")
    expect(page.get_by_text("3 candidates")).to_be_visible()
    press(page, "Add this gold set")
    expect(page.get_by_text("gold is added")).to_be_visible()
    gold = workspace.library.gold(workspace.id_of("golds", "gold"))
    assert [(entry.term, entry.kind) for entry in gold.splits["test"]] == [("cat", "concept"), ("paris", "entity")]

    page.get_by_text("One table to split").click()
    upload("Whole table", samples / "validation.tsv")
    expect(page.get_by_role("heading", name=re.compile("(Validation|Test): [67] terms"))).to_have_count(2)

    turn_to(page, "Add vectors")
    (tmp_path / "glove.txt").write_text("dog 0.25 1 0\nanimal 1 1 0\n")
    upload("Vector file", tmp_path / "glove.txt")
    expect(page.get_by_role("row").filter(has_text="dog")).to_contain_text("0.250 1.000 0.000")
    press(page, "Add these vectors")
    expect(job(page, "Add the vectors glove")).to_contain_text("Done")
    turn_to(page, "Add vectors")
    (tmp_path / "cut.vec").write_text("9 2\n" + "".join(f"{word} 1 2\n" for word in "abcdefg"))
    upload("Vector file", tmp_path / "cut.vec")
    press(page, "Add these vectors")
    expect(job(page, "Add the vectors cut")).to_contain_text("has 7 vectors, but its first line says 9")
    turn_to(page, "Build")
    choose(page, "Word vectors", "glove")
    expect(page.get_by_text("looking up vectors")).to_be_visible()


@pytest.mark.slow
def test_one_workbook_gives_each_split_from_a_sheet_of_its_own(page, upload, open_data, tmp_path):
    sheets = {
        "tune": {"term": ["dog"], "hypernym": ["animal"]},
        "judge": {"term": ["saw"], "hypernym": ["tool"]},
        "pets": {"term": ["cat", "cow"], "candidate": ["pet", "pet"], "label": [9, 2]},
        "trees": {"term": ["oak", "ivy"], "candidate": ["tree", "tree"], "label": [10, 1]},
        "fish": {"term": ["cod", "seal"], "candidate": ["fish", "fish"], "label": [10, 0]},
    }
    workbook = tmp_path / "labels.xlsx"
    with pd.ExcelWriter(workbook) as writer:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    workspace = Workspace(tmp_path / "empty")
    open_data(workspace.path)

    turn_to(page, "Add a gold set")
    upload("Validation table", workbook)
    upload("Test table", workbook)
    choose(page, "Test sheet", "judge")
    expect(page.get_by_role("row").filter(has_text="saw")).to_be_visible()
    press(page, "Add this gold set")
    expect(page.get_by_text("gold is added")).to_be_visible()
    gold = workspace.library.gold(workspace.id_of("golds", "gold"))
    assert [entry.term for entry in gold.splits["validation"]] == ["dog"]
    assert [entry.term for entry in gold.splits["test"]] == ["saw"]

    turn_to(page, "Add a pair set")
    for split, sheet in {"Train": "pets", "Validation": "trees", "Test": "fish"}.items():
        upload(f"{split} pairs", workbook)
        choose(page, f"{split} sheet", sheet)
        expect(page.get_by_role("heading", name=f"{split}: 2 graded pairs")).to_be_visible()
    press(page, "Add this pair set")
    expect(page.get_by_text("Nothing is evaluated on this pair set yet.")).to_be_visible()
    pair_set = workspace.library.pair_set(workspace.id_of("pairs", "pairs"))
    assert pair_set.splits["train"].pairs == [("cat", "pet"), ("cow", "pet")]
    assert pair_set.splits["test"].pairs == [("cod", "fish"), ("seal", "fish")]


def test_questions_about_a_table_are_answered_in_its_form(page, upload, open_data, tmp_path):
    (tmp_path / "stock.csv").write_text("sku,price\n" + "".join(f"K{n},{n}.5\n" for n in range(1500)))
    (tmp_path / "stock.txt").write_text("".join(f"{n}\n" for n in range(1500)))
    (tmp_path / "birds.csv").write_text(
        "Bird,Family,Link\nWren,Songbird,up\nWren,Nest,beside\nTeal,Duck,up\nKite,Raptor,up\nSwift,Air,beside\n"
    )
    workspace = Workspace(tmp_path / "empty")
    alert = page.get_by_role("alert")
    open_data(workspace.path)
    upload("Text files", tmp_path / "stock.csv")
    choose(page, "Text columns", "price")
    page.keyboard.press("Escape")
    expect(alert).to_contain_text("holds ids or numbers")
    expect(page.get_by_role("button", name="Add this corpus")).to_have_count(0)
    page.reload()
    upload("Text files", tmp_path / "stock.txt")
    expect(alert).to_contain_text("only numbers")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("stock")
    expect(page.get_by_role("button", name="Add this corpus")).to_have_count(0)

    turn_to(page, "Add a gold set")
    page.get_by_text("One table to split").click()
    upload("Whole table", tmp_path / "birds.csv")
    expect(alert).to_contain_text("could be a header")
    choose(page, "Header", "Line 1: Bird, Family, Link")
    choose(page, "Term column", "Bird")
    expect(alert).to_contain_text("Answer with “Hypernym columns”")
    choose(page, "Hypernym columns", "Family")
    page.keyboard.press("Escape")
    expect(alert).to_contain_text("say which pairs are true")
    choose(page, "Verdict column", "Link")
    expect(alert).to_contain_text("Answer with “True verdicts”")
    choose(page, "True verdicts", "up")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Left out 2 of 5 rows")).to_be_visible()
    press(page, "Add this gold set")
    expect(page.get_by_text("gold is added")).to_be_visible()
    gold = workspace.library.gold(workspace.id_of("golds", "gold"))
    pairs = {entry.term: entry.hypernyms for entries in gold.splits.values() for entry in entries}
    assert pairs == {"wren": ("songbird",), "teal": ("duck",), "kite": ("raptor",)}
    assert gold.scorer == "textbook"


@pytest.mark.slow
def test_a_job_is_cancelled_and_resumed_and_protects_its_corpus(page, open_data, workspace):
    open_data(workspace.path)
    untick(page, "Consensus", "ClogP", "SDSN")
    page.get_by_text("Settings (optional)").click()
    type_in(page, "epochs", "many")
    expect(page.get_by_role("alert")).to_contain_text("epochs must be a number")
    type_in(page, "epochs", "60")
    press(page, "Start building")
    training = job(page, "LM-Measure on farm")
    training.get_by_role("button", name="Details").click()
    expect(page.get_by_text("Loss (lower is better)")).to_be_visible()
    page.keyboard.press("Escape")
    expect(training).to_contain_text("left")
    press(training, "Cancel")
    expect(training).to_contain_text("Cancelled")
    press(training, "Resume")
    expect(training).to_contain_text("Running")
    turn_to(page, "Disk")
    press(page.locator("[class*=st-key-stored-]").first, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("“LM-Measure on farm” is using this")


def test_deleting_names_what_depends_on_it_and_waits_for_a_yes(page, open_data, workspace, runs):
    library = workspace.library
    saved = {"params": {}, "notes": "", "runs": [runs["sdsn"].id], "gold": ""}
    library.catalog.put("comparisons", "For *Monday*", saved)
    open_data(workspace.path)
    turn_to(page, "Disk")
    row = page.locator(f".st-key-stored-{workspace.id_of('golds', 'kinds')}")
    dialog = page.get_by_role("dialog")
    press(row, "Delete")
    expect(dialog.get_by_role("listitem")).to_have_text(["SDSN on farm", "For *Monday*"])
    press(dialog, "Keep")
    expect(dialog).to_have_count(0)
    assert len(library.runs()) == 3
    press(row, "Delete")
    press(dialog, "Delete")
    expect(row).to_have_count(0)
    assert [run.spec.maker for run in library.runs()] == ["lm-measure", "clogp"]
    press(page.locator(f".st-key-stored-{runs['sdsn'].corpus.id}"), "Delete")
    press(dialog, "Delete")
    expect(page.get_by_text("Start with your text.")).to_be_visible()
    assert library.runs() == []
