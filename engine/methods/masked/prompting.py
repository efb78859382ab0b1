"""What Cloze and In context have in common: prompts with a blank become scores for nouns and two-word phrases.

A noun's singular and plural are separate tokens, whose probabilities are summed. For a term's best few nouns a second
prompt asks for a modifier, which scores phrases by the chain rule.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Answer, Fitted, Fitting, Loading, Scorer, Scores
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.masked.model import ROLE, content_words, load_model, noun_lemmas
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.transformer import Transformer, on_first_use
from kindof.engine.progress import Progress
from kindof.engine.store import tables
from kindof.engine.text.heads import head_word

EPSILON = 1e-9  # added to a probability, so that its logarithm is finite
_KEPT_WORDS = 300  # a term's best words; the others stay unscored
_HEADS_WITH_MODIFIERS = 3  # how many of them are asked for a modifier
_NO_ROW = -1


@dataclass(frozen=True)
class Vocabulary:
    """How the model's tokens spell the candidates."""

    names: Sequence[str]  # the candidates: single nouns, then two-word phrases
    token_rows: Ints  # for each token, the row of the noun that it is a form of, or _NO_ROW
    phrases: tables.Columns  # for each phrase, its "row", the row of its "head", and the token of its "modifier"


class SparseScores(NamedTuple):
    rows: Ints  # of the candidate table
    scores: Floats


class Prompter(ABC):
    """Puts a method's prompts to the model. The nouns are the first rows of the candidate table."""

    def __init__(self, model: Transformer, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.model = model
        self.corpus = corpus
        self.mask: str = model.tokenizer.mask_token
        self.opening = f"In {model.shortened(corpus.subject)}, " if corpus.subject else ""
        self._vocabulary = vocabulary
        self._noun_tokens = np.flatnonzero(vocabulary.token_rows != _NO_ROW)

    @abstractmethod
    def batches(self, terms: Sequence[str]) -> Iterator[list[str]]:
        """The terms in batches, within which no term's scores depend on the others."""

    @abstractmethod
    def noun_scores(self, terms: Sequence[str]) -> Floats:
        """(terms, nouns), on the scale of a log probability."""

    @abstractmethod
    def modifier_prompt(self, term: str, head: str) -> str:
        """A text whose one mask comes just before the head."""

    def noun_probabilities(self, texts: Sequence[str]) -> Floats:
        """(masks, nouns)."""
        rows = self._vocabulary.token_rows[self._noun_tokens]
        return np.array([np.bincount(rows, by_token[self._noun_tokens]) for by_token in self.model.fill(texts)])

    def score(self, terms: Sequence[str]) -> dict[str, SparseScores]:
        """The best words of each term in one batch, followed by phrases made from the very best."""
        answers = {}
        for term, scores in zip(terms, self.noun_scores(terms), strict=True):
            best = np.argsort(-scores, kind="stable")[:_KEPT_WORDS]
            answers[term] = SparseScores(best, scores[best])

        heads = [(term, row, score) for term in terms for row, score in self._best_heads(term, answers[term])]
        if not heads:
            return answers
        phrases = self._vocabulary.phrases
        prompts = [self.modifier_prompt(term, self._vocabulary.names[row]) for term, row, _ in heads]
        for (term, head_row, head_score), probabilities in zip(heads, self.model.fill(prompts), strict=True):
            has_head = phrases["head"] == head_row
            phrase_scores = head_score + np.log(probabilities[phrases["modifier"][has_head]] + EPSILON)
            answers[term] = SparseScores(
                np.concatenate([answers[term].rows, phrases["row"][has_head]]),
                np.concatenate([answers[term].scores, phrase_scores]),
            )
        return answers

    def _best_heads(self, term: str, words: SparseScores) -> Iterator[tuple[int, float]]:
        """The row and score of each of the term's best few words that is the head of some phrase."""
        head = head_word(term)
        for row, score in zip(words.rows[:_HEADS_WITH_MODIFIERS], words.scores[:_HEADS_WITH_MODIFIERS], strict=True):
            # Modifiers of the term's own head would only name its siblings.
            if row in self._vocabulary.phrases["head"] and self._vocabulary.names[row] != head:
                yield row, score


def fit(prompter_type: type[Prompter], fitting: Fitting) -> Fitted:
    artifact = model_copies.ensure(fitting.store, fitting.settings.model, fitting.report)
    fitting.report(Progress("Loading the model"))
    model = load_model(artifact)

    vocabulary = _vocabulary(model, fitting.phrase_candidates())
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, vocabulary.names).columns())
    fitting.tables.append("pieces", {"row": vocabulary.token_rows})  # a row for each token, or word piece
    fitting.tables.append("phrases", vocabulary.phrases)

    _store_gold_answers(fitting, prompter_type(model, fitting.corpus, vocabulary))
    return Fitted(models={ROLE: artifact}, learnt_from=("pretrained model",), facts={})


