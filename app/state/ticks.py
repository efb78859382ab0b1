"""One visitor's judging: carries out the actions that their browser sends from its outbox.

An action has an "id", and says what it "does": "tick" (a "term", a "candidate" and whether it is "ticked"), "finish"
(a "term" and the candidates "shown"), "skip" or "unskip" (a "term"), "open" (the terms) or "close" (them, for the
result). One that leaves no term to judge "isLast".
"""

import threading
from collections.abc import Sequence
from typing import Any

from kindof.app.api.judging import Judging
from kindof.app.state.view import View
from kindof.engine.errors import KindofError

Action = dict[str, Any]


class Ticks:
    def __init__(self, judging: Judging, corpus_id: str) -> None:
        self.answers: dict[str, str] = {}  # by id, why each action of the latest message was refused; "" if it was not
        self._judging = judging
        self._corpus_id = corpus_id
        self._all_answers: dict[str, str] = {}
        self._lock = threading.Lock()  # Streamlit starts a session's next run while the last one's callback still works

    def apply_outbox(self, view: View, actions: Sequence[Action]) -> None:
        """The browser repeats its actions until it has their answers. Each is carried out once, and in order."""
        with self._lock:
            for action in actions:
                if action["id"] not in self._all_answers:
                    self._all_answers[action["id"]] = self._answer(view, action)
            self.answers = {action["id"]: self._all_answers[action["id"]] for action in actions}

    def _answer(self, view: View, action: Action) -> str:
        """Carry the action out, or return the reason why it is refused."""
        try:
            self._carry_out(view, action)
        except KindofError as error:
            return str(error)
        return ""

    def _carry_out(self, view: View, action: Action) -> None:
        does = action["does"]
        if does == "tick":
            self._judging.tick(self._corpus_id, action["term"], action["candidate"], action["ticked"])
            return
        if does == "finish":
            self._judging.finish(self._corpus_id, action["term"], action["shown"])
        elif does == "skip":
            self._judging.skip(self._corpus_id, action["term"])
        elif does == "unskip":
            self._judging.add(self._corpus_id, action["term"])

        if action.get("isLast"):
            view.judge_screen = ""  # not the result outright, since a skipped term's replacement may be waiting
        else:
            view.judge_screen = "result" if does == "close" else "terms"
