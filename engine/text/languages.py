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

_SAMPLED = 300  # passages of a batch
_SHORTEST_CLAUSE = 5  # characters
_CHARACTERS_A_SPACE = 12  # more than words have on average, in any of those scripts
_JUDGED_WORDS = 5000  # the most frequent
_SHORTEST_TELLING = 4  # letters; WordNet has most shorter strings as abbreviations


class Spacing:
    """Refuses a text that is largely written without spaces, where whole clauses would pass for words."""

    def __init__(self) -> None:
        self._unspaced = self._all = 0  # bytes, since a Chinese character says as much as several letters

    def check(self, batch: Sequence[Passage]) -> None:
        step = 1 + len(batch) // _SAMPLED
        sizes = {passage: _unspaced_bytes(passage.text) for passage in batch[::step]}
        unspaced = [passage for passage in sizes if sizes[passage]]
        self._unspaced += step * sum(sizes.values())
        self._all += step * sum(len(passage.text.encode()) for passage in sizes)
        if unspaced and 3 * self._unspaced > self._all:
            raise KindofError(
                f'{unspaced[0].source}: "{unspaced[0].text[:20]}" has no spaces between its words, like much of the '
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


def _unspaced_bytes(text: str) -> int:
    """Spaces around numbers and Latin words are usual even in a text that has none between its own words."""
    runs = [] if text.isascii() else list(UNSPACED.finditer(text))
    spaces = sum(text[run.end() : after.start()].isspace() for run, after in pairwise(runs))
    letters = "".join(run[0] for run in runs)
    has_clause = any(len(run[0]) >= _SHORTEST_CLAUSE for run in runs)
    return len(letters.encode()) if has_clause and len(letters) > _CHARACTERS_A_SPACE * spaces else 0
