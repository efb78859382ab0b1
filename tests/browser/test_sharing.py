import http.client
import os
import re
import shutil
import socket
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kindof.app.api import KindofError, Workspace
from kindof.app.api.read_only import OWNER_ONLY, read_only
from kindof.app.state.selection import Selection
from kindof.app.state.view import View

ROUTES = [
    *("/", "/data", "/index.html", "/_stcore/health", "/_stcore/host-config", "/_stcore/metrics", "/media/a.csv"),
    *("/kindof/plotly.min.js", "/kindof/suggest", "/kindof/sentences", "/?token=", "/?token=0", "/?token=%C3%A9"),
]
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "a2luZG9mLWtpbmRvZi0wMQ==",
}
WRITING = re.compile(
    "Use this α|Import predictions|^Build$|Evaluate now|Save|Delete|Accept|New list|Gold set|reopen|Train"
)


def ask(url, path, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", urlsplit(url).port)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse()


def cookie(link):
    return ask(link, f"/?{urlsplit(link).query}").getheader("Set-Cookie").partition(";")[0]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def shared(built, corpus, serving, tmp_path_factory):
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("shared") / "copy"), progress=False)
    workspace.taxonomies.add("glossary", ["animal", "dog", "cat"])
    workspace.taxonomies.proposals("glossary", "farm")
    workspace.comparisons.save(Selection(workspace, View()).as_comparison("Monday", "Look here"))
    with serving(workspace.path, "--share", "--host-name", "office.test") as (printed, owner):
        yield SimpleNamespace(
            workspace=workspace,
            printed=printed,
            visitor=printed.replace("office.test", "127.0.0.1"),
            owner=owner,
            url=owner.partition("/?")[0],
            sentences=f"/kindof/sentences?corpus={corpus.id}&term=cat&parent=animal",
        )


@pytest.fixture
def owners_cookie(site, owners_cookies):
    return "{name}={value}".format_map(owners_cookies[site])


def test_unshared_other_host_names_and_other_sites_are_refused(site, owners_cookie):
    def status(path, **headers):
        return ask(site, path, Cookie=owners_cookie, **headers).status

    assert [status("/kindof/plotly.min.js", Host=host) for host in ("localhost", "other.test")] == [200, 400]
    assert [status("/_stcore/stream", **SOCKET, Origin=origin) for origin in (site, "http://127.0.0.1:1")] == [101, 403]


def test_unshared_no_route_and_no_socket_answers_another_user(site, owners_cookie):
    name = owners_cookie.partition("=")[0]
    for headers in ({}, {"Cookie": owners_cookie[:-1]}, {"Cookie": f"{name}="}):
        assert {ask(site, path, **headers).status for path in ROUTES} == {401}
        assert ask(site, "/_stcore/upload_file/a/b", "PUT", **headers).status == 401
        assert ask(site, "/_stcore/stream", **SOCKET, **headers).status == 403


def test_the_lasting_token_and_those_of_a_shared_server_do_not_stand_in_for_each_other(site, shared, owners_cookie):
    lasting_token = Path(os.environ["KINDOF_STATE"], "token").read_text()
    assert ask(site, f"/?token={lasting_token}").status == 303
    assert ask(shared.url, f"/?token={lasting_token}").status == 401
    assert ask(shared.url, "/", Cookie=owners_cookie).status == 401
    assert ask(site, f"/?{urlsplit(shared.owner).query}").status == 401


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_only_a_shared_server_listens_beyond_one_address(site, shared):
    def answers(url):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.2", urlsplit(url).port)) == 0

    assert [answers(site), answers(shared.url)] == [False, True]


def test_without_the_token_no_route_and_no_socket_answers(shared):
    wrong = {"Cookie": cookie(shared.visitor)[:-1]}
    assert {ask(shared.url, path, **headers).status for path in ROUTES for headers in ({}, wrong)} == {401}
    assert ask(shared.url, "/_stcore/stream", **SOCKET).status == 403
    assert ask(shared.url, "/_stcore/stream", **SOCKET, Cookie=cookie(shared.visitor)).status == 101


def test_a_visitor_can_neither_upload_nor_fetch_sentences(shared):
    visitor = cookie(shared.visitor)
    owner = cookie(shared.owner)
    assert [ask(shared.url, shared.sentences, Cookie=role).status for role in (visitor, owner)] == [403, 200]

    xsrf = ask(shared.url, "/_stcore/health", Cookie=owner).getheader("Set-Cookie").partition(";")[0]

    def upload_as(role):
        headers = {"Cookie": f"{role}; {xsrf}", "X-Xsrftoken": xsrf.split("=")[1]}
        return ask(shared.url, "/_stcore/upload_file/a/b", "PUT", **headers)

    assert upload_as(visitor).status == 403
    assert upload_as(owner).status == 400  # it gets as far as its unknown session


