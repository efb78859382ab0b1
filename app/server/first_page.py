"""Middleware that answers what a browser asks for before Streamlit has started in it.

The HTML is Streamlit's, with what need not wait: the styles, the logo, and a box that takes the first term.
Scripts and fonts come from memory, since Starlette would pass each to a thread and back for every 64 kB.
"""

import json
import re
from functools import cache
from pathlib import Path
from string import Template

import streamlit
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from kindof import assets
from kindof.app.panels.board import STYLES
from kindof.app.views.widgets.branding import LOGO

_STREAMLITS_FOLDER = Path(streamlit.__file__).with_name("static")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_KEEP = {"Cache-Control": "private, immutable, max-age=31536000"}  # a file's name changes with its content
_PAGE = re.compile(r"/[^/.]*")
# Streamlit asks for a widget's script only when it meets the widget. These are Explore's.
_WIDGETS = ("BidiComponent", "ButtonGroup", "TextInput", "Button", "DownloadButton", "Checkbox")


class FirstPage:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        files = [file for file in _STREAMLITS_FOLDER.glob("static/*/*") if file.suffix in _MEDIA_TYPES]
        self._file_by_path = {f"/{file.relative_to(_STREAMLITS_FOLDER).as_posix()}": file for file in files}
        widget_scripts = [path for path, file in self._file_by_path.items() if file.name.split(".")[0] in _WIDGETS]
        self._html = _html([path for path in widget_scripts if path.endswith(".js")])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = self._response(scope["path"]) if scope.get("method") == "GET" else None
        await (response or self._app)(scope, receive, send)

    def _response(self, path: str) -> Response | None:
        if _PAGE.fullmatch(path):
            return HTMLResponse(self._html, headers={"Cache-Control": "no-cache"})
        file = self._file_by_path.get(path)
        if file is None:
            return None
        return Response(_content(file), headers=_KEEP, media_type=_MEDIA_TYPES[file.suffix])


def _html(widget_scripts: list[str]) -> str:
    own_part = Template(assets.read("first_page.html")).substitute(
        styles=assets.read("page.css", "navigation.css", *STYLES),
        logo=LOGO,
        widget_scripts=json.dumps([f".{path}" for path in widget_scripts]),
    )
    html = (_STREAMLITS_FOLDER / "index.html").read_text("utf-8")
    html = html.replace("<title>Streamlit</title>", "<title>kindof</title>")
    return html.replace("<body>", f"<body>\n{own_part}")


@cache
def _content(file: Path) -> bytes:
    return file.read_bytes()
