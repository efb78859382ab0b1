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
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from kindof.app import dashboard
from kindof.app.api import Workspace
from kindof.app.loader import Loader
from kindof.app.panels import hierarchy
from kindof.app.report import PLOTLY_SCRIPT
from kindof.app.scene import Scene
from kindof.app.view import View
from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.sentences import supporting
from kindof.engine.text.tokens import normalise
from kindof.jobs import recipes

_HOST = "127.0.0.1"
_FIRST_PORT = 8501
_CONFIG = {
    "server.address": _HOST,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.allowedHosts": [_HOST, "localhost"],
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


def serve(workspace: Workspace, port: int | None, open_browser: bool, demo: bool) -> None:
    port = _free_port(port)
    loader = Loader()

    def prepare() -> None:
        for job in recipes.build_demo(workspace.library) if demo else ():
            workspace.queue.submit(job.title, job.stages)
        workspace.queue.jobs()
        loader.pending(one.run for one in Scene(workspace.library, View(), demo).shown)

    @asynccontextmanager
    async def announce(app: Any) -> AsyncIterator[None]:
        url = f"http://{_HOST}:{port}"
        print(f"kindof is at {url} (Ctrl-C stops it).\nWorkspace: {workspace.path}", flush=True)
        threading.Thread(target=prepare, daemon=True).start()
        if open_browser:
            threading.Timer(0.3, webbrowser.open, [url]).start()
        yield

    def suggest(request: Request) -> Response:
        try:
            corpus = workspace.library.corpus(request.query_params.get("corpus", ""))
        except KindofError:
            return JSONResponse([], 404)
        return JSONResponse(corpus.completions(normalise(request.query_params.get("start", ""))))

    def sentences(request: Request) -> Response:
        term, parent = (normalise(request.query_params.get(name, "")) for name in ("term", "parent"))
        try:
            corpus = workspace.library.corpus(request.query_params.get("corpus", ""))
            return JSONResponse(hierarchy.sentences(*supporting(corpus, term, parent)))
        except KindofError:
            return JSONResponse([], 404)

    def plotly_script(request: Request) -> Response:
        return FileResponse(PLOTLY_SCRIPT, headers={"Cache-Control": "max-age=86400"})

    def page() -> None:
        dashboard.draw(workspace, loader, demo)

    app = st.App(
        page,
        lifespan=announce,
        routes=[
            Route("/kindof/suggest", suggest),
            Route("/kindof/sentences", sentences),
            Route("/kindof/plotly.min.js", plotly_script),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[_HOST, "localhost"])],
    )
    with workspace.queue.worker(), suppress(KeyboardInterrupt):
        app.run(config=_CONFIG | {"server.port": port})


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        with suppress(OSError), socket.create_server((_HOST, port)):
            return port
    raise KindofError(f"Port {wanted or _FIRST_PORT} is in use or not allowed. Choose another with --port.")
