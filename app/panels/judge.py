"""The terms to judge, for assets/judge/. The panel names no run, score or rank, so that the judging is blind."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from kindof.app.api.judging import Card, Judging, Status
from kindof.app.panels.board import Panel

_KEPT_CONTEXTS = 2000


def panel(judging: Judging, corpus_id: str, cards: Sequence[Card], status: Status, is_open: bool) -> Panel:
    """The list of terms with their ticks and, if it `is_open`, one term's card.

    It holds every card, so that the next one shows at once, even while the server is away.
    """
    return {
        "kind": "judge",
        "open": is_open,
        "fewest": status.fewest,
        "waiting": "Its candidates could not be found." if status.problem else "Asking the runs for its candidates…",
        "cards": [asdict(card) | _context(judging, corpus_id, card.term) for card in cards],
    }


@lru_cache(_KEPT_CONTEXTS)  # every tick draws the page again
def _context(judging: Judging, corpus_id: str, term: str) -> dict[str, Any]:
    context = judging.context(corpus_id, term)
    return {
        "definition": asdict(context.definition.quote) if context.definition else None,
        "sentence": asdict(context.sentence) if context.sentence else None,
    }
