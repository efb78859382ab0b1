"""An imported corpus: its tokens, vocabulary and counts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus import occurrences
from kindof.engine.lexicon import wordnet
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text import morphology
from kindof.engine.text.morphology import WordClass
from kindof.engine.text.tokens import as_given, tokenise

TOKENS_FILE = "tokens.npy"
_UNSEEN_COUNT = 0.5
_SUGGESTED_FROM = 200_000


def vocabulary_size(counts: Ints, min_count: int, limit: int) -> int:
    """How many ids a model needs to cover the markers and the words seen at least `min_count` times."""
    return min(2 + int(np.count_nonzero(counts[2:] >= min_count)), limit)


class Corpus:
    """Word ids rise as counts fall, after the two markers, so a model's vocabulary is a prefix of the corpus's."""

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.id = artifact.id
        self.subject: str = artifact.spec.settings["subject"]
        self.tokenised: bool = artifact.spec.settings.get("tokenised", False)
        self.english: bool = artifact.facts.get("english", True)
        self.size: int = artifact.facts["tokens"]
        vocabulary = tables.read(artifact.folder, "FROM vocabulary")
        self.words = vocabulary["word"]
        self.spellings = vocabulary["spelling"]
        self.counts: Ints = vocabulary["count"]
        self.is_word = vocabulary["is_word"]
        self.lemmas = vocabulary["lemma"]
        self.word_classes = vocabulary["word_class"]
        self.ids: dict[str, int] = dict(zip(self.words.tolist(), range(len(self.words)), strict=True))

    @cached_property
    def tokens(self) -> Ints:
        # Copy-on-write, because torch refuses to share a read-only array.
        return np.asarray(np.load(self.artifact.folder / TOKENS_FILE, mmap_mode="c"))

    def sentences(self, batch: int) -> Iterator[list[NDArray[Any]]]:
        """The texts and sources of the sentences, in order."""
        for first in range(0, self.artifact.facts["sentences"], batch):
            sql = "SELECT text, source FROM sentences WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
            yield list(tables.read(self.artifact.folder, sql, first, first + batch).values())

    def vocabulary_size(self, min_count: int, limit: int) -> int:
        return vocabulary_size(self.counts, min_count, limit)

    def encode(self, term: str) -> tuple[int, ...]:
        """Empty if the corpus lacks any of the term's tokens."""
        if self.ids.get(term, 0) > 1:
            return (self.ids[term],)
        if len(term) > LONGEST_TERM:
            return ()
        ids = tuple(self.ids.get(token, 0) for token in (as_given if self.tokenised else tokenise)(term))
        return ids if all(ids) else ()

    def positions(self, term: str) -> Ints:
        ids = self.encode(term)
        return occurrences.positions(self.tokens, ids) if ids else np.zeros(0, np.int64)

    def count(self, terms: Iterable[str]) -> Ints:
        encoded = [self.encode(term) for term in terms]
        phrases = list({ids for ids in encoded if len(ids) > 1})
        found = np.zeros(len(phrases), np.int64)
        if len(phrases) > 10:
            for _, which in occurrences.matches(self.tokens, phrases, len(self.words)):
                found += np.bincount(which, minlength=len(phrases))
        else:
            found[:] = [len(occurrences.positions(self.tokens, ids)) for ids in phrases]
        counts = dict(zip(phrases, found.tolist(), strict=True))
        return np.array([self.counts[ids[0]] if len(ids) == 1 else counts.get(ids, 0) for ids in encoded], np.int64)

    def count_forms(self, terms: Sequence[str]) -> tuple[Ints, Ints]:
        """Of each term as it is, and of its singular and plural together, in one scan of the text."""
        forms = [{term, *self.inflections(term)} for term in terms]
        counted = list(set().union(*forms))
        counts = dict(zip(counted, self.count(counted).tolist(), strict=True))
        together = [sum(counts[form] for form in group) for group in forms]
        return np.array([counts[term] for term in terms], np.int64), np.array(together, np.int64)

    def count_all_forms(self, terms: Sequence[str]) -> Ints:
        return self.count_forms(terms)[1]

    def log_share(self, counts: Ints) -> Floats:
        """log P(w), for words, phrases and unseen candidates alike."""
        return np.log(np.maximum(counts, _UNSEEN_COUNT) / self.size).astype(np.float32)

    def lemma(self, term: str) -> str:
        """The term with its last word in the singular."""
        start, space, last = term.rpartition(" ")
        if last in self.ids:
            return self.singular_phrase(f"{start}{space}{self.lemmas[self.ids[last]]}")
        return start + space + next((guess for guess in morphology.singular_guesses(last) if guess in self.ids), last)

    def singular_phrase(self, term: str) -> str:
        """Lemmas leave "parts" and "blues" alone, as nouns of their own. WordNet has "body part", not "jazz blue"."""
        start, _, last = term.rpartition(" ")
        guesses = morphology.singular_guesses(last) if start and self.english else ()
        found = (phrase for guess in guesses if wordnet.has_noun(phrase := f"{start} {guess}"))
        return next((phrase for phrase in found if not wordnet.has_noun(term)), term)

    def inflections(self, term: str) -> list[str]:
        """The term, its singular and its plurals, as far as the corpus has their last words."""
        start, space, last = term.rpartition(" ")
        lemma = self.lemma(term).rpartition(" ")[2]
        forms = [last, lemma, *self._plurals.get(lemma, ())]
        if start and (plural := f"{lemma}s") in self.ids and self.lemma(f"{start} {plural}") == f"{start} {lemma}":
            forms.append(plural)
        return [start + space + form for form in dict.fromkeys(forms) if form in self.ids]

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        plurals: dict[str, list[str]] = {}
        for word in np.flatnonzero(self.words != self.lemmas):
            plurals.setdefault(self.lemmas[word], []).append(self.words[word])
        return plurals

    def spelling(self, term: str) -> str:
        """As the corpus usually writes it. In a phrase only acronyms keep their capitals."""
        spelled = [self.spellings[self.ids[word]] if word in self.ids else word for word in term.split(" ")]
        return " ".join(word.lower() if len(spelled) > 1 and word.istitle() else word for word in spelled)

    def word_class(self, term: str) -> int:
        return int(self.word_classes[self.ids[term]]) if term in self.ids else WordClass.UNKNOWN

    def completions(self, start: str, limit: int = 8) -> list[tuple[str, int]]:
        """The commonest words that begin with `start`, with their counts."""
        frequent = enumerate(self.words[:_SUGGESTED_FROM] if start else ())
        found = islice((id_ for id_, word in frequent if word.startswith(start) and self.is_word[id_]), limit)
        return [(self.spellings[id_], int(self.counts[id_])) for id_ in found]


def frequent_words(corpus: Corpus, limit: int, known: int) -> Ints:
    """Ids of the most frequent words, among the ids below `known`."""
    return np.flatnonzero(corpus.is_word[:known])[:limit]
