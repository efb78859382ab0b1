"""A page catches up with the server, whichever of the server's messages fail to arrive."""

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

pytestmark = pytest.mark.slow


class LossyLine:
    """Counts the draws of the whole page, and loses the messages of the next `times` for which `loses` holds."""

    def __init__(self, page):
        self.draws = 0
        self.polls = 0
        self.loses = None
        self.times = 1
        self._is_drawing = False
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, browser_end):
        browser_end.connect_to_server().on_message(lambda frame: self._pass_on(frame, browser_end))

    def _pass_on(self, frame, browser_end):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self._is_drawing = not message.metadata.run.fragment_ids
            self.draws += self._is_drawing
            self.polls += not self._is_drawing
        if not (self._is_drawing and self.loses and self.loses(message)):
            browser_end.send(frame)
        if self._is_drawing and self.loses and message.HasField("script_finished"):
            self.times -= 1
            if not self.times:
                self.loses = None


def open_and_settle(page, site):
    line = LossyLine(page)
    page.goto(f"{site}/?term=cat")
    expect(page.locator(".column").first).to_contain_text("animal")
    expect(page.get_by_text("Loading…")).to_have_count(0)  # or the page would be drawn again anyway
    wait_for_polls(page, line, 2)
    return line


def wait_for_polls(page, line, count):
    wanted = line.polls + count
    for _ in range(300):
        if line.polls >= wanted:
            return
        page.wait_for_timeout(100)
    pytest.fail("the page has stopped polling")


@pytest.mark.parametrize("times", [1, 2])
def test_a_draw_that_is_lost_is_made_again(page, site, times):
    line = open_and_settle(page, site)
    line.times = times
    line.loses = lambda message: True
    page.get_by_role("combobox", name="Term").fill("plum")
    page.keyboard.press("Enter")
    expect(page.locator(".column").first).to_contain_text("fruit")
    page.wait_for_url(lambda url: "term=plum" in url)


def test_polls_that_have_stopped_start_again(page, site, built):
    line = open_and_settle(page, site)
    line.loses = lambda message: message.HasField("auto_rerun")
    built.library.catalog.path.touch()  # the next poll draws the page again
    wait_for_polls(page, line, 4)
    assert line.loses is None


def test_a_page_that_has_lost_nothing_is_left_alone(page, site):
    line = open_and_settle(page, site)
    draws = line.draws
    wait_for_polls(page, line, 12)  # longer than the page bears silence
    assert line.draws == draws
