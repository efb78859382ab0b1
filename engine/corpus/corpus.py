"""An imported corpus: its tokens, vocabulary and counts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus import occurrences
from kindof.engine.corpus.acronyms import Acronyms
from kindof.engine.corpus.names import LONGEST_NAME, read_names
from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.capitals import noun_spellings
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text import morphology
from kindof.engine.text.acronyms import acronym_singular, is_acronym
from kindof.engine.text.heads import up_to_head, without_remark
from kindof.engine.text.markers import END_ID, FIRST_WORD_ID
from kindof.engine.text.morphology import WordClass
from kindof.engine.text.tokens import normalise, split_tokenised, tokenise

TOKENS_FILE = "tokens.npy"
_UNSEEN_COUNT = 0.5  # what a term that never occurs is counted as, so that its logarithm is finite
_COMPLETED_WORDS = 200_000  # the most frequent words, from which completions are taken
_FAR_COMMONER = 4  # times; then a word that is typed in lower case means the acronym
_RECENT_WORDS = 512  # whose positions are kept,
_MOST_KEPT_POSITIONS = 50_000  # if they have no more than these
_FEW_PHRASES = 10  # up to this many, a scan for each phrase is faster than one scan for all


def vocabulary_size(counts: Ints, min_count: int, limit: int) -> int:
    """How many ids a model needs to cover the markers and the words seen at least `min_count` times."""
    frequent = int(np.count_nonzero(counts[FIRST_WORD_ID:] >= min_count))
    return min(FIRST_WORD_ID + frequent, limit)


class Corpus:
    """A stored corpus, opened for look-ups. `read` and `term` take what a user typed, and the others what those give.

    Word ids rise as counts fall, after the two markers, so a model's vocabulary is a prefix of the corpus's.
    """

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.id = artifact.id
        self.subject: str = artifact.spec.settings["subject"]
        self.tokenised: bool = artifact.spec.settings.get("tokenised", False)  # recorded only where it is true
        self.english: bool = artifact.facts["english"]
        self.size: int = artifact.facts["tokens"]  # without the markers

        # Each of these arrays is indexed by word id.
        vocabulary = tables.read(artifact.folder, "FROM vocabulary")
        self.words = vocabulary["word"]  # in lower case, but for acronyms that spell another word: "LED"
        self.spellings = vocabulary["spelling"]  # in the word's usual case
        self.counts: Ints = vocabulary["count"]
        self.is_word = vocabulary["is_word"]  # false for markers, numbers and punctuation
        self.lemmas = vocabulary["lemma"]
        self.word_classes = vocabulary["word_class"]

        self.ids: dict[str, int] = dict(zip(self.words.tolist(), range(len(self.words)), strict=True))
        self._acronyms_apart = {word.lower(): word for word in self.ids if word[0].isupper()}
        for lower_case, acronym in self._acronyms_apart.items():
            self.ids.setdefault(lower_case, self.ids[acronym])  # "led" is "LED" in a text without the verb
        self._recent_positions = lru_cache(_RECENT_WORDS)(self._scan_for)

    @cached_property
    def tokens(self) -> Ints:
        """The whole text as word ids, with END after each sentence. It is mapped from disk."""
        # Copy-on-write, because torch refuses to share a read-only array.
        return np.asarray(np.load(self.artifact.folder / TOKENS_FILE, mmap_mode="c"))

    def unload(self) -> None:
        """Let go of the mapped text, which would keep its room on the disk even once it is deleted."""
        vars(self).pop("tokens", None)

    def sentences(self, batch: int) -> Iterator[list[NDArray[Any]]]:
        """The sentences in order, `batch` at a time, as [texts, sources]."""
        sql = "SELECT text, source FROM sentences WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
        for first in range(0, self.artifact.facts["sentences"], batch):
            columns = tables.read(self.artifact.folder, sql, first, first + batch)
            yield [columns["text"], columns["source"]]

    def vocabulary_size(self, min_count: int, limit: int) -> int:
        return vocabulary_size(self.counts, min_count, limit)

    def encode(self, term: str) -> tuple[int, ...]:
        """The ids of the term's tokens. Empty if the corpus lacks any of them."""
        word_id = self.ids.get(term, END_ID)
        if word_id >= FIRST_WORD_ID:
            return (word_id,)
        if len(term) > LONGEST_TERM:
            return ()
        tokens = split_tokenised(term) if self.tokenised else tokenise(term)
        ids = tuple(self.ids.get(token, END_ID) for token in tokens)
        return () if END_ID in ids else ids

    def positions(self, term: str) -> Ints:
        """Where in `tokens` each occurrence of the term starts."""
        ids = self.encode(term)
        if not ids:
            return np.zeros(0, np.int64)
        return self._positions(ids)

    def _positions(self, ids: Sequence[int]) -> Ints:
        """A term's forms share their words, and each column of a page asks again. So a rare word is found once."""
        is_rare = self.counts[max(ids)] <= _MOST_KEPT_POSITIONS
        return occurrences.positions(self.tokens, ids, self._recent_positions if is_rare else None)

    def _scan_for(self, word_id: int) -> Ints:
        return occurrences.positions(self.tokens, [word_id])

    def spans(self, term: str) -> occurrences.Occurrences:
        """Where the term occurs in any of its `forms`."""
        encoded = {ids for ids in map(self.encode, self.forms(term)) if ids}
        starts: list[Ints] = [np.zeros(0, np.int64)]
        lengths = [np.zeros(0, np.int64)]
        for ids in sorted(encoded):
            starts.append(self._positions(ids))
            lengths.append(np.full(len(starts[-1]), len(ids)))
        order = np.argsort(np.concatenate(starts), kind="stable")
        return occurrences.Occurrences(np.concatenate(starts)[order], np.concatenate(lengths)[order])

    def count(self, terms: Iterable[str]) -> Ints:
        """How often each term occurs in exactly that form. Phrases cost a scan of the text, so ask for many at once."""
        encoded = [self.encode(term) for term in terms]
        phrases = list({ids for ids in encoded if len(ids) > 1})
        phrase_counts = dict(zip(phrases, self._count_phrases(phrases), strict=True))
        counts = [self.counts[ids[0]] if len(ids) == 1 else phrase_counts.get(ids, 0) for ids in encoded]
        return np.array(counts, np.int64)

    def _count_phrases(self, phrases: list[tuple[int, ...]]) -> list[int]:
        if len(phrases) <= _FEW_PHRASES:
            return [len(self._positions(phrase)) for phrase in phrases]
        counts = np.zeros(len(phrases), np.int64)
        for _, which in occurrences.matches(self.tokens, phrases, len(self.words)):
            counts += np.bincount(which, minlength=len(phrases))
        return list(counts.tolist())

    def count_forms(self, terms: Sequence[str]) -> tuple[Ints, Ints]:
        """Two counts of each term, from one scan: of its exact form, and of its singular and plurals together."""
        forms_by_term = [{term, *self.inflections(term)} for term in terms]
        all_forms = list(set().union(*forms_by_term))
        count_of = dict(zip(all_forms, self.count(all_forms).tolist(), strict=True))

        exact = [count_of[term] for term in terms]
        together = [sum(count_of[form] for form in forms) for forms in forms_by_term]
        return np.array(exact, np.int64), np.array(together, np.int64)

    def count_all_forms(self, terms: Sequence[str]) -> Ints:
        """How often each term occurs, in the singular or the plural."""
        _, together = self.count_forms(terms)
        return together

    def log_share(self, counts: Ints) -> Floats:
        """log P(w), for words, phrases and unseen candidates alike."""
        return np.log(np.maximum(counts, _UNSEEN_COUNT) / self.size).astype(np.float32)

    def read(self, typed: str) -> str:
        """What was typed, normalised, but with the capitals of an acronym that spells another word.

        Gold sets are in lower case, so "aids" is "AIDS" too where the text nearly always means that.
        """
        plain = normalise(typed)
        words = plain.split(" ")
        if self._acronyms_apart.keys().isdisjoint(words):
            return plain
        typed_words = set(tokenise(typed))
        acronyms = [self._acronyms_apart.get(word, word) for word in words]
        as_typed = " ".join(acronym if acronym in typed_words else acronym.lower() for acronym in acronyms)
        in_capitals = " ".join(acronyms)
        if as_typed == in_capitals:
            return in_capitals
        if self.encode(as_typed) == self.encode(in_capitals):  # the text lacks the ordinary word
            return in_capitals if self.count([in_capitals])[0] else as_typed
        if not typed.islower() and len(words) == 1:  # "Co"
            return as_typed
        (capitals_count,) = self.count([in_capitals])
        if not capitals_count:  # as is usual, which spares a second scan
            return as_typed
        (typed_count,) = self.count([as_typed])
        return in_capitals if capitals_count > _FAR_COMMONER * typed_count else as_typed

    def term(self, typed: str) -> str:
        """The one name of all that mean the same: in the singular, without a remark in brackets, and spelt out."""
        return next(iter(self.meanings(typed)), self.as_written(typed))

    def as_written(self, typed: str) -> str:
        """As `term`, but an acronym stays short."""
        singular = self.read(acronym_singular(typed))  # only the capitals tell "CTs" from "CTS"
        return self.lemma(without_remark(singular if self.inflections(singular) else self.read(typed)))

    def meanings(self, typed: str) -> list[str]:
        """As `long_forms`. Capitals make an acronym even of a word that the text usually writes without them."""
        term = self.as_written(typed)
        if is_acronym(typed.strip()) and term in self.ids:
            return self._acronyms.long_forms(term)
        return self.long_forms(term)

    def long_forms(self, term: str) -> list[str]:
        """What the text says that an acronym stands for, the usual meaning first. Empty for any other term."""
        forms = [form for form in self.inflections(term) if form in self.ids]
        if not forms or not is_acronym(self.spellings[self.ids[forms[0]]]):
            return []
        return self._acronyms.long_forms(self.lemma(term))

    def long_form(self, term: str) -> str:
        """What an acronym usually stands for. Any other term is given back as it is."""
        return next(iter(self.long_forms(term)), term)

    def short_forms(self, term: str) -> list[str]:
        """The acronyms that the text gives for a term, even those that usually mean something else."""
        return self._acronyms.short_forms(self.lemma(term))

    def synonyms(self, term: str) -> list[str]:
        """The term's long form, then the acronyms that usually mean it. All are in the singular."""
        long_form = self.long_form(self.lemma(term))
        acronyms = [short for short in self.short_forms(long_form) if self._acronyms.usually_means(short, long_form)]
        return [long_form, *acronyms]

    def forms(self, term: str) -> list[str]:
        """Every way in which the text may write the term: long and short, singular and plural."""
        return list(dict.fromkeys(form for name in [term, *self.synonyms(term)] for form in self.inflections(name)))

    @cached_property
    def _acronyms(self) -> Acronyms:
        return Acronyms(self)

    def lemma(self, term: str) -> str:
        """The term with its head in the singular. A name such as "united states" stays as it is."""
        head_phrase = up_to_head(term)
        if head_phrase != term:
            return self._singular(head_phrase) + term.removeprefix(head_phrase)
        return self._singular(term)

    def _singular(self, term: str) -> str:
        """The term with its last word in the singular."""
        modifiers, space, last_word = term.rpartition(" ")
        if last_word in self.ids and self.words[self.ids[last_word]] == last_word:
            singular = self.singular_phrase(modifiers + space + self.lemmas[self.ids[last_word]])
        else:
            guesses = [guess for guess in morphology.singular_guesses(last_word) if guess in self.ids]
            is_name = bool(guesses) and not modifiers and self._is_name(last_word)  # "mars" is no plural of "mar"
            singular = modifiers + space + guesses[0] if guesses and not is_name else term
        if singular != term and modifiers and self.is_plural_name(term, singular):
            return term
        return singular

    def is_plural_name(self, plural: str, singular: str) -> bool:
        """Whether a phrase ends with a name that has no singular: "united states", but not "member states"."""
        plural_words = plural.split(" ")[-LONGEST_NAME:]
        singular_words = singular.split(" ")[-LONGEST_NAME:]
        for start in range(len(plural_words) - 1):
            if self._is_name(" ".join(plural_words[start:])):
                return not self._is_name(" ".join(singular_words[start:]))
        return False

    def _is_name(self, term: str) -> bool:
        spelling = self._capitalised(term)
        return spelling.rpartition(" ")[2].istitle()

    def _capitalised(self, term: str) -> str:
        """The spelling that the text gives a phrase, or else WordNet, if that has capitals. Otherwise empty."""
        if not self.english:
            return ""
        lower_case = term.lower()
        if " " in term and lower_case in self._names:
            return self._names[lower_case]
        spellings = noun_spellings(lower_case)
        return spellings[0] if spellings and lower_case not in spellings else ""

    @cached_property
    def _names(self) -> dict[str, str]:
        return read_names(self)

    def singular_phrase(self, term: str) -> str:
        """The phrase in the singular if WordNet has it only so, else unchanged.

        `lemmas` leaves "parts" and "blues" alone, because they are nouns of their own. The whole phrase decides:
        WordNet has "body part", but not "jazz blue".
        """
        modifiers, _, last_word = term.rpartition(" ")
        if not modifiers or not self.english:
            return term
        for guess in morphology.singular_guesses(last_word):
            singular = f"{modifiers} {guess}"
            if wordnet.has_noun(singular) and not wordnet.has_noun(term):
                return singular
        return term

    def inflections(self, term: str) -> list[str]:
        """The term, its singular and its plurals, as far as the corpus has their heads."""
        head_phrase = up_to_head(term)
        return [form + term.removeprefix(head_phrase) for form in self._inflect_last_word(head_phrase)]

    def _inflect_last_word(self, term: str) -> list[str]:
        modifiers, space, last_word = term.rpartition(" ")
        singular = self.lemma(term).rpartition(" ")[2]
        last_words = [last_word, singular, *self._plurals.get(singular, ())]

        # "parts" is no plural of "part" in `lemmas`, yet "body parts" is one of "body part".
        plural = f"{singular}s"
        if modifiers and plural in self.ids and self._is_plural(f"{modifiers} {plural}", f"{modifiers} {singular}"):
            last_words.append(plural)
        return [modifiers + space + word for word in dict.fromkeys(last_words) if word in self.ids]

    def _is_plural(self, plural: str, singular: str) -> bool:
        """Of two phrases that differ by a last "s". "spiral arms" is a plural, but not "golf links"."""
        if self.lemma(plural) == singular:
            return True
        is_a_term_itself = plural.endswith("ics") or wordnet.has_noun(plural) or self.is_plural_name(plural, singular)
        return self.english and not is_a_term_itself

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        """The plurals of each lemma, the commonest first."""
        plurals: dict[str, list[str]] = {}
        for word_id in np.flatnonzero(self.words != self.lemmas):
            plurals.setdefault(self.lemmas[word_id], []).append(self.words[word_id])
        return plurals

    def spelling(self, term: str) -> str:
        """The term in the case that the corpus usually gives it."""
        if " " not in term:
            return self._word_spelling(term)
        return self._capitalised(term) or " ".join(map(self._spelling_in_phrase, term.split(" ")))

    def _word_spelling(self, word: str) -> str:
        """A text that is full of "galaxies" has a common noun, however often it says "the Galaxy"."""
        if word not in self.ids:
            return word
        spelling = str(self.spellings[self.ids[word]])
        plural_ids = [self.ids[plural] for plural in self._plurals.get(word, ())] if spelling.istitle() else []
        lower_case_uses = sum(self.counts[word_id] for word_id in plural_ids if self.spellings[word_id].islower())
        return word if 2 * lower_case_uses > self.counts[self.ids[word]] else spelling

    def _spelling_in_phrase(self, word: str) -> str:
        """A name keeps its capital. An ordinary word may owe one to a heading, or to the start of a sentence."""
        spelling = self._word_spelling(word)
        if not spelling.istitle() or len(word) == 1:
            return spelling
        is_unknown = self.english and self.word_class(word) == WordClass.UNKNOWN
        return spelling if is_unknown or self._capitalised(word) else word

    def word_class(self, term: str) -> int:
        """The word's `WordClass`. It is UNKNOWN for a phrase, and for a word that the corpus lacks."""
        if term not in self.ids:
            return WordClass.UNKNOWN
        return int(self.word_classes[self.ids[term]])

    def completions(self, start: str, limit: int = 8) -> list[tuple[str, int]]:
        """The commonest words that begin with `start`, with their counts."""
        if not start or not limit:
            return []
        completions = []
        for word_id, word in enumerate(self.words[:_COMPLETED_WORDS]):
            if word.lower().startswith(start) and self.is_word[word_id]:
                completions.append((self.spellings[word_id], int(self.counts[word_id])))
                if len(completions) == limit:
                    break
        return completions


def frequent_words(corpus: Corpus, limit: int, known: int) -> Ints:
    """The ids of the `limit` most frequent words, among the ids below `known`."""
    return np.flatnonzero(corpus.is_word[:known])[:limit]
