import re

import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace


def press(page, name):
    page.get_by_role("button", name=name).click()


@pytest.mark.slow
def test_a_folder_with_bad_files_is_added_and_lists_them(page, upload, serve, samples, tmp_path):
    lines = (samples / "corpus.txt").read_text().splitlines()
    folder = tmp_path / "reports"
    for year, part in (("2023", lines[:150]), ("2024", lines[150:300])):
        (folder / year).mkdir(parents=True)
        (folder / year / "index.html").write_text("<h1>Harvest</h1>" + "".join(f"<p>{line}</p>" for line in part))
    (folder / "notes.md").write_text("# Sheds\n\nA **scythe** is a tool.\n")
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    (folder / "broken.zip").write_bytes(b"PK\3\4 cut short")
    (folder / "broken.xlsx").write_bytes(b"PK\3\4 cut short")
    for number in range(10):
        (folder / f"scan {number}.pdf").write_bytes(b"%PDF-1.7 cut short")

    page.goto(f"{serve(tmp_path / 'workspace')}/data")
    page.get_by_text("A whole folder").click()
    upload("A folder", folder)
    expect(page.get_by_role("row").filter(has_text=lines[0])).to_contain_text("2023/index.html, Harvest")
    expect(page.get_by_role("row").filter(has_text="scan 0.pdf")).to_be_visible()
    press(page, "Add this corpus")

    expect(page.get_by_text("12 files left out of reports")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="broken.zip")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text=".pdf")).to_have_count(10)
    workspace = Workspace(tmp_path / "workspace")
    assert len(workspace.left_out("reports")) == 12
    assert list(workspace.queue.state.uploads.iterdir()) == []

    page.locator(".st-key-data-sections").get_by_text("Disk").click()
    expect(page.get_by_text("The workspace takes")).to_be_visible()
    expect(page.get_by_text("12 files left out of reports")).to_have_count(1)  # the jobs' list stays until all is drawn
    page.get_by_text("12 files left out of reports").click()
    expect(page.get_by_role("row").filter(has_text="scan 0.pdf")).to_be_visible()


@pytest.mark.slow
def test_a_corpus_is_extended_and_rebuilt_while_a_link_keeps_its_run(page, upload, serve, samples, tmp_path):
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    (old_run,) = workspace.build("farm", "patterns")["run"]
    old_corpus = workspace.id_of("corpora", "farm")
    (tmp_path / "more.md").write_text(
        "# Herds\n\nAnimals such as yaks graze. The yak and other animals rest. A yak is an animal."
    )
    site = serve(workspace.path)

    page.goto(f"{site}/data")
    page.locator(".st-key-data-sections").get_by_text("Add text").click()
    page.get_by_role("combobox", name="Add to").click()
    page.get_by_role("option", name="farm").click()
    upload("Documents", tmp_path / "more.md")
    press(page, "Add to farm")
    expect(page.get_by_text("is now called farm-v1")).to_be_visible()
    expect(page.get_by_role("button", name="Rebuild")).to_be_visible()

    page.goto(f"{site}/?term=dog")
    expect(page.get_by_text("This is farm-v1, an earlier version of farm.")).to_be_visible()
    press(page, "Rebuild on the new version")
    expect(page).to_have_url(re.compile(workspace.id_of("corpora", "farm")))
    expect(page.get_by_text("Patterns", exact=True).first).to_be_visible()
    expect(page.get_by_text("earlier version")).to_have_count(0)

    page.goto(f'{site}/?term=bus&corpus={old_corpus}&runs=["{old_run}"]')
    expect(page.get_by_role("button", name="Show the new version")).to_be_visible()
    expect(page.get_by_text("vehicle", exact=True).first).to_be_visible()
    expect(page.get_by_text("Deleted since")).to_have_count(0)
    assert workspace.query("yak", corpus="farm")["candidate"][0] == "animal"
