"""Cloze: a pretrained masked language model fills prompts such as "X is a type of ___".

A word's score is its mean log probability over the prompts, singular and plural together. For the best few words a
second prompt asks for a modifier, which scores two-word candidates by the chain rule.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.lexicon.wordnet import parts_of_speech
from kindof.engine.methods.base import Answer, Evidence, Fitted, Fitting, Loading, Method, Scorer, Scores
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text import morphology
from kindof.engine.text.heads import head_word
from kindof.engine.text.morphology import WordClass

_PROMPTS = (
    "{term} is a type of {mask}.",
    "a {term} is a form of {mask}.",
    "{term} and other {mask}.",
    "{term} or any other {mask}.",
)
_MODIFIER_PROMPT = "{term} is a type of {mask} {head}."
_KEPT_WORDS = 300  # a term's best words; the others stay unscored
_HEADS_WITH_MODIFIERS = 3  # how many of them are asked for a modifier
_TERMS_PER_BATCH = 16  # a batch is several times faster than its terms one by one
_SHORTEST_WORD = 3  # letters
_EPSILON = 1e-9  # added to a probability, so that its logarithm is finite
_NO_ROW = -1


@dataclass(frozen=True)
class Settings:
    model: str = setting(
        "google-bert/bert-base-uncased", "a masked language model on the hub, or its folder", model=True
    )


@dataclass(frozen=True)
class Vocabulary:
    """How the model's tokens spell the candidates."""

    names: Sequence[str]  # the candidates: single nouns, then two-word phrases
    token_rows: Ints  # for each token, the row of the noun that it is a form of, or _NO_ROW
    phrases: tables.Columns  # for each phrase, its "row", the row of its "head", and the token of its "modifier"


class SparseScores(NamedTuple):
    rows: Ints  # of the candidate table
    scores: Floats


class MaskFiller:
    """Puts the prompts to the model, and turns its probabilities for tokens into scores for candidates."""

    def __init__(self, model: Transformer, subject: str, vocabulary: Vocabulary) -> None:
        self.opening = f"In {model.shortened(subject)}, " if subject else ""
        self._model = model
        self._names = vocabulary.names
        self._phrases = vocabulary.phrases
        self._noun_tokens = np.flatnonzero(vocabulary.token_rows != _NO_ROW)
        self._noun_rows, self._noun_of_token = np.unique(vocabulary.token_rows[self._noun_tokens], return_inverse=True)

    def score(self, terms: Sequence[str]) -> dict[str, SparseScores]:
        """The best words of each term in one batch, followed by phrases made from the very best."""
        answers = self._score_words(terms)

        heads = [(term, row, score) for term in terms for row, score in self._best_heads(term, answers[term])]
        if not heads:
            return answers
        probabilities = self._fill([(_MODIFIER_PROMPT, term, self._names[row]) for term, row, _ in heads])
        for (term, head_row, head_score), modifier_probabilities in zip(heads, probabilities, strict=True):
            has_head = self._phrases["head"] == head_row
            modifiers = self._phrases["modifier"][has_head]
            phrase_scores = head_score + np.log(modifier_probabilities[modifiers] + _EPSILON)
            answers[term] = SparseScores(
                np.concatenate([answers[term].rows, self._phrases["row"][has_head]]),
                np.concatenate([answers[term].scores, phrase_scores]),
            )
        return answers

    def _score_words(self, terms: Sequence[str]) -> dict[str, SparseScores]:
        """Each term's best single words, the best first."""
        by_token = self._fill([(prompt, term, "") for term in terms for prompt in _PROMPTS])
        # A noun's singular and plural are separate tokens, whose probabilities are summed.
        by_noun = np.array([np.bincount(self._noun_of_token, row[self._noun_tokens]) for row in by_token])
        log_probabilities = np.log(by_noun + _EPSILON).reshape(len(terms), len(_PROMPTS), -1)

        answers = {}
        for term, scores in zip(terms, log_probabilities.mean(axis=1), strict=True):
            best = np.argsort(-scores, kind="stable")[:_KEPT_WORDS]
            answers[term] = SparseScores(self._noun_rows[best], scores[best])
        return answers

    def _best_heads(self, term: str, words: SparseScores) -> Iterator[tuple[int, float]]:
        """The row and score of each of the term's best few words that is the head of some phrase."""
        head = head_word(term)
        for row, score in zip(words.rows[:_HEADS_WITH_MODIFIERS], words.scores[:_HEADS_WITH_MODIFIERS], strict=True):
            # Modifiers of the term's own head would only name its siblings.
            if row in self._phrases["head"] and self._names[row] != head:
                yield row, score

    def _fill(self, prompts: Sequence[tuple[str, str, str]]) -> Floats:
        """(prompts, tokens) probabilities for the mask. Each prompt is a template with its term and its head."""
        mask = self._model.tokenizer.mask_token
        terms = {term for _, term, _ in prompts}
        shortened = {term: self._model.shortened(term) for term in terms}
        texts = [template.format(term=shortened[term], mask=mask, head=head) for template, term, head in prompts]
        return self._model.fill([self.opening + text for text in texts])


