"""The term's hypernyms in WordNet, nearest first. A phrase that WordNet lacks is looked up by its tail."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from kindof.engine.errors import UnanswerableError
from kindof.engine.lexicon import wordnet
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.text.heads import core
from kindof.engine.text.tokens import is_word

_TOP_LEVELS = 4  # "entity", "object", "whole" and their like are true of everything
_A_STEP = 0.75  # what is left of a hypernym's weight one step further up
_BY_TAIL = 0.7
_READING = threading.Lock()  # nltk's reader shares its open files


@dataclass(frozen=True)
class Settings:
    pass


def fit(fitting: Fitting) -> Fitted:
    names = (name.replace("_", " ") for name in sorted(wordnet.reader().all_lemma_names("n")))
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, filter(is_word, names)).columns())
    return Fitted({}, ("lexicon",), {})


class LookUp(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        with _READING:
            self._wordnet = wordnet.reader()

    def score(self, term: str) -> Scores:
        entry, found = self._look_up(term)
        raw = np.full(len(self.loading.candidates), np.nan, np.float32)
        raw[list(found)] = [weight for weight, _, _ in found.values()]
        return Scores(raw, entry)

    def explain(self, term: str, row: int) -> Evidence:
        entry, found = self._look_up(term)
        _, sense, distance = found[row]
        relation = f"is {distance} {'step' if distance == 1 else 'steps'} above" if distance else "names"
        name = self.loading.candidates.candidate[row]
        return Evidence(f"In WordNet, “{name}” {relation} “{entry}” in the sense: {sense.definition()}.", {})

    def _look_up(self, term: str) -> tuple[str, dict[int, tuple[float, Any, int]]]:
        """The entry that was found, and for each hypernym's row its weight, the sense and the distance."""
        words, rows = core(term).split(" "), self.loading.candidates.rows
        tails = [term, *(self.corpus.lemma(" ".join(words[start:])) for start in range(len(words)))]
        entry = next((tail for tail in tails if tail in rows), None)
        if entry is None:
            raise UnanswerableError("WordNet has neither it nor its head as a noun.")
        found: dict[int, tuple[float, Any, int]] = {}
        with _READING:
            for number, sense in enumerate(self._wordnet.synsets(entry.replace(" ", "_"), "n")):
                # What the tail names, the whole phrase is a kind of.
                above = ({} if entry == term else {sense: 0}) | wordnet.ancestors(sense, _TOP_LEVELS)
                for synset, distance in above.items():
                    for place, name in enumerate(map(str.lower, wordnet.lemma_names(synset))):
                        weight = _A_STEP ** max(distance - 1, 0) / (1 + number) ** 0.25 / (1 + place) ** 0.12
                        weight *= 1 if entry == term else _BY_TAIL
                        if name in rows and weight > found.get(rows[name], (0,))[0]:
                            found[rows[name]] = (weight, sense, distance)
        return entry, found


METHOD = Method(
    name="wordnet",
    title="WordNet",
    explanation="The term's hypernyms in the WordNet lexicon. It does not read your text.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=LookUp,
    tier="baseline",
    learns_from=("lexicon",),
    scale=(0, 1),
    seconds=lambda corpus, settings: {"WordNet": 10},
)
