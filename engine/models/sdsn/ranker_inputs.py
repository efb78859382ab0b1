"""What an SDSN ranker learns from: vectors, candidates, WordNet's pairs and a gold set's validation pairs.

The gold set's terms are withheld from WordNet's pairs. Terms and candidates are rows of one table of vectors. The rows
that the labels add come last, so that the labels change nothing in what is learnt from WordNet.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.corpus.corpus import Corpus, frequent_words
from kindof.engine.corpus.noun_phrases import frequent_phrases
from kindof.engine.datasets.gold import Gold
from kindof.engine.datasets.labels import Labels
from kindof.engine.datasets.lexicon_pairs import hypernym_weights, nouns_made_of, nouns_near, siblings_and_hyponyms
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.sdsn.features import SparseFeatures, ensure_spaces
from kindof.engine.models.sdsn.settings import NO_FOLD, RankerSettings
from kindof.engine.models.sdsn.vectors import TermVectors, WordVectors
from kindof.engine.models.vectors.encoder_vectors import ensure_encoder_vectors
from kindof.engine.models.vectors.word_vectors import ensure_vectors, words_with_vectors
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store
from kindof.engine.text.heads import head_word

PairFeatures = Callable[[Ints, Ints], Floats]  # rows of terms and of candidates -> (pairs, FEATURES)

_PHRASE_MIN_COUNT = 3
_RELATIVES = 30  # of a term, the most siblings and the most hyponyms that are looked at
_OWN_NOUN_WEIGHT = 3  # of a noun that is a candidate too, being a term of the corpus's subject
_COUNT_POWER = 0.5  # a hypernym weighs more the more the corpus uses it, which favours the senses of its subject


class TruePair(NamedTuple):
    term: int  # a row of the table of vectors
    hypernym: int  # likewise
    weight: float  # how often it is drawn, in proportion
    fold: int = NO_FOLD  # of a validation pair's term


@dataclass(frozen=True)
class RankerInputs:
    models: dict[str, Artifact]  # by role
    texts: list[str]  # what each row stands for
    vectors: Floats  # (rows, dim), as candidates
    term_vectors: Floats  # the same rows as terms
    vectors_of_terms: Callable[[Sequence[str]], Floats]  # for any other terms
    features: PairFeatures | None
    candidates: dict[str, int]  # name -> row: the corpus's, then the hypernyms that the labels add
    corpus_candidates: Ints  # the rows of those that do not come from the labels, the most frequent words first
    sole_folds: dict[str, int]  # candidates that only one fold's labels supply -> that fold
    lexicon_pairs: list[TruePair]
    siblings: dict[int, list[int]]  # in WordNet, by the row of a term of `lexicon_pairs`
    hyponyms: dict[int, list[int]]  # likewise
    is_withheld: Bools  # by row: a candidate of the corpus that must not be the term of any pair, true or false
    validation_pairs: list[TruePair]
    fold_of: dict[str, int]  # by the lemma of a validation term; empty if there is no validation pair


@dataclass(frozen=True)
class _Vocabulary:
    """What follows from the corpus and the kind of vectors, whatever the gold set."""

    models: dict[str, Artifact]  # by role
    vectors: WordVectors | TermVectors
    candidates: list[str]
    nouns: list[str]  # of WordNet, to learn from
    stand_ins: int  # the word ids below this may stand in for a term


class _Rows(dict[str, int]):
    """Numbers texts in the order in which they are first asked for."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def gather_ranker_inputs(
    store: Store, corpus: Corpus, gold: Gold | None, settings: RankerSettings, report: Report
) -> RankerInputs:
    """Builds the shared models that are not built yet. Raises KindofError if there is no pair to learn from."""
    make_vocabulary = _encoded_vocabulary if settings.vector_encoder else _word_vocabulary
    vocabulary = make_vocabulary(store, corpus, settings, report)
    models = vocabulary.models

    report(Progress("Collecting WordNet pairs"))
    labels = Labels(gold, corpus, vocabulary.stand_ins, settings.folds, settings.seed)
    rows = _Rows()
    from_corpus = {name: rows[name] for name in vocabulary.candidates}
    taught_nouns = [noun for noun in vocabulary.nouns if not labels.is_withheld_from_lexicon(noun)]
    noun_rows = _term_rows(taught_nouns, vocabulary, rows)
    from_lexicon = _lexicon_pairs(noun_rows, from_corpus, corpus)
    siblings, hyponyms = _relatives(noun_rows, rows)

    added = _added_hypernyms(labels, from_corpus, vocabulary) if settings.validation_pairs else []
    candidates = from_corpus | {name: rows[name] for name in added}
    from_labels = _validation_pairs(labels, corpus, vocabulary, candidates, rows) if settings.validation_pairs else []
    if not from_lexicon and not from_labels:
        raise KindofError(
            "SDSN has nothing to learn from: WordNet, which is English, links none of this corpus's words. "
            "Add a gold set and build with it."
        )

    texts = list(rows)
    is_withheld = np.zeros(len(texts), bool)
    for hypernym in {pair.hypernym for pair in from_lexicon}:
        is_withheld[hypernym] = labels.is_withheld_from_lexicon(texts[hypernym])

    features = None
    if settings.sparse_features:
        models |= ensure_spaces(store, corpus, report)
        features = _features_by_row(SparseFeatures(corpus, models, settings.sparse_contexts), texts)

    return RankerInputs(
        models=models,
        texts=texts,
        vectors=vocabulary.vectors(texts),
        term_vectors=vocabulary.vectors.of_terms(texts),
        vectors_of_terms=vocabulary.vectors.of_terms,
        features=features,
        candidates=candidates,
        corpus_candidates=np.array(list(from_corpus.values())),
        sole_folds={name: fold for name, fold in labels.sole_folds().items() if name in added},
        lexicon_pairs=from_lexicon,
        siblings=siblings,
        hyponyms=hyponyms,
        is_withheld=is_withheld,
        validation_pairs=from_labels,
        fold_of=labels.fold_of if from_labels else {},
    )


