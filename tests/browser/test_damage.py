import json

import pytest
from playwright.sync_api import expect

from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.workspace import removal


def columns(page):
    return page.locator(".column:has(.word) h3")


@pytest.mark.slow
def test_deleting_and_damaging_open_runs_leaves_the_pages_and_the_comparison(page, visit, serve, workspace, runs):
    workspace.comparisons.save(Selection(workspace, View(term="cat")).as_comparison("Monday", "Look here"))
    pinned = json.dumps([run.id for run in runs.values()])
    page.goto(f"{serve(workspace.path)}/?term=cat&candidate=animal&runs={pinned}")
    expect(columns(page)).to_have_text(["LM-Measure", "ClogP", "SDSN"])
    removal.remove(workspace.library, runs["sdsn"].id, {})
    expect(columns(page)).to_have_text(["LM-Measure", "ClogP"])
    expect(page.get_by_text("Deleted since this view was made")).to_be_visible()

    (workspace.path / "runs" / runs["clogp"].id / "tables.duckdb").write_bytes(b"cut off")
    landmarks = {
        "Overview": "Show the test split",
        "Leaderboard": "Leaderboard as LaTeX",
        "Pair": "a kind of “cat”?",
        "Present": "Start presenting",
        "Term": "Gold hypernyms",
    }
    for title, landmark in landmarks.items():
        visit(title)
        expect(page.get_by_text(landmark).first).to_be_visible()
        expect(page.get_by_role("alert").filter(has_text="ClogP cannot be used")).to_be_visible()
    expect(columns(page)).to_have_text(["LM-Measure"])
    answers = workspace.query("cat", "farm", top=1).set_index("method")
    assert answers["candidate"]["lm-measure"] == "animal"
    assert "damaged" in answers["unanswered_because"]["clogp"]

    page.get_by_role("button", name="Build what is damaged again").click()
    expect(columns(page)).to_have_text(["LM-Measure", "ClogP"])
    assert workspace.comparisons.get("Monday").notes == "Look here"

    (workspace.path / "corpora" / runs["clogp"].corpus.id / "tables.duckdb").unlink()
    page.reload()
    expect(page.get_by_role("alert").filter(has_text="Add it again").first).to_be_visible()
    page.get_by_role("button", name="Go to the Data page").click()
    page.get_by_text("Disk").click()
    expect(page.get_by_text("LM-Measure on farm")).to_be_visible()
