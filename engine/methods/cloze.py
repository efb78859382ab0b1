"""Cloze: a pretrained masked language model fills prompts such as "X is a type of ___".

A word's score is its mean log probability over the prompts, singular and plural together. For the best few words a
second prompt asks for a modifier, which scores two-word candidates by the chain rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.errors import KindofError
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.lexicon.wordnet import parts_of_speech
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text import morphology
from kindof.engine.text.morphology import WordClass

_PROMPTS = (
    "{term} is a type of {mask}.",
    "a {term} is a form of {mask}.",
    "{term} and other {mask}.",
    "{term} or any other {mask}.",
)
_MODIFIER_PROMPT = "{term} is a type of {mask} {head}."
_HEADS = 3
_KEPT = 300
_BATCH = 16


@dataclass(frozen=True)
class Settings:
    model: str = setting(
        "google-bert/bert-base-uncased", "a masked language model on the hub, or its folder", model=True
    )


class Filler:
    """`pieces` maps tokens to rows of `names`, or to -1. `phrases` has (row, head's row, modifier's token)."""

    def __init__(self, model: Transformer, subject: str, names: Sequence[str], pieces: Ints, phrases: Ints) -> None:
        self._model, self._names, self._phrases = model, names, phrases
        self.opening = f"In {model.shortened(subject)}, " if subject else ""
        self._tokens = np.flatnonzero(pieces >= 0)
        self._words, self._word_of = np.unique(pieces[self._tokens], return_inverse=True)

    def answers(self, terms: Sequence[str]) -> list[tuple[Ints, Floats]]:
        """For each term, the rows of its best candidates and their scores."""
        filled = self._fill([(prompt, term, "") for term in terms for prompt in _PROMPTS])
        pooled = np.array([np.bincount(self._word_of, row[self._tokens]) for row in filled])
        scores = np.log(pooled + 1e-9).reshape(len(terms), len(_PROMPTS), -1).mean(axis=1)
        best = np.argsort(-scores, axis=1, kind="stable")[:, :_KEPT]
        found = [[(self._words[places], row[places])] for places, row in zip(best, scores, strict=True)]
        asked = [
            (number, head, score)
            for number, ((rows, values),) in enumerate(found)
            for head, score in zip(rows[:_HEADS], values, strict=False)
            # Modifiers of the term's own head would only name its siblings.
            if head in self._phrases[:, 1] and self._names[head] != terms[number].rpartition(" ")[2]
        ]
        modifiers = (
            self._fill([(_MODIFIER_PROMPT, terms[n], self._names[head]) for n, head, _ in asked]) if asked else ()
        )
        for (number, head, score), chances in zip(asked, modifiers, strict=True):
            rows, _, tokens = self._phrases[self._phrases[:, 1] == head].T
            found[number].append((rows, score + np.log(chances[tokens] + 1e-9)))
        return [(np.concatenate([r for r, _ in parts]), np.concatenate([s for _, s in parts])) for parts in found]

    def _fill(self, prompts: Sequence[tuple[str, str, str]]) -> Floats:
        mask, short = self._model.tokenizer.mask_token, {term: self._model.shortened(term) for _, term, _ in prompts}
        return self._model.fill(
            [self.opening + p.format(term=short[term], mask=mask, head=head) for p, term, head in prompts]
        )


def _load(model: Artifact) -> Transformer:
    loaded = Transformer(model, "AutoModelForMaskedLM")
    if loaded.tokenizer.mask_token is None:
        raise KindofError("Cloze needs a masked language model, such as BERT. This model has no mask token.")
    return loaded


def _whole_words(model: Transformer) -> dict[int, str]:
    """The tokens that are words by themselves, in lower case."""
    tokenizer = model.tokenizer
    texts = [text.strip() for text in tokenizer.batch_decode([[token] for token in range(len(tokenizer))])]
    encoded = tokenizer([f" {text}" for text in texts], add_special_tokens=False)["input_ids"]
    return {token: text.lower() for token, text in enumerate(texts) if text.isalpha() and encoded[token] == [token]}


def fit(fitting: Fitting) -> Fitted:
    corpus, lexicon = fitting.corpus, parts_of_speech()
    artifact = model_copies.ensure(fitting.store, fitting.settings.model, fitting.report)
    fitting.report(Progress("Loading the model"))
    model = _load(artifact)
    words = {token: word for token, word in _whole_words(model).items() if len(word) > 2 and word not in stop_words()}
    lemmas = {token: morphology.singular(word, (), lexicon) for token, word in words.items()}
    nouns = {t: lemma for t, lemma in lemmas.items() if morphology.word_class(lemma, lexicon) >= WordClass.UNKNOWN}
    rows = {name: row for row, name in enumerate(dict.fromkeys(nouns.values()))}
    pieces = np.full(len(model.tokenizer), -1)
    pieces[list(nouns)] = [rows[noun] for noun in nouns.values()]

    token_of, phrases = {word: token for token, word in words.items()}, []
    for phrase in fitting.phrase_candidates():
        modifier, _, head = phrase.partition(" ")
        if modifier in token_of and head in rows and " " not in head and phrase not in rows:
            phrases.append((rows.setdefault(phrase, len(rows)), rows[head], token_of[modifier]))
    table = np.array(phrases, np.int64).reshape(-1, 3)
    fitting.tables.append("candidates", Candidates.of(corpus, rows).columns())
    fitting.tables.append("pieces", {"row": pieces})
    fitting.tables.append("phrases", dict(zip(("row", "head", "modifier"), table.T.copy(), strict=True)))

    # Batches are several times faster than single terms, and every run built on this one asks for the gold set's.
    filler, entries = (
        Filler(model, corpus.subject, list(rows), pieces, table),
        fitting.gold.splits.values() if fitting.gold else (),
    )
    terms = sorted(
        {corpus.lemma(entry.term) for split in entries for entry in split}, key=lambda term: (len(term), term)
    )
    answers = []
    for start in range(0, len(terms), _BATCH):
        fitting.report(Progress("Filling prompts", start, len(terms)))
        answers += filler.answers(terms[start : start + _BATCH])
    fitting.tables.append(
        "answers", {"term": terms, "rows": [r for r, _ in answers], "scores": [s for _, s in answers]}
    )
    return Fitted({"masked model": artifact}, ("pretrained model",), {})


class Prompter(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        pieces, phrases, answers = (
            tables.read(loading.run.folder, f"FROM {name}") for name in ("pieces", "phrases", "answers")
        )
        model, names = _load(loading.model("masked model")), loading.candidates.candidate.tolist()
        self._filler = Filler(model, self.corpus.subject, names, pieces["row"], np.column_stack(list(phrases.values())))
        self._known = {term: (rows, scores) for term, rows, scores in zip(*answers.values(), strict=True)}
        self._expected: dict[str, tuple[Ints, Floats]] = {}

    def expect(self, terms: Sequence[str]) -> None:
        new = [term for term in terms if term not in self._known]
        self._expected = dict(zip(new, self._filler.answers(new) if new else (), strict=True))

    def score(self, term: str) -> Scores:
        require_words(term.split())
        rows, scores = self._known.get(term) or self._expected.get(term) or self._filler.answers([term])[0]
        raw = np.full(len(self.loading.candidates), np.nan, np.float32)
        raw[rows] = scores
        return Scores(raw, term)

    def explain(self, term: str, row: int) -> Evidence:
        modifier, _, head = self.loading.candidates.candidate[row].rpartition(" ")
        prompts = [*_PROMPTS, _MODIFIER_PROMPT] if modifier else _PROMPTS
        asked = " · ".join(self._filler.opening + one.format(term=term, mask="___", head=head) for one in prompts)
        return Evidence(f"The model gives it a chance of about {np.exp(self.score(term).raw[row]):.2%} in: {asked}", {})


METHOD = Method(
    name="cloze",
    title="Cloze",
    explanation="How a pretrained model completes “… is a type of ___”.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Prompter,
    learns_from=("pretrained model",),
    reads_gold=True,
    download="440 MB",
    seconds=lambda corpus, settings: {"Cloze": 70},
)