def _vocabulary(model: Transformer, phrases: Sequence[str]) -> Vocabulary:
    """The nouns among the model's tokens, and those of `phrases` that are one token followed by such a noun."""
    words = content_words(model)
    rows: dict[str, int] = {}
    token_rows = np.full(len(model.tokenizer), _NO_ROW)
    for token, lemma in noun_lemmas(words).items():
        token_rows[token] = rows.setdefault(lemma, len(rows))

    token_of = {word: token for token, word in words.items()}
    columns: dict[str, list[int]] = {"row": [], "head": [], "modifier": []}
    for phrase in phrases:
        modifier, _, head = phrase.partition(" ")
        if modifier in token_of and head in rows and " " not in head and phrase not in rows:
            rows[phrase] = len(rows)
            columns["row"].append(rows[phrase])
            columns["head"].append(rows[head])
            columns["modifier"].append(token_of[modifier])
    return Vocabulary(list(rows), token_rows, {name: np.array(values, np.int64) for name, values in columns.items()})


def _store_gold_answers(fitting: Fitting, prompter: Prompter) -> None:
    terms = fitting.gold_terms()
    answers: dict[str, SparseScores] = {}
    for batch in prompter.batches(terms):
        fitting.report(Progress("Filling prompts", len(answers), len(terms)))
        answers.update(prompter.score(batch))

    columns = {
        "term": list(answers),
        "rows": [answer.rows for answer in answers.values()],
        "scores": [answer.scores for answer in answers.values()],
    }
    fitting.tables.append("answers", columns)


class PromptedScorer(Scorer, ABC):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        self.model = on_first_use(lambda: load_model(loading.model(ROLE)))  # stored answers need none
        self.vocabulary = Vocabulary(
            names=loading.candidates.candidate.tolist(),
            token_rows=tables.read(folder, "FROM pieces")["row"],
            phrases=tables.read(folder, "FROM phrases"),
        )
        answers = tables.read(folder, "FROM answers")
        self._stored = {
            term: SparseScores(rows, scores)
            for term, rows, scores in zip(answers["term"], answers["rows"], answers["scores"], strict=True)
        }

    @property
    @abstractmethod
    def prompter(self) -> Prompter: ...

    def load_models(self) -> None:
        self.model()

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        """Stored answers are used as they are. The other terms go through the model, in batches."""
        answers: dict[str, Answer] = {}
        new_terms = set()
        for term in terms:
            try:
                require_words(term.split())
            except UnanswerableError as reason:
                answers[term] = reason
                continue
            if term in self._stored:
                answers[term] = self._dense(term, self._stored[term])
            else:
                new_terms.add(term)

        for batch in self.prompter.batches(sorted(new_terms)) if new_terms else ():
            for term, sparse in self.prompter.score(batch).items():
                answers[term] = self._dense(term, sparse)
        return [answers[term] for term in terms]

    def _dense(self, term: str, sparse: SparseScores) -> Scores:
        return Scores(self.loading.candidates.dense(sparse.rows, sparse.scores), scored_as=term)
