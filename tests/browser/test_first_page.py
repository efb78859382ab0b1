"""What happens before Streamlit has started."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def start_streamlit(page, site):
    """Opens Explore with Streamlit's script held back, and gives the function that lets it through."""
    held = []
    page.route("**/static/js/index.*.js", lambda route: held.append(route), times=1)
    page.goto(f"{site}/?term=cat", wait_until="commit")
    expect(page.get_by_role("searchbox", name="Term")).to_have_value("cat")

    def start():
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()

    return start


def test_a_term_that_is_entered_before_the_page_is_drawn_is_answered(page, start_streamlit):
    page.get_by_role("searchbox", name="Term").fill("plum")
    page.keyboard.press("Enter")
    start_streamlit()
    expect(page.get_by_role("list", name="ClogP: candidates for plum")).to_be_visible()
    expect(page.get_by_role("combobox", name="Term")).to_have_value("plum")
    expect(page.get_by_role("searchbox")).to_have_count(0)


def test_typing_goes_on_in_the_pages_own_box(page, start_streamlit):
    page.get_by_role("searchbox", name="Term").fill("pl")
    start_streamlit()
    expect(page.get_by_role("list", name="ClogP: candidates for cat")).to_be_visible()
    expect(page.get_by_role("combobox", name="Term")).to_be_focused()
    page.keyboard.type("um\n")
    expect(page.get_by_role("list", name="ClogP: candidates for plum")).to_be_visible()


def test_the_box_goes_where_nothing_is_built(page, serve, tmp_path):
    page.goto(serve(tmp_path / "empty"))
    expect(page.get_by_text("Nothing is built yet")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_count(0)
