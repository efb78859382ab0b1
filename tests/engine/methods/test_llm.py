"""The chat model, against a mock server on this machine, and in one slow test against a real one."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from kindof.app.api import Workspace
from kindof.engine.errors import KindofError, RetryableError
from kindof.engine.methods import llm
from kindof.engine.models.chat import asking, chat, prompt, server
from kindof.engine.runs import answers_so_far

KEY = "sk-made-up-for-tests"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
        self.server.asked.append((question, self.headers["Authorization"]))
        reply = json.dumps({"choices": [{"message": {"content": "1. Sleek Motor Vehicles\n2. **vehicle**"}}]})
        status, body = self.server.script.pop(0) if self.server.script else self.server.otherwise
        if body == "slow":
            time.sleep(0.3)
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write((body or reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mock(monkeypatch):
    """It answers with its `script` of statuses and bodies, and then with `otherwise`. No body means a good reply."""
    monkeypatch.setattr(server, "_FIRST_WAIT", 0.01)
    monkeypatch.setattr(llm, "_BUILD_PATIENCE", 0)
    monkeypatch.setattr(llm, "_QUERY_PATIENCE", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked = []
        running.script = []
        running.otherwise = (200, "")
        running.address = f"http://127.0.0.1:{running.server_port}/v1"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def listed(workspace, samples, tmp_path, jobs_run_here):
    """The gold set "listed" has few candidates, which makes a build quick."""
    (tmp_path / "candidates.txt").write_text("animal\ntool\nfruit\nvehicle\nmotor vehicle\ndomestic animal")
    splits = {split: samples / f"{split}.tsv" for split in ("validation", "test")}
    workspace.add_gold("listed", **splits, candidates=tmp_path / "candidates.txt")
    return workspace


def build(workspace, mock):
    workspace.build("farm", "llm", gold="listed", settings={"model": "m", "address": mock.address})


def first_row(workspace, term, method="llm"):
    return workspace.query(term, "farm", method).iloc[0]


def ask(mock, patience=0):
    return server.Server(mock.address, "m", 10, 0.1, patience).reply(prompt.Question("bus", "", []))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Gland, organ, and a body part.", ["gland", "organ", "body part"]),
        ("Here they are:\n1. **Gland** (exocrine)\n- organ", ["gland", "organ"]),
        ("<think>fish, fowl</think>The pancreas is a kind of gland; organ", ["gland", "organ"]),
        ("type of cancer, tumor", ["cancer", "tumor"]),
        ("I'm sorry, but I can't help. I don't know.", []),
        ('["gland", "organ"]', ["gland", "organ"]),
        ("<b>x</b>, ![a](b), \x1b[2J, =1+1, 42, Unknown.", []),
    ],
)
def test_a_reply_is_read_as_a_list_of_plain_phrases(reply, expected):
    assert prompt.answers(reply) == expected


@pytest.mark.parametrize("address", [f"http://me:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}", KEY])
def test_an_address_cannot_hold_a_key(address):
    with pytest.raises(KindofError, match="The setting address") as refusal:
        chat.Settings("m", address)
    assert KEY not in str(refusal.value)


def test_a_key_goes_only_to_the_address_that_it_is_paired_with_and_is_never_shown(mock, monkeypatch):
    monkeypatch.setenv("KINDOF_LLM_KEY", KEY)
    monkeypatch.setenv("KINDOF_LLM_ADDRESS", mock.address + "/other")
    ask(mock)
    monkeypatch.setenv("KINDOF_LLM_ADDRESS", mock.address)
    for status in (307, 400, 401, 500):
        mock.script = [(status, f"bad key {KEY}")]
        with pytest.raises(RetryableError) as failure:
            ask(mock)
        assert KEY not in str(failure.value)
    assert [key for _, key in mock.asked] == [None, *[f"Bearer {KEY}"] * 4]  # so no redirect was followed


def test_time_outs_rate_limits_and_malformed_replies_are_tried_again(mock):
    mock.script = [(200, "slow"), (429, "wait"), (200, "<html>"), (200, '{"choices": [{"message": {"content": 3}}]}')]
    assert "vehicle" in ask(mock, patience=5)
    assert len(mock.asked) == 5


def test_a_failed_build_keeps_its_replies_and_the_run_then_works_offline(listed, mock, caplog):
    mock.script = [(200, "")] * 5
    mock.otherwise = (503, "busy")
    with pytest.raises(KindofError, match="5 of 27 replies are kept"):
        build(listed, mock)
    assert f"sends text to {mock.address}" in caplog.text
    assert len(mock.asked) == 5 + 3

    mock.otherwise = (200, "")
    build(listed, mock)
    assert len(mock.asked) == 27 + 3
    assert any(question.count("Text: ") == 3 and question.endswith("Term: bus") for question, _ in mock.asked)
    assert list(Workspace(listed.path).query("buses", "farm", "llm")["candidate"]) == ["motor vehicle", "vehicle"]
    assert len(mock.asked) == 27 + 3


def test_a_strangers_workspace_sends_nothing_until_its_address_is_chosen(listed, mock, tmp_path):
    build(listed, mock)
    mock.asked.clear()
    received = Workspace(shutil.copytree(listed.path, tmp_path / "received"), progress=False)
    received.build("farm", "consensus", gold="listed", settings={"voters": "llm,head-words", "judge": False})
    assert first_row(received, "bus")["candidate"] == "motor vehicle"
    assert "you have not chosen" in first_row(received, "tram")["unanswered_because"]
    received.query("old tram", "farm", "consensus")
    assert not mock.asked


def test_neither_a_visitor_nor_a_failure_takes_the_chat_models_vote_from_the_owner(listed, mock, monkeypatch):
    build(listed, mock)
    listed.build("farm", "consensus", gold="listed", settings={"voters": "llm,head-words", "judge": False})
    run = listed.library.run(listed.library.current_runs(listed.id_of("corpora", "farm"))["consensus"].id)
    assert mock.address in run.sends[0]
    mock.asked.clear()

    with asking.allowed(False):
        assert "Only the owner" in first_row(listed, "old vehicle tool")["unanswered_because"]
        assert "Only the owner" in run.score("old vehicle tool").lacking
        assert not run.kept.missing(["old vehicle tool"])  # or the visitor's page would wait for ever
    assert not mock.asked

    mock.script = [(500, "down")]
    assert "answered 500" in run.score("old vehicle tool").lacking
    with pytest.raises(RetryableError, match="answered 500"):
        run.kept.store(["old vehicle tool"])

    monkeypatch.setattr(chat, "_REST_SECONDS", 0)
    monkeypatch.setattr(answers_so_far, "_HELD_SECONDS", 0)
    scores = run.score("old vehicle tool")
    assert not scores.lacking
    assert "motor vehicle" in scores.ballots["llm"].scores
    assert len(mock.asked) == 2


def test_an_evaluation_counts_no_failed_request_as_a_miss(listed, mock, samples, tmp_path):
    build(listed, mock)
    (tmp_path / "other.tsv").write_text("tram\tvehicle\n")
    listed.add_gold("other", validation=samples / "validation.tsv", test=tmp_path / "other.tsv")
    mock.otherwise = (429, "wait")
    with pytest.raises(KindofError, match="answered 429"):
        listed.evaluate("farm", "other", "llm")


def test_a_local_model_runs_only_for_the_owner(listed, tiny_chat_model):
    listed.build("farm", "llm", gold="listed", settings={"model": str(tiny_chat_model)})
    with asking.allowed(False):
        assert "Only the owner" in first_row(listed, "tram")["unanswered_because"]
    assert first_row(listed, "tram")["candidate"] in ("animal", "tool", "fruit", "vehicle")


@pytest.mark.slow
def test_a_real_server_answers(workspace, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    online = {name: value for name, value in os.environ.items() if name not in ("HF_HUB_OFFLINE", "HF_HUB_CACHE")}
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", SMALL_MODEL]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], env=online) as process:
        try:
            client = httpx2.Client(transport=httpx2.HTTPTransport(retries=10))  # waits for it to start
            client.get(f"http://127.0.0.1:{port}/health").raise_for_status()
            settings = {"model": SMALL_MODEL, "address": f"http://127.0.0.1:{port}/v1", "longest_reply": 20}
            (tmp_path / "dog.tsv").write_text("dog\tanimal\n")
            (tmp_path / "hammer.tsv").write_text("hammer\ttool\n")
            workspace.add_gold("few", validation=tmp_path / "dog.tsv", test=tmp_path / "hammer.tsv")
            workspace.build("farm", "llm", gold="few", settings=settings)
            answers = workspace.query(["dog", "hammer", "apple"], "farm", "llm")
        finally:
            process.kill()
    assert answers["candidate"].notna().any()
    assert len(list(workspace.path.glob("replies/*/*.json"))) == 3
    assert Workspace(workspace.path).query(["dog", "hammer", "apple"], "farm", "llm").equals(answers)