def _word_vocabulary(store: Store, corpus: Corpus, settings: RankerSettings, report: Report) -> _Vocabulary:
    """With word2vec or a vector file, only the corpus's own words can be learnt from and offered."""
    model = ensure_vectors(store, corpus, settings, report)
    vectors = WordVectors(corpus, model)
    words = corpus.words[words_with_vectors(corpus, vectors.table)].tolist()
    nouns = nouns_made_of(set(words))
    return _Vocabulary({"vectors": model}, vectors, words[: settings.candidates], nouns, len(vectors.table))


def _encoded_vocabulary(store: Store, corpus: Corpus, settings: RankerSettings, report: Report) -> _Vocabulary:
    """With an encoder, phrases are candidates too, and WordNet's nouns need not occur in the corpus."""
    frequent = corpus.vocabulary_size(settings.vector_min_count, len(corpus.words))
    words = corpus.words[frequent_words(corpus, settings.candidates, frequent)].tolist()
    phrase_ids = frequent_phrases(corpus, _PHRASE_MIN_COUNT, settings.phrase_candidates)
    phrases = [corpus.lemma(" ".join(corpus.words[list(ids)])) for ids in phrase_ids]
    candidates = list(dict.fromkeys(words + phrases))
    if not candidates:
        raise KindofError(
            f"SDSN has no candidates: no word occurs {settings.vector_min_count} times in this corpus. "
            "Add more text, or lower the setting vector_min_count."
        )

    counts = dict(zip(candidates, corpus.count_all_forms(candidates).tolist(), strict=True))
    nouns = nouns_near(counts, settings.lexicon_nouns)
    heads = [head_word(text) for text in candidates + nouns]
    texts = list(dict.fromkeys(candidates + nouns + heads))
    encoder = model_copies.ensure(store, settings.vector_encoder, report)
    model = ensure_encoder_vectors(store, encoder, texts, settings.encoder_layer, settings.encoder_dim, report)
    vectors = TermVectors(corpus, model, encoder)
    return _Vocabulary({"vectors": model, "encoder": encoder}, vectors, candidates, nouns, stand_ins=0)


def _term_rows(terms: Iterable[str], vocabulary: _Vocabulary, rows: _Rows) -> dict[str, int]:
    """The row of what each term is scored as. Those that cannot be scored are left out."""
    term_rows = {}
    for term in terms:
        with suppress(UnanswerableError):
            term_rows[term] = rows[vocabulary.vectors.scored_as(term)]
    return term_rows


def _lexicon_pairs(noun_rows: Mapping[str, int], candidates: Mapping[str, int], corpus: Corpus) -> list[TruePair]:
    counts = corpus.count_all_forms(list(candidates))
    usage = dict(zip(candidates, (counts**_COUNT_POWER).tolist(), strict=True))
    pairs = []
    for noun, row in noun_rows.items():
        noun_weight = _OWN_NOUN_WEIGHT if noun in candidates else 1
        for hypernym, weight in hypernym_weights(noun, candidates).items():
            pairs.append(TruePair(row, candidates[hypernym], noun_weight * weight * usage[hypernym]))
    return pairs


def _relatives(noun_rows: Mapping[str, int], rows: _Rows) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """Each noun's siblings and its hyponyms, as far as they have rows."""
    siblings: dict[int, list[int]] = {}
    hyponyms: dict[int, list[int]] = {}
    for noun, row in noun_rows.items():
        sibling_names, hyponym_names = siblings_and_hyponyms(noun, _RELATIVES)
        siblings.setdefault(row, []).extend(rows[name] for name in sibling_names if name in rows)
        hyponyms.setdefault(row, []).extend(rows[name] for name in hyponym_names if name in rows)
    return siblings, hyponyms


def _added_hypernyms(labels: Labels, from_corpus: Iterable[str], vocabulary: _Vocabulary) -> list[str]:
    """The labels' hypernyms that are not among the corpus's candidates, if they have vectors."""
    hypernyms = {hypernym for entry in labels.training for hypernym in entry.hypernyms}
    names = sorted(hypernyms.difference(from_corpus))
    return [name for name, vector in zip(names, vocabulary.vectors(names), strict=True) if vector.any()]


def _validation_pairs(
    labels: Labels, corpus: Corpus, vocabulary: _Vocabulary, candidates: Mapping[str, int], rows: _Rows
) -> list[TruePair]:
    """A term's hypernyms share a weight of 1, so that a term with many counts for no more than any other."""
    term_rows = _term_rows([corpus.term(entry.term) for entry in labels.training], vocabulary, rows)
    pairs = []
    for entry in labels.training:
        term = corpus.term(entry.term)
        for hypernym in entry.hypernyms:
            if term in term_rows and hypernym in candidates:
                weight = 1 / len(entry.hypernyms)
                pairs.append(TruePair(term_rows[term], candidates[hypernym], weight, labels.fold_of[term]))
    return pairs


def _features_by_row(sparse: SparseFeatures, row_texts: list[str]) -> PairFeatures:
    """The sparse features, addressed by rows of the table of vectors. `row_texts` says what each row stands for."""
    sparse_rows = sparse.rows(row_texts)

    def features(terms: Ints, candidates: Ints) -> Floats:
        return sparse.of_pairs(sparse_rows[terms], sparse_rows[candidates])

    return features
