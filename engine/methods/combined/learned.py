"""Learned: Consensus, corrected with its voters' votes and with hypernyms carried over from similar validation terms.

Its score is the probability that the gold set would list the candidate. Each validation term is answered by a ranker
and a set of labels from which its whole fold is left out. Fold 0 leaves nothing out, and answers all other terms.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.datasets.labels import Labels
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.methods.base import Answer, Evidence, Fitted, Fitting, Loading, Method, Scorer, Scores
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined import voting
from kindof.engine.methods.combined.learned_features import START, TermSignals, shortlist
from kindof.engine.methods.combined.transfer import Transfer
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.defaults import LARGE_SENTENCE_ENCODER
from kindof.engine.models.pretrained.transformer import Transformer, load_transformer, on_first_use
from kindof.engine.progress import Progress
from kindof.engine.settings import seed_setting, setting
from kindof.engine.store import tables

if TYPE_CHECKING:
    from kindof.engine.methods.combined.reranker import Reranker

_FEWEST_TERMS = 10
_NEIGHBOURS_NAMED = 3  # in evidence
_BATCH = 25


@dataclass(frozen=True)
class Settings:
    encoder: str = setting(LARGE_SENTENCE_ENCODER, "a sentence encoder on the hub, or its folder", model=True)
    folds: int = setting(5, "folds of the validation split", low=2)
    seed: int = seed_setting()


@dataclass(frozen=True)
class LabelledTerms:
    """The validation terms that a run learns from. Each field has a row a term."""

    terms: list[str]
    vectors: Floats
    hypernyms: list[list[str]]
    folds: Ints

    def rows_outside(self, fold: int) -> Ints:
        return np.flatnonzero(self.folds != fold)

    def transfer_without(self, fold: int) -> Transfer:
        rows = self.rows_outside(fold)
        return Transfer([self.terms[row] for row in rows], self.vectors[rows], [self.hypernyms[row] for row in rows])


def fit(fitting: Fitting) -> Fitted:
    from kindof.engine.methods.combined.reranker import save_rerankers

    corpus = fitting.corpus
    settings = fitting.settings
    labels = Labels(fitting.gold, corpus, len(corpus.words), settings.folds, settings.seed)
    hypernyms_by_term = _training_labels(fitting, labels)
    terms = list(hypernyms_by_term)

    model = model_copies.ensure(fitting.store, settings.encoder, fitting.report)
    encoder = load_transformer(model, "AutoModel")
    fitting.report(Progress("Encoding the terms"))
    encoded = list(dict.fromkeys(terms + fitting.gold_terms()))
    vectors = _embed(encoder, encoded)
    fitting.tables.append("terms", {"term": encoded, "vector": vectors})  # so that evaluating loads no encoder
    signals = _gather_signals(fitting, terms, vectors[: len(terms)])
    labelled = LabelledTerms(
        terms=terms,
        vectors=np.array([term_signals.vector for term_signals in signals]),
        hypernyms=list(hypernyms_by_term.values()),
        folds=np.array([labels.fold_of[term] for term in terms]),
    )

    rerankers = []
    for fold in range(settings.folds + 1):
        fitting.report(Progress("Training the ranker", fold, settings.folds + 1))
        rerankers.append(_train_reranker(labelled, signals, fold, settings.seed))
    save_rerankers(rerankers, fitting.folder)

    columns = {"term": terms, "vector": labelled.vectors, "hypernyms": labelled.hypernyms, "fold": labelled.folds}
    fitting.tables.append("labels", columns)
    candidates = voting.all_candidates(fitting.voters)
    for hypernyms in labelled.hypernyms:
        candidates += hypernyms
    fitting.tables.append("candidates", Candidates.of(corpus, candidates).columns())

    learnt_from = voting.learnt_from(fitting.voters, "pretrained model", "labels")
    facts = {"terms": len(terms), "encoded_terms": len(encoded)}
    return Fitted({"encoder": model}, learnt_from, facts, labelled_terms=frozenset(terms))


def _training_labels(fitting: Fitting, labels: Labels) -> dict[str, list[str]]:
    """The hypernyms of each term that may be trained on. A term's singular and plural are one."""
    merged: dict[str, list[str]] = {}
    for entry in labels.training:
        merged.setdefault(fitting.corpus.term(entry.term), []).extend(entry.hypernyms)
    hypernyms_by_term = {term: list(dict.fromkeys(hypernyms)) for term, hypernyms in merged.items() if hypernyms}
    if len(hypernyms_by_term) < _FEWEST_TERMS:
        raise KindofError(
            f"Learned needs {_FEWEST_TERMS} validation terms that are not test terms; "
            f"there are {len(hypernyms_by_term)}."
        )
    return hypernyms_by_term


def _gather_signals(fitting: Fitting, terms: list[str], vectors: Floats) -> list[TermSignals]:
    voters = voting.with_their_voters(fitting.voters)
    signals: list[TermSignals] = []
    for start in range(0, len(terms), _BATCH):
        fitting.report(Progress("Asking the other methods", start, len(terms)))
        batch = terms[start : start + _BATCH]
        signals += map(TermSignals, batch, vectors[start : start + _BATCH], voting.collect(voters, batch))
    return signals


