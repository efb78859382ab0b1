"""What an SDSN ranker learns from: vectors, candidates, WordNet's pairs and a gold set's validation pairs.

The gold set's terms are withheld from WordNet's pairs. Terms and candidates are rows of one table of vectors, which
holds the corpus's words by id and then the hypernyms that the labels add.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Gold
from kindof.engine.datasets.labels import Labels
from kindof.engine.datasets.lexicon_pairs import lexicon_pairs
from kindof.engine.errors import KindofError
from kindof.engine.models.sdsn.features import SparseFeatures, ensure_spaces
from kindof.engine.models.sdsn.settings import NO_FOLD, RankerSettings
from kindof.engine.models.sdsn.vectors import ensure_corpus_vectors, mean_vectors
from kindof.engine.models.vectors.word_vectors import load_vectors, words_with_vectors
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store

PairFeatures = Callable[[Ints, Ints], Floats]  # rows of terms and of candidates -> (pairs, FEATURES)


class TruePair(NamedTuple):
    term: int  # a row of the table of vectors
    hypernym: int  # likewise
    weight: float  # how often it is drawn, in proportion
    fold: int = NO_FOLD  # of a validation pair's term


@dataclass(frozen=True)
class RankerInputs:
    models: dict[str, Artifact]  # by role
    vectors: Floats  # (rows, dim)
    features: PairFeatures | None
    candidates: dict[str, int]  # name -> row: the frequent words, then the hypernyms that the labels add
    frequent_words: Ints  # the rows of the candidates that do not come from the labels, the most frequent first
    sole_folds: dict[str, int]  # candidates that only one fold's labels supply -> that fold
    lexicon_pairs: list[TruePair]
    validation_pairs: list[TruePair]
    fold_of: dict[str, int]  # by the lemma of a validation term; empty if there is no validation pair


def gather_ranker_inputs(
    store: Store, corpus: Corpus, gold: Gold | None, settings: RankerSettings, report: Report
) -> RankerInputs:
    """Builds the shared models that are not built yet. Raises KindofError if there is no pair to learn from."""
    models = {"vectors": ensure_corpus_vectors(store, corpus, settings, report)}
    word_vectors = load_vectors(models["vectors"])
    words = corpus.words[words_with_vectors(corpus, word_vectors)].tolist()

    report(Progress("Collecting WordNet pairs"))
    labels = Labels(gold, corpus, len(word_vectors), settings.folds, settings.seed)
    frequent = {word: corpus.ids[word] for word in words[: settings.candidates]}
    added = _added_hypernyms(labels, frequent, corpus, word_vectors) if settings.validation_pairs else {}
    added_rows = {name: row for row, name in enumerate(added, start=len(word_vectors))}
    candidates = frequent | added_rows

    known_words = set(words)
    from_lexicon = _lexicon_pairs(labels, corpus, known_words)
    from_labels = _validation_pairs(labels, corpus, known_words, candidates) if settings.validation_pairs else []
    if not from_lexicon and not from_labels:
        raise KindofError(
            "SDSN has nothing to learn from: WordNet, which is English, links none of this corpus's words. "
            "Add a gold set and build with it."
        )

    features = None
    if settings.sparse_features:
        models |= ensure_spaces(store, corpus, report)
        row_texts = [*corpus.words[: len(word_vectors)], *added]
        features = _features_by_row(SparseFeatures(corpus, models, settings.sparse_contexts), row_texts)

    return RankerInputs(
        models=models,
        vectors=np.vstack([word_vectors, *added.values()]),
        features=features,
        candidates=candidates,
        frequent_words=np.array(list(frequent.values())),
        sole_folds={name: fold for name, fold in labels.sole_folds().items() if name in added},
        lexicon_pairs=from_lexicon,
        validation_pairs=from_labels,
        fold_of=labels.fold_of if from_labels else {},
    )


def _added_hypernyms(
    labels: Labels, frequent: Mapping[str, int], corpus: Corpus, word_vectors: Floats
) -> dict[str, Floats]:
    """The vectors of the labels' hypernyms that are not among the frequent words, phrases included."""
    hypernyms = {hypernym for entry in labels.training for hypernym in entry.hypernyms}
    names = sorted(hypernyms - set(frequent))
    vectors = mean_vectors(names, corpus, word_vectors)
    return {name: vector for name, vector in zip(names, vectors, strict=True) if vector.any()}


def _lexicon_pairs(labels: Labels, corpus: Corpus, known_words: set[str]) -> list[TruePair]:
    pairs = []
    for pair in lexicon_pairs(known_words, labels.is_withheld_from_lexicon):
        word = labels.stand_in(pair.term)
        if word is not None and corpus.words[word] in known_words:
            pairs.append(TruePair(word, corpus.ids[pair.hypernym], pair.weight))
    return pairs


def _validation_pairs(
    labels: Labels, corpus: Corpus, known_words: set[str], candidates: Mapping[str, int]
) -> list[TruePair]:
    """A term's hypernyms share a weight of 1, so that a term with many counts for no more than any other."""
    pairs = []
    for entry in labels.training:
        word = labels.stand_in(entry.term)
        if word is None or corpus.words[word] not in known_words:
            continue
        fold = labels.fold_of[corpus.term(entry.term)]
        for hypernym in entry.hypernyms:
            if hypernym in candidates:
                pairs.append(TruePair(word, candidates[hypernym], 1 / len(entry.hypernyms), fold))
    return pairs


def _features_by_row(sparse: SparseFeatures, row_texts: list[str]) -> PairFeatures:
    """The sparse features, addressed by rows of the table of vectors. `row_texts` says what each row stands for."""
    sparse_rows = sparse.rows(row_texts)

    def features(terms: Ints, candidates: Ints) -> Floats:
        return sparse.of_pairs(sparse_rows[terms], sparse_rows[candidates])

    return features
