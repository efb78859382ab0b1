"""A run: one method fitted on pinned inputs. How one is identified, made and loaded."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from kindof.engine import advice, settings
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Gold
from kindof.engine.errors import ArtifactError, KindofError, PendingError, UnanswerableError
from kindof.engine.methods import find_method
from kindof.engine.methods.base import Answer, Fitted, Fitting, Loading, Method, Scorer, Scores, Source, Voter
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models import devices
from kindof.engine.progress import Report
from kindof.engine.runs.answers_so_far import AnswersSoFar
from kindof.engine.runs.filters import Filters, Pool
from kindof.engine.runs.kept_answers import KeptAnswer
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

T = TypeVar("T")
_DATA_ROLES = ("corpus", "gold", "vectors")  # every other input of a run is a voter, under its method's name
_PROCESSOR_ONLY = "processor_only"  # a fact of a run built with device=cpu, which then also answers without a GPU
_RECENT_TERMS = 64  # whose scores are kept, since pages ask for them again at every redraw
_RECENT_POOLS = 8


def run_spec(
    method: Method, corpus_id: str, gold_id: str | None, values: Mapping[str, Any], voters: Mapping[str, str] = {}
) -> Spec:
    """`values` are its settings as the user gave them, and `voters` the id of each voter's run, by method."""
    if method.needs_gold and not gold_id:
        raise KindofError(f"{method.title} learns from a gold set. {advice.BUILD_WITH_GOLD()}")
    run_settings = asdict(settings.parse(method.settings, values))
    inputs = {"corpus": corpus_id, **voters}
    if gold_id and method.reads_gold:
        inputs["gold"] = gold_id
    if run_settings.get("vectors"):
        inputs["vectors"] = run_settings["vectors"]
    return Spec("runs", method.name, method.version, inputs, run_settings)


def voter_ids(spec: Spec) -> dict[str, str]:
    """The runs that vote in a run, by method. They are those that it recorded, whatever its method needs today."""
    return {role: input_id for role, input_id in spec.inputs.items() if role not in _DATA_ROLES}


def run_name(run: Artifact) -> str:
    """What `--method` calls it: its method's name, or an imported system's own."""
    return str(run.spec.settings.get("title") or run.spec.maker)


def run_title(run: Artifact) -> str:
    return str(run.spec.settings.get("title") or find_method(run.spec.maker).title)


def is_outdated(run: Artifact) -> bool:
    """Whether an older version of its method made it, so that building again would give other answers."""
    return run.spec.version < find_method(run.spec.maker).version


def ensure_run(
    store: Store,
    spec: Spec,
    corpus: Corpus,
    report: Report,
    fit: Callable[[Fitting], Fitted] | None = None,
    voters: dict[str, Voter] | None = None,
) -> Artifact:
    """The run for `spec`, fitted by its method or by `fit` unless it exists."""
    method = find_method(spec.maker)
    fit = fit or method.fit

    def make(draft: Draft) -> Facts:
        gold = Gold(store.get("golds", spec.inputs["gold"])) if "gold" in spec.inputs else None
        run_settings = method.settings(**spec.settings)
        with tables.writing(draft.folder) as writer:
            fitted = fit(Fitting(store, corpus, gold, run_settings, draft.folder, writer, report, voters or {}))
            writer.append("lexicon_terms", {"term": sorted(fitted.lexicon_terms)})
            writer.append("labelled_terms", {"term": sorted(fitted.labelled_terms)})
        model_ids = {role: model.id for role, model in fitted.models.items()}
        facts = {**fitted.facts, "models": model_ids, "learnt_from": list(fitted.learnt_from)}
        if devices.current().device == "cpu":
            facts[_PROCESSOR_ONLY] = True
        return facts

    return store.ensure(spec, make)


def what_is_lacking(answer: Answer) -> str:
    """Why the answer is not final; empty if it is."""
    if isinstance(answer, Scores):
        return answer.lacking
    return str(answer) if isinstance(answer, PendingError) else ""


