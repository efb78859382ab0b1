"""Opens a list's hierarchy on a corpus, keeping what does not change from one verdict to the next."""

import difflib
import threading
from dataclasses import dataclass
from functools import lru_cache

from kindof.engine.errors import KindofError
from kindof.engine.store.artifacts import Artifact
from kindof.engine.taxonomy import signals, verdicts
from kindof.engine.taxonomy.features import ListFeatures
from kindof.engine.taxonomy.hierarchy import Hierarchy, terms_of
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace.library import Library

_COMPUTING = threading.Lock()  # visitors who open a list together share its features, which are large


@dataclass(frozen=True)
class Taxonomy:
    library: Library
    list_id: str
    corpus_id: str

    def wanted(self) -> tuple[dict[str, str], list[str]]:
        """The runs that have a say, and the terms that they have yet to be asked about."""
        inputs = signals.sources(self.library, self.corpus_id)
        return inputs, signals.missing(self.library, inputs, self._terms(self.decisions()))

    @lru_cache(4)  # noqa: B019 (libraries live as long as their process)
    def counts(self) -> list[int]:
        """How often the corpus has each of the list's terms."""
        terms = list(self.library.term_list(self.list_id).written)
        return list(map(int, self.library.corpus(self.corpus_id).count_all_forms(terms)))

    def hierarchy(self, anywhere: bool = False) -> Hierarchy:
        library, decisions = self.library, self.decisions()
        stored = signals.stored(library, signals.sources(library, self.corpus_id))
        have = signals.covered(stored)
        terms = tuple(term for term in self._terms(decisions) if term in have)
        batches = tuple((one.id, one.created) for one in stored)
        with _COMPUTING:
            features = _features(library, self.corpus_id, terms, batches) if len(terms) > 1 else None
        return Hierarchy(library.term_list(self.list_id), library.corpus(self.corpus_id), decisions, features, anywhere)

    def decisions(self) -> verdicts.Decisions:
        return verdicts.read(self.library.catalog, self.list_id)

    def known_as(self, decisions: verdicts.Decisions, *typed: str) -> list[str]:
        """A typed term is taken for the listed one that differs only in case or number."""
        corpus, terms = self.library.corpus(self.corpus_id), self._terms(decisions)
        known = {corpus.lemma(term): term for term in reversed(terms)} | {term: term for term in terms}
        return [known.get(name) or known.get(corpus.lemma(name), name) for name in map(normalise, typed)]

    def give(self, batch: verdicts.Batch, seen: int | None = None, own: frozenset[int] = frozenset()) -> int:
        decisions = self.decisions()
        names = self.known_as(decisions, *(name for one in batch for name in (one.term, one.other)))
        keyed = [
            verdicts.Verdict(one.action, term, other, " ".join(one.other.split()) * (one.other != other))
            for one, term, other in zip(batch, names[::2], names[1::2], strict=True)
        ]
        self._check_synonyms(keyed, decisions)
        return verdicts.give(self.library.catalog, self.list_id, keyed, seen, own)

    def _check_synonyms(self, batch: verdicts.Batch, decisions: verdicts.Decisions) -> None:
        """A mistyped name would take the term's place."""
        terms = self._terms(decisions)
        for one in batch:
            if one.action == "same" and one.other and one.other not in terms:
                close = difflib.get_close_matches(one.other, [term for term in terms if term != one.term], 1)
                advice = f"Did you mean “{close[0]}”?" if close else "Choose one that is."
                raise KindofError(f"“{one.other}” is not on the list, so nothing can be the same as it. {advice}")

    def _terms(self, decisions: verdicts.Decisions) -> list[str]:
        return terms_of(self.library.term_list(self.list_id), decisions)


@lru_cache(2)
def _features(
    library: Library, corpus_id: str, terms: tuple[str, ...], stored: tuple[tuple[str, float], ...]
) -> ListFeatures:
    batches: list[Artifact] = [library.store.get("signals", found) for found, _ in stored]
    wanted = (one for one in batches if not set(terms).isdisjoint(one.spec.settings["terms"]))
    return ListFeatures(
        library.corpus(corpus_id), terms, {term: one for batch in wanted for term, one in signals.load(batch).items()}
    )
