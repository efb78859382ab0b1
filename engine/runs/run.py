"""A run: one method fitted on pinned inputs. How one is identified, made and loaded."""

import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import cached_property, lru_cache
from typing import Any

from kindof.engine import settings
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Gold
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.methods import find_method
from kindof.engine.methods.base import Fitted, Fitting, Input, Loading, Method, Scorer, Scores, Source
from kindof.engine.methods.candidates import Candidates
from kindof.engine.progress import Report
from kindof.engine.runs.filters import Filters, Pool
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store


def run_spec(
    method: Method, corpus_id: str, gold_id: str | None, values: Mapping[str, Any], runs: Mapping[str, str] = {}
) -> Spec:
    """`runs` holds the id of a run for each method that this one needs."""
    if method.needs_gold and not gold_id:
        raise KindofError(f"{method.title} learns from a gold set. Choose one to build with (--gold).")
    inputs = {"corpus": corpus_id, **runs} | ({"gold": gold_id} if gold_id and method.reads_gold else {})
    chosen = asdict(settings.parse(method.settings, values))
    inputs |= {"vectors": chosen["vectors"]} if chosen.get("vectors") else {}
    return Spec("runs", method.name, method.version, inputs, chosen)


def run_name(run: Artifact) -> str:
    """What `--method` calls it: its method's name, or an imported system's own."""
    return str(run.spec.settings.get("title") or run.spec.maker)


def run_title(run: Artifact) -> str:
    return str(run.spec.settings.get("title") or find_method(run.spec.maker).title)


def ensure_run(
    store: Store,
    spec: Spec,
    corpus: Corpus,
    report: Report,
    fit: Callable[[Fitting], Fitted] | None = None,
    inputs: dict[str, Input] | None = None,
) -> Artifact:
    method = find_method(spec.maker)

    def make(draft: Draft) -> Facts:
        gold = Gold(store.get("golds", spec.inputs["gold"])) if "gold" in spec.inputs else None
        with tables.writing(draft.folder) as writer:
            chosen = method.settings(**spec.settings)
            fitted = (fit or method.fit)(
                Fitting(store, corpus, gold, chosen, draft.folder, writer, report, inputs or {})
            )
            writer.append("lexicon_terms", {"term": sorted(fitted.lexicon_terms)})
            writer.append("labelled_terms", {"term": sorted(fitted.labelled_terms)})
        models = {role: model.id for role, model in fitted.models.items()}
        return fitted.facts | {"models": models, "learnt_from": list(fitted.learnt_from)}

    return store.ensure(spec, make)


class Run:
    """Loads its tables on first use, and may be shared between threads."""

    def __init__(
        self, store: Store, artifact: Artifact, corpus: Corpus, inputs: dict[str, Input] | None = None
    ) -> None:
        self.artifact, self.corpus, self._store, self.inputs = artifact, corpus, store, inputs or {}
        self.id, self.name, self.title = artifact.id, run_name(artifact), run_title(artifact)
        self.method = find_method(artifact.spec.maker)
        self.learnt_from: list[Source] = artifact.facts["learnt_from"]
        self._scorer: Scorer | None = None
        self._loading = threading.Lock()
        self.pool = lru_cache(8)(self._pool)
        self.score = lru_cache(64)(self._score)

    @cached_property
    def candidates(self) -> Candidates:
        with self._reading():
            return Candidates.load(self.artifact.folder)

    @cached_property
    def _terms_seen(self) -> list[frozenset[str]]:
        found = (tables.read(self.artifact.folder, f"FROM {table}") for table in ("lexicon_terms", "labelled_terms"))
        return [frozenset(map(self.corpus.lemma, columns["term"])) for columns in found]

    def is_circular(self, gold: Gold | None) -> bool:
        """Whether it looks its answers up in the lexicon that the gold set was made from."""
        methods = [self.method, *map(find_method, self.method.needs)]
        return bool(gold and gold.from_wordnet and any(method.learns_from == ("lexicon",) for method in methods))

    def saw_labels(self, term: str, scores: Scores) -> bool:
        """Whether these scores come from a model that had been told the term's hypernyms."""
        lexicon, labelled = self._terms_seen
        lemma = self.corpus.lemma(term)
        in_lexicon = lemma in lexicon or self.corpus.lemma(scores.scored_as) in lexicon
        directly = in_lexicon or (lemma in labelled and not scores.held_out)
        return directly or any(other.saw_labels(term) for other in self.inputs.values())

    @property
    def scorer(self) -> Scorer:
        with self._loading:
            if self._scorer is None:
                loading = Loading(self.artifact, self.corpus, self.candidates, self.model, self.inputs)
                with self._reading():
                    self._scorer = self.method.scorer(loading)
            return self._scorer

    def damage(self) -> str:
        """What is wrong with its files or those that it builds on, and the remedy. Empty if nothing is."""
        damage = self._store.damage(self.artifact)
        return damage and f"{self.title} cannot be used. {damage}"

    def model(self, role: str) -> Artifact:
        return self._store.get("models", self.artifact.facts["models"][role])

    def _pool(self, filters: Filters) -> Pool:
        return Pool(self.candidates, self.corpus, filters)

    def _score(self, term: str) -> Scores:
        scorer = self.scorer
        with self._store.reading(self.artifact):
            (answer,) = scorer.score_terms([term])
        if isinstance(answer, UnanswerableError):
            raise answer
        return answer

    def _reading(self) -> AbstractContextManager[None]:
        if damage := self.damage():
            raise KindofError(damage)
        return self._store.reading(self.artifact)
