"""Which of a browser's requests reach Streamlit."""

import asyncio

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from kindof.app.server import pacer

POLL = BackMsg(rerun_script={"fragment_id": "progress", "is_auto_rerun": True})
OTHER_POLL = BackMsg(rerun_script={"fragment_id": "jobs", "is_auto_rerun": True})
CLICK = BackMsg(rerun_script={"query_string": "term=cat"})
CLOCK_STARTED = ForwardMsg(auto_rerun={"fragment_id": "progress", "interval": 1})
RESTARTED = ForwardMsg(script_finished=ForwardMsg.FINISHED_EARLY_FOR_RERUN)
FINISHED = ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY)


def admitted(*traffic):
    """The frames that get through, of messages in both directions in this order."""
    frames = []
    remaining = list(traffic)
    reply = None

    async def app(scope, receive, send):
        nonlocal reply
        reply = send
        while frame := (await receive()).get("bytes"):
            frames.append(frame)

    async def from_browser():
        while remaining and isinstance(remaining[0], ForwardMsg):
            await reply({"type": "websocket.send", "bytes": remaining.pop(0).SerializeToString()})
        if not remaining:
            return {"type": "websocket.disconnect"}
        request = remaining.pop(0)
        return {"type": "websocket.receive", "bytes": request if isinstance(request, bytes) else framed(request)[0]}

    async def to_browser(message):
        pass

    asyncio.run(pacer.Pacer(app)({"type": "websocket"}, from_browser, to_browser))
    return frames


def framed(*requests):
    return [request.SerializeToString() for request in requests]


def test_a_poll_waits_for_the_answer_to_the_one_before():
    assert admitted(POLL, POLL, RESTARTED, POLL, FINISHED, POLL) == framed(POLL, POLL)


def test_no_poll_gets_through_during_a_draw():
    assert admitted(CLICK, POLL, FINISHED, CLOCK_STARTED, POLL) == framed(CLICK)


def test_nothing_but_a_repeated_poll_is_held_up():
    assert admitted(POLL, OTHER_POLL, CLICK, CLICK) == framed(POLL, OTHER_POLL, CLICK, CLICK)
    assert admitted(CLICK, b"\xff") == [*framed(CLICK), b"\xff"]


def test_only_a_poll_loses_the_widgets_values():
    values = BackMsg(rerun_script={"widget_states": {"widgets": [{"id": "section", "string_value": "List"}]}})
    poll = BackMsg.FromString(b"".join(framed(POLL, values)))  # joined frames are merged
    assert admitted(poll, values) == framed(POLL, values)


def test_a_request_that_is_never_answered_does_not_end_the_polls(monkeypatch):
    monkeypatch.setattr(pacer, "_PATIENCE_SECONDS", 0)
    assert admitted(CLICK, POLL, POLL) == framed(CLICK, POLL, POLL)
