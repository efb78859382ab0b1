"""When a page that waits for a slow run may go on."""

import time

from kindof.app.server import answerer
from kindof.engine.runs.filters import Filters


def test_a_short_list_whose_answers_lapse_meanwhile_is_not_started_again_for_ever(monkeypatch):
    rounds = []
    monkeypatch.setattr(answerer, "_answer", lambda question, terms: rounds.append(terms))
    monkeypatch.setattr(answerer.preparing, "missing_terms", lambda run, terms, filters: ["cat"])
    question = answerer.Question(run=None, terms=("cat", "dog", "plum"), filters=Filters(), by_owner=False)
    answering = answerer.Answerer(workspace=None)

    deadline = time.monotonic() + 5
    while answering.ask(question) != "ready":
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert rounds == [["cat", "dog"], ["plum"]]
