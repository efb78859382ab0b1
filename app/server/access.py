"""Who may use the dashboard. Unshared, whoever reaches 127.0.0.1 is the owner; shared, a token gives the role.

A link's token is exchanged for a cookie at once, so the address bar never holds one.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_HOSTS = ["127.0.0.1", "localhost"]
_NO_TOKEN = "This dashboard opens only from its link, which changes whenever it is restarted. Ask its owner for it."
_CONTENT_POLICY = "frame-ancestors 'self'; img-src 'self' data: blob:"


@dataclass(frozen=True)
class Role:
    owner: bool  # may change the workspace
    sentences: bool  # may read the corpus's sentences


OWNER = Role(owner=True, sentences=True)


@dataclass(frozen=True)
class Sharing:
    """How a dashboard is shared on the network. Its tokens end with the server."""

    host: str  # the name by which colleagues reach this machine
    port: int
    sentences: bool  # whether visitors may read the corpus's sentences
    owner_token: str = field(default_factory=secrets.token_hex, repr=False)
    visitor_token: str = field(default_factory=secrets.token_hex, repr=False)

    @property
    def cookie(self) -> str:
        return f"kindof-{self.port}"  # a browser sends a host's cookies to all its ports

    def role(self, token: str) -> Role | None:
        if secrets.compare_digest(token.encode(), self.owner_token.encode()):
            return OWNER
        if secrets.compare_digest(token.encode(), self.visitor_token.encode()):
            return Role(owner=False, sentences=self.sentences)
        return None

    def visitor_link(self, page: str, params: Mapping[str, str]) -> str:
        """A link for colleagues. `page` is an address without a query, perhaps one that only this machine can open."""
        parts = urlsplit(page)
        if parts.hostname in LOCAL_HOSTS:
            parts = parts._replace(netloc=f"{self.host}:{self.port}")
        query = urlencode({**params, "token": self.visitor_token})
        return parts._replace(path=parts.path or "/", query=query).geturl()


def role_of(sharing: Sharing | None, cookies: Mapping[str, str]) -> Role | None:
    """The role of whoever sent these cookies, or None if they have no right to be here."""
    if sharing is None:
        return OWNER
    return sharing.role(cookies.get(sharing.cookie, ""))


class Guard:
    """Middleware that stands before every HTTP route and the WebSocket. Nothing else can close Streamlit's routes."""

    def __init__(self, app: ASGIApp, sharing: Sharing | None) -> None:
        self._app = app
        self._sharing = sharing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _CONTENT_POLICY
            await send(message)

        handler = self._handler_for(scope)
        await handler(scope, receive, send_with_policy)

    def _handler_for(self, scope: Scope) -> ASGIApp:
        if scope["type"] == "lifespan":
            return self._app
        response = self._intercept(HTTPConnection(scope))
        if response is None:
            return self._app
        if scope["type"] == "http":
            return response
        return WebSocketClose(WS_1008_POLICY_VIOLATION)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """A refusal or a redirection, or None if the request may go on to the app."""
        if _comes_from_another_site(request):
            return PlainTextResponse("Other sites cannot use this dashboard.", HTTPStatus.FORBIDDEN)

        role = role_of(self._sharing, request.cookies)
        token = request.query_params.get("token")
        if self._sharing and token is not None and (role or self._sharing.role(token)):
            return _exchange_for_cookie(request, self._sharing, token, role)

        if role is None:
            return PlainTextResponse(_NO_TOKEN, HTTPStatus.UNAUTHORIZED)  # an open page would blame a 403 on CORS
        if not role.owner and request.scope.get("method", "GET") not in ("GET", "HEAD"):
            return PlainTextResponse("Only the owner can upload.", HTTPStatus.FORBIDDEN)
        return None


def _comes_from_another_site(request: HTTPConnection) -> bool:
    # Streamlit's own check lets in pages of any local port, and asks an outside service for this machine's address.
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _exchange_for_cookie(request: HTTPConnection, sharing: Sharing, token: str, role: Role | None) -> Response:
    """Redirect to the same address without its token. `role` is what the browser's cookie gives it so far."""
    params = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
    response = RedirectResponse(f"?{urlencode(params)}", HTTPStatus.SEE_OTHER)
    if role != OWNER and sharing.role(token):  # an owner who follows a copied link stays the owner
        response.set_cookie(sharing.cookie, token, httponly=True, samesite="lax")
    return response
