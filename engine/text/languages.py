"""The two things that kindof needs to know of a text's language: whether it has spaces, and whether it is English."""

from collections.abc import Sequence

from kindof.engine.arrays import Ints
from kindof.engine.datasets.wordnet import PartsOfSpeech
from kindof.engine.errors import KindofError
from kindof.engine.filters import stop_words
from kindof.engine.text import morphology
from kindof.engine.text.passages import Passage
from kindof.engine.text.tokens import UNSPACED, is_word

_SAMPLED = 300  # passages of a batch
_SHORTEST_CLAUSE = 5  # characters
_CHARACTERS_A_SPACE = 12  # more than words have on average, in any of those scripts
_JUDGED_WORDS = 5000  # the most frequent
_SHORTEST_TELLING = 4  # letters; WordNet has most shorter strings as abbreviations


class Spacing:
    """Refuses a text that is mostly written without spaces, where whole clauses would pass for words."""

    def __init__(self) -> None:
        self._unspaced = self._all = 0  # characters

    def check(self, batch: Sequence[Passage]) -> None:
        step = 1 + len(batch) // _SAMPLED
        unspaced = [passage for passage in batch[::step] if _is_unspaced(passage.text)]
        self._unspaced += step * sum(len(passage.text) for passage in unspaced)
        self._all += step * sum(len(passage.text) for passage in batch[::step])
        if unspaced and 2 * self._unspaced > self._all:
            raise KindofError(
                f'{unspaced[0].source}: "{unspaced[0].text[:20]}" has no spaces between its words, like most of the '
                "text, and kindof cannot find them. Put spaces in with a word segmenter, such as jieba for Chinese, "
                "MeCab for Japanese or PyThaiNLP for Thai."
            )


def is_english(words: Sequence[str], counts: Ints, lexicon: PartsOfSpeech) -> bool:
    """English prose is full of its stop words, and English titles or keywords of words that WordNet has."""
    common = {word: int(count) for word, count in zip(words[:_JUDGED_WORDS], counts, strict=False) if is_word(word)}
    if sum(common.get(word, 0) for word in stop_words()) > 0.15 * sum(common.values()):
        return True
    telling = {word: count for word, count in common.items() if len(word) >= _SHORTEST_TELLING}
    known = (
        count
        for word, count in telling.items()
        if morphology.word_class(morphology.singular(word, (), lexicon), lexicon) != morphology.WordClass.UNKNOWN
    )
    return 2 * sum(known) > sum(telling.values())


def _is_unspaced(text: str) -> bool:
    letters = 0 if text.isascii() else len(UNSPACED.findall(text))
    mostly = letters >= max(_SHORTEST_CLAUSE, len(text) // 3)
    return mostly and letters > _CHARACTERS_A_SPACE * (len(text.split()) - 1)
