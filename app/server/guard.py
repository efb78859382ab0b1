"""Middleware that stands before every HTTP route and the WebSocket. Nothing else can close Streamlit's routes."""

from http import HTTPStatus
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from kindof.app.server.access import OWNER, Access, Role

_CONTENT_POLICY = "frame-ancestors 'self'; img-src 'self' data: blob:"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._serve_request(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._serve_socket(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _serve_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _CONTENT_POLICY
            await send(message)

        handler = self._intercept(HTTPConnection(scope)) or self._app
        await handler(scope, receive, send_with_policy)

    async def _serve_socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        close = WebSocketClose(WS_1008_POLICY_VIOLATION)

        async def receive_while_allowed() -> Message:
            """A page that was open when the token was reset can do nothing more."""
            message = await receive()
            if message["type"] == "websocket.receive" and self._role(request) is None:
                await close(scope, receive, send)
                return {"type": "websocket.disconnect", "code": close.code}
            return message

        handler = close if self._intercept(request) else self._app
        await handler(scope, receive_while_allowed, send)

    def _role(self, request: HTTPConnection) -> Role | None:
        return self._access.role(request.cookies.get(self._access.cookie_name, ""))

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """A refusal or a redirection, or None if the request may go on to the app."""
        if _comes_from_another_site(request):
            return PlainTextResponse("Other sites cannot use this dashboard.", HTTPStatus.FORBIDDEN)

        role = self._role(request)
        if "token" in request.query_params:
            return self._exchange_for_cookie(request, role)
        if role is None:
            return self._refusal()
        if not role.owner and request.scope.get("method", "GET") not in ("GET", "HEAD"):
            return PlainTextResponse("Only the owner can upload.", HTTPStatus.FORBIDDEN)
        return None

    def _exchange_for_cookie(self, request: HTTPConnection, role_so_far: Role | None) -> Response:
        """Redirect to the same address without its token."""
        access = self._access
        cookie = access.cookie_for(request.query_params["token"])
        new_role = access.role(cookie)
        if new_role is None and role_so_far is None:
            return self._refusal()

        params = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
        response = RedirectResponse(f"?{urlencode(params)}", HTTPStatus.SEE_OTHER)
        demotes = role_so_far == OWNER and new_role != OWNER  # as when the owner follows a link copied for visitors
        if new_role and not demotes:
            # A strict cookie would be withheld on arriving from the redirect page, or from a link in a message.
            response.set_cookie(access.cookie_name, cookie, access.cookie_seconds, httponly=True, samesite="lax")
        return response

    def _refusal(self) -> Response:
        # An open page would blame a 403 on CORS.
        return PlainTextResponse(self._access.how_to_get_in, HTTPStatus.UNAUTHORIZED)


def _comes_from_another_site(request: HTTPConnection) -> bool:
    # Streamlit's own check lets in pages of any local port, and asks an outside service for this machine's address.
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
