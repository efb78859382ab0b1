"""The term's hypernyms in WordNet, nearest first, in the sense that the text uses.

A sentence encoder compares each sense's gloss with the term's definition and sentences. Without one, or without any
sentence, the commonest sense counts most. A phrase that WordNet lacks is looked up by its tail.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.uses import uses, window
from kindof.engine.errors import UnanswerableError
from kindof.engine.lexicon.hierarchy import Hypernym, hierarchy
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.defaults import SENTENCE_ENCODER
from kindof.engine.models.pretrained.transformer import load_transformer
from kindof.engine.settings import setting
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.tokens import is_word

_TAIL_FACTOR = 0.7  # what is left of a weight when only the term's tail was found
_SHARPNESS = 10  # a sense's weight falls by a factor of e for each tenth that its cosine is below the best
_MOST_SENSES = 10
_WORDS_AROUND = 8  # on each side of the term, in each of its sentences
_CACHED_TERMS = 16


@dataclass(frozen=True)
class Settings:
    encoder: str = setting(SENTENCE_ENCODER, "the sentence encoder that picks the sense; empty for none", model=True)


def fit(fitting: Fitting) -> Fitted:
    nouns = [noun for noun in hierarchy().senses if is_word(noun)]
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, nouns).columns())
    if not fitting.settings.encoder:
        return Fitted(models={}, learnt_from=("lexicon",), facts={})
    encoder = model_copies.ensure(fitting.store, fitting.settings.encoder, fitting.report)
    return Fitted(models={"encoder": encoder}, learnt_from=("corpus", "pretrained model", "lexicon"), facts={})


class WordNetScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._nouns = hierarchy()
        self._encoder = None
        if "encoder" in loading.run.facts["models"]:
            self._encoder = load_transformer(loading.model("encoder"), "AutoModel")
        self._hypernyms = lru_cache(_CACHED_TERMS)(self._look_up)

    def score(self, term: str) -> Scores:
        hypernyms = self._hypernyms(term)
        weights = [hypernym.weight for hypernym in hypernyms.values()]
        return Scores(self.loading.candidates.dense(list(hypernyms), weights), scored_as=self._entry(term))

    def explain(self, term: str, row: int) -> Evidence:
        hypernym = self._hypernyms(term)[row]
        if hypernym.distance == 0:
            relation = "names"
        elif hypernym.distance == 1:
            relation = "is 1 step above"
        else:
            relation = f"is {hypernym.distance} steps above"
        name = self.loading.candidates.candidate[row]
        gloss = self._nouns.glosses[hypernym.sense]
        return Evidence(f"In WordNet, “{name}” {relation} “{self._entry(term)}” in the sense: {gloss}.", {})

    def _entry(self, term: str) -> str:
        """The term if WordNet has it as a noun, else the longest of its tails that WordNet has."""
        tails = map(self.corpus.lemma, suffixes(up_to_head(term)))
        for name in [term, *tails]:
            if name.lower() in self.loading.candidates.rows:
                return name.lower()
        raise UnanswerableError("WordNet has neither it nor its head as a noun.")

    def _look_up(self, term: str) -> dict[int, Hypernym]:
        """By row of the candidate table."""
        entry = self._entry(term)
        senses = self._senses(term, entry)
        is_tail = entry != term.lower()
        if is_tail:
            senses = {sense: weight * _TAIL_FACTOR for sense, weight in senses.items()}

        rows = self.loading.candidates.rows
        hypernyms = self._nouns.hypernyms(senses, with_own_names=is_tail)  # a phrase is a kind of what its tail names
        return {rows[name]: hypernym for name, hypernym in hypernyms.items() if name in rows}

    def _senses(self, term: str, entry: str) -> dict[int, float]:
        """The entry's senses, of which the one that fits the text best weighs 1."""
        usual = self._nouns.sense_weights(entry)
        if self._encoder is None or len(usual) == 1:
            return usual
        senses = list(usual)[:_MOST_SENSES]
        vectors = self._encoder.embed([self._context(term), *map(self._description, senses)])
        cosines = vectors[1:] @ vectors[0]
        weights = np.exp(_SHARPNESS * cosines) * [usual[sense] for sense in senses]
        return dict(zip(senses, (weights / weights.max()).tolist(), strict=True))

    def _description(self, sense: int) -> str:
        parents = [self._nouns.names[parent][0] for parent in self._nouns.parents[sense]]
        return f"{', '.join([*self._nouns.names[sense][:2], *parents])}: {self._nouns.glosses[sense]}"

    def _context(self, term: str) -> str:
        """The term with its subject and its definition, or else with the words around it."""
        opening = f"{term} ({self.corpus.subject})" if self.corpus.subject else term
        definitions = definitions_of(self.corpus).of(term)
        if definitions and definitions[0].kind == "entry":
            return f"{opening}: {definitions[0].text}"
        quotes = [definition.quote for definition in definitions[:1]] + uses(self.corpus, term).quotes[:4]
        passages = [f" {quote.marked} ".join(window(quote, _WORDS_AROUND, _WORDS_AROUND)) for quote in quotes]
        return f"{opening}: {'; '.join(passages)}"


METHOD = Method(
    name="wordnet",
    title="WordNet",
    explanation="The term's hypernyms in the WordNet lexicon, in the sense that your text uses.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=WordNetScorer,
    tier="baseline",
    learns_from=("corpus", "pretrained model", "lexicon"),
    looks_up_lexicon=True,
    scale=(0, 1),
    without_models={"encoder": ""},
    seconds=lambda corpus, settings: {"WordNet": 5},
)
