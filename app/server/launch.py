"""Start the dashboard's web server, with a worker beside it."""

import html
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from kindof.app.api.read_only import read_only
from kindof.app.api.workspace import Workspace
from kindof.app.server.access import LOCAL_HOSTS, Access, Sharing, Unshared
from kindof.app.server.answerer import Answerer
from kindof.app.server.first_page import FirstPage
from kindof.app.server.guard import Guard
from kindof.app.server.loader import Loader, keep_tidy, prepare_for_first_run
from kindof.app.server.pacer import Pacer
from kindof.app.server.routes import routes
from kindof.app.server.token_file import TokenFile, write_privately
from kindof.app.state.selection import Selection
from kindof.app.state.session import Server
from kindof.app.state.view import View
from kindof.app.views import dashboard
from kindof.engine.errors import KindofError
from kindof.engine.limits import UPLOAD_MEGABYTES
from kindof.engine.models.chat import asking
from kindof.jobs.queue.cores import rest_idle_threads
from kindof.jobs.queue.state import user_folder

_FIRST_PORT = 8501
_PORTS_TRIED = 100
_BROWSER_DELAY_SECONDS = 0.3  # the server listens only after its start-up hook has run
_STREAMLIT_CONFIG = {
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": UPLOAD_MEGABYTES,
    "server.enableAgentApi": False,
    "server.enableWebsocketCompression": False,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.postScriptGC": False,  # a full collection over loaded vocabularies takes longer than a page
    "theme.light.primaryColor": "#3b5bdb",
    "theme.dark.primaryColor": "#6c86f0",
    "theme.baseFontSize": 15,
}


def serve(
    workspace: Workspace,
    port: int | None,
    *,
    open_browser: bool,
    reset_token: bool,
    demo: bool,
    shared_as: str | None,
    sentences: bool,
) -> None:
    """Serve the dashboard until Ctrl-C.

    Args:
        workspace: What it shows.
        port: By default, the first free one from 8501 on.
        open_browser: Whether to open it in a browser.
        reset_token: Whether to replace the owner's lasting token, which ends their old links and cookies.
        demo: Whether to build the demo, and start on it.
        shared_as: The name by which colleagues reach this machine. With it, the server listens on every interface.
        sentences: Whether visitors of a shared dashboard may read the corpus's sentences.
    """
    rest_idle_threads()
    state_folder = user_folder()
    token_file = TokenFile(state_folder)
    token_file.prepare(reset_token)  # first, so that a reset holds even if a running server has the port

    address = "0.0.0.0" if shared_as else LOCAL_HOSTS[0]
    port = _free_port(address, port)
    sharing = Sharing(shared_as, port, sentences) if shared_as else None
    access = sharing or Unshared(token_file, port)
    server = Server(workspace, read_only(workspace), Loader(), Answerer(workspace), sharing, demo)

    app = _make_app(server, access, state_folder, open_browser)
    with workspace.worker(), asking.only_where_allowed(), suppress(KeyboardInterrupt):
        app.run(config={**_STREAMLIT_CONFIG, "server.address": address, "server.port": port})


def _make_app(server: Server, access: Access, state_folder: Path, open_browser: bool) -> st.App:
    url = f"http://{LOCAL_HOSTS[0]}:{access.port}"
    owners_link = f"{url}/?token={access.owner_token}"
    redirect_page = state_folder / f"open-{access.port}.html"

    @asynccontextmanager
    async def on_start(app: Any) -> AsyncIterator[None]:
        print(_welcome(url, owners_link, server.sharing), f"Workspace: {server.workspace.path}", sep="\n", flush=True)
        threading.Thread(target=_warm_up, args=(server,), daemon=True).start()
        threading.Thread(target=keep_tidy, args=(server.workspace,), daemon=True).start()
        if open_browser:
            _open_in_browser(owners_link, redirect_page)
        yield
        redirect_page.unlink(missing_ok=True)

    def page() -> None:
        dashboard.draw(server)

    middleware = [
        Middleware(TrustedHostMiddleware, allowed_hosts=["*"] if server.sharing else LOCAL_HOSTS),
        Middleware(Guard, access),
        Middleware(FirstPage),
        Middleware(Pacer),
    ]
    return st.App(page, lifespan=on_start, routes=routes(server.workspace, server.sharing), middleware=middleware)


def _open_in_browser(link: str, redirect_page: Path) -> None:
    """Every user can read a browser's command line, so it is given a private file that leads to the link."""
    target = html.escape(link)
    content = f'<meta http-equiv="refresh" content="0; url={target}"><a href="{target}">Open kindof</a>'
    with suppress(KindofError):  # on a full disk, the printed link still lets the owner in to free some of it
        write_privately(redirect_page, content)
        threading.Timer(_BROWSER_DELAY_SECONDS, webbrowser.open, [redirect_page.as_uri()]).start()


def _warm_up(server: Server) -> None:
    """Do in advance what the first page would wait for: connect to the queue, and load the runs that it shows."""
    workspace = server.workspace
    with suppress(KindofError, OSError):  # the first page meets the same error, and shows it
        if server.started_as_demo:
            workspace.start_demo()
        workspace.jobs()
        first_page = Selection(workspace, View(), server.started_as_demo)
        server.loader.pending([column.run for column in first_page.columns])
        if not first_page.columns and not server.started_as_demo:
            prepare_for_first_run()


def _welcome(url: str, owners_link: str, sharing: Sharing | None) -> str:
    if not sharing:
        return (
            f"kindof is at {owners_link} (Ctrl-C stops it).\n"
            "If no browser shows it, open that link. Keep it to yourself: whoever has it can change everything."
        )
    sentences = "They see the corpus's sentences." if sharing.sentences else "--sentences would show them sentences."
    return (
        "kindof is shared on the network (Ctrl-C stops it, and ends both links).\n"
        f"Visitors can explore and download. {sentences}\n  {sharing.visitor_link(url, {})}\n"
        f"The owner can change everything. Keep this link to yourself.\n  {owners_link}"
    )


def _free_port(address: str, wanted: int | None) -> int:
    ports = [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + _PORTS_TRIED)
    for port in ports:
        with suppress(OSError), socket.create_server((address, port)):
            return port
    raise KindofError(f"Port {wanted or _FIRST_PORT} is in use or not allowed. Choose another with --port.")
