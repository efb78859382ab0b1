"""Vectors of a corpus's words, trained by word2vec or taken from a file, and shared by the methods that need them."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus, frequent_words
from kindof.engine.corpus.stand_ins import require_words, stand_in, stand_in_or_none
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.vectors import word2vec
from kindof.engine.models.vectors.word2vec import Word2VecSettings
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import narrowed, setting
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.text.tokens import tokenise

_LOOK_UP_SECONDS = 5
_STARTING_SECONDS = 1.5
# For CBOW on one core, with 100 dimensions and 25 negatives.
_SECONDS_A_TOKEN = 5e-7
_SKIP_GRAM_COST = 2  # for each word of its window, relative to CBOW
_TIMED_DIM = 100
_TIMED_NEGATIVES = 25


@dataclass(frozen=True)
class VectorSettings(Word2VecSettings):
    # The user gives a name, which planning a build replaces with the file's id.
    vectors: str = setting("", "the name of a vector file to use in place of word2vec")


@dataclass(frozen=True)
class SkipGramSettings(VectorSettings):
    """Skip-gram draws negatives for each word of a window, not once for all, so it takes fewer of both."""

    skip_gram: ClassVar[bool] = True

    vector_epochs: int | None = setting(None, "skip-gram: passes; 5, or more on a small corpus", kind=int, low=1)
    vector_window: int = setting(5, "skip-gram: context words on each side", low=1)
    vector_negatives: int = setting(5, "skip-gram: negative samples", low=1)


def ensure_vectors(store: Store, corpus: Corpus, settings: VectorSettings, report: Report) -> Artifact:
    """The stored vectors, which are made if they are missing: from the file that the settings name, or by word2vec."""

    def look_up(draft: Draft) -> Facts:
        report(Progress("Looking up the corpus's words"))
        vectors = _look_up(corpus, store.get("models", settings.vectors))
        return _write_vectors(draft, corpus, vectors)

    def train(draft: Draft) -> Facts:
        vectors = word2vec.train(corpus, settings, Checkpoint.beside(draft.folder), report)
        return _write_vectors(draft, corpus, vectors)

    if settings.vectors:
        spec = Spec("models", "looked up", 1, {"corpus": corpus.id, "vectors": settings.vectors})
        return store.ensure(spec, look_up)
    maker = "skip-gram" if settings.skip_gram else "word2vec"
    version = 1 if settings.skip_gram else 2
    spec = Spec("models", maker, version, {"corpus": corpus.id}, narrowed(settings, Word2VecSettings))
    return store.ensure(spec, train)


def vector_seconds(corpus: Corpus, settings: VectorSettings) -> dict[str, float]:
    """The estimated time of making the vectors, by the name of the work."""
    if settings.vectors:
        return {"looking up vectors": _LOOK_UP_SECONDS}
    effort = settings.vector_dim / _TIMED_DIM * settings.vector_negatives / _TIMED_NEGATIVES
    if settings.skip_gram:
        effort *= _SKIP_GRAM_COST * settings.vector_window
    seconds = _STARTING_SECONDS + _SECONDS_A_TOKEN * corpus.size * word2vec.epochs(corpus, settings) * effort
    name = "skip-gram vectors" if settings.skip_gram else "word vectors"
    return {name: seconds}


def vector_sources(settings: VectorSettings) -> tuple[Literal["corpus", "pretrained model"], ...]:
    """What a run that uses these vectors has learnt from."""
    return ("corpus", "pretrained model") if settings.vectors else ("corpus",)


def load_vectors(model: Artifact) -> Floats:
    """Unit vectors, a row for each word id. Punctuation, numbers and words that a vector file lacks have zeros."""
    return tables.read(model.folder, "SELECT vector FROM vectors")["vector"]


def words_with_vectors(corpus: Corpus, vectors: Floats) -> Ints:
    """The ids of the words whose vectors are not zero, the most frequent first."""
    words = frequent_words(corpus, len(vectors), len(vectors))
    nonzero_rows = np.flatnonzero(vectors.any(axis=1))
    return np.intersect1d(words, nonzero_rows)


def vector_row(term: str, corpus: Corpus, vectors: Floats, by_last_word: bool = False) -> int:
    """The id of the word that stands for the term. Raises UnanswerableError if there is none with a vector."""
    word = stand_in(term, corpus, len(vectors), by_last_word)
    if not vectors[word].any():
        raise UnanswerableError(f"The vector file lacks “{corpus.words[word]}”.")
    return word


def vector_rows(term: str, corpus: Corpus, vectors: Floats) -> list[int]:
    """An id for each of the term's words that has a vector. If none has, the whole term is tried as in `vector_row`."""
    rows = []
    for word in require_words(tokenise(term)):
        row = stand_in_or_none(word, corpus, len(vectors))
        if row is not None and vectors[row].any():
            rows.append(row)
    return rows or [vector_row(term, corpus, vectors)]


def _look_up(corpus: Corpus, vector_file: Artifact) -> Floats:
    """The file's vectors at unit length, in the rows of the corpus's word ids."""
    corpus_words = [word.lower() for word in corpus.words[corpus.is_word]]
    query = "SELECT word, vector FROM vectors WHERE word IN (SELECT unnest(?))"
    shared = tables.read(vector_file.folder, query, corpus_words)
    if len(shared["word"]) < 2:
        raise KindofError("The vector file has hardly any of the corpus's words. Choose one in the corpus's language.")

    ids = [corpus.ids[word] for word in shared["word"]]
    file_vectors = shared["vector"]
    vectors = np.zeros((len(corpus.words), file_vectors.shape[1]), np.float32)
    vectors[ids] = file_vectors / np.linalg.norm(file_vectors, axis=1, keepdims=True)
    return vectors


def _write_vectors(draft: Draft, corpus: Corpus, vectors: Floats) -> Facts:
    with tables.writing(draft.folder) as writer:
        writer.append("vectors", {"word": corpus.words[: len(vectors)], "vector": vectors})
    return {"words": len(vectors)}
