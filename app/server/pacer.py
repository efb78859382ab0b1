"""Let a page's poll through only once its earlier requests have been answered, and without the widgets' values.

A browser polls by the clock, however far behind the server is. If a poll reaches Streamlit after a draw has ended but
before its messages are on their way, Streamlit throws them away. A poll that is left out is soon followed by another.

A poll would also send every widget's value. An old one would pass for an edit. A new one may overtake the request
that reports the edit, which would then seem to change nothing.
"""

import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_WHOLE_PAGE = ""  # the fragment id of a request to draw everything
_PATIENCE_SECONDS = 5  # Streamlit leaves some requests unanswered


class Pacer:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self._app(scope, receive, send)
            return
        socket = _PacedSocket(receive, send)
        await self._app(scope, socket.receive, socket.send)


class _PacedSocket:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        self._under_way: dict[str, float] = {}  # since when, by fragment id: one fragment's polls starve no other's

    async def receive(self) -> Message:
        while True:
            message = await self._receive()
            try:
                request = BackMsg.FromString(message.get("bytes") or b"")
            except Exception:  # Streamlit meets the same error, and closes the socket
                return message
            if not self._admits(request):
                continue
            if request.rerun_script.is_auto_rerun:
                request.rerun_script.ClearField("widget_states")
                return {**message, "bytes": request.SerializeToString()}
            return message

    async def send(self, message: Message) -> None:
        reply = ForwardMsg.FromString(message.get("bytes") or b"")
        if reply.HasField("auto_rerun"):  # this starts the browser's clock, though the draw has yet to end
            self._under_way[_WHOLE_PAGE] = time.monotonic()
        elif reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self._under_way.clear()
        await self._send(message)

    def _admits(self, request: BackMsg) -> bool:
        if not request.HasField("rerun_script"):
            return True

        fragment_id = request.rerun_script.fragment_id
        if request.rerun_script.is_auto_rerun and (self._is_under_way(fragment_id) or self._is_under_way(_WHOLE_PAGE)):
            return False
        self._under_way[fragment_id] = time.monotonic()
        return True

    def _is_under_way(self, fragment_id: str) -> bool:
        since = self._under_way.get(fragment_id)
        return since is not None and time.monotonic() - since < _PATIENCE_SECONDS
