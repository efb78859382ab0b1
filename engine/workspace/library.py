"""A workspace's contents by name, each loaded once and shared between threads."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from kindof.engine.arrays import nearest
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Gold
from kindof.engine.datasets.pair_sets import PairSet
from kindof.engine.datasets.term_lists import TermList
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import evaluation_spec, gold_filters
from kindof.engine.evaluation.results import Evaluation
from kindof.engine.methods import METHODS
from kindof.engine.methods.base import Input
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run, run_name
from kindof.engine.runs.voters import PinnedRun
from kindof.engine.store.artifacts import Artifact, Kind, Spec, Store
from kindof.engine.store.catalog import Catalog

T = TypeVar("T")
Named = Literal["corpora", "golds", "pairs", "lists", "vectors"]
# In prose, and on the command line.
_WORDS = {
    "corpora": ("corpus", "corpus"),
    "golds": ("gold set", "gold"),
    "pairs": ("pair set", "pairs"),
    "lists": ("term list", "list"),
    "vectors": ("vector file", "vectors"),
}
MAX_NAME_LENGTH = 80


@dataclass(frozen=True)
class ChosenAlpha:
    value: float
    origin: Literal["given", "saved", "tuned", "untuned"]


@dataclass(frozen=True)
class EvaluatedRun:
    """A run with its evaluation, and the α at which that is read."""

    run: Run
    evaluation: Evaluation
    alpha: ChosenAlpha | None

    @property
    def step(self) -> int:
        return self.evaluation.step(self.alpha.value if self.alpha else 0)


def stored_as(kind: Named) -> Kind:
    return "models" if kind == "vectors" else kind


def check_name(name: str) -> None:
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or name != name.strip():
        raise KindofError(f"A name needs 1 to {MAX_NAME_LENGTH} printable characters, with no space at its ends.")


class Library:
    def __init__(self, root: Path) -> None:
        self.store = Store(root.expanduser().resolve())
        self.catalog = Catalog(self.store)
        self._loaded: dict[tuple[Kind, str], tuple[object, Any]] = {}
        self._lock = threading.RLock()

    def names(self, kind: Named) -> dict[str, str]:
        """Name -> artifact id, oldest first. A name ends with what it stands for."""
        entries = self.catalog.entries(kind).items()
        return {name: found for name, found in entries if self.store.has_folder(stored_as(kind), found)}

    def name_of(self, kind: Named, artifact_id: str) -> str:
        return next((name for name, found in self.names(kind).items() if found == artifact_id), artifact_id)

    def resolve(self, kind: Named, name: str) -> str:
        names = self.names(kind)
        if name not in names:
            noun, command = _WORDS[kind]
            advice = f"It has: {', '.join(names)}." if names else f"Add one with `kindof {command} add`."
            raise KindofError(f"The workspace {self.store.root} has no {noun} called {name!r}. {advice}")
        return names[name]

    def register(self, kind: Named, name: str, make: Callable[[], Artifact]) -> Artifact:
        """Name what `make` imports. Importing the same content under the same name again does no harm."""
        check_name(name)
        noun, before = _WORDS[kind][0], self.store.ids(stored_as(kind))
        self.names(kind)  # a catalog that cannot be read is reported before the long part
        artifact = make()
        with self.store.naming():
            if (names := self.names(kind)).get(name, artifact.id) != artifact.id:
                if artifact.id not in (*before, *names.values()):
                    self.store.remove(artifact)
                raise KindofError(f"A different {noun} is already called {name!r}. Choose another name.")
            # Another command, refused the name that it wanted for the same content, may have taken it away.
            self.store.get(stored_as(kind), artifact.id)
            if name not in names:
                self.catalog.put(kind, name, artifact.id)
        return artifact

    def fingerprint(self) -> object:
        """Changes when anything is added, removed or edited."""
        paths = [*(self.store.root / kind for kind in ("runs", "graders", "evaluations", "signals")), self.catalog.path]
        return [path.exists() and path.stat().st_mtime_ns for path in paths]

    def corpus(self, corpus_id: str) -> Corpus:
        return self._load("corpora", corpus_id, Corpus)

    def gold(self, gold_id: str) -> Gold:
        return self._load("golds", gold_id, Gold)

    def term_list(self, list_id: str) -> TermList:
        return self._load("lists", list_id, TermList)

    def pair_set(self, pairs_id: str) -> PairSet:
        return self._load("pairs", pairs_id, PairSet)

    def variant_ids(self, pairs_id: str) -> dict[str, list[str]]:
        """What has been asked to be trained on a pair set, by name: the id of each seed's grader."""
        entries = self.catalog.entries("variants").items()
        return {key.partition("/")[2]: ids for key, ids in entries if key.startswith(f"{pairs_id}/")}

    def variants(self, pairs_id: str) -> dict[str, list[Artifact]]:
        """The same, as far as the seeds are finished and sound."""
        found = {
            name: list(filter(None, (self.store.sound("graders", str(one)) for one in ids)))
            for name, ids in self.variant_ids(pairs_id).items()
        }
        return {name: graders for name, graders in found.items() if graders}

    def name_variant(self, name: str, specs: Sequence[Spec]) -> None:
        """A name may gain seeds. It passes to other settings only if nothing was trained under it."""
        check_name(name)
        pairs_id, ids = specs[0].inputs["pairs"], [spec.id for spec in specs]
        with self.store.naming():
            earlier = self.variant_ids(pairs_id).get(name, [])
            if ids[0] not in earlier and name in self.variants(pairs_id):
                raise KindofError(f"A system with other settings is already called {name!r}. Choose another name.")
            if not set(ids) <= set(earlier):
                self.catalog.put("variants", f"{pairs_id}/{name}", ids)

    def run(self, run_id: str) -> Run:
        """Damage to its own files shows only once it is asked something, so that it can still be listed."""
        run = self.store.find("runs", run_id) or self.store.get("runs", run_id)
        corpus = self.corpus(run.spec.inputs.get("corpus", ""))
        return self._kept(run, lambda: Run(self.store, run, corpus, self.inputs(run.spec)), corpus)

    def why_unusable(self, run_id: str) -> str:
        """Why a run cannot be used, with the remedy; empty if it is sound. Quick enough for every draw of a page."""
        try:
            return self.run(run_id).damage()
        except KindofError as error:
            return str(error)

    def unlisted_runs(self) -> dict[str, str]:
        """By id, a notice for each run whose record is damaged, since an older run may answer in its place."""
        return {
            found: f"runs/{found} is damaged and is not listed. Build it again, or delete the Data page's leftovers."
            for found in self.store.unreadable("runs")
        }

    def inputs(self, spec: Spec) -> dict[str, Input]:
        """The runs that a run builds on."""
        needs = METHODS[spec.maker].needs
        if missing := [name for name in needs if not self.store.find("runs", spec.inputs[name])]:
            raise KindofError(
                f"It builds on {METHODS[missing[0]].title}, which failed or was deleted. Build that first."
            )
        filters = gold_filters(self.gold(spec.inputs["gold"])) if needs and "gold" in spec.inputs else Filters()
        return {name: PinnedRun(self.run(spec.inputs[name]), filters) for name in needs}

    def runs(self, corpus_id: str | None = None) -> list[Artifact]:
        """Oldest first."""
        found = (run for run in self.store.all("runs") if run.spec.maker in METHODS and "corpus" in run.spec.inputs)
        return [run for run in found if corpus_id in (None, run.spec.inputs["corpus"])]

    def current_runs(self, corpus_id: str, gold_id: str | None = None) -> dict[str, Artifact]:
        """Each method's run that was last asked for, in the methods' order. Those that fit the gold set go first."""
        asked = self.catalog.entries("asked")

        def preference(run: Artifact) -> tuple[bool, float]:
            fits = not METHODS[run.spec.maker].reads_gold or gold_id in (None, run.spec.inputs.get("gold"))
            return fits, asked.get(run.id, run.created)

        latest = {run_name(run): run for run in sorted(self.runs(corpus_id), key=preference)}
        return dict(sorted(latest.items(), key=lambda item: list(METHODS).index(item[1].spec.maker)))

    def current_gold(self, corpus_id: str) -> str | None:
        """The gold set that the corpus was last built with, or else first evaluated on."""
        gold_id: str | None = self.catalog.entries("current_golds").get(corpus_id)
        return gold_id if gold_id in self.names("golds").values() else None

    def evaluation(self, run_id: str, gold_id: str, filters: Filters | None = None) -> Evaluation | None:
        """None if there is none or it is damaged. Either way, evaluating makes it."""
        evaluation_id = self._evaluation_id(run_id, gold_id, filters)
        with suppress(KindofError):
            return self._load("evaluations", evaluation_id, Evaluation)
        return None

    def evaluated_run(
        self, run_id: str, gold_id: str, alpha: float | None = None, filters: Filters | None = None
    ) -> EvaluatedRun | None:
        run, evaluation = self.run(run_id), self.evaluation(run_id, gold_id, filters)
        return EvaluatedRun(run, evaluation, self.alpha(run, gold_id, alpha)) if evaluation else None

    def alpha(self, run: Run, gold_id: str | None, given: float | None = None) -> ChosenAlpha | None:
        """The α that was given, else the saved one, else the tuned one, else the method's default."""
        if run.method.alpha is None:
            return None
        if given is not None:
            return ChosenAlpha(given, "given")
        if (saved := self.catalog.entries("alphas").get(run.id)) is not None:
            return ChosenAlpha(saved, "saved")
        # Its record is enough, so that damage to an evaluation's tables changes no list.
        evaluation = self.store.record("evaluations", self._evaluation_id(run.id, gold_id, None)) if gold_id else None
        if evaluation and evaluation.created > run.artifact.created:
            return ChosenAlpha(evaluation.facts["tuned_alpha"], "tuned")
        return ChosenAlpha(run.method.alpha.default, "untuned")

    def save_alpha(self, run: Run, alpha: float | None) -> None:
        """Keep the slider's nearest step for this run, everywhere. None forgets it."""
        if run.method.alpha is None:
            raise KindofError(f"{run.title} has no α.")
        if alpha is None:
            self.catalog.remove("alphas", run.id)
        else:
            grid = run.method.alpha.grid
            self.catalog.put("alphas", run.id, float(grid[nearest(grid, alpha)]))

    def saved_comparisons(self) -> dict[str, dict[str, Any]]:
        """Each comparison's stored form by name, oldest first."""
        return self.catalog.entries("comparisons")

    def replace_comparison(self, name: str, old: dict[str, Any] | None, new: dict[str, Any] | None) -> bool:
        """Store `new` only if the comparison is still `old`, and say whether it was. None stands for no comparison."""
        return self.catalog.replace("comparisons", name, old, new)

    def unload(self, artifact: Artifact) -> None:
        """Its memory, and the disk behind its mapped files, are given back once nothing else holds it."""
        with self._lock:
            self._loaded.pop((artifact.spec.kind, artifact.id), None)

    def _evaluation_id(self, run_id: str, gold_id: str, filters: Filters | None) -> str:
        gold = self.gold(gold_id)
        return evaluation_spec(run_id, gold, filters or gold_filters(gold)).id

    def _load(self, kind: Kind, artifact_id: str, load: Callable[[Artifact], T]) -> T:
        artifact = self.store.get(kind, artifact_id)
        return self._kept(artifact, lambda: load(artifact))

    def _kept(self, artifact: Artifact, load: Callable[[], T], resting_on: object = None) -> T:
        # An artifact that was deleted and built again has the same id, but may hold other weights.
        key, version = (artifact.spec.kind, artifact.id), (artifact.created, resting_on)
        with self._lock:
            if self._loaded.get(key, (None,))[0] != version:
                with self.store.reading(artifact):
                    self._loaded[key] = (version, load())
            loaded: T = self._loaded[key][1]
            return loaded
