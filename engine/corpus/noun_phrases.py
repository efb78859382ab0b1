"""Finds a corpus's frequent noun phrases, and the places where they occur."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Bools, Ints
from kindof.engine.corpus import occurrences
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.verbs import is_mostly_a_verb, verb_forms
from kindof.engine.text.fragments import FEWEST_USES, fragments
from kindof.engine.text.morphology import WordClass
from kindof.engine.text.phrases import DETERMINERS, LONGEST_PHRASE, PREPOSITIONS, Role, role_of

_FEWEST_CODES = 3  # that share a prefix
_OBJECT_STARTS = DETERMINERS | {"it", "them", "us", "itself", "themselves"}
_BEFORE_A_VERB = ("we", "they", "you", "he", "she", "can", "cannot", "could", "may", "might", "must", "will", "would")
_BEFORE_A_BASE_FORM = ("to", "and", "or", "that", "which", "who", "not", "also", "often", "then", "should", "i")
_AFTER_A_LABEL = (",", ".", ";", ")", "and", "or", "is", "are")
_AFTER_A_NOUN = ("and", "or", "of", "is", "are", "was", "were", "has", "have", "can", "may")  # and seldom after a verb


def roles(corpus: Corpus) -> Ints:
    """The `Role` of each word id."""
    word_roles = list(map(role_of, corpus.words, corpus.lemmas, corpus.word_classes.tolist()))
    return np.where(corpus.is_word, np.array(word_roles, np.int8), Role.NONE).astype(np.int8)


def token_roles(corpus: Corpus) -> Ints:
    """The `Role` of each token. It is its word's, unless its neighbours show whether that is a noun or a verb."""
    tokens = corpus.tokens
    in_text = roles(corpus)[tokens]
    if not corpus.english:
        return in_text
    verb_positions, noun_positions = _verbs_and_nouns(corpus, in_text)
    in_text[noun_positions] = Role.NOUN
    in_text[verb_positions] = Role.NONE

    letters = np.flatnonzero(_word_mask(corpus, ("a", "i"))[tokens])
    is_label = (in_text[letters - 1] == Role.NOUN) & _word_mask(corpus, _AFTER_A_LABEL)[tokens[letters + 1]]
    in_text[letters[is_label]] = Role.NOUN  # "vitamin A is"

    prefixes = _code_prefixes(corpus)
    in_text[prefixes] = Role.NONE
    in_text[prefixes + 2] = Role.NONE
    return in_text


def _code_prefixes(corpus: Corpus) -> Ints:
    """Where a code such as "xsd:date" begins: at an unknown word that mostly has a colon and no article after it."""
    tokens = corpus.tokens
    positions = np.flatnonzero(_word_mask(corpus, ":")[tokens[1:-1]])
    positions = positions[~_word_mask(corpus, DETERMINERS)[tokens[positions + 2]]]
    counts = np.bincount(tokens[positions], minlength=len(corpus.words))
    is_prefix = (counts >= _FEWEST_CODES) & (2 * counts > corpus.counts) & (corpus.word_classes == WordClass.UNKNOWN)
    prefixes: Ints = positions[is_prefix[tokens[positions]]]
    return prefixes


