"""What the pages' scripts fetch for themselves, apart from Streamlit's reruns."""

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from kindof.app.export.report import PLOTLY_SCRIPT
from kindof.app.panels import hierarchy
from kindof.app.server.access import Sharing, role_of
from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.sentences import supporting
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace.library import Library


def routes(library: Library, sharing: Sharing | None) -> list[Route]:
    def suggest(request: Request) -> Response:
        try:
            corpus = library.corpus(request.query_params.get("corpus", ""))
            return JSONResponse(corpus.completions(normalise(request.query_params.get("start", ""))))
        except KindofError:
            return JSONResponse([], 404)

    def sentences(request: Request) -> Response:
        if not ((role := role_of(sharing, request.cookies)) and role.sentences):
            return JSONResponse([], 403)
        term, parent = (normalise(request.query_params.get(name, "")) for name in ("term", "parent"))
        try:
            corpus = library.corpus(request.query_params.get("corpus", ""))
            return JSONResponse(hierarchy.sentences(*supporting(corpus, term, parent)))
        except KindofError:
            return JSONResponse([], 404)

    def plotly_script(request: Request) -> Response:
        return FileResponse(PLOTLY_SCRIPT, headers={"Cache-Control": "max-age=86400"})

    handlers = {"suggest": suggest, "sentences": sentences, "plotly.min.js": plotly_script}
    return [Route(f"/kindof/{name}", handler) for name, handler in handlers.items()]
