"""What the pages' scripts fetch for themselves, without a rerun of the page."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from kindof.app.api.workspace import Workspace
from kindof.app.export.report import PLOTLY_SCRIPT
from kindof.app.panels.taxonomy import lookups, review
from kindof.app.server.access import Sharing, role_of
from kindof.engine.errors import KindofError

_CACHE_FOR_A_DAY = {"Cache-Control": "max-age=86400"}


def routes(workspace: Workspace, sharing: Sharing | None) -> list[Route]:
    def suggest(request: Request) -> Response:
        """Completions for the search box."""
        params = request.query_params
        try:
            completions = workspace.completions(params.get("corpus", ""), params.get("start", ""))
        except KindofError:
            return JSONResponse([], HTTPStatus.NOT_FOUND)
        return JSONResponse(completions)

    def sentences(request: Request) -> Response:
        """Evidence for the proposal that is under review."""
        role = role_of(sharing, request.cookies)
        if role is None or not role.sentences:
            return JSONResponse([], HTTPStatus.FORBIDDEN)

        params = request.query_params
        try:
            with_both, with_term = workspace.supporting_sentences(
                params.get("corpus", ""), params.get("term", ""), params.get("parent", "")
            )
        except KindofError:
            return JSONResponse([], HTTPStatus.NOT_FOUND)
        return JSONResponse(review.sentences(with_both, with_term))

    def concepts(request: Request) -> Response:
        """A part of a term list: a branch of its tree, a concept, or what a search finds."""
        try:
            return JSONResponse(lookups.answer(workspace, request.query_params))
        except KindofError:
            return JSONResponse({}, HTTPStatus.NOT_FOUND)

    def plotly_script(request: Request) -> Response:
        return FileResponse(PLOTLY_SCRIPT, headers=_CACHE_FOR_A_DAY)

    return [
        Route("/kindof/suggest", suggest),
        Route("/kindof/sentences", sentences),
        Route("/kindof/concepts", concepts),
        Route("/kindof/plotly.min.js", plotly_script),
    ]
