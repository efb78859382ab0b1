"""The two things that kindof needs to know of a text's language: whether it has spaces, and whether it is English."""

from collections.abc import Sequence
from itertools import pairwise

from kindof.engine.arrays import Ints
from kindof.engine.errors import KindofError
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.lexicon.wordnet import PartsOfSpeech
from kindof.engine.reading.passages import Passage
from kindof.engine.text import morphology
from kindof.engine.text.tokens import UNSPACED, is_word

_SAMPLED_PASSAGES = 300  # of each batch
_MOST_UNSPACED = 1 / 3  # of the text's bytes
_SHORTEST_CLAUSE = 5  # characters
_CHARACTERS_PER_SPACE = 12  # more than words have on average, in any script that `UNSPACED` matches
_QUOTED_CHARACTERS = 20

_JUDGED_WORDS = 5000  # the most frequent
_STOP_WORD_SHARE = 0.15  # English prose has more
_WORDNET_SHARE = 0.5  # English titles and keywords have more
_SHORTEST_LOOKED_UP = 4  # letters; WordNet has most shorter strings as abbreviations


class SpacingCheck:
    """Refuses a text that is largely written without spaces, where whole clauses would pass for words."""

    def __init__(self) -> None:
        # Estimates for the batches so far. They count bytes, since a Chinese character says as much as several letters.
        self._unspaced_bytes = 0
        self._all_bytes = 0

    def check(self, batch: Sequence[Passage]) -> None:
        """Add a sample of the batch to the estimates, and raise KindofError if too much of the text is unspaced."""
        step = 1 + len(batch) // _SAMPLED_PASSAGES
        unspaced = []
        for passage in dict.fromkeys(batch[::step]):
            unspaced_bytes = _count_unspaced_bytes(passage.text)
            self._unspaced_bytes += step * unspaced_bytes
            self._all_bytes += step * len(passage.text.encode())
            if unspaced_bytes:
                unspaced.append(passage)

        if unspaced and self._unspaced_bytes / self._all_bytes > _MOST_UNSPACED:
            example = unspaced[0]
            raise KindofError(
                f'{example.source}: "{example.text[:_QUOTED_CHARACTERS]}" has no spaces between its words, like much '
                "of the text, and kindof cannot find them. Put spaces in with a word segmenter, such as jieba for "
                "Chinese, MeCab for Japanese or PyThaiNLP for Thai."
            )


def _count_unspaced_bytes(text: str) -> int:
    """The size of the text's letters in scripts such as Chinese, or 0 if its words have been spaced.

    Only a space between two such letters counts: spaces around numbers and Latin words are usual in any text.
    """
    if text.isascii():
        return 0
    runs = list(UNSPACED.finditer(text))
    letters = "".join(run[0] for run in runs)
    spaces = sum(text[run.end() : next_run.start()].isspace() for run, next_run in pairwise(runs))
    has_clause = any(len(run[0]) >= _SHORTEST_CLAUSE for run in runs)
    if has_clause and len(letters) > _CHARACTERS_PER_SPACE * spaces:
        return len(letters.encode())
    return 0


def is_english(words: Sequence[str], counts: Ints, lexicon: PartsOfSpeech) -> bool:
    """Whether a vocabulary, given by falling count, is English.

    English prose is full of English stop words. Titles and keywords are not, but WordNet has most of their words.
    """
    frequent = zip(words[:_JUDGED_WORDS], counts, strict=False)
    count_of = {word: int(count) for word, count in frequent if is_word(word)}

    stop_word_uses = sum(count_of.get(word, 0) for word in stop_words())
    if stop_word_uses > _STOP_WORD_SHARE * sum(count_of.values()):
        return True

    long_words = [word for word in count_of if len(word) >= _SHORTEST_LOOKED_UP]
    long_word_uses = sum(count_of[word] for word in long_words)
    wordnet_uses = sum(count_of[word] for word in long_words if _is_in_lexicon(word, lexicon))
    return wordnet_uses > _WORDNET_SHARE * long_word_uses


def _is_in_lexicon(word: str, lexicon: PartsOfSpeech) -> bool:
    lemma = morphology.singular(word, (), lexicon)
    return morphology.word_class(lemma, lexicon) != morphology.WordClass.UNKNOWN
