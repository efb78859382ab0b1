"""In context: patterns with a blank are put into the term's own sentences, so the text picks the sense.

Each sentence gets two blanks, filled in one pass: "… ___ known as X …. This ___ is called X." Definitions come first,
and count for more. A candidate's support is the weighted mean of the square roots of its probabilities, since one
sentence that is sure should neither decide nor be outvoted by several that say nothing. Its score is the logarithm of
that mean, squared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.corpus.quotes import Quote
from kindof.engine.corpus.uses import uses, window
from kindof.engine.methods.base import Alpha, Evidence, Fitted, Fitting, Method
from kindof.engine.methods.masked import prompting
from kindof.engine.methods.masked.model import ModelSettings
from kindof.engine.methods.masked.prompting import EPSILON, PromptedScorer, Prompter, Vocabulary
from kindof.engine.models.pretrained.transformer import Transformer

_CONTEXTS = 5
_DEFINITIONS = 2  # of those, at most
_HEAD_CONTEXTS = 2  # for a phrase that the corpus lacks, sentences of its head
_WORDS_BEFORE = 14
_WORDS_AFTER = 12
_WORDS_OF_DEFINITION = 22
# Of each kind of context's two blanks. The second follows the definition, and learns more from it.
_WEIGHTS = {"entry": (0, 12), "sentence": (1, 3), "use": (1, 1)}
_NAMING_WORDS = ("called", "termed", "named", "known as")  # the first blank's pattern takes their place
_CACHED_TERMS = 16  # since a user asks about several candidates of the same term


class Context(NamedTuple):
    before: str
    after: str
    weights: tuple[int, int]
    quote: Quote | None  # None for the prompt that has only the subject


class InContextPrompter(Prompter):
    def __init__(self, model: Transformer, corpus: Corpus, vocabulary: Vocabulary) -> None:
        super().__init__(model, corpus, vocabulary)
        self.contexts = lru_cache(_CACHED_TERMS)(self._find_contexts)
        self.support = lru_cache(_CACHED_TERMS)(self._read_support)

    def batches(self, terms: Sequence[str]) -> Iterator[list[str]]:
        """One term's sentences are a batch already."""
        return ([term] for term in terms)

    def noun_scores(self, terms: Sequence[str]) -> Floats:
        return np.array([2 * np.log(self.support(term).sum(axis=0) + EPSILON) for term in terms])

    def modifier_prompt(self, term: str, head: str) -> str:
        context = self.contexts(term)[0]
        term = self.model.shortened(term)
        return f"{context.before} {term} {context.after}. this {self.mask} {head} is called {term}."

    def _read_support(self, term: str) -> Floats:
        """(contexts, nouns): what each context adds to each noun's support."""
        contexts = self.contexts(term)
        term = self.model.shortened(term)
        texts = [
            f"{context.before} {self.mask} known as {term} {context.after}. this {self.mask} is called {term}."
            for context in contexts
        ]
        roots = np.sqrt(self.noun_probabilities(texts)).reshape(len(contexts), 2, -1)
        weights = np.array([context.weights for context in contexts])
        support: Floats = np.einsum("cb,cbn->cn", weights / weights.sum(), roots)
        return support

    def _find_contexts(self, term: str) -> list[Context]:
        definitions = definitions_of(self.corpus)
        contexts = []
        for row in definitions.rows_of(term)[:_DEFINITIONS]:
            definition = definitions[row]
            context = self._context(definition.quote, definition.kind, _WORDS_OF_DEFINITION)
            contexts.append(context._replace(before="the") if definition.kind == "entry" else context)

        found = uses(self.corpus, term)
        taken = {window(context.quote, 0, 4) for context in contexts if context.quote}
        quotes = [quote for quote in found.quotes if window(quote, 0, 4) not in taken]
        if found.of != term:
            quotes = quotes[:_HEAD_CONTEXTS]
        contexts += [self._context(quote, "use", _WORDS_AFTER) for quote in quotes]

        if len(contexts) < _CONTEXTS:
            contexts.append(Context(f"{self.opening}the", "is well known", _WEIGHTS["use"], None))
        return contexts[:_CONTEXTS]

    def _context(self, quote: Quote, kind: str, words_after: int) -> Context:
        before, after = window(quote, _WORDS_BEFORE, words_after)
        for naming in _NAMING_WORDS:
            before = before.removesuffix(f" {naming}")
        return Context(self.model.plain(before), self.model.plain(after.rstrip(".")), _WEIGHTS[kind], quote)


class InContextScorer(PromptedScorer):
    @cached_property
    def prompter(self) -> InContextPrompter:
        return InContextPrompter(self.model(), self.corpus, self.vocabulary)

    def explain(self, term: str, row: int) -> Evidence:
        candidate = self.loading.candidates.candidate[row]
        head = candidate.rpartition(" ")[2]
        support = self.prompter.support(term)[:, self.loading.candidates.rows[head]]
        shares = zip((support / support.sum()).tolist(), self.prompter.contexts(term), strict=True)
        quoted = [(share, context.quote) for share, context in shares if context.quote]
        quoted.sort(key=lambda pair: -pair[0])

        summary = f"The model fills “___ known as {term}” and “this ___ is called {term}” with “{head}”"
        if not quoted:
            return Evidence(f"{summary}. The corpus has no sentence to put them in.", {})
        summary += ". Each figure is a sentence's share of its support."
        return Evidence(summary, {"Sentences, the most telling first": quoted})


def fit(fitting: Fitting) -> Fitted:
    return replace(prompting.fit(InContextPrompter, fitting), learnt_from=("corpus", "pretrained model"))


METHOD = Method(
    name="in-context",
    title="In context",
    explanation="How a pretrained model completes “this ___ is called …” in the term's own sentences.",
    version=1,
    settings=ModelSettings,
    fit=fit,
    scorer=InContextScorer,
    alpha=Alpha(sign=-1, low=-1, high=1, step=0.02, default=0),
    learns_from=("corpus", "pretrained model"),
    reads_gold=True,
    slow=True,
    seconds=lambda corpus, settings: {"In context": 5},
)
