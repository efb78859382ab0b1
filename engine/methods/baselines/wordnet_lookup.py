"""The term's hypernyms in WordNet, nearest first. A phrase that WordNet lacks is looked up by its tail."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

from kindof.engine.errors import UnanswerableError
from kindof.engine.lexicon import wordnet
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.tokens import is_word

_TOP_LEVELS = 4  # are left out: "entity", "object", "whole" and their like are true of everything
_STEP_FACTOR = 0.75  # what is left of a hypernym's weight one step further up
_SENSE_POWER = 0.25  # the weight falls with the sense's number, since WordNet lists the commonest sense first
_SYNONYM_POWER = 0.12  # it also falls with the name's place among its synonyms
_TAIL_FACTOR = 0.7  # what is left when only the term's tail was found
_WORDNET_LOCK = threading.Lock()  # nltk's reader shares its open files between threads


@dataclass(frozen=True)
class Settings:
    pass


class Hypernym(NamedTuple):
    weight: float
    sense: Any  # the entry's synset that leads to it
    distance: int  # steps up from that sense


def fit(fitting: Fitting) -> Fitted:
    nouns = [name.replace("_", " ") for name in sorted(wordnet.reader().all_lemma_names("n"))]
    candidates = Candidates.of(fitting.corpus, [noun for noun in nouns if is_word(noun)])
    fitting.tables.append("candidates", candidates.columns())
    return Fitted(models={}, learnt_from=("lexicon",), facts={})


class WordNetScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        with _WORDNET_LOCK:
            self._wordnet = wordnet.reader()

    def score(self, term: str) -> Scores:
        entry = self._entry(term)
        hypernyms = self._hypernyms(entry, is_tail=entry != term.lower())
        weights = [hypernym.weight for hypernym in hypernyms.values()]
        return Scores(self.loading.candidates.dense(list(hypernyms), weights), scored_as=entry)

    def explain(self, term: str, row: int) -> Evidence:
        entry = self._entry(term)
        hypernym = self._hypernyms(entry, is_tail=entry != term.lower())[row]
        if hypernym.distance == 0:
            relation = "names"
        elif hypernym.distance == 1:
            relation = "is 1 step above"
        else:
            relation = f"is {hypernym.distance} steps above"
        name = self.loading.candidates.candidate[row]
        return Evidence(f"In WordNet, “{name}” {relation} “{entry}” in the sense: {hypernym.sense.definition()}.", {})

    def _entry(self, term: str) -> str:
        """The term if WordNet has it as a noun, else the longest of its tails that WordNet has."""
        nouns = self.loading.candidates.rows
        if term.lower() in nouns:
            return term.lower()
        words = up_to_head(term).split(" ")
        for start in range(len(words)):
            tail = self.corpus.lemma(" ".join(words[start:])).lower()
            if tail in nouns:
                return tail
        raise UnanswerableError("WordNet has neither it nor its head as a noun.")

    def _hypernyms(self, entry: str, is_tail: bool) -> dict[int, Hypernym]:
        """By row of the candidate table. A name that is reached in several ways takes the heaviest."""
        rows = self.loading.candidates.rows
        heaviest: dict[int, Hypernym] = {}
        for name, hypernym in self._names_above(entry, is_tail):
            row = rows.get(name)
            if row is not None and (row not in heaviest or hypernym.weight > heaviest[row].weight):
                heaviest[row] = hypernym
        return heaviest

    def _names_above(self, entry: str, is_tail: bool) -> list[tuple[str, Hypernym]]:
        """Every name of every synset above any of the entry's senses."""
        names = []
        with _WORDNET_LOCK:
            for sense_number, sense in enumerate(self._wordnet.synsets(entry.replace(" ", "_"), "n"), 1):
                distances = {sense: 0} if is_tail else {}  # a phrase is a kind of what its tail names
                distances.update(wordnet.ancestors(sense, _TOP_LEVELS))
                for synset, distance in distances.items():
                    synset_weight = _STEP_FACTOR ** max(distance - 1, 0) / sense_number**_SENSE_POWER
                    for place, name in enumerate(wordnet.lemma_names(synset), 1):
                        weight = synset_weight / place**_SYNONYM_POWER
                        if is_tail:
                            weight *= _TAIL_FACTOR
                        names.append((name.lower(), Hypernym(weight, sense, distance)))
        return names


METHOD = Method(
    name="wordnet",
    title="WordNet",
    explanation="The term's hypernyms in the WordNet lexicon. It does not read your text.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=WordNetScorer,
    tier="baseline",
    learns_from=("lexicon",),
    scale=(0, 1),
    seconds=lambda corpus, settings: {"WordNet": 10},
)
