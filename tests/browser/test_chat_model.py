"""What a shared dashboard sends to a chat model's address, for its owner and for a visitor."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PATIENCE = 30_000  # milliseconds
# As on a busy machine: the server stalls between two of a page's polls, while the first one draws the page anew.
# And a poll takes longer than the time between two, so that they would pile up.
STALLING_SERVER = """
import time
from streamlit.runtime.app_session import AppSession
from kindof.app.api.workspace import Workspace
from kindof.app.cli.main import cli

def stalling(session, state, request_rerun=AppSession.request_rerun):
    request_rerun(session, state)
    if state and state.is_auto_rerun and session._scriptrunner:
        session._scriptrunner._script_thread.join(1)
        request_rerun(session, state)

def slow_fingerprint(workspace, fingerprint=Workspace.fingerprint):
    time.sleep(0.3)
    return fingerprint(workspace)

AppSession.request_rerun = stalling
Workspace.fingerprint = slow_fingerprint
cli()
"""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.asked.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "streetcar, <b>vehicle</b>"}}]}).encode())


@pytest.fixture
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked = []
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def test_a_visitor_gets_only_the_replies_that_the_owner_asked_for(workspace, jobs_run_here, mock, serving, browser):
    address = f"http://127.0.0.1:{mock.server_port}/v1"
    workspace.build("farm", "llm", settings={"model": "m", "address": address})
    run_id = workspace.library.current_runs(workspace.id_of("corpora", "farm"))["llm"].id
    mock.asked.clear()

    command = (sys.executable, "-c", STALLING_SERVER, "serve")
    with serving(workspace.path, "--share", "--host-name", "127.0.0.1", command=command) as links:
        visitors_link, owners_link = links
        url = owners_link.partition("/?")[0]
        explore = f'{url}/?term=tram&runs=["{run_id}"]'
        with browser.new_page() as visitor, browser.new_page() as owner:
            visitor.goto(visitors_link)
            visitor.goto(explore)
            expect(visitor.get_by_text("Only the owner can ask it").first).to_be_visible(timeout=PATIENCE)
            assert not mock.asked

            owner.goto(owners_link)
            owner.goto(explore)
            expect(owner.get_by_text("streetcar").first).to_be_visible(timeout=PATIENCE)
            visitor.reload()
            expect(visitor.get_by_text("streetcar").first).to_be_visible(timeout=PATIENCE)
            assert len(mock.asked) == 1
