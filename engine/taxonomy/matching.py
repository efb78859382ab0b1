"""Whether a list has a concept already, under this name or another.

An index gives the few concepts that a name could mean, and each of those is then compared as it stands now. So the
index only ever grows, and serves every revision of the verdicts.
"""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.spellings import REMEMBERED, Likeness, keys, likeness
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.text.acronyms import acronym_singular, initials, is_acronym, long_form_length
from kindof.engine.text.heads import without_remark
from kindof.engine.text.tokens import normalise

_BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)")
_LEAST_CLOSENESS = 80  # per cent of their letters that a misspelling shares with the name
_MOSTLY = 0.8


class Match(NamedTuple):
    ids: tuple[str, ...] = ()  # the concepts that fit equally well
    is_sure: bool = False  # the name is theirs, but for case, hyphens, spaces, accents or number


class NameIndex:
    """The names of one version of a list, and those that verdicts have given since."""

    def __init__(self, listed: TermList) -> None:
        self._listed = listed
        self._ids_by_key: dict[str, list[str]] = {}
        self._ids_by_initials: dict[str, list[str]] = {}
        self._ids_by_text: dict[str, list[str]] = {}  # labels and synonyms, normalised
        self._from_verdicts: set[Concept] = set()
        self._indexed: Decisions | None = None
        self._lock = threading.Lock()

    @cached_property
    def case_matters(self) -> bool:
        """Not in a thesaurus that is written in capitals."""
        labels = [concept.label for concept in self._listed.concepts.values()]
        in_capitals = [label for label in labels if label.isupper() and not _is_short_acronym(label)]
        return not in_capitals or sum(map(str.isupper, labels)) < _MOSTLY * len(labels)

    def catch_up(self, decisions: Decisions) -> None:
        with self._lock:
            known = self._indexed
            if known is decisions:
                return
            if known is None:
                for concept in self._listed.concepts.values():
                    self._add(concept)
            for term in _newly_named(decisions, known):
                concept = decisions.named_concept(term)
                if concept not in self._from_verdicts:
                    self._from_verdicts.add(concept)
                    self._add(concept)
            self._indexed = decisions

    def _add(self, concept: Concept) -> None:
        for name in _names(concept):
            for key in {key for part in {name, *_parts(name), _unqualified(name)} for key in keys(part)}:
                _file(self._ids_by_key, key, concept.id)
        for name in (concept.label, *concept.synonyms):
            _file(self._ids_by_text, normalise(name), concept.id)
        _file(self._ids_by_initials, _initials(concept.label), concept.id)

    def like(self, name: str) -> list[str]:
        return list(dict.fromkeys(term for key in sorted(keys(name)) for term in self._ids_by_key.get(key, ())))

    def with_initials(self, letters: str) -> list[str]:
        return self._ids_by_initials.get(letters, [])

    def containing(self, text: str) -> list[str]:
        """Whole names first, then those that start with the text, each the shortest first."""
        names = [name for name in list(self._ids_by_text) if text in name]
        names.sort(key=lambda name: (not name.startswith(text), f" {text}" not in name, len(name)))
        return [term for name in names for term in self._ids_by_text[name]]

    def close_to(self, text: str, limit: int) -> list[str]:
        """It compares keys, since a thesaurus writes "Galaxies" where people type "galxy"."""
        known = list(self._ids_by_key)
        close = []
        for typed in sorted(keys(text)):
            close += process.extract(typed, known, scorer=fuzz.ratio, limit=limit, score_cutoff=_LEAST_CLOSENESS)
        close.sort(key=lambda found: -found[1])
        return [term for key, _, _ in close for term in self._ids_by_key[key]]