def _verbs_and_nouns(corpus: Corpus, in_text: Ints) -> tuple[Ints, Ints]:
    """Of the words that can be either, where one is a verb, and where one that is seldom a noun is one after all."""
    tokens = corpus.tokens
    verbs = [form for form in verb_forms() if form in corpus.ids]
    usual_verbs = [verb for verb in verbs if is_mostly_a_verb(verb, corpus.lemmas[corpus.ids[verb]])]
    positions = np.flatnonzero(_word_mask(corpus, verbs)[tokens] & (in_text > Role.PARTICIPLE))

    def is_among(words: Iterable[str], offset: int = 0) -> Bools:
        return _word_mask(corpus, words)[tokens[positions + offset]]

    is_usual_verb = is_among(usual_verbs)
    is_gerund = is_among(verb for verb in verbs if verb.endswith("ing"))
    is_base_form = is_among(wordnet.single_words("verb"))
    is_seldom_noun = corpus.word_classes[tokens[positions]] == WordClass.SELDOM_NOUN

    role_before = in_text[positions - 1]
    follows_noun = role_before >= Role.NOUN
    follows_modifier = is_among(DETERMINERS, -1) | (role_before == Role.MODIFIER)
    follows_preposition = is_among(PREPOSITIONS - {"to"}, -1) & ~is_gerund
    ends_phrase = is_among(_AFTER_A_NOUN, 1) | ~corpus.is_word[tokens[positions + 1]]

    # Signs of a verb, for any word that can be one
    is_verb = follows_noun & is_among(_OBJECT_STARTS, 1)  # "kidneys filter the blood"
    is_verb |= is_among(_BEFORE_A_VERB, -1) & ~is_gerund  # "we measure light"
    has_modified_object = is_among(("to", "and"), -1) & (in_text[positions + 1] == Role.MODIFIER)
    is_verb |= has_modified_object & ~is_gerund & ~is_among(wordnet.single_words("adj"))  # "to focus faint light"

    # A word that is usually a verb needs less. But a base form is often a modifier: "they keep pack animals".
    can_be_verb = ~is_base_form | is_seldom_noun | follows_noun | is_among(_BEFORE_A_BASE_FORM, -1)
    is_verb |= is_usual_verb & can_be_verb & ~(follows_modifier | follows_preposition | ends_phrase)
    is_verb |= is_usual_verb & follows_noun & is_among(wordnet.irregular_verb_forms()) & ~is_gerund  # "the road led"

    is_modified = (role_before == Role.MODIFIER) | (role_before == Role.NOUN)
    is_noun = is_usual_verb & is_seldom_noun & is_modified & ends_phrase  # "parental leave, and"
    return positions[is_verb], positions[is_noun]


def names_after_nouns(corpus: Corpus, in_text: Ints) -> Ints:
    """Where a name follows a common noun, as in "the planet Mars". A name has a capital as a rule, and no plural."""
    is_capitalised = np.array([spelling.istitle() and len(spelling) > 1 for spelling in corpus.spellings])
    has_plural = _word_mask(corpus, corpus.lemmas[corpus.lemmas != corpus.words])
    is_name = is_capitalised & ~has_plural & (corpus.lemmas == corpus.words)
    is_common_noun = (corpus.spellings == corpus.words) & (corpus.word_classes == WordClass.NOUN)

    positions = np.flatnonzero(is_name[corpus.tokens] & (in_text == Role.NOUN))
    follows_noun: Bools = is_common_noun[corpus.tokens[positions - 1]] & (in_text[positions - 1] == Role.NOUN)
    return positions[follows_noun]


def _word_mask(corpus: Corpus, words: Iterable[str]) -> Bools:
    """By word id, whether it is one of these."""
    mask = np.zeros(len(corpus.words), bool)
    mask[[corpus.ids[word] for word in words if word in corpus.ids]] = True
    return mask


def suffixes(phrase: str) -> list[str]:
    """The phrase, then ever shorter ends of it, down to its last word."""
    words = phrase.split(" ")
    return [" ".join(words[start:]) for start in range(len(words))]


@dataclass(frozen=True)
class Spans:
    """Every occurrence of some phrases, in the order of the text."""

    phrases: list[tuple[int, ...]]
    starts: Ints  # of each occurrence, in the corpus's tokens
    which: Ints  # each occurrence's index in `phrases`

    @classmethod
    def of(cls, corpus: Corpus, phrases: list[tuple[int, ...]]) -> "Spans":
        start_batches: list[Ints] = [np.zeros(0, np.int64)]  # so that there is always something to concatenate
        which_batches: list[Ints] = [np.zeros(0, np.int64)]
        for starts, which in occurrences.matches(corpus.tokens, phrases, len(corpus.words)):
            start_batches.append(starts)
            which_batches.append(which)

        starts = np.concatenate(start_batches)
        which = np.concatenate(which_batches)
        order = np.argsort(starts, kind="stable")
        return cls(phrases, starts[order], which[order])


