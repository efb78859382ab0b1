import re
import shutil
from dataclasses import replace

import pypdfium2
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
    page.get_by_role("textbox", name="Note on plum").fill("*Ripe* <i>now</i>")
    expect(page.get_by_role("heading", name="plum")).to_be_visible()  # the slides follow the note
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    page.goto(f"{serve(workspace.path)}/present")  # another server
    page.get_by_role("combobox", name="Comparison").click()
    page.get_by_role("option", name="For Monday").click()
    expect(page.get_by_role("textbox", name="Notes")).to_have_value(notes)
    page.get_by_role("button", name="Start presenting").click()
    expect(words).to_have_text(listed("cat", None, 10))
    slider = page.get_by_role("slider", name="α of LM-Measure")
    home = slider.input_value()
    slider.click()  # in the middle, where it is at home
    page.keyboard.press("ArrowRight")
    expect(page.locator(".term-note")).to_have_text("*Ripe* <i>now</i>")
    expect(words).to_have_text(listed("plum", None, 10))
    expect(slider).to_have_value(home)
    other_slider = page.get_by_role("slider", name="α of ClogP")
    other_home = int(other_slider.input_value())
    page.keyboard.type("2++-")
    expect(other_slider).to_have_value(str(other_home + 1))
    page.keyboard.press("-")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Export").click()
    file = shutil.copy(download(page.get_by_role("button", name="Download the report")), tmp_path / "report.html")
    assert "says report" not in file.read_text("utf-8")
    assert "says report" in workspace.report("For Monday", sentences=True)
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.get_by_text(notes)).to_be_visible()
    titles = ["Recommendation", "Notes", "cat is a kind of …", "plum is a kind of …", "Metrics"]
    expect(page.get_by_role("heading", level=2)).to_have_text(titles)
    expect(page.get_by_text("dim=24").first).to_be_hidden()
    expect(page.locator(".chart .point").first).to_be_attached()
    printed = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4"))]
    assert [text.split()[0] for text in printed[:4]] == ["For", "cat", "plum", "Metrics"]
    assert "*Ripe* <i>now</i>" in printed[0]
    assert "dim=24" in printed[-1]

    plum = page.get_by_role("region", name="plum")
    drag(plum.get_by_role("slider", name="α of LM-Measure"), 0)
    expect(plum.locator(words)).to_have_text(listed("plum", 1))
    figure = workspace.evaluate("farm", "kinds", "lm-measure", alpha=1)["MAP"][0]
    cells = page.get_by_role("region", name="Leaderboard").locator('[data-method="lm-measure"] td')
    expect(cells.nth(2)).to_have_text(f"{figure:.2f}")
    expect(page.get_by_role("img", name="Precision by").locator(".point").first).to_be_attached()


def test_unsaved_notes_on_terms_outlast_a_reload_and_their_terms_removal(page, site):
    note = page.get_by_role("textbox", name="Note on cat")
    page.goto(f'{site}/present?pinned=["cat","plum"]')
    page.wait_for_function("sessionStorage.getItem('kindof drafts')")
    note.fill("Still typing")
    page.goto(f'{site}/present?pinned=["plum"]')
    expect(page.get_by_role("textbox", name="Note on plum")).to_be_visible()
    page.goto(f'{site}/present?pinned=["cat"]&presenting=true')
    expect(page.locator(".term-note")).to_have_text("Still typing")
    page.keyboard.press("Escape")
    expect(note).to_have_value("Still typing")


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
