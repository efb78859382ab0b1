"""A real server, and headless Chromium."""

import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

KINDOF = str(Path(sys.executable).with_name("kindof"))
# The page of each section that has a button of its own.
PAGE_OF = {
    **dict.fromkeys(("Term", "Pair", "List"), "Explore"),
    **dict.fromkeys(
        ("Overview", "Judge", "Leaderboard", "By frequency", "Two runs", "By corpus size", "Grades"), "Evaluate"
    ),
    **dict.fromkeys(("Add text", "Add a gold set", "Add a pair set", "Add vectors", "Build", "Jobs", "Disk"), "Data"),
}
THUMB_WIDTH = 16  # of a slider, in pixels
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium_path():
    names = (os.environ.get("KINDOF_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    installed = [shutil.which(name) for name in names if shutil.which(name)]
    if not installed:
        reason = "needs Chromium on the PATH, or in KINDOF_CHROMIUM"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return installed[0]


@pytest.fixture(scope="session")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


def _wait_until_listening(process, port):
    """Gives up after a minute, or if the server ends."""
    for _ in range(600):
        with socket.socket() as client:
            if process.poll() is not None or client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)


@contextmanager
def _serving(folder, command, options):
    """Gives the links that the server prints, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free_port = probe.getsockname()[1]
    # Of an option that is given twice, the later one counts.
    arguments = [*command, "--no-browser", "--port", str(free_port), "--workspace", str(folder), *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = "".join(takewhile(lambda line: not line.startswith("Workspace:"), process.stdout))
            links = re.findall(r"http://\S+", printed)
            assert links, "the server did not start"
            _wait_until_listening(process, urlsplit(links[0]).port)
            yield links
        finally:
            process.terminate()


def _cookie_from(link):
    """The cookie that a browser gets by opening a link, as Playwright takes it."""
    parts = urlsplit(link)
    with closing(http.client.HTTPConnection(parts.netloc)) as connection:
        connection.request("GET", f"/?{parts.query}")
        header = connection.getresponse().getheader("Set-Cookie")
    name, value = header.partition(";")[0].split("=")
    return {"name": name, "value": value, "url": f"http://{parts.netloc}", "httpOnly": True}


@pytest.fixture(scope="session")
def owners_cookies():
    """By address, the cookie of each unshared server that has been started."""
    return {}


@pytest.fixture(scope="session")
def serving(browser, owners_cookies):
    """Makes a context in which `kindof serve`, or another `command`, runs on a folder.

    An unshared server gives its bare address, and `page` is let in as its owner. With `sign_in=False`, and for a shared
    server, it gives the links as they are printed.
    """

    @contextmanager
    def start(folder, *options, command=(KINDOF, "serve"), sign_in=True):
        with _serving(folder, command, options) as links:
            if sign_in and "--share" not in options:
                cookie = _cookie_from(links[0])
                owners_cookies[cookie["url"]] = cookie
                for context in browser.contexts:
                    context.add_cookies([cookie])
                links = [cookie["url"]]
            yield links

    return start


@pytest.fixture(scope="session")
def site(built, serving):
    """The address of a server on the `built` workspace."""
    with serving(built.path) as (url,):
        yield url


@pytest.fixture
def serve(serving):
    """Starts a server on a folder, for this test."""
    with ExitStack() as stack:
        yield lambda folder: stack.enter_context(serving(folder))[0]


@pytest.fixture
def page(browser, owners_cookies):
    """Fails a test whose pages raise an error or ask anything of another host."""
    problems = []

    def check_host(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            problems.append(request.url)

    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_cookies(list(owners_cookies.values()))
        context.on("request", check_host)
        context.on("weberror", lambda error: problems.append(error.error))
        page = context.new_page()
        yield page
        assert page.get_by_test_id("stException").count() == 0
    assert problems == []


@pytest.fixture
def visit(page):
    """Clicks its way to a page, such as "Present", or to a section of one, such as "Judge"."""

    def go(title):
        page_title = PAGE_OF.get(title, title)
        name = page_title.lower()
        path = "/" if page_title == "Explore" else f"/{name}"
        if urlsplit(page.url).path != path:
            page.get_by_test_id("stTopNavLink").filter(has_text=page_title).click()
            page.wait_for_url(lambda address: urlsplit(address).path == path)
        if title in PAGE_OF:
            button = page.locator(f".st-key-{name}-sections").get_by_role("radio", name=title, exact=True)
            button.click()
            expect(button).to_be_checked()

    return go


@pytest.fixture(scope="session")
def box_of():
    """As `bounding_box`, which gives None for an element that is drawn anew between finding and measuring it."""

    def measure(locator):
        while not (box := locator.bounding_box()):
            expect(locator).to_be_visible()
        return box

    return measure


@pytest.fixture
def drag(page, box_of):
    """Presses a slider's thumb and moves it to a share of its track, without letting go."""

    def move(slider, share):
        slider.scroll_into_view_if_needed()
        box = box_of(slider)
        track_start = box["x"] + THUMB_WIDTH / 2
        track_width = box["width"] - THUMB_WIDTH
        share_now = int(slider.input_value()) / int(slider.get_attribute("max"))
        y = box["y"] + box["height"] / 2
        page.mouse.move(track_start + track_width * share_now, y)
        page.mouse.down()
        page.mouse.move(track_start + track_width * share, y, steps=5)

    return move


@pytest.fixture
def download(page):
    """Clicks a control and gives the path of the file that it saves."""

    def save(control):
        with page.expect_download() as started:
            control.click()
        return Path(started.value.path())

    return save


@pytest.fixture
def upload(page):
    """Gives a file to the upload box that has a label."""

    def give(label, path):
        box = page.get_by_test_id("stFileUploader").filter(has_text=label)
        with page.expect_response(lambda response: "/upload_file/" in response.url):
            box.locator("input[type=file]").set_input_files(path)
        # As a person would, let the page take in one file before giving it the next.
        page.wait_for_timeout(300)
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")

    return give
