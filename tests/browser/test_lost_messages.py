"""A page catches up with the server, whichever messages come late or fail to arrive."""

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

pytestmark = pytest.mark.slow


class LossyLine:
    """Counts the draws of the whole page, and loses the messages of the next `times` for which `loses` holds."""

    def __init__(self, page):
        self.draws = 0
        self.polls = 0
        self.loses = None
        self.times = 1
        self.holds_actions = False
        self._held = []
        self._is_drawing = False
        page.route_web_socket("**/_stcore/stream", self._connect)

    def release_actions(self):
        self.holds_actions = False
        for frame in self._held:
            self._server_end.send(frame)

    def _connect(self, browser_end):
        self._server_end = browser_end.connect_to_server()
        self._server_end.on_message(lambda frame: self._pass_on(frame, browser_end))
        browser_end.on_message(self._request)

    def _request(self, frame):
        if self.holds_actions and not BackMsg.FromString(frame).rerun_script.is_auto_rerun:
            self._held.append(frame)
        else:
            self._server_end.send(frame)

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


def test_drawing_again_does_not_undo_what_the_lost_draw_changed(page, site):
    line = open_and_settle(page, site)
    line.loses = lambda message: True
    page.locator(".column").first.get_by_role("button", name="animal", exact=True).click()
    expect(page.get_by_label("Find a candidate")).to_have_value("animal")


def test_a_click_counts_though_a_poll_has_overtaken_it(page, site):
    line = open_and_settle(page, site)
    line.holds_actions = True
    page.locator(".st-key-explore-sections").get_by_text("List").click()
    wait_for_polls(page, line, 3)
    line.release_actions()
    expect(page.get_by_label("Paste terms")).to_be_visible()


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
