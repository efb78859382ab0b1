import re
import shutil
from dataclasses import replace

from playwright.sync_api import expect

from kindof.app.state.selection import Selection
from kindof.app.state.view import View


def test_a_comparison_is_saved_presented_and_exported_as_a_file_that_works_offline(
    page, serve, workspace, download, drag, tmp_path
):
    def listed(term, alpha, top=15):
        return list(workspace.query(term, "farm", "lm-measure", alpha=alpha, top=top)["candidate"])

    notes = "</script><b>Look</b> at the fruit"
    words = page.locator('[data-method="lm-measure"] .word')
    page.goto(f'{serve(workspace.path)}/present?pinned=["cat","plum"]')
    page.get_by_role("textbox", name="Name").fill("For Monday")
    page.get_by_role("textbox", name="Notes").fill(notes)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    page.goto(f"{serve(workspace.path)}/present")  # another server
    page.get_by_role("combobox", name="Comparison").click()
    page.get_by_role("option", name="For Monday").click()
    expect(page.get_by_role("textbox", name="Notes")).to_have_value(notes)
    page.get_by_role("button", name="Start presenting").click()
    expect(words).to_have_text(listed("cat", None, 10))
    page.keyboard.press("ArrowRight")
    expect(words).to_have_text(listed("plum", None, 10))
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Export").click()
    file = shutil.copy(download(page.get_by_role("button", name="Download the report")), tmp_path / "report.html")
    assert "says report" not in file.read_text("utf-8")
    assert "says report" in workspace.report("For Monday", sentences=True)
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.get_by_text(notes)).to_be_visible()
    page.get_by_role("button", name="plum").click()
    drag(page.get_by_role("slider", name="α of LM-Measure").first, 0)
    expect(words).to_have_text(listed("plum", 1))
    figure = workspace.evaluate("farm", "kinds", "lm-measure", alpha=1)["MAP"][0]
    cells = page.get_by_role("region", name="Leaderboard").locator('[data-method="lm-measure"] td')
    expect(cells.nth(2)).to_have_text(f"{figure:.2f}")
    expect(page.get_by_role("img", name="Precision by").locator(".point").first).to_be_attached()
    expect(page.get_by_role("region", name="How this was made")).to_contain_text("dim=24")


def test_a_comparison_that_someone_else_changed_is_not_overwritten(page, serve, workspace):
    comparisons = workspace.comparisons
    first = Selection(workspace, View(term="cat")).as_comparison("Monday", "first")
    comparisons.save(first)
    page.goto(f"{serve(workspace.path)}/present?comparison=Monday")
    page.get_by_role("textbox", name="Notes").fill("mine")
    comparisons.save(replace(first, notes="theirs"), over=first)
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_role("alert")).to_contain_text("Someone changed")
    page.get_by_role("textbox", name="Name").fill("Tuesday")
    page.keyboard.press("Enter")
    page.get_by_role("button", name=re.compile("Save$")).click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    notes = {name: comparison.notes for name, comparison in comparisons.all().items()}
    assert notes == {"Monday": "theirs", "Tuesday": "mine"}

    page.get_by_role("textbox", name="Notes").fill("mine again")
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_role("textbox", name="Name")).to_have_value("")
    assert list(comparisons.all()) == ["Monday"]
