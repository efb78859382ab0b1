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
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text.tokens import tokenise

_SECONDS_A_TOKEN = 243 / (16.3e6 * 15)  # in one pass of CBOW, on 2 cores, at the default settings


@dataclass(frozen=True)
class VectorSettings(Word2VecSettings):
    vectors: str = setting("", "the name of a vector file to use in place of word2vec")  # recipes turn it into an id


@dataclass(frozen=True)
class SkipGramSettings(VectorSettings):
    """Skip-gram draws negatives for each word of a window, not once for all, so it takes fewer of both."""

    skip_gram: ClassVar[bool] = True

    vector_epochs: int | None = setting(None, "skip-gram: passes; 5, or more on a small corpus", kind=int, low=1)
    vector_window: int = setting(5, "skip-gram: context words on each side", low=1)
    vector_negatives: int = setting(5, "skip-gram: negative samples", low=1)


def ensure_vectors(store: Store, corpus: Corpus, settings: VectorSettings, report: Report) -> Artifact:
    def make(draft: Draft) -> Facts:
        if settings.vectors:
            report(Progress("Looking up the corpus's words"))
            vectors = _look_up(corpus, store.get("models", settings.vectors))
        else:
            vectors = word2vec.train(corpus, settings, Checkpoint.beside(draft.folder), report)
        with tables.writing(draft.folder) as writer:
            writer.append("vectors", {"word": corpus.words[: len(vectors)], "vector": vectors})
        return {"words": len(vectors)}

    if settings.vectors:
        return store.ensure(Spec("models", "looked up", 1, {"corpus": corpus.id, "vectors": settings.vectors}), make)
    maker = "skip-gram" if settings.skip_gram else "word2vec"
    spec = Spec("models", maker, 1, {"corpus": corpus.id}, narrowed(settings, Word2VecSettings))
    return store.ensure(spec, make)


def vector_seconds(corpus: Corpus, settings: VectorSettings) -> dict[str, float]:
    if settings.vectors:
        return {"looking up vectors": 5}
    effort = settings.vector_dim / 100 * settings.vector_negatives / 25
    effort *= settings.vector_window if settings.skip_gram else 1
    name = "skip-gram vectors" if settings.skip_gram else "word vectors"
    return {name: 3 + _SECONDS_A_TOKEN * corpus.size * word2vec.epochs(corpus, settings) * effort}


def vector_sources(settings: VectorSettings) -> tuple[Literal["corpus", "pretrained model"], ...]:
    return ("corpus", "pretrained model") if settings.vectors else ("corpus",)


def load_vectors(model: Artifact) -> Floats:
    """Unit length, one row a word id. Punctuation, numbers and words that a vector file lacks have zeros."""
    return tables.read(model.folder, "SELECT vector FROM vectors")["vector"]


def words_with_vectors(corpus: Corpus, vectors: Floats) -> Ints:
    """Their ids, the most frequent first."""
    ids = frequent_words(corpus, len(vectors), len(vectors))
    return np.intersect1d(ids, np.flatnonzero(vectors.any(axis=1)))


def vector_row(term: str, corpus: Corpus, vectors: Floats) -> int:
    """The id of the word that stands for the term."""
    word = stand_in(term, corpus, len(vectors))
    if not vectors[word].any():
        raise UnanswerableError(f"The vector file lacks “{corpus.words[word]}”.")
    return word


def vector_rows(term: str, corpus: Corpus, vectors: Floats) -> list[int]:
    """The ids that stand for each of the term's words, as far as they have vectors."""
    found = (stand_in_or_none(word, corpus, len(vectors)) for word in require_words(tokenise(term)))
    return [word for word in found if word is not None and vectors[word].any()] or [vector_row(term, corpus, vectors)]


def _look_up(corpus: Corpus, file: Artifact) -> Floats:
    wanted = corpus.words[corpus.is_word].tolist()
    words, found = tables.read(file.folder, "FROM vectors WHERE word IN (SELECT unnest(?))", wanted).values()
    if len(words) < 2:
        raise KindofError("The vector file has hardly any of the corpus's words. Choose one in the corpus's language.")
    vectors = np.zeros((len(corpus.words), found.shape[1]), np.float32)
    vectors[[corpus.ids[word] for word in words]] = found / np.linalg.norm(found, axis=1, keepdims=True)
    return vectors
