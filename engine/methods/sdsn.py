"""SDSN as a method: a network on frozen vectors, trained on WordNet's pairs and a gold set's validation pairs.

The network and its training are in `models/sdsn`, which is imported on first use because it loads torch.
A run holds a network for each fold of the validation split, so that each validation term is answered by one that was
fine-tuned without it.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.pair_sets import SCALE, Pair
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Answer, Fitted, Fitting, Loading, Method, Scorer, Scores, Source
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.scored_as import averaged_words
from kindof.engine.models.counts.ppmi import space_seconds
from kindof.engine.models.sdsn.settings import NO_FOLD, RankerSettings
from kindof.engine.models.sdsn.vectors import TermVectors, WordVectors
from kindof.engine.models.vectors.word_vectors import vector_seconds
from kindof.engine.store import tables

if TYPE_CHECKING:
    from kindof.engine.models.sdsn.shortlist import Shortlister

_WORDS_ENCODED_PER_SECOND = 2000


def fit(fitting: Fitting) -> Fitted:
    from kindof.engine.models.sdsn.network import save_networks
    from kindof.engine.models.sdsn.ranker_inputs import gather_ranker_inputs
    from kindof.engine.models.sdsn.ranker_training import train_ranker

    corpus = fitting.corpus
    inputs = gather_ranker_inputs(fitting.store, corpus, fitting.gold, fitting.settings, fitting.report)
    networks = train_ranker(inputs, fitting.settings, fitting.folder, fitting.report)
    save_networks(networks, fitting.folder)

    columns = Candidates.of(corpus, inputs.candidates).columns()
    columns["vector"] = inputs.vectors[list(inputs.candidates.values())]
    columns["sole_fold"] = np.array([inputs.sole_folds.get(name, NO_FOLD) for name in inputs.candidates], np.int64)
    fitting.tables.append("candidates", columns)
    folds = np.array(list(inputs.fold_of.values()), np.int32)
    fitting.tables.append("folds", {"term": list(inputs.fold_of), "fold": folds})
    encoded = fitting.gold_terms() if fitting.settings.vector_encoder else []
    if encoded:  # so that evaluating loads no encoder
        fitting.tables.append("terms", {"term": encoded, "vector": inputs.vectors_of_terms(encoded)})

    learnt_from: list[Source] = ["corpus"]
    if fitting.settings.has_pretrained_vectors:
        learnt_from.append("pretrained model")
    if inputs.lexicon_pairs:
        learnt_from.append("lexicon")
    if inputs.validation_pairs:
        learnt_from.append("labels")
    return Fitted(
        models=inputs.models,
        learnt_from=tuple(learnt_from),
        facts={
            "lexicon_pairs": len(inputs.lexicon_pairs),
            "validation_pairs": len(inputs.validation_pairs),
            "encoded_terms": len(encoded),
        },
        lexicon_terms=frozenset(inputs.texts[pair.term] for pair in inputs.lexicon_pairs),
        labelled_terms=frozenset(inputs.fold_of),
    )


class _ReadablePair(NamedTuple):
    place: int  # among the pairs that were asked for
    term: str  # as it is scored
    candidate: str


class SDSNScorer(Scorer):
    def __init__(self, loading: Loading) -> None:
        from kindof.engine.models.sdsn.network import load_networks

        super().__init__(loading)
        folder = loading.run.folder
        self._vectors = _vectors_of(loading)
        self._networks = load_networks(folder)  # by the fold that each has not seen

        candidates = tables.read(folder, "SELECT vector, sole_fold FROM candidates")
        self._candidate_tensor = self._networks[NO_FOLD].as_input(candidates["vector"])
        # A candidate that only one fold's labels supplied is not offered to that fold's terms: it would be a leak.
        self._sole_folds = candidates["sole_fold"]

        folds = tables.read(folder, "SELECT term, fold FROM folds")
        self._fold_by_lemma = dict(zip(map(self.corpus.term, folds["term"]), folds["fold"], strict=True))

        self._stored_vectors: dict[str, Floats] = {}
        if loading.run.facts.get("encoded_terms"):
            encoded = tables.read(folder, "SELECT term, vector FROM terms")
            self._stored_vectors = dict(zip(encoded["term"], encoded["vector"], strict=True))

        self._shortlist_length = loading.run.spec.settings.get("shortlist", 0)  # an older run grades all
        self._shortlister = cache(self._make_shortlister)

        settings = RankerSettings(**loading.run.spec.settings)
        self._features = None
        if settings.sparse_features:
            from kindof.engine.models.sdsn.features import SPACES, SparseFeatures

            spaces = {role: loading.model(role) for role in SPACES}
            self._features = SparseFeatures(self.corpus, spaces, settings.sparse_contexts)
            self._candidate_feature_rows = self._features.rows(loading.candidates.candidate.tolist())

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        answers: dict[str, Answer] = {}
        scored_as = {}
        for term in terms:
            try:
                scored_as[term] = self._vectors.scored_as(term)
            except UnanswerableError as reason:
                answers[term] = reason

        vectors = self._term_vectors(list(scored_as.values()))
        fold_of = {term: self._fold_of(term) for term in scored_as}
        for fold in set(fold_of.values()):
            its_terms = [term for term in fold_of if fold_of[term] == fold]
            its_vectors = np.array([vectors[scored_as[term]] for term in its_terms])
            for term, vector, rows in zip(its_terms, its_vectors, self._shortlists(its_vectors, fold), strict=True):
                grades = self._grade_rows(scored_as[term], vector, rows, fold)
                answers[term] = Scores(grades, scored_as[term], held_out=fold != NO_FOLD)
        return [answers[term] for term in terms]

    def score_pairs(self, pairs: Sequence[Pair]) -> Floats:
        """Each fold's network grades the pairs of its terms in one pass."""
        by_fold: dict[int, list[_ReadablePair]] = {}
        for place, (term, candidate) in enumerate(pairs):
            fold = self._fold_of(term)
            if self._is_withheld(candidate, fold):
                continue
            with suppress(UnanswerableError):
                pair = _ReadablePair(place, self._vectors.scored_as(term), self._read_candidate(candidate))
                by_fold.setdefault(fold, []).append(pair)

        scores = np.full(len(pairs), np.nan)
        for fold, readable in by_fold.items():
            scores[[pair.place for pair in readable]] = self._grade(readable, fold)
        return scores

    def read_term(self, term: str) -> Scores:
        return Scores.empty(self._vectors.scored_as(term), held_out=self._fold_of(term) != NO_FOLD)

    def candidate_scored_as(self, candidate: str) -> str:
        if candidate in self.loading.candidates.rows and isinstance(self._vectors, WordVectors):
            return averaged_words(candidate, self.corpus, self._vectors.table)  # a phrase from the labels
        return super().candidate_scored_as(candidate)

    def reverse(self, row: int) -> Floats:
        features = None
        if self._features:
            features = self._features.of_candidate(self._candidate_feature_rows, self._candidate_feature_rows[row])
        return self._networks[NO_FOLD].grade(self._candidate_tensor, self._candidate_tensor[row], features)

    def _term_vectors(self, terms: Sequence[str]) -> dict[str, Floats]:
        vectors = {term: self._stored_vectors[term] for term in terms if term in self._stored_vectors}
        new_terms = [term for term in terms if term not in vectors]
        if new_terms:
            vectors.update(zip(new_terms, self._vectors.of_terms(new_terms), strict=True))
        return vectors

    def _shortlists(self, vectors: Floats, fold: int) -> list[Ints]:
        """For each term, the rows of the candidates to grade. The first pass knows nothing of sparse features."""
        offered = np.flatnonzero(~self._withheld_from(fold))
        if self._features or not 0 < self._shortlist_length < len(offered):
            return [offered] * len(vectors)
        return list(self._shortlister(fold).rows(vectors, self._shortlist_length))

    def _make_shortlister(self, fold: int) -> "Shortlister":
        from kindof.engine.models.sdsn.shortlist import Shortlister

        return Shortlister(self._networks[fold], self._candidate_tensor, self._withheld_from(fold))

    def _withheld_from(self, fold: int) -> Bools:
        is_withheld: Bools = (self._sole_folds == fold) & (fold != NO_FOLD)
        return is_withheld

    def _grade_rows(self, term: str, vector: Floats, rows: Ints, fold: int) -> Floats:
        """The term's raw scores, of which only these rows are filled."""
        features = None
        if self._features:
            term_row = int(self._features.rows([term])[0])
            features = self._features.of_term(term_row, self._candidate_feature_rows[rows])
        grades = self._networks[fold].grade(vector, self._candidate_tensor[rows], features)
        return self.loading.candidates.dense(rows, grades)

    def _grade(self, pairs: list[_ReadablePair], fold: int) -> Floats:
        terms = [pair.term for pair in pairs]
        candidates = [pair.candidate for pair in pairs]
        features = None
        if self._features:
            features = self._features.of_pairs(self._features.rows(terms), self._features.rows(candidates))
        return self._networks[fold].grade(self._vectors.of_terms(terms), self._vectors(candidates), features)

    def _fold_of(self, term: str) -> int:
        return int(self._fold_by_lemma.get(self.corpus.term(term), NO_FOLD))

    def _is_withheld(self, candidate: str, fold: int) -> bool:
        row = self.loading.candidates.rows.get(candidate)
        return fold != NO_FOLD and row is not None and self._sole_folds[row] == fold

    def _read_candidate(self, candidate: str) -> str:
        """Outside the candidate table, it is read as a term. May raise UnanswerableError."""
        return candidate if candidate in self.loading.candidates.rows else self._vectors.scored_as(candidate)