class Matcher:
    """Finds concepts by name, at one revision of the verdicts. The index is built when it is first asked."""

    def __init__(self, index: NameIndex, decisions: Decisions, corpus: Corpus | None) -> None:
        self._unread_index = index
        self._decisions = decisions
        self._corpus = corpus

    @cached_property
    def _index(self) -> NameIndex:
        self._unread_index.catch_up(self._decisions)
        return self._unread_index

    def named(self, name: str) -> list[str]:
        """The concepts that surely have this name. A label wins over a synonym, and a closer spelling over another."""
        match = _best(self._compare(name))
        return list(match.ids) if match.is_sure else []

    def same_as(self, name: str) -> list[str]:
        """The concepts that a new term surely is, so that nobody need look."""
        match = self._match(name)
        return list(match.ids) if match.is_sure else []

    def find(self, name: str, synonyms: Sequence[str] = (), but: str = "") -> Match:
        """The concepts that a term seems to be, other than the one with the id `but`."""
        match = self._match(name, but)
        if match.ids:
            return match
        in_corpus = _in_corpus(self._corpus, name) if self._corpus else ()
        for other_name in [*_parts(name), *synonyms, *in_corpus]:
            match = _best(self._compare(other_name, but))
            if match.ids:
                return Match(match.ids)
        return Match(self._spelt_out(name, but))

    def twins(self, term: str) -> Match:
        """The other concepts that this one seems to be. A list that gives two concepts one label means two."""
        decisions = self._decisions
        concept = decisions.named_concept(term)
        match = self.find(concept.label, concept.synonyms, but=term)
        if term not in decisions.listed.concepts:
            return match
        return match._replace(ids=tuple(twin for twin in match.ids if decisions.label(twin) != concept.label))

    def dropped(self, name: str) -> list[str]:
        """The concepts of this name that the analyst has dropped."""
        dropped = [term for term in self._index.like(name) if term in self._decisions.dropped]
        return [term for term in dropped if likeness(name, self._decisions.label(term)) > Likeness.LIKELY]

    def lacks(self, name: str) -> bool:
        """Whether nothing on the list seems to be this term, and the analyst has not dropped it."""
        return not self.find(name).ids and not self.dropped(name)

    def search(self, text: str, limit: int) -> list[str]:
        plain = normalise(text)
        if not plain:
            return []
        found = [text.strip(), *self.find(text).ids]
        for term in self._index.containing(plain):
            if len(found) > 2 * limit:
                break
            if self._decisions.has(term) and term not in found and self._mentions(term, plain):
                found.append(term)
        return self._standing(found)[:limit] or self.close_to(text, limit)

    def close_to(self, typed: str, limit: int) -> list[str]:
        """The concepts that may have been meant, the likeliest first."""
        return self._standing([*self.find(typed).ids, *self._index.close_to(normalise(typed), 2 * limit)])[:limit]

    def _match(self, name: str, but: str = "") -> Match:
        """An ontology's synonyms may be narrower, broader or merely related: ENVO has "footbridge" for "bridge"."""
        scores = self._compare(name, but)
        match = _best(scores)
        is_by_label = any(scores[term][1] for term in match.ids)
        return match if is_by_label or self._decisions.listed.kind not in ("owl", "obo") else Match(match.ids)

    def _compare(self, name: str, but: str = "") -> dict[str, tuple[Likeness, bool]]:
        """For each concept with such a name, how alike they are, and whether that name is its label."""
        index = self._index
        found = {}
        for term in index.like(name):
            if term == but or not self._decisions.has(term):
                continue
            concept = self._decisions.named_concept(term)
            scores = [(_likeness(name, own, index.case_matters), own == concept.label) for own in _names(concept)]
            found[term] = max(scores, key=_rank)
        return found

    def _spelt_out(self, name: str, but: str) -> tuple[str, ...]:
        """The concept whose label has a term in capitals as its initials, if there is just one."""
        acronym = acronym_singular(name)
        if not acronym.isupper() or not is_acronym(acronym):
            return ()
        letters = acronym.lower()
        terms = self._standing(term for term in self._index.with_initials(letters) if term != but)
        terms = [term for term in terms if _initials(self._decisions.label(term)) == letters]
        return tuple(terms) if len(terms) == 1 else ()

    def _mentions(self, term: str, text: str) -> bool:
        return any(text in normalise(name) for name in _names(self._decisions.named_concept(term)))

    def _standing(self, terms: Iterable[str]) -> list[str]:
        decisions = self._decisions
        return list(dict.fromkeys(decisions.preferred(term) for term in terms if decisions.has(term)))


def _rank(score: tuple[Likeness, bool]) -> tuple[bool, bool, bool, Likeness]:
    alike, is_label = score
    return alike > Likeness.LIKELY, alike > Likeness.NONE, is_label, alike


def _best(scores: dict[str, tuple[Likeness, bool]]) -> Match:
    best = max(scores.values(), key=_rank, default=(Likeness.NONE, False))
    if best[0] == Likeness.NONE:
        return Match()
    return Match(tuple(term for term, score in scores.items() if score == best), best[0] > Likeness.LIKELY)


def _likeness(name: str, own: str, case_matters: bool) -> Likeness:
    """Either half of "long form (SHORT)" is a name. "Mercury" may well be "Mercury (planet)"."""
    alike = max(likeness(name, part, case_matters) for part in [own, *_parts(own)])
    return alike or min(likeness(name, _unqualified(own), case_matters), Likeness.LIKELY)


@lru_cache(REMEMBERED)
def _in_corpus(corpus: Corpus, name: str) -> list[str]:
    """The long form or the acronyms that the corpus gives a term."""
    if is_acronym(name):
        return corpus.meanings(name)[:1]
    return [corpus.spelling(short) for short in corpus.synonyms(normalise(name))[1:]] if " " in name else []


def _names(concept: Concept) -> list[str]:
    in_any_language = [text.text for text in concept.texts if text.role != "definition"]
    return list(dict.fromkeys([concept.label, *concept.synonyms, *in_any_language]))


def _parts(name: str) -> list[str]:
    """The two names in "long form (SHORT)" or "SHORT (long form)"."""
    match = _BRACKETED.fullmatch(name) if name.endswith(")") else None
    if match:
        for long_form, short in (match.groups(), match.groups()[::-1]):
            letters = acronym_singular(short).lower()
            if is_acronym(short) and letters[0].isalnum() and long_form_length(letters, long_form.lower().split()):
                return [long_form, short]
    return []


def _unqualified(name: str) -> str:
    return without_remark(name) if name.endswith(")") else name


def _initials(label: str) -> str:
    return initials(normalise(_unqualified(label)).split())


def _is_short_acronym(label: str) -> bool:
    return " " not in label and len(label) <= len("NASA")


def _newly_named(decisions: Decisions, known: Decisions | None) -> list[str]:
    """The ids whose names may differ from those at the revision that is `known`."""
    shared = min(known.revision, decisions.revision) if known else 0
    if known and shared and known.steps[shared - 1] is not decisions.steps[shared - 1]:  # another journal
        shared = 0
    verdicts = [verdict for step in decisions.steps[shared:] for verdict in step.batch]
    terms = dict.fromkeys(term for verdict in verdicts for term in verdict.concepts)
    return [term for term in terms if term in decisions.named or term in decisions.renamed]


def _file(index: dict[str, list[str]], key: str, term: str) -> None:
    terms = index.setdefault(key, [])
    if term not in terms[-1:]:
        terms.append(term)
