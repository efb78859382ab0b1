"""What one page shows or saves must not surprise on the next."""

import re

from playwright.sync_api import expect


def test_a_click_carries_the_gold_set_on_show_and_saving_carries_nothing(page, serve, workspace, samples):
    workspace.add_gold("swapped", validation=samples / "test.tsv", test=samples / "validation.tsv")
    url = serve(workspace.path)

    def go_to(title, gold):
        page.get_by_role("link", name=title).click()
        expect(page.get_by_role("button", name=f"farm · {gold}")).to_be_visible()
        expect(page.get_by_role("combobox", name="Gold set")).to_have_value(gold)
        expect(page.get_by_role("combobox", name="Scorer")).to_have_value("Textbook scorer")

    page.goto(f"{url}/present")
    page.get_by_role("textbox", name="Name").fill("Monday")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    go_to("Evaluate", "swapped")
    page.wait_for_url(f"{url}/evaluate")

    go_to("Present", "kinds")
    page.get_by_role("combobox", name="Comparison").click()
    page.get_by_role("option", name="Monday").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.get_by_role("link", name="Evaluate").click()
    expect(page.get_by_text("Showing the comparison “Monday”")).to_be_visible()
    page.get_by_role("button", name="Leave it").click()
    page.wait_for_url(f"{url}/evaluate?section=overview")
    expect(page.get_by_role("button", name="farm · swapped")).to_be_visible()

    page.locator(".card .word").first.click()
    page.wait_for_url(re.compile(rf"/\?gold={workspace.id_of('golds', 'swapped')}"))
    expect(page.get_by_role("button", name="farm · swapped")).to_be_visible()


def test_pasted_terms_outlast_a_reload(page, site):
    box = page.get_by_role("textbox", name="Paste terms")
    page.goto(f"{site}/list")
    page.wait_for_function("window.kindofPastedMounted")
    box.fill("cat\nplum")
    page.reload()
    expect(box).to_have_value("cat\nplum")
    expect(page.get_by_role("button", name="plum", exact=True)).to_be_visible()