def _batches(terms: set[str]) -> Iterator[list[str]]:
    """Terms of like length go together, since a batch is padded to its longest."""
    ordered = sorted(terms, key=lambda term: (len(term), term))
    for start in range(0, len(ordered), _TERMS_PER_BATCH):
        yield ordered[start : start + _TERMS_PER_BATCH]


def _load_model(artifact: Artifact) -> Transformer:
    model = Transformer(artifact, "AutoModelForMaskedLM")
    if model.tokenizer.mask_token is None:
        raise KindofError("Cloze needs a masked language model, such as BERT. This model has no mask token.")
    return model


def fit(fitting: Fitting) -> Fitted:
    artifact = model_copies.ensure(fitting.store, fitting.settings.model, fitting.report)
    fitting.report(Progress("Loading the model"))
    model = _load_model(artifact)

    vocabulary = _vocabulary(model, fitting.phrase_candidates())
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, vocabulary.names).columns())
    fitting.tables.append("pieces", {"row": vocabulary.token_rows})  # a row for each token, or word piece
    fitting.tables.append("phrases", vocabulary.phrases)

    _store_gold_answers(fitting, MaskFiller(model, fitting.corpus.subject, vocabulary))
    return Fitted(models={"masked model": artifact}, learnt_from=("pretrained model",), facts={})


def _vocabulary(model: Transformer, phrases: Sequence[str]) -> Vocabulary:
    """The nouns among the model's tokens, and those of `phrases` that are one token followed by such a noun."""
    words = _content_words(model)
    lexicon = parts_of_speech()
    rows: dict[str, int] = {}
    token_rows = np.full(len(model.tokenizer), _NO_ROW)
    for token, word in words.items():
        lemma = morphology.singular(word, (), lexicon)
        if morphology.word_class(lemma, lexicon) >= WordClass.UNKNOWN:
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


def _content_words(model: Transformer) -> dict[int, str]:
    """The tokens that are words by themselves, in lower case, less the stop words and the very short."""
    tokenizer = model.tokenizer
    texts = [text.strip() for text in tokenizer.batch_decode([[token] for token in range(len(tokenizer))])]
    encoded = tokenizer([f" {text}" for text in texts], add_special_tokens=False)["input_ids"]

    words = {}
    for token, text in enumerate(texts):
        word = text.lower()
        is_whole_word = text.isalpha() and encoded[token] == [token]
        if is_whole_word and len(word) >= _SHORTEST_WORD and word not in stop_words():
            words[token] = word
    return words


def _store_gold_answers(fitting: Fitting, filler: MaskFiller) -> None:
    """Answer the gold set's terms once, since every run that builds on this one asks for them."""
    splits = fitting.gold.splits.values() if fitting.gold else ()
    terms = {fitting.corpus.term(entry.term) for split in splits for entry in split}

    answers: dict[str, SparseScores] = {}
    for batch in _batches(terms):
        fitting.report(Progress("Filling prompts", len(answers), len(terms)))
        answers.update(filler.score(batch))

    columns = {
        "term": list(answers),
        "rows": [answer.rows for answer in answers.values()],
        "scores": [answer.scores for answer in answers.values()],
    }
    fitting.tables.append("answers", columns)


class ClozeScorer(Scorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        vocabulary = Vocabulary(
            names=loading.candidates.candidate.tolist(),
            token_rows=tables.read(folder, "FROM pieces")["row"],
            phrases=tables.read(folder, "FROM phrases"),
        )
        self._model = _load_model(loading.model("masked model"))
        self._filler = MaskFiller(self._model, self.corpus.subject, vocabulary)

        answers = tables.read(folder, "FROM answers")
        self._stored = {
            term: SparseScores(rows, scores)
            for term, rows, scores in zip(answers["term"], answers["rows"], answers["scores"], strict=True)
        }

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

        for batch in self._model.batches_of_equal_length(sorted(new_terms), _TERMS_PER_BATCH):
            for term, sparse in self._filler.score(batch).items():
                answers[term] = self._dense(term, sparse)
        return [answers[term] for term in terms]

    def explain(self, term: str, row: int) -> Evidence:
        (answer,) = self.score_terms([term])
        if isinstance(answer, UnanswerableError):
            raise answer
        probability = np.exp(answer.raw[row])

        modifier, _, head = self.loading.candidates.candidate[row].rpartition(" ")
        templates = [*_PROMPTS, _MODIFIER_PROMPT] if modifier else _PROMPTS
        prompts = [self._filler.opening + template.format(term=term, mask="___", head=head) for template in templates]
        return Evidence(f"The model gives it a chance of about {probability:.2%} in: {' · '.join(prompts)}", {})

    def _dense(self, term: str, sparse: SparseScores) -> Scores:
        return Scores(self.loading.candidates.dense(sparse.rows, sparse.scores), scored_as=term)


METHOD = Method(
    name="cloze",
    title="Cloze",
    explanation="How a pretrained model completes “… is a type of ___”.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=ClozeScorer,
    learns_from=("pretrained model",),
    reads_gold=True,
    download="440 MB",
    seconds=lambda corpus, settings: {"Cloze": 70},
)