def _vectors_of(loading: Loading) -> WordVectors | TermVectors:
    if "encoder" in loading.run.facts["models"]:
        return TermVectors(loading.corpus, loading.model("vectors"), loading.model("encoder"))
    return WordVectors(loading.corpus, loading.model("vectors"))


def _seconds(corpus: Corpus, settings: RankerSettings) -> dict[str, float]:
    seconds: dict[str, float] = {}
    if settings.vector_encoder:
        word_count = corpus.vocabulary_size(settings.vector_min_count, settings.candidates)
        text_count = word_count + settings.phrase_candidates + settings.lexicon_nouns
        seconds["encoding words"] = 5 + text_count / _WORDS_ENCODED_PER_SECOND
    else:
        seconds |= vector_seconds(corpus, settings)
    if settings.sparse_features:
        seconds |= space_seconds(corpus, "window")
        seconds |= space_seconds(corpus, "offset")
        seconds["SDSN's sparse features"] = 200
    seconds["SDSN"] = 25
    return seconds


METHOD = Method(
    name="sdsn",
    title="SDSN",
    explanation="A network's 0 to 10 grade of “is a kind of”, learnt from known pairs.",
    version=5,
    settings=RankerSettings,
    fit=fit,
    scorer=SDSNScorer,
    seconds=_seconds,
    learns_from=("corpus", "pretrained model", "lexicon", "labels"),
    scale=(0, SCALE),
    reads_gold=True,
    without_models={"vector_encoder": ""},
    without_labels={"validation_pairs": False},
)
