"""The dashboard's web server, with a worker beside it."""

import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from kindof.app.api.read_only import read_only
from kindof.app.api.workspace import Workspace
from kindof.app.server.access import LOCAL_HOSTS, Guard, Sharing
from kindof.app.server.loader import Loader
from kindof.app.server.routes import routes
from kindof.app.state.selection import Selection
from kindof.app.state.session import Server
from kindof.app.state.view import View
from kindof.app.views import dashboard
from kindof.engine.errors import KindofError
from kindof.engine.limits import UPLOAD_MEGABYTES
from kindof.jobs.plans import builds

_FIRST_PORT = 8501
_CONFIG = {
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
    workspace: Workspace, port: int | None, open_browser: bool, demo: bool, shared_as: str | None, sentences: bool
) -> None:
    """With `shared_as`, the name by which colleagues reach this machine, it listens on every interface."""
    address = "0.0.0.0" if shared_as else LOCAL_HOSTS[0]
    port = _free_port(address, port)
    sharing = Sharing(shared_as, port, sentences) if shared_as else None
    server = Server(workspace, read_only(workspace), Loader(), sharing, demo)

    def prepare() -> None:
        with suppress(KindofError):  # the first page meets the same error, and shows it
            for job in builds.build_demo(workspace.library) if demo else ():
                workspace.queue.submit(job.title, job.stages)
            workspace.queue.jobs()
            server.loader.pending(one.run for one in Selection(workspace.library, View(), demo).shown)

    @asynccontextmanager
    async def announce(app: Any) -> AsyncIterator[None]:
        url = f"http://{LOCAL_HOSTS[0]}:{port}"
        print(_welcome(url, sharing), f"Workspace: {workspace.path}", sep="\n", flush=True)
        threading.Thread(target=prepare, daemon=True).start()
        if open_browser and not sharing:  # a browser's command line would show the owner's token to other users
            threading.Timer(0.3, webbrowser.open, [url]).start()
        yield

    def page() -> None:
        dashboard.draw(server)

    middleware = [
        Middleware(TrustedHostMiddleware, allowed_hosts=["*"] if sharing else LOCAL_HOSTS),
        Middleware(Guard, sharing),
    ]
    app = st.App(page, lifespan=announce, routes=routes(workspace.library, sharing), middleware=middleware)
    with workspace.queue.worker(), suppress(KeyboardInterrupt):
        app.run(config=_CONFIG | {"server.address": address, "server.port": port})


def _welcome(url: str, sharing: Sharing | None) -> str:
    if not sharing:
        return f"kindof is at {url} (Ctrl-C stops it)."
    sentences = "They see the corpus's sentences." if sharing.sentences else "--sentences would show them sentences."
    return (
        "kindof is shared on the network (Ctrl-C stops it, and ends both links).\n"
        f"Visitors can explore and download. {sentences}\n  {sharing.visitor_link(url, {})}\n"
        f"The owner can change everything. Keep this link to yourself.\n  {url}/?token={sharing.owner_token}"
    )


def _free_port(address: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        with suppress(OSError), socket.create_server((address, port)):
            return port
    raise KindofError(f"Port {wanted or _FIRST_PORT} is in use or not allowed. Choose another with --port.")
