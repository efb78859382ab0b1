"""What was scored in place of a pair's two sides, and the rule that a word gets no grade as a kind of itself."""

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus


def is_same_word(term_scored_as: str, candidate_scored_as: str, corpus: Corpus | None) -> bool:
    """Whether a pair's score compares a word with itself or its own plural, and so says nothing of the pair."""
    if corpus is None:
        return term_scored_as == candidate_scored_as
    return corpus.lemma(term_scored_as) == corpus.lemma(candidate_scored_as)


def no_grade(word: str) -> str:
    return f"No grade: both sides are scored as “{word}”."


def averaged_words(phrase: str, corpus: Corpus, vectors: Floats) -> str:
    """The words that count in the mean of a phrase's vectors. The phrase itself if none has a vector."""
    words = []
    for word in phrase.split():
        word_id = corpus.ids.get(word, len(vectors))
        if word_id < len(vectors) and vectors[word_id].any():
            words.append(word)
    return " ".join(words) or phrase
