"""Who may use the dashboard. Unshared, whoever reaches 127.0.0.1 is the owner; shared, a token gives the role.

A link's token is exchanged for a cookie at once, so the address bar never holds one.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_HOSTS = ["127.0.0.1", "localhost"]
_NO_TOKEN = "This dashboard opens only from its link, which changes whenever it is restarted. Ask its owner for it."
_POLICY = "frame-ancestors 'self'; img-src 'self' data: blob:"


@dataclass(frozen=True)
class Role:
    owner: bool  # may change the workspace
    sentences: bool  # may read the corpus's sentences


OWNER = Role(owner=True, sentences=True)


@dataclass(frozen=True)
class Sharing:
    host: str  # the name by which colleagues reach this machine
    port: int
    sentences: bool
    owner_token: str = field(default_factory=secrets.token_hex, repr=False)
    visitor_token: str = field(default_factory=secrets.token_hex, repr=False)

    @property
    def cookie(self) -> str:
        return f"kindof-{self.port}"  # a browser sends a host's cookies to all its ports

    def role(self, token: str) -> Role | None:
        roles = {self.owner_token: OWNER, self.visitor_token: Role(owner=False, sentences=self.sentences)}
        return next((role for own, role in roles.items() if secrets.compare_digest(own.encode(), token.encode())), None)

    def visitor_link(self, page: str, params: Mapping[str, str]) -> str:
        """`page` is an address without a query, which may be one that only this machine can open."""
        parts = urlsplit(page)
        if parts.hostname in LOCAL_HOSTS:
            parts = parts._replace(netloc=f"{self.host}:{self.port}")
        return parts._replace(path=parts.path or "/", query=urlencode({**params, "token": self.visitor_token})).geturl()


def role_of(sharing: Sharing | None, cookies: Mapping[str, str]) -> Role | None:
    return sharing.role(cookies.get(sharing.cookie, "")) if sharing else OWNER


class Guard:
    """Stands before every HTTP route and the WebSocket."""

    def __init__(self, app: ASGIApp, sharing: Sharing | None) -> None:
        self._app, self._sharing = app, sharing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        handler = self._app if answer is None else answer if scope["type"] == "http" else WebSocketClose(1008)
        await handler(scope, receive, send_with_policy)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        # Streamlit's own check lets in pages of any local port, and asks an outside service for this machine's address.
        origin = request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != request.headers.get("host"):
            return PlainTextResponse("Other sites cannot use this dashboard.", 403)
        role, token = role_of(self._sharing, request.cookies), request.query_params.get("token")
        if self._sharing and token is not None and (role or self._sharing.role(token)):
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            onward = RedirectResponse(f"?{rest}", 303)
            if role != OWNER and self._sharing.role(token):  # an owner who follows a copied link stays the owner
                onward.set_cookie(self._sharing.cookie, token, httponly=True, samesite="lax")
            return onward
        if role is None:
            return PlainTextResponse(_NO_TOKEN, 401)  # an open page would blame a 403 on CORS
        if not role.owner and request.scope.get("method", "GET") not in ("GET", "HEAD"):
            return PlainTextResponse("Only the owner can upload.", 403)
        return None
