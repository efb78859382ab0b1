"""The owner's way in, from the first start to a reset of the token."""

import stat
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from kindof.app.server.token_file import TokenFile

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script and file modes")


@pytest.fixture
def state_folder(tmp_path, monkeypatch):
    """A state folder of this test's own, since other tests' servers need their token to stay."""
    monkeypatch.setenv("KINDOF_STATE", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture
def given_to_browser(tmp_path, monkeypatch):
    """Stands in for the user's browser. Waits for it to be started, and gives its address and its environment."""
    record = tmp_path / "record"
    script = tmp_path / "browser"
    script.write_text(f'#!/bin/sh\n(echo "$@"; env) > "{record}.part" && mv "{record}.part" "{record}"\n')
    script.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(script))

    def wait():
        deadline = time.monotonic() + 30
        while not record.exists():
            assert time.monotonic() < deadline, "no browser was started"
            time.sleep(0.05)
        return record.read_text().split("\n", 1)

    return wait


@pytest.mark.slow
def test_a_bookmark_outlives_the_server_and_the_browser(
    browser, chromium_path, serving, built, state_folder, given_to_browser, tmp_path
):
    def start_browser():
        return browser.browser_type.launch_persistent_context(tmp_path / "profile", executable_path=chromium_path)

    with serving(built.path, "--browser", sign_in=False) as (link,), start_browser() as context:
        url, token = link.split("/?token=")
        address, environment = given_to_browser()
        assert token not in address + environment
        redirect_page = Path(url2pathname(urlsplit(address).path))
        assert stat.S_IMODE(redirect_page.stat().st_mode) == 0o600

        page = context.new_page()
        page.goto(f"{url}/?term=cat")
        expect(page.get_by_text("open the link that `kindof serve`")).to_be_visible()
        page.goto(address, wait_until="commit")
        expect(page.get_by_role("link", name="Data")).to_be_visible()
        assert token not in page.url + str(context.cookies())
    assert not redirect_page.exists()

    same_port = ("--port", str(urlsplit(link).port))
    with serving(built.path, *same_port, sign_in=False) as (second_link,), start_browser() as context:
        assert second_link == link
        page = context.new_page()
        page.goto(f"{url}/?term=cat")
        expect(page.get_by_role("combobox", name="Term")).to_have_value("cat")


@pytest.mark.slow
def test_the_token_stays_out_of_what_is_passed_on_and_a_reset_ends_it(page, serving, workspace, state_folder, download):
    token_file = TokenFile(state_folder)
    token_file.prepare(reset=False)
    earlier_token = token_file.read()

    with serving(workspace.path, "--reset-token", sign_in=False) as (link,):
        url, token = link.split("/?token=")
        assert page.request.get(f"{url}/?token={earlier_token}").status == 401

        page.goto(f"{link}&term=cat")
        expect(page.locator("ol.answer")).to_have_count(3)
        page.get_by_role("button", name="Link").click()
        passed_on = (
            page.get_by_test_id("stCode").inner_text() + page.url + page.content() + page.evaluate("document.cookie")
        )
        page.goto(f'{url}/present?pinned=["cat"]')
        page.get_by_role("button", name="Export").click()
        passed_on += download(page.get_by_role("button", name="Download the report")).read_text("utf-8")
        (cookie,) = [cookie["value"] for cookie in page.context.cookies() if str(urlsplit(url).port) in cookie["name"]]
        assert token not in passed_on
        assert cookie not in passed_on
        assert not any(token.encode() in path.read_bytes() for path in workspace.path.rglob("*") if path.is_file())

        with page.expect_websocket() as opened:
            page.goto(f"{url}/?term=cat")
        expect(page.locator("ol.answer")).to_have_count(3)
        token_file.prepare(reset=True)  # as another server's --reset-token does
        assert [page.request.get(address).status for address in (url, link)] == [401, 401]
        if not opened.value.is_closed():
            with opened.value.expect_event("close"):
                page.get_by_role("link", name="Data").dispatch_event("click")
        expect(page.get_by_text("Add vectors")).to_have_count(0)

        page.goto(f"{url}/data?token={token_file.read()}")
        expect(page.get_by_text("Add vectors")).to_be_visible()
