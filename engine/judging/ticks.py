"""What an analyst has been asked and has answered, replayed from the catalog's journal.

Each entry names its term, its candidate and its value, so a repeat changes nothing, and two tabs lose nothing of each
other's. Terms and candidates are matched as the textbook scorer matches them. The entries are:

- {"terms": [...], "drawn": bool}: terms to judge
- {"skip": term, "instead": [...]}
- {"pools": {term: candidates}, "runs": ids}
- {"tick": term, "candidate": ..., "is_true": bool}
- {"finish": term, "shown": candidates, "none": bool}
- {"gold": name}: what the gold set is called
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from kindof.engine.datasets.matching import match_key
from kindof.engine.judging.pooling import shuffled

Change = dict[str, Any]
Spellings = dict[str, str]  # candidates, by their `match_key`


@dataclass(frozen=True)
class Choice:
    candidate: str
    ticked: bool
    typed: bool  # the analyst added it
    judged: bool  # it is ticked, or was on show when the term was finished


@dataclass(frozen=True)
class Card:
    """A term as the analyst sees it. Nothing in it tells which run offered what."""

    term: str
    ready: bool  # its pool has been made
    finished: bool
    choices: list[Choice]

    @property
    def unjudged(self) -> list[str]:
        """Of a finished term, these are what new runs have brought."""
        return [choice.candidate for choice in self.choices if not choice.judged]

    @property
    def needs_judging(self) -> bool:
        return not self.finished or bool(self.unjudged)


@dataclass
class TermTicks:
    term: str
    drawn: bool  # and not the analyst's own
    skipped: bool = False
    finished: bool = False
    run_ids: set[str] = field(default_factory=set)  # whose candidates are in the pool
    pool: Spellings = field(default_factory=dict)
    ever_offered: Spellings = field(default_factory=dict)  # a page may still show a pool that has been replaced
    ticked: Spellings = field(default_factory=dict)
    shown: Spellings = field(default_factory=dict)  # when the term was finished

    @property
    def wrong(self) -> list[str]:
        return [candidate for key, candidate in self.shown.items() if key not in self.ticked]

    def card(self) -> Card:
        ticked_offers = {key: candidate for key, candidate in self.ticked.items() if key in self.ever_offered}
        offered = ticked_offers | self.shown | self.pool
        typed = [candidate for key, candidate in self.ticked.items() if key not in offered]

        choices = []
        for candidate in shuffled(self.term, offered.values()) + typed:
            key = match_key(candidate)
            is_ticked = key in self.ticked
            choices.append(
                Choice(candidate, is_ticked, typed=key not in offered, judged=is_ticked or key in self.shown)
            )
        return Card(self.term, bool(self.run_ids), self.finished, choices)

    def offer(self, candidates: list[str], run_ids: list[str]) -> None:
        """The new pool takes the place of the old one. What has been judged stays on the card in any case."""
        self.ever_offered = _by_key(candidates) | self.ever_offered
        self.pool = self._offered(candidates)
        self.run_ids = set(run_ids)

    def tick(self, candidate: str, is_true: bool) -> None:
        key = match_key(candidate)
        if is_true:
            self.ticked.setdefault(key, self.ever_offered.get(key, candidate))
        else:
            self.ticked.pop(key, None)

    def finish(self, shown: list[str], none: bool) -> None:
        offered = self._offered(shown)
        self.shown |= offered
        if none:
            self.ticked = {key: candidate for key, candidate in self.ticked.items() if key not in offered}
        self.finished = True
        self.skipped = False

    def _offered(self, candidates: list[str]) -> Spellings:
        return {key: self.ever_offered[key] for key in _by_key(candidates) if key in self.ever_offered}


@dataclass
class Ticks:
    """All that has been judged on a corpus."""

    by_key: dict[str, TermTicks] = field(default_factory=dict)  # skipped terms too, in the order of their drawing
    gold_name: str = ""

    @classmethod
    def replayed(cls, changes: Iterable[Change]) -> "Ticks":
        ticks = cls()
        for change in changes:
            ticks.apply(change)
        return ticks

    @property
    def terms(self) -> list[TermTicks]:
        return [term for term in self.by_key.values() if not term.skipped]

    @property
    def finished(self) -> list[TermTicks]:
        return [term for term in self.terms if term.finished]

    def __contains__(self, term: str) -> bool:
        return match_key(term) in self.by_key

    def __getitem__(self, term: str) -> TermTicks:
        return self.by_key[match_key(term)]

    def apply(self, change: Change) -> None:
        if "terms" in change:
            self._add(change["terms"], change["drawn"])
        elif "skip" in change:
            self[change["skip"]].skipped = True
            self._add(change["instead"], drawn=True)
        elif "pools" in change:
            for term, candidates in change["pools"].items():
                self[term].offer(candidates, change["runs"])
        elif "tick" in change:
            self[change["tick"]].tick(change["candidate"], change["is_true"])
        elif "finish" in change:
            self[change["finish"]].finish(change["shown"], change["none"])
        else:
            self.gold_name = change["gold"]

    def _add(self, terms: list[str], drawn: bool) -> None:
        for term in terms:
            self.by_key.setdefault(match_key(term), TermTicks(term, drawn)).skipped = False


def _by_key(candidates: Iterable[str]) -> Spellings:
    return {match_key(candidate): candidate for candidate in candidates}
