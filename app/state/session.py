"""A visitor's session: their selection for one draw of a page, with their role and what the server shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kindof.app.api.columns import Column
from kindof.app.api.workspace import Workspace
from kindof.app.server.access import Role, Sharing
from kindof.app.server.answerer import Answerer, Question, State
from kindof.app.server.loader import Loader
from kindof.app.state.reviewer import Reviewer
from kindof.app.state.selection import Selection
from kindof.app.state.view import MAX_PINNED, View
from kindof.engine.runs.filters import Filters

_PATIENCE_SECONDS = 0.15  # how long a page waits for a run to load before it goes on without
_LOADING = "Loading…"
_WAITING: dict[State, str] = {
    "answering": "Working…",
    "stopped": "Its job failed or was cancelled. Resume it on the Data page.",
}


@dataclass(frozen=True)
class Server:
    """What all sessions share."""

    workspace: Workspace
    read_only: Workspace  # the same workspace, as visitors hold it
    loader: Loader
    answerer: Answerer
    sharing: Sharing | None
    started_as_demo: bool


class Session(Selection):
    workspace: Workspace

    def __init__(self, server: Server, role: Role, view: View, reviewers: dict[str, Reviewer]) -> None:
        """`view` and `reviewers`, which is keyed by the term list's id, last from one draw to the next."""
        workspace = server.workspace if role.owner else server.read_only
        super().__init__(workspace, view, server.started_as_demo, role.sentences)
        self.owner = role.owner
        self.sharing = server.sharing
        self.awaited_runs: frozenset[str] = frozenset()  # the ids of those that were loading when the page was drawn
        self.awaited_answers: dict[Question, State] = {}  # what slow runs had yet to finish, and how far they were
        self._loader = server.loader
        self._answerer = server.answerer
        self._reviewers = reviewers

    @property
    def reviewer(self) -> Reviewer:
        assert self.taxonomy
        return self._reviewers.setdefault(self.taxonomy.list_id, Reviewer())

    def load_columns(
        self, terms: Sequence[str] = (), filters: Filters | None = None, with_sentences: bool = False
    ) -> list[Column]:
        """The columns, for a page that will ask their runs about these terms. Those that would hold it up are waiting.

        `filters` are the view's by default. `with_sentences` is for a page that shows what supports the first answers.
        """
        self.awaited_runs = self._loader.pending([column.run for column in self.columns], _PATIENCE_SECONDS)
        columns = []
        for column in self.columns:
            waiting = _LOADING if column.run.id in self.awaited_runs else ""
            if column.run.method.slow and terms and not waiting:
                question = Question(column.run, tuple(terms), filters or self.filters, self.owner, with_sentences)
                state = self._answerer.state(question)
                waiting = _WAITING.get(state, "")
                if state != "ready":
                    self.awaited_answers[question] = state
            columns.append(replace(column, waiting=waiting))
        return columns

    def terms_left(self, question: Question) -> int:
        return self._answerer.terms_left(question)

    def has_more_to_show(self) -> bool:
        """Whether a run or an answer that the page went on without has become ready.

        The first call sets slow runs to work. It comes after the page is drawn, which they would slow down.
        """
        states = {question: self._answerer.ask(question) for question in self.awaited_answers}
        if states != self.awaited_answers:
            return True
        if not self.awaited_runs:
            return False
        return self._loader.pending([column.run for column in self.columns]) != self.awaited_runs

    def apply(self, message: Mapping[str, Any]) -> None:
        """Carry out a message from one of the page's scripts. Carrying it out twice changes nothing more.

        All its parts are optional.
        "alphas": by run id, the α that a slider was moved to, or None if it is back where it starts.
        "follow": a candidate that becomes the term.
        "save": a "run" id, and the "alpha" to keep for it. None forgets the saved α.
        "action": an action for the reviewer.
        "set": fields of the view.
        "page": the title of the page that is about to open, at its first section unless "set" names another.
        """
        view = self.view
        alphas = view.alphas | message.get("alphas", {})
        view.update({"alphas": {run_id: alpha for run_id, alpha in alphas.items() if alpha is not None}})

        if message.get("follow") and message["follow"] != self.term:
            trail = [*view.trail, self.term]
            view.update({"trail": trail[-MAX_PINNED:], "term": message["follow"], "candidate": ""})

        if message.get("save"):
            run_id = message["save"]["run"]
            self.workspace.save_run_alpha(run_id, message["save"]["alpha"])
            view.alphas.pop(run_id, None)

        if message.get("action") and self.taxonomy:
            self.reviewer.apply(self.taxonomy, message["action"])

        if message.get("page"):
            view.section = ""
        fields = message.get("set", {})
        if "term" in fields:  # a candidate belongs to its term
            view.update({"candidate": ""})
        view.update(fields)
        if message.get("page") == "Explore":
            self.carry_gold()