def test_a_visitor_explores_tunes_and_downloads_and_changes_nothing(page, visit, shared, download, runs):
    before = contents(shared.workspace.path)
    received = []
    page.on("websocket", lambda stream: stream.on("framereceived", lambda frame: received.append(frame)))
    page.goto(f"{shared.visitor}&term=cat&candidate=animal")
    expect(page.get_by_text("has not shared the corpus's sentences").first).to_be_visible()
    expect(page.locator("ol.answer")).to_have_count(3)
    assert "token" not in page.url
    expect(page.get_by_role("link", name="Data")).to_have_count(0)
    expect(page.get_by_role("button", name=WRITING)).to_have_count(0)
    page.keyboard.press("Escape")
    page.wait_for_url(lambda url: "candidate" not in url)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    assert "animal" in download(page.get_by_test_id("stDownloadButton").get_by_text("CSV")).read_text("utf-8")

    landmarks = {
        "Pair": "Type a second term",
        "List": "Find candidates",
        "Taxonomy": "concepts imported",
        "Leaderboard": "Leaderboard as LaTeX",
        "Grades": "need a pair set",
        "Overview": "Show the test split",
    }
    for title, landmark in landmarks.items():
        visit(title)
        expect(page.get_by_text(landmark).first).to_be_visible()
        expect(page.get_by_role("button", name=WRITING).or_(page.locator("input[type=file]"))).to_have_count(0)
        expect(page.get_by_text(OWNER_ONLY)).to_have_count(0)
    page.get_by_role("slider", name="α of ClogP").press("End")
    page.wait_for_url(re.compile("%3A0.5"))
    expect(page.get_by_role("button", name=WRITING)).to_have_count(0)

    # What the owner's buttons would send.
    message = {"save": {"run": runs["clogp"].id, "alpha": 0.5}}
    page.locator(".board").last.evaluate("(node, message) => node.parentElement.board.tell(message)", message)
    expect(page.get_by_test_id("stToast")).to_contain_text(OWNER_ONLY)
    page.get_by_role("link", name="Taxonomy").click()
    action = {"verdicts": [["accept", "cat", "animal"]]}
    page.locator(".board:has(.tree)").evaluate("(node, action) => node.parentElement.board.outbox.send(action)", action)
    expect(page.locator(".undo .problem")).to_have_text(OWNER_ONLY)

    page.goto(f"{shared.url}/present?comparison=Monday")
    expect(page.get_by_text("Look here")).to_be_visible()
    expect(page.get_by_role("button", name=WRITING)).to_have_count(0)
    page.get_by_role("button", name="Export").click()
    assert "Look here" in download(page.get_by_role("button", name="Download the report")).read_text("utf-8")
    expect(page.get_by_text("Include sentences")).to_have_count(0)
    assert any(b"animal" in frame for frame in received)
    assert not any(b"says report" in frame or b"corpus.txt" in frame for frame in received)
    assert contents(shared.workspace.path) == before


def test_the_owners_copied_link_is_a_visitors_and_does_not_demote_the_owner(page, shared):
    page.goto(f"{shared.owner}&term=cat&candidate=animal")
    expect(page.get_by_text("says report").first).to_be_visible()
    expect(page.locator("ol.answer")).to_have_count(3)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Link").click()
    link = page.get_by_test_id("stCode").inner_text()
    owners_token = shared.owner.partition("token=")[2]
    assert link.startswith(shared.printed.partition("?")[0])
    assert link.endswith(urlsplit(shared.printed).query)
    assert owners_token not in link + page.url + page.content() + page.evaluate("document.cookie")
    page.goto(link.replace("office.test", "127.0.0.1"))
    expect(page.get_by_role("combobox", name="Term")).to_have_value("cat")
    page.get_by_role("link", name="Data").click()
    expect(page.get_by_text("Add vectors")).to_be_visible()


def test_the_owner_can_let_visitors_see_sentences(page, serving, built):
    with serving(built.path, "--share", "--sentences", "--host-name", "127.0.0.1") as (visitor, _):
        page.goto(f"{visitor}&term=cat&candidate=animal")
        expect(page.get_by_text("says report").first).to_be_visible()
        expect(page.get_by_role("link", name="Data")).to_have_count(0)


def test_a_visitors_workspace_refuses_every_kind_of_write(workspace, samples):
    comparison = Selection(workspace, View()).as_comparison("Monday", "")
    run = workspace.library.runs()[0]
    visitors = read_only(workspace)
    before = contents(workspace.path)
    writes = [
        lambda: visitors.add_corpus("more", samples / "corpus.txt"),
        lambda: visitors.build("farm", "patterns"),
        lambda: visitors.save_alpha("farm", "clogp", 0.2),
        lambda: visitors.taxonomies.add("glossary", ["dog", "cat"]),
        lambda: visitors.comparisons.save(comparison),
        lambda: visitors.start_demo(),
        lambda: visitors.queue.cancel("any"),
        lambda: visitors.library.store.discard(run.path),
    ]
    for write in writes:
        with pytest.raises(KindofError, match=OWNER_ONLY):
            write()
    assert contents(workspace.path) == before
    assert visitors.query("cat", "farm").equals(workspace.query("cat", "farm"))
