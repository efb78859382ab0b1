"""Who may use the dashboard. Every request needs a cookie, which only a link with a token gives.

A link's token is exchanged for the cookie at once, so the address bar and bookmarks never hold one.
`Unshared` and `Sharing` are the two sets of rules. Neither accepts the other's tokens or cookies.
"""

import hmac
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar
from urllib.parse import urlencode, urlsplit

from kindof.app.server.token_file import TokenFile
from kindof.engine.errors import KindofError

LOCAL_HOSTS = ["127.0.0.1", "localhost"]


@dataclass(frozen=True)
class Role:
    owner: bool  # may change the workspace
    sentences: bool  # may read the corpus's sentences


OWNER = Role(owner=True, sentences=True)


@dataclass(frozen=True)
class Unshared:
    """Only the owner gets in. Their token is read for each request, so that a reset reaches running servers too."""

    token_file: TokenFile
    port: int

    cookie_seconds: ClassVar[int | None] = 400 * 24 * 3600  # the longest that browsers allow
    how_to_get_in: ClassVar[str] = (
        "This dashboard opens only for the user who started it.\n\n"
        "If that is you, open the link that `kindof serve` or `kindof demo` printed in the terminal. It ends in "
        "?token=...\nThis browser then remembers you, and your bookmarks work. If the link is lost or no longer works, "
        "start kindof again.\n\nOtherwise, ask its owner to run `kindof serve --share` and send you the visitors' link."
    )

    @property
    def owner_token(self) -> str:
        return self.token_file.read()

    @property
    def cookie_name(self) -> str:
        return f"kindof-owner-{self.port}"

    def cookie_for(self, token: str) -> str:
        """A browser sends a host's cookies to all its ports. So this one hides the token, and suits one port only."""
        return hmac.new(token.encode(), self.cookie_name.encode(), "sha256").hexdigest()

    def role(self, cookie: str) -> Role | None:
        try:
            owners_cookie = self.cookie_for(self.owner_token)
        except KindofError:  # the next start says what is wrong with the file
            return None
        return OWNER if _same(cookie, owners_cookie) else None


@dataclass(frozen=True)
class Sharing:
    """How a dashboard is shared on the network. Its tokens cross that as plain text, so they end with the server."""

    host: str  # the name by which colleagues reach this machine
    port: int
    sentences: bool  # whether visitors may read the corpus's sentences
    owner_token: str = field(default_factory=secrets.token_hex, repr=False)
    visitor_token: str = field(default_factory=secrets.token_hex, repr=False)

    cookie_seconds: ClassVar[int | None] = None  # until the browser is closed
    how_to_get_in: ClassVar[str] = (
        "This dashboard opens only from its link, which changes whenever it is restarted. Ask its owner for it.\n\n"
        "If you are the owner, open the second link that `kindof serve --share` printed in the terminal."
    )

    @property
    def cookie_name(self) -> str:
        return f"kindof-{self.port}"  # servers on two ports of a host would otherwise replace each other's cookie

    def cookie_for(self, token: str) -> str:
        return token

    def role(self, cookie: str) -> Role | None:
        if _same(cookie, self.owner_token):
            return OWNER
        if _same(cookie, self.visitor_token):
            return Role(owner=False, sentences=self.sentences)
        return None

    def visitor_link(self, page: str, params: Mapping[str, str]) -> str:
        """A link for colleagues. `page` is an address without a query, perhaps one that only this machine can open."""
        parts = urlsplit(page)
        if parts.hostname in LOCAL_HOSTS:
            parts = parts._replace(netloc=f"{self.host}:{self.port}")
        query = urlencode({**params, "token": self.visitor_token})
        return parts._replace(path=parts.path or "/", query=query).geturl()


Access = Unshared | Sharing


def role_of(sharing: Sharing | None, cookies: Mapping[str, str]) -> Role | None:
    """The role of someone whom the guard has let in. Unshared, that can only be the owner."""
    if sharing is None:
        return OWNER
    return sharing.role(cookies.get(sharing.cookie_name, ""))


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