def frequent_phrases(corpus: Corpus, min_count: int, limit: int) -> list[tuple[int, ...]]:
    """Word ids of the phrases of two or more words that most often end a noun phrase, the commonest first.

    "blood pressure" counts in "high blood pressure", but "high blood" does not. Fragments are left out.
    """
    if not corpus.english:  # every word would pass for a noun
        return []
    return list(phrase_counts(corpus, token_roles(corpus), min_count))[:limit]


def phrase_counts(corpus: Corpus, in_text: Ints, min_count: int) -> dict[tuple[int, ...], int]:
    """All of `frequent_phrases`, each with its count. `in_text` are the tokens' roles."""
    # One word more is counted, and rarer phrases too, to find the fragments of those.
    count_of = _count_endings(corpus, in_text, min(min_count, FEWEST_USES), LONGEST_PHRASE + 1)
    texts = {phrase: " ".join([corpus.words[word_id] for word_id in phrase]) for phrase in count_of}
    left_out = fragments({texts[phrase]: count for phrase, count in count_of.items()})

    kept = [phrase for phrase, count in count_of.items() if count >= min_count and len(phrase) <= LONGEST_PHRASE]
    kept.sort(key=lambda phrase: (-count_of[phrase], phrase))
    return {phrase: count_of[phrase] for phrase in kept if texts[phrase] not in left_out}


def _count_endings(corpus: Corpus, in_text: Ints, min_count: int, longest: int) -> dict[tuple[int, ...], int]:
    """Phrases grow leftwards from their heads, a word a round, and only while they are frequent."""
    tokens = corpus.tokens
    can_precede = _can_modify(corpus, in_text)

    # One entry for each occurrence that is still growing. Occurrences of the same phrase have the same id.
    starts = head_positions(in_text)
    phrase_ids = tokens[starts].astype(np.int64)

    count_of: dict[tuple[int, ...], int] = {}
    for length in range(2, longest + 1):
        # Index -1 is the text's last marker, which has no role.
        grows = can_precede[starts - 1] & (in_text[starts] != Role.PARTICIPLE)
        starts = starts[grows] - 1

        # A longer phrase is told apart by the shorter phrase and the word that was added to it.
        keys = phrase_ids[grows] * len(corpus.words) + tokens[starts]
        _, firsts, phrase_ids, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        is_frequent = counts >= min_count

        first_starts = starts[firsts[is_frequent]]
        phrases = tokens[first_starts[:, None] + np.arange(length)]  # (frequent phrases, length)
        for phrase, count in zip(phrases.tolist(), counts[is_frequent].tolist(), strict=True):
            count_of[tuple(phrase)] = count

        keeps_growing = is_frequent[phrase_ids]
        starts = starts[keeps_growing]
        phrase_ids = phrase_ids[keeps_growing]
    return count_of


def _can_modify(corpus: Corpus, in_text: Ints) -> Bools:
    """Which tokens can modify the next. A participle can in "the charged particles", but not in "it charged them"."""
    can_modify: Bools = (in_text == Role.MODIFIER) | (in_text == Role.NOUN)
    participles = np.flatnonzero(in_text == Role.PARTICIPLE)
    before = corpus.tokens[participles - 1]
    is_gerund = _word_mask(corpus, (word for word in corpus.ids if word.endswith("ing")))[corpus.tokens[participles]]

    follows_modifier = _word_mask(corpus, DETERMINERS)[before] | (in_text[participles - 1] == Role.MODIFIER)
    follows_preposition = _word_mask(corpus, PREPOSITIONS)[before] & ~is_gerund  # not "by charging particles"
    can_modify[participles] = follows_modifier | follows_preposition
    can_modify[names_after_nouns(corpus, in_text) - 1] = False  # "planet Mars" is two phrases
    return can_modify


def head_positions(in_text: Ints) -> Ints:
    """Where noun phrases end: at each plural, and at each noun that no other noun follows."""
    role = in_text[:-1]
    next_role = in_text[1:]
    return np.flatnonzero((role == Role.PLURAL) | ((role == Role.NOUN) & (next_role < Role.NOUN)))