def _marked(answer: Answer, lacking: str) -> Answer:
    if not lacking:
        return answer
    return replace(answer, lacking=lacking) if isinstance(answer, Scores) else PendingError(lacking)


def _with_voters(store: Store, spec: Spec) -> list[Spec]:
    specs = [spec]
    for run_id in voter_ids(spec).values():
        specs += _with_voters(store, store.get("runs", run_id).spec)
    return specs


class Run:
    """A stored run. It loads its tables on first use, and may be shared between threads."""

    def __init__(
        self, store: Store, artifact: Artifact, corpus: Corpus, voters: dict[str, Voter] | None = None
    ) -> None:
        self.artifact = artifact
        self.corpus = corpus
        self.voters = voters or {}
        self.id = artifact.id
        self.name = run_name(artifact)
        self.title = run_title(artifact)
        self.method = find_method(artifact.spec.maker)
        self.learnt_from: list[Source] = artifact.facts["learnt_from"]
        self.pool = lru_cache(_RECENT_POOLS)(self._pool)
        self.kept = AnswersSoFar(store, self.id)  # filled only if the method is slow

        self.last_used = time.monotonic()

        self._store = store
        self._device = "cpu" if artifact.facts.get(_PROCESSOR_ONLY) else "auto"
        self._scorer: Scorer | None = None
        self._scorer_lock = threading.Lock()
        self._recent_scores: OrderedDict[str, Scores] = OrderedDict()
        self._recent_lock = threading.Lock()

    def check(self) -> None:
        """Raises ArtifactError, under the run's title, if it cannot be used."""
        try:
            self.artifact.check()
        except ArtifactError as error:
            raise ArtifactError(f"{self.title} cannot be used. {error}") from error

    @cached_property
    def candidates(self) -> Candidates:
        self.check()
        return Candidates.load(self.artifact.folder).with_names_whole(self.corpus)

    @property
    def scorer(self) -> Scorer:
        self.last_used = time.monotonic()
        with self._scorer_lock:
            scorer = self._scorer
            if scorer is None:
                self.check()
                loading = Loading(self.artifact, self.corpus, self.candidates, self.model, self.voters)
                scorer = self._computed(lambda: self.method.scorer(loading))
                self._scorer = scorer
            return scorer

    def load(self) -> None:
        """Load now all that a new term would load, in its voters too."""
        self._computed(lambda: self.scorer.load_models())
        for voter in self.voters.values():
            voter.load()

    @property
    def is_loaded(self) -> bool:
        return self._scorer is not None

    def prepare(self) -> None:
        """Load what only some queries need."""
        self._computed(lambda: self.scorer.prepare())

    def unload(self) -> None:
        """Let go of its models and their files, even while a page holds the run. The next use loads them again."""
        self._scorer = None

    def model(self, role: str) -> Artifact:
        return self._store.get("models", self.artifact.facts["models"][role])

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        """Each term's raw scores, or the reason why it has none. Those not asked for lately are scored as one batch."""
        if self.method.slow:
            return self._kept_or_scored(terms)
        with self._recent_lock:
            answers: dict[str, Answer] = {
                term: self._recent_scores[term] for term in terms if term in self._recent_scores
            }
        new_terms = [term for term in dict.fromkeys(terms) if term not in answers]
        if new_terms:
            answers.update(self._score_afresh(new_terms))
        self._remember(answers)
        return [answers[term] for term in terms]

    def score(self, term: str) -> Scores:
        """One term's raw scores. Raises UnanswerableError if it has none."""
        (answer,) = self.score_terms([term])
        if isinstance(answer, UnanswerableError):
            raise answer
        return answer

    @property
    def looks_up_lexicon(self) -> bool:
        """Whether it, or a voter at any depth, reads its answers straight from WordNet."""
        if self.method.looks_up_lexicon:
            return True
        return any(voter.looks_up_lexicon for voter in self.voters.values())

    @cached_property
    def sends(self) -> list[str]:
        """What it, or a voter at any depth, sends of a new term, and where."""
        notices = [notice for voter in self.voters.values() for notice in voter.sends]
        if self.method.sends:
            with suppress(KindofError):  # with unusable settings it sends nothing, and a query says why
                notices.append(self.method.sends(self.method.settings(**self.artifact.spec.settings)))
        return [notice for notice in dict.fromkeys(notices) if notice]

    @cached_property
    def asks_chat_model(self) -> bool:
        """Whether it, or a voter at any depth, does. Only then can an answer be pending."""
        return any(find_method(spec.maker).sends for spec in _with_voters(self._store, self.artifact.spec))

    def is_circular(self, gold: Gold | None) -> bool:
        """Whether it looks its answers up in the lexicon that the gold set was made from."""
        return bool(gold and gold.from_wordnet and self.looks_up_lexicon)

    def saw_labels(self, term: str, scores: Scores) -> bool:
        """Whether these scores come from a model that had been told the term's hypernyms."""
        if self.method.slow and (kept := self.kept.find([term])):  # asking the voters would score it again
            return kept[term].saw_labels
        return self._saw_labels(term, scores)

    def _saw_labels(self, term: str, scores: Scores) -> bool:
        lemma = self.corpus.lemma(term)
        if lemma in self._lexicon_terms or self.corpus.lemma(scores.scored_as) in self._lexicon_terms:
            return True
        if self.corpus.term(term) in self._labelled_terms and not scores.held_out:
            return True
        return any(voter.saw_labels(term) for voter in self.voters.values())

    @cached_property
    def _lexicon_terms(self) -> frozenset[str]:
        return frozenset(map(self.corpus.lemma, self._stored_terms("lexicon_terms")))

    @cached_property
    def _labelled_terms(self) -> frozenset[str]:
        return frozenset(map(self.corpus.term, self._stored_terms("labelled_terms")))

    def _stored_terms(self, table: str) -> list[str]:
        return list(tables.read(self.artifact.folder, f"FROM {table}")["term"])

    def _pool(self, filters: Filters) -> Pool:
        return Pool(self.candidates, self.corpus, filters)

    def _kept_or_scored(self, terms: Sequence[str]) -> list[Answer]:
        kept = self.kept.find(terms)
        new_terms = [term for term in dict.fromkeys(terms) if term not in kept]
        lacking = {term: self.kept.lacking(term, answer) for term, answer in kept.items()}
        for term, answer in self._score_afresh(new_terms).items():
            saw_labels = isinstance(answer, Scores) and self._saw_labels(term, answer)
            kept[term] = KeptAnswer.of(answer, saw_labels)
            lacking[term] = what_is_lacking(answer)
            if lacking[term]:
                self.kept.hold(term, kept[term], lacking[term])
            else:
                self.kept.remember({term: kept[term]})
        return [_marked(kept[term].answer(len(self.candidates)), lacking[term]) for term in terms]

    def _score_afresh(self, terms: Sequence[str]) -> dict[str, Answer]:
        if not terms:
            return {}
        pending: dict[str, str] = {}
        for voter in self.voters.values():
            pending |= voter.pending(terms)
        answers = zip(terms, self._computed(lambda: self.scorer.score_terms(terms)), strict=True)
        return {term: _marked(answer, pending.get(term, "")) for term, answer in answers}

    def _computed(self, work: Callable[[], T]) -> T:
        """Do work that may load or run its models. If the GPU is full, the run moves to the processor."""
        try:
            with devices.using(self._device):
                return work()
        except RuntimeError as error:
            if not devices.is_gpu_full(error):
                raise
        self._device = "cpu"
        self.unload()
        with devices.using(self._device):
            return work()

    def _remember(self, answers: Mapping[str, Answer]) -> None:
        with self._recent_lock:
            for term, answer in answers.items():
                if isinstance(answer, Scores) and not answer.lacking:
                    self._recent_scores[term] = answer
                    self._recent_scores.move_to_end(term)
            while len(self._recent_scores) > _RECENT_TERMS:
                self._recent_scores.popitem(last=False)
