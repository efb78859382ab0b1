"""Head words: "oral mesalazine" is a kind of "mesalazine", and "cancer of the liver" a kind of "cancer"."""

from dataclasses import dataclass

from kindof.engine.corpus.corpus import Corpus, frequent_words
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.settings import setting
from kindof.engine.text.heads import is_abbreviated_species, up_to_head
from kindof.engine.text.morphology import WordClass

# A compound such as "greyhound" is split only where both parts are long enough. Shorter ones are mostly accidents.
_SHORTEST_FIRST_PART = 3
_SHORTEST_LAST_PART = 4


@dataclass(frozen=True)
class Reading:
    """A way in which a term's wording offers a hypernym."""

    description: str
    score: float  # how often it tends to be right, relative to the head


_HEAD = Reading("its head", 1.0)
_NEAREST_MODIFIERS = Reading("its head with the nearest modifiers", 0.9)
_ONE_MODIFIER = Reading("its head with one of its modifiers", 0.6)
_LAST_PART = Reading("the last part of its head", 0.4)


@dataclass(frozen=True)
class Settings:
    words: int = setting(100_000, "how many of the most frequent words can be heads", low=1)


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    word_ids = frequent_words(corpus, fitting.settings.words, len(corpus.words))
    candidates = Candidates.of(corpus, [*corpus.words[word_ids], *fitting.phrase_candidates()])
    fitting.tables.append("candidates", candidates.columns())
    return Fitted(models={}, learnt_from=("corpus",), facts={})


class HeadScorer(TermByTermScorer):
    def score(self, term: str) -> Scores:
        reading_by_row = self._readings_by_row(term)
        if not reading_by_row:
            raise UnanswerableError("It has no head that is a candidate.")
        scores = [reading.score for reading in reading_by_row.values()]
        return Scores(self.loading.candidates.dense(list(reading_by_row), scores), scored_as=term)

    def explain(self, term: str, row: int) -> Evidence:
        reading = self._readings_by_row(term)[row]
        return Evidence(f"“{self.loading.candidates.candidate[row]}” is {reading.description}.", {})

    def _readings_by_row(self, term: str) -> dict[int, Reading]:
        rows = self.loading.candidates.rows
        return {rows[name]: reading for name, reading in _read(term, self.corpus).items() if name in rows}


def readings(term: str, corpus: Corpus) -> dict[str, float]:
    """Every hypernym that the term's wording offers, with its score, whether or not it is a run's candidate."""
    return {name: reading.score for name, reading in _read(term, corpus).items()}


def _read(term: str, corpus: Corpus) -> dict[str, Reading]:
    """Every hypernym that the term's wording offers. Where two readings give the same, the later one counts."""
    if is_abbreviated_species(term):
        return {}
    words = term.split(" ")
    *modifiers, written_head = up_to_head(term).split(" ")
    head = corpus.lemma(written_head)

    offered = {_last_part(head, corpus): _LAST_PART}
    for modifier in modifiers:
        offered[f"{modifier} {head}"] = _ONE_MODIFIER
    for start in range(len(modifiers)):
        offered[" ".join([*modifiers[start:], head])] = _NEAREST_MODIFIERS
    for start in range(1, len(modifiers) + 1):  # likewise, but keeping what follows the head
        offered[" ".join(words[start:])] = _NEAREST_MODIFIERS
    offered[head.rpartition("-")[2]] = _ONE_MODIFIER
    offered[head] = _HEAD
    return {name: reading for name, reading in offered.items() if name and name != term}


def _last_part(compound: str, corpus: Corpus) -> str:
    """The longest noun that ends the word, such as "hound" in "greyhound". Empty if there is none."""
    for start in range(_SHORTEST_FIRST_PART, len(compound) - _SHORTEST_LAST_PART + 1):
        if corpus.word_class(compound[start:]) == WordClass.NOUN:
            return compound[start:]
    return ""


METHOD = Method(
    name="head-words",
    title="Head words",
    explanation="The term's own head: “oral insulin” is a kind of “insulin”.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=HeadScorer,
    tier="baseline",
    scale=(0, 1),
    reads_gold=True,
    seconds=lambda corpus, settings: {"head words": 5 + corpus.size / 4e6},
)
