"""Cloze: a pretrained masked language model fills prompts such as "X is a type of ___".

A word's score is its mean log probability over the prompts.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence, Method
from kindof.engine.methods.masked.model import ModelSettings
from kindof.engine.methods.masked.prompting import EPSILON, PromptedScorer, Prompter, fit

_PROMPTS = (
    "{term} is a type of {mask}.",
    "a {term} is a form of {mask}.",
    "{term} and other {mask}.",
    "{term} or any other {mask}.",
)
_MODIFIER_PROMPT = "{term} is a type of {mask} {head}."
_TERMS_PER_BATCH = 16  # a batch is several times faster than its terms one by one


class ClozePrompter(Prompter):
    def batches(self, terms: Sequence[str]) -> Iterator[list[str]]:
        return self.model.batches_of_equal_length(terms, _TERMS_PER_BATCH)

    def noun_scores(self, terms: Sequence[str]) -> Floats:
        shortened = map(self.model.shortened, terms)
        texts = [self.opening + prompt.format(term=term, mask=self.mask) for term in shortened for prompt in _PROMPTS]
        log_probabilities = np.log(self.noun_probabilities(texts) + EPSILON)
        means: Floats = log_probabilities.reshape(len(terms), len(_PROMPTS), -1).mean(axis=1)
        return means

    def modifier_prompt(self, term: str, head: str) -> str:
        return self.opening + _MODIFIER_PROMPT.format(term=self.model.shortened(term), mask=self.mask, head=head)


class ClozeScorer(PromptedScorer):
    @cached_property
    def prompter(self) -> ClozePrompter:
        return ClozePrompter(self.model(), self.corpus, self.vocabulary)

    def explain(self, term: str, row: int) -> Evidence:
        (answer,) = self.score_terms([term])
        if isinstance(answer, UnanswerableError):
            raise answer
        probability = np.exp(answer.raw[row])

        modifier, _, head = self.loading.candidates.candidate[row].rpartition(" ")
        templates = [*_PROMPTS, _MODIFIER_PROMPT] if modifier else _PROMPTS
        prompts = [self.prompter.opening + template.format(term=term, mask="___", head=head) for template in templates]
        return Evidence(f"The model gives it a chance of about {probability:.2%} in: {' · '.join(prompts)}", {})


METHOD = Method(
    name="cloze",
    title="Cloze",
    explanation="How a pretrained model completes “… is a type of ___”.",
    version=2,
    settings=ModelSettings,
    fit=partial(fit, ClozePrompter),
    scorer=ClozeScorer,
    learns_from=("pretrained model",),
    reads_gold=True,
    slow=True,
    seconds=lambda corpus, settings: {"Cloze": 5},
)
