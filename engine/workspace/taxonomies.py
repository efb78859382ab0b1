"""Opens a list's hierarchy on a corpus, keeping what does not change from one verdict to the next."""

import difflib
import threading
from dataclasses import dataclass
from functools import lru_cache

from kindof.engine.errors import KindofError
from kindof.engine.progress import Report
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

    @property
    def name(self) -> str:
        return self.library.name_of("lists", self.list_id)

    @lru_cache(4)  # noqa: B019 (libraries live as long as their process)
    def counts(self) -> list[int]:
        """How often the corpus has each of the list's terms."""
        terms = list(self.library.term_list(self.list_id).written)
        counts = self.library.corpus(self.corpus_id).count_all_forms(terms)
        return [int(count) for count in counts]

    def wanted(self) -> tuple[dict[str, str], list[str]]:
        """The ids of the corpus and the runs that proposals come from, and the terms that have no signals yet."""
        inputs = self._signal_inputs()
        covered = signals.terms_covered(self._stored_signals(inputs))
        return inputs, [term for term in self._terms(self.decisions()) if term not in covered]

    def gather_signals(self, report: Report) -> None:
        """Ask the runs about the terms that have no signals yet."""
        library = self.library
        while True:  # verdicts may add terms meanwhile
            inputs, terms = self.wanted()
            if not terms:
                return
            runs = {method: library.run(run_id) for method, run_id in inputs.items() if method != "corpus"}
            signals.ensure_signals(library.store, library.corpus(self.corpus_id), runs, terms, report)
            self._discard_superseded_signals(kept=inputs)

    def hierarchy(self, anywhere: bool = False) -> Hierarchy:
        """The accepted links, and a proposal for each other term. With `anywhere`, a parent need not be listed."""
        library = self.library
        decisions = self.decisions()
        batches = self._stored_signals(self._signal_inputs())
        covered = signals.terms_covered(batches)
        terms = tuple(term for term in self._terms(decisions) if term in covered)

        features = None
        if len(terms) > 1:
            versions = tuple((batch.id, batch.created) for batch in batches)
            with _COMPUTING:
                features = _features(library, self.corpus_id, terms, versions)
        return Hierarchy(library.term_list(self.list_id), library.corpus(self.corpus_id), decisions, features, anywhere)

    def decisions(self) -> verdicts.Decisions:
        return verdicts.read(self.library.catalog, self.list_id)

    def known_as(self, decisions: verdicts.Decisions, *typed: str) -> list[str]:
        """For each typed term, the listed one that differs only in case or number, or else the term itself."""
        corpus = self.library.corpus(self.corpus_id)
        terms = self._terms(decisions)
        listed = {corpus.lemma(term): term for term in reversed(terms)}  # the first with a lemma takes it
        listed.update({term: term for term in terms})
        return [listed.get(name) or listed.get(corpus.lemma(name), name) for name in map(normalise, typed)]

    def give(self, batch: verdicts.Batch, origin: verdicts.Origin | None = None) -> None:
        """Store verdicts as one step, on the terms that the list has for the typed ones."""
        decisions = self.decisions()
        terms = self.known_as(decisions, *(verdict.term for verdict in batch))
        others = self.known_as(decisions, *(verdict.other for verdict in batch))
        resolved = []
        for verdict, term, other in zip(batch, terms, others, strict=True):
            spelling = "" if verdict.other == other else " ".join(verdict.other.split())
            resolved.append(verdicts.Verdict(verdict.action, term, other, spelling))
        self._check_synonyms(resolved, decisions)
        verdicts.give(self.library.catalog, self.list_id, resolved, origin)

    def undo(self, batch_id: str, author: str) -> None:
        """Take back the step with that id, which must be the latest."""
        verdicts.undo(self.library.catalog, self.list_id, batch_id, author)

    def _check_synonyms(self, batch: verdicts.Batch, decisions: verdicts.Decisions) -> None:
        """A synonym must be on the list, since a mistyped one would take the term's place."""
        terms = self._terms(decisions)
        for verdict in batch:
            if verdict.action == "same" and verdict.other and verdict.other not in terms:
                other_terms = [term for term in terms if term != verdict.term]
                close = difflib.get_close_matches(verdict.other, other_terms, 1)
                advice = f"Did you mean “{close[0]}”?" if close else "Choose one that is."
                raise KindofError(f"“{verdict.other}” is not on the list, so nothing can be the same as it. {advice}")

    def _terms(self, decisions: verdicts.Decisions) -> list[str]:
        return terms_of(self.library.term_list(self.list_id), decisions)

    def _signal_inputs(self) -> dict[str, str]:
        current = self.library.current_runs(self.corpus_id)
        run_ids = {method: current[method].id for method in signals.METHODS_ASKED if method in current}
        if not run_ids:
            name = self.library.name_of("corpora", self.corpus_id)
            raise KindofError(
                f"Proposals need a run to come from. Build the default methods or Blend on {name!r} first."
            )
        return {"corpus": self.corpus_id, **run_ids}

    def _stored_signals(self, inputs: dict[str, str]) -> list[Artifact]:
        store = self.library.store
        batches = [batch for batch in store.all("signals") if batch.spec.inputs == inputs]
        return [batch for batch in batches if store.is_usable("signals", batch.id)]

    def _discard_superseded_signals(self, kept: dict[str, str]) -> None:
        current = self._signal_inputs()
        for batch in self.library.store.all("signals"):
            inputs = batch.spec.inputs
            if inputs["corpus"] == self.corpus_id and inputs not in (kept, current):
                self.library.store.discard(batch.path)


@lru_cache(2)
def _features(
    library: Library, corpus_id: str, terms: tuple[str, ...], versions: tuple[tuple[str, float], ...]
) -> ListFeatures:
    """`versions` holds each stored batch's id and time of making, so that a batch made again is read again."""
    by_term: dict[str, signals.Signal] = {}
    for batch_id, _ in versions:
        batch = library.store.get("signals", batch_id)
        if not set(terms).isdisjoint(batch.spec.settings["terms"]):
            by_term.update(signals.load(batch))
    return ListFeatures(library.corpus(corpus_id), terms, by_term)