def _embed(encoder: Transformer, terms: Sequence[str]) -> Floats:
    return encoder.embed_each([encoder.shortened(term) for term in terms])


def _train_reranker(labelled: LabelledTerms, signals: list[TermSignals], fold: int, seed: int) -> "Reranker":
    from kindof.engine.methods.combined import reranker

    transfer = labelled.transfer_without(fold)
    shortlists = []
    is_right = []
    for place, row in enumerate(labelled.rows_outside(fold)):
        listed = shortlist(signals[row], transfer, leave_out=place)
        shortlists.append(listed)
        is_right += [candidate in labelled.hypernyms[row] for candidate in listed.candidates]
    features = np.vstack([listed.features for listed in shortlists])
    starts = np.concatenate([listed.starts for listed in shortlists])
    return reranker.train(features, starts, np.array(is_right), len(shortlists), seed)


class LearnedScorer(Scorer):
    def __init__(self, loading: Loading) -> None:
        from kindof.engine.methods.combined.reranker import load_rerankers

        super().__init__(loading)
        stored = tables.read(loading.run.folder, "FROM labels")
        self._labelled = LabelledTerms(
            terms=stored["term"].tolist(),
            vectors=stored["vector"],
            hypernyms=[hypernyms.tolist() for hypernyms in stored["hypernyms"]],
            folds=stored["fold"],
        )
        self._fold_of = dict(zip(map(self.corpus.term, stored["term"]), self._labelled.folds.tolist(), strict=True))
        # An older run has only the vectors of its labelled terms.
        encoded = tables.read(loading.run.folder, "FROM terms") if "encoded_terms" in loading.run.facts else stored
        self._stored_vectors = dict(zip(encoded["term"], encoded["vector"], strict=True))

        folds = range(loading.run.spec.settings["folds"] + 1)
        self._transfers = [self._labelled.transfer_without(fold) for fold in folds]
        self._rerankers = load_rerankers(loading.run.folder, len(folds))
        self._encoder = on_first_use(lambda: load_transformer(loading.model("encoder"), "AutoModel"))
        self._rows = loading.candidates.rows
        self._voters = voting.with_their_voters(loading.voters)

    def load_models(self) -> None:
        self._encoder()

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        answers: dict[str, Answer] = {}
        for term in terms:
            try:
                require_words(term.split())
            except UnanswerableError as reason:
                answers[term] = reason

        readable = [term for term in terms if term not in answers]
        votes = voting.collect(self._voters, readable)
        for signals in map(TermSignals, readable, self._vectors(readable), votes):
            answers[signals.term] = self._score(signals)
        return [answers[term] for term in terms]

    def explain(self, term: str, row: int) -> Evidence:
        candidate = self.loading.candidates.candidate[row]
        neighbours = self._labelled_with(candidate, closest_to=term)
        summary = f"Validation terms with this hypernym: {len(neighbours):,}"
        if neighbours:
            summary += f", the closest being {', '.join(neighbours[:_NEIGHBOURS_NAMED])}"

        (votes_by_method,) = voting.collect(self._voters, [term])
        ranks = []
        for method, votes in votes_by_method.items():
            if candidate in votes:
                ranks.append(f"{method} {list(votes).index(candidate) + 1}")
        return Evidence(f"{summary}. Its rank under the other methods: {', '.join(ranks) or 'none'}.", {})

    def _score(self, signals: TermSignals) -> Scores:
        fold = self._fold(signals.term)
        candidates, features, starts = shortlist(signals, self._transfers[fold])
        raw = np.full(len(self._rows), np.nan, np.float32)
        rows = [self._rows[candidate] for candidate in candidates]
        raw[rows] = self._rerankers[fold].probabilities(features, starts)
        return Scores(raw, signals.term, held_out=fold > 0)

    def _labelled_with(self, hypernym: str, closest_to: str) -> list[str]:
        """The validation terms that have this hypernym and lie outside the term's fold, closest first."""
        labelled = self._labelled
        fold = self._fold(closest_to)
        (vector,) = self._vectors([closest_to])
        rows = np.argsort(-labelled.vectors @ vector, kind="stable")
        return [
            labelled.terms[row] for row in rows if labelled.folds[row] != fold and hypernym in labelled.hypernyms[row]
        ]

    def _fold(self, term: str) -> int:
        return int(self._fold_of.get(self.corpus.term(term), 0))

    def _vectors(self, terms: Sequence[str]) -> list[Floats]:
        new_terms = [term for term in terms if term not in self._stored_vectors]
        embedded = dict(zip(new_terms, _embed(self._encoder(), new_terms), strict=True)) if new_terms else {}
        return [embedded[term] if term in embedded else self._stored_vectors[term] for term in terms]


METHOD = Method(
    name="learned",
    title="Learned",
    explanation="The chance of being right, from Consensus and a gold set.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=LearnedScorer,
    learns_from=("corpus", "pretrained model", "lexicon", "shipped labels", "labels"),
    confident_from=0.5,
    scale=(0, 1),
    needs=(START,),
    reads_gold=True,
    needs_gold=True,
    slow=True,
    seconds=lambda corpus, settings: {"Learned": 90},
)
