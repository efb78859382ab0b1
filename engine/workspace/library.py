"""A workspace's contents by name and id, and the choices that people have saved about them.

Code outside this package reads and changes the catalog only through the calls here.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from kindof.engine.arrays import nearest
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold import Gold, ScorerName
from kindof.engine.datasets.pair_sets import PairSet
from kindof.engine.errors import ArtifactError, KindofError, RetryableError
from kindof.engine.evaluation.evaluating import evaluation_spec, gold_filters, stored_evaluation_id
from kindof.engine.evaluation.results import Evaluation
from kindof.engine.evaluation.tuning import Outcome, Tuning
from kindof.engine.methods import METHODS, find_method
from kindof.engine.methods.base import Voter
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run, run_name, voter_ids
from kindof.engine.runs.voters import VotingRun
from kindof.engine.store.artifacts import Artifact, Spec, read_record
from kindof.engine.store.layout import Kind
from kindof.engine.taxonomy.term_lists import TermList, version_ids
from kindof.engine.workspace.loaded import Loaded
from kindof.engine.workspace.names import Names, check_name

T = TypeVar("T")
_NEVER_ASKED = 0  # in place of the time at which a build asked for a run


@dataclass(frozen=True)
class ChosenAlpha:
    value: float
    origin: Literal["given", "saved", "untuned"] | Outcome


@dataclass(frozen=True)
class EvaluatedRun:
    """A run with its evaluation, and the α at which that is read."""

    run: Run
    evaluation: Evaluation
    alpha: ChosenAlpha | None

    @property
    def step(self) -> int:
        return self.evaluation.step(self.alpha.value if self.alpha else 0)


class Library(Names):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.loaded = Loaded()

    def fingerprint(self) -> object:
        """Changes when anything is added, removed or edited."""
        folders = [self.store.root / kind for kind in ("runs", "graders", "evaluations", "signals")]
        return [path.exists() and path.stat().st_mtime_ns for path in (*folders, self.catalog.path)]

    # Imported data, by id

    def corpus(self, corpus_id: str) -> Corpus:
        return self._load("corpora", corpus_id, Corpus)

    def gold(self, gold_id: str) -> Gold:
        return self._load("golds", gold_id, Gold)

    def ticks_behind(self, gold_id: str | None) -> str | None:
        """The journal that a judged gold set was made from; None for any other. It reads only the record."""
        record = read_record(self.store.root, "golds", gold_id) if gold_id else None
        return record.spec.settings.get("ticks") if record else None

    def term_list(self, list_id: str) -> TermList:
        """An earlier version, which is no longer stored, gives way to the current one."""
        if not self.store.has_folder("lists", list_id):
            list_id = self.current_list_id(list_id)
        return self._load("lists", list_id, TermList)

    def current_list_id(self, list_id: str) -> str:
        """The id of the version that now has a list's name. An unknown id comes back as it is."""
        return self.list_versions().get(list_id, list_id)

    def list_versions(self) -> dict[str, str]:
        """From the id of each version of a named list, the current one included, to the current one's."""
        current_ids = {}
        for list_id in self.names("lists").values():
            record = read_record(self.store.root, "lists", list_id)
            current_ids.update(dict.fromkeys(version_ids(record) if record else [list_id], list_id))
        return current_ids

    def stray_list_versions(self) -> dict[str, str]:
        """Stored versions that a kill has left beside the current one, each with the current one's id."""
        current_ids = self.list_versions()
        strays = {}
        for stored in self.store.all("lists"):
            current_id = current_ids.get(version_ids(stored)[0], stored.id)
            if current_id != stored.id:
                strays[stored.id] = current_id
        return strays

    def base_uri(self, listed: TermList) -> str:
        """How the URIs of a list's new concepts start; empty unless the user has set it."""
        return str(self.catalog.entries("base_uris").get(listed.journal_id, ""))

    def set_base_uri(self, listed: TermList, base_uri: str) -> None:
        self.catalog.put("base_uris", listed.journal_id, base_uri)

    def has_verdicts(self, list_id: str) -> bool:
        """Whether any version of a list has been reviewed. It answers for a damaged list too."""
        record = read_record(self.store.root, "lists", list_id)
        return self.catalog.has_journal(version_ids(record)[0] if record else list_id)

    def pair_set(self, pairs_id: str) -> PairSet:
        return self._load("pairs", pairs_id, PairSet)

    # Runs

    def runs(self, corpus_id: str | None = None) -> list[Artifact]:
        """The runs on one corpus, or on all, oldest first."""
        runs = [run for run in self.store.all("runs") if run.spec.maker in METHODS and "corpus" in run.spec.inputs]
        return [run for run in runs if corpus_id in (None, run.spec.inputs["corpus"])]

    def run(self, run_id: str) -> Run:
        """A run's own files are read only once it is asked something, so that an unusable one can still be shown."""
        artifact = self.store.get("runs", run_id)
        corpus = self.corpus(artifact.spec.inputs.get("corpus", ""))

        def load() -> Run:
            return Run(self.store, artifact, corpus, self.voters(artifact.spec))

        return self.loaded.get(artifact, load, depends_on=corpus)

    def voters(self, spec: Spec) -> dict[str, Voter]:
        """The runs that vote in a run, by method. They offer only its gold set's candidates, if that has a list."""
        voters: dict[str, Voter] = {}
        for method, run_id in voter_ids(spec).items():
            if not self.store.has_folder("runs", run_id):
                title = find_method(method).title
                raise RetryableError(f"It builds on {title}, which failed or was deleted. Build that first.")
            filters = gold_filters(self.gold(spec.inputs["gold"])) if "gold" in spec.inputs else Filters()
            voters[method] = VotingRun(self.run(run_id), filters)
        return voters

    def why_unusable(self, run_id: str) -> str:
        """Why a run cannot be used, with the remedy; empty if it can. Quick enough for every draw of a page."""
        try:
            self.run(run_id).check()
        except KindofError as error:
            return str(error)
        return ""

    def unlisted_runs(self) -> dict[str, str]:
        """By id, a notice for each run whose record is damaged, since an older run may answer in its place."""
        return {
            run_id: f"runs/{run_id} is damaged and is not listed. Build it again, or delete the Data page's leftovers."
            for run_id in self.store.unreadable("runs")
        }

    # What answers when the user names no run or gold set

    def current_runs(self, corpus_id: str, gold_id: str | None = None, judging: bool = False) -> dict[str, Artifact]:
        """Each method's run that a build last asked for, in the methods' order. A run that fits the gold set wins.

        A side run, which no build asked for, changes no answer under the corpus's own gold set. It counts when runs are
        being judged, under another gold set, or if nothing else is built. A judged gold set is about the runs that
        answer, so it changes none of this.
        """
        own_gold_id = self.current_gold(corpus_id)
        if self.ticks_behind(own_gold_id):
            own_gold_id = None
        if self.ticks_behind(gold_id):
            gold_id = own_gold_id
        asked_at = self.catalog.entries("asked")
        runs = self.runs(corpus_id)

        def is_built(run: Artifact) -> bool:
            return asked_at.get(run.id) != _NEVER_ASKED and not METHODS[run.spec.maker].is_imported

        def is_for_gold(run: Artifact) -> bool:
            return gold_id is not None and run.spec.inputs.get("gold") == gold_id

        def preference(run: Artifact) -> tuple[bool, float]:
            fits_gold = not METHODS[run.spec.maker].reads_gold or gold_id is None or is_for_gold(run)
            return fits_gold, asked_at.get(run.id, run.created)

        if not judging and any(map(is_built, runs)):
            is_other_gold = gold_id != own_gold_id
            runs = [run for run in runs if is_built(run) or (is_other_gold and is_for_gold(run))]

        preferred = {run_name(run): run for run in sorted(runs, key=preference)}  # the last stays
        method_order = list(METHODS)
        names = sorted(preferred, key=lambda name: method_order.index(preferred[name].spec.maker))
        return {name: preferred[name] for name in names}

    def make_current(self, run_id: str) -> None:
        """Let this run answer for its method. It need not be built yet."""
        self.catalog.put("asked", run_id, time.time())

    def put_in_place_of(self, run_id: str, planned_id: str) -> None:
        """A run that is made because the planned one cannot be takes that one's standing and saved α."""
        asked_at = self.catalog.entries("asked").get(planned_id)
        if asked_at == _NEVER_ASKED:
            self.keep_from_becoming_current(run_id)
        elif asked_at:  # if the planned run is made after all, it wins the tie by being newer
            self.catalog.put("asked", run_id, asked_at)
        self.carry_alpha(planned_id, run_id)

    def mere_voters(self, corpus_id: str) -> set[str]:
        """The methods that are built on a corpus only to vote in Consensus: no build has named them."""
        return set(self.catalog.entries("mere_voters").get(corpus_id, ()))

    def set_mere_voters(self, corpus_id: str, methods: set[str]) -> None:
        if methods != self.mere_voters(corpus_id):
            self.catalog.put("mere_voters", corpus_id, sorted(methods))

    def keep_from_becoming_current(self, run_id: str) -> None:
        """Make a run that is yet to be made a side run, unless a build has asked for it."""
        if not self.store.has_folder("runs", run_id):
            self.catalog.add("asked", run_id, _NEVER_ASKED)

    def current_gold(self, corpus_id: str) -> str | None:
        """The gold set that the corpus was last built with, or last learnt from verdicts with."""
        gold_id: str | None = self.catalog.entries("current_golds").get(corpus_id)
        return gold_id if gold_id in self.names("golds").values() else None

    def gold_to_judge_by(self, corpus_id: str) -> str | None:
        """A gold set that was added since the corpus was last built, else its current one, else the newest.

        A set that has served only other corpora is about their subjects, and is passed over.
        """
        current_id = self.current_gold(corpus_id)
        named_ids = self.names("golds").values()
        golds = [gold for gold in self.store.all("golds") if gold.id in named_ids]
        if current_id:
            asked_at = self.catalog.entries("asked")
            built_at = max([asked_at.get(run.id, run.created) for run in self.current_runs(corpus_id).values()] or [0])
            golds = [gold for gold in golds if gold.created > built_at]

        for gold in reversed(golds):
            if gold.id == current_id:
                break
            served = self._corpora_served_by(gold.id)
            if not served or corpus_id in served:
                return gold.id
        return current_id

    def set_current_gold(self, corpus_id: str, gold_id: str) -> None:
        self.catalog.put("current_golds", corpus_id, gold_id)

    def offer_current_gold(self, corpus_id: str, gold_id: str) -> None:
        """Make this the corpus's gold set only if it has none."""
        self.catalog.add("current_golds", corpus_id, gold_id)

    # Evaluations and α

    def evaluation(
        self, run_id: str, gold_id: str, filters: Filters | None = None, scorer: ScorerName | None = None
    ) -> Evaluation | None:
        """None if the run has yet to be evaluated, or to be evaluated again. The defaults are the gold set's own."""
        evaluation_id = self._evaluation_id(run_id, gold_id, filters, scorer)
        try:
            return self._load("evaluations", evaluation_id, Evaluation)
        except ArtifactError:
            return None

    def is_evaluated(
        self, run_id: str, gold_id: str, filters: Filters | None = None, scorer: ScorerName | None = None
    ) -> bool:
        """Whether it has an evaluation under exactly these filters, and not just an older one that stands in."""
        gold = self.gold(gold_id).scored_by(scorer)
        spec = evaluation_spec(run_id, gold, filters or gold_filters(gold))
        return self.store.has_folder("evaluations", spec.id) and bool(self.evaluation(run_id, gold_id, filters, scorer))

    def evaluated_run(
        self,
        run_id: str,
        gold_id: str,
        alpha: float | None = None,
        filters: Filters | None = None,
        scorer: ScorerName | None = None,
    ) -> EvaluatedRun | None:
        run = self.run(run_id)
        evaluation = self.evaluation(run_id, gold_id, filters, scorer)
        if evaluation is None:
            return None
        return EvaluatedRun(run, evaluation, self.alpha(run, gold_id, alpha))

    def alpha(self, run: Run, gold_id: str | None, given: float | None = None) -> ChosenAlpha | None:
        """The α that was given, else the saved one, else the tuned one, else the method's default."""
        if run.method.alpha is None:
            return None
        if given is not None:
            return ChosenAlpha(given, "given")
        saved = self.catalog.entries("alphas").get(run.id)
        if saved is not None:
            return ChosenAlpha(saved, "saved")
        tuning = self.tuning(run, gold_id) if gold_id else None
        if tuning is not None:
            return ChosenAlpha(tuning.alpha, tuning.outcome)
        return ChosenAlpha(run.method.alpha.default, "untuned")

    def tuning(self, run: Run, gold_id: str) -> Tuning | None:
        """What the gold set, under its own scorer and filters, says of the run's α. None if it has not been asked."""
        if run.method.alpha is None:
            return None
        try:
            record = self.store.get("evaluations", self._evaluation_id(run.id, gold_id, None, None))
        except ArtifactError:
            return None
        if record.created <= run.artifact.created:  # the run has been built again since
            return None
        if "tuning" in record.facts:
            return Tuning(**record.facts["tuning"])

        # An earlier release recorded only the best α, whatever the evidence, so the rule is applied to its tables.
        evaluation = self.evaluation(run.id, gold_id)
        return evaluation.tuning(run.method.alpha.default) if evaluation else None

    def save_alpha(self, run: Run, alpha: float | None) -> None:
        """Keep the slider's nearest step for this run, everywhere. None forgets it."""
        if run.method.alpha is None:
            raise KindofError(f"{run.title} has no α.")
        if alpha is None:
            self.catalog.remove("alphas", run.id)
        else:
            grid = run.method.alpha.grid
            self.catalog.put("alphas", run.id, float(grid[nearest(grid, alpha)]))

    def carry_alpha(self, old_run_id: str, new_run_id: str) -> None:
        """Save one run's saved α, if it has one, for another that need not be built yet."""
        saved = self.catalog.entries("alphas").get(old_run_id)
        if saved is not None:
            self.catalog.add("alphas", new_run_id, saved)

    # Variants: a system with its settings, trained on a pair set with one or more seeds

    def variant_ids(self, pairs_id: str) -> dict[str, list[str]]:
        """What has been asked to be trained on a pair set, by name: the id of each seed's grader."""
        prefix = f"{pairs_id}/"
        entries = self.catalog.entries("variants")
        return {key.removeprefix(prefix): grader_ids for key, grader_ids in entries.items() if key.startswith(prefix)}

    def variants(self, pairs_id: str) -> dict[str, list[Artifact]]:
        """The finished graders of each variant that has any, by name."""
        variants: dict[str, list[Artifact]] = {}
        for name, grader_ids in self.variant_ids(pairs_id).items():
            for grader_id in map(str, grader_ids):
                if self.store.is_usable("graders", grader_id):
                    variants.setdefault(name, []).append(self.store.get("graders", grader_id))
        return variants

    def name_variant(self, name: str, specs: Sequence[Spec]) -> None:
        """Name a variant's seeds. A name may gain seeds, but passes to other settings only if nothing was trained."""
        check_name(name)
        pairs_id = specs[0].inputs["pairs"]
        grader_ids = [spec.id for spec in specs]
        with self.store.naming():
            earlier_ids = self.variant_ids(pairs_id).get(name, [])
            if grader_ids[0] not in earlier_ids and name in self.variants(pairs_id):
                raise KindofError(f"A system with other settings is already called {name!r}. Choose another name.")
            if not set(grader_ids) <= set(earlier_ids):
                self.catalog.put("variants", f"{pairs_id}/{name}", grader_ids)

    # Comparisons

    def saved_comparisons(self) -> dict[str, dict[str, Any]]:
        """Each comparison's stored form by name, oldest first."""
        return self.catalog.entries("comparisons")

    def replace_comparison(self, name: str, old: dict[str, Any] | None, new: dict[str, Any] | None) -> bool:
        """Store `new` only if the comparison is still `old`, and say whether it was. None stands for no comparison."""
        return self.catalog.replace("comparisons", name, old, new)

    def _corpora_served_by(self, gold_id: str) -> set[str]:
        """The corpora that have the gold set as their current one, or have a run that it has judged."""
        evaluations = [found for found in self.store.all("evaluations") if found.spec.inputs.get("gold") == gold_id]
        judged_ids = {evaluation.spec.inputs["run"] for evaluation in evaluations}
        corpus_ids = {run.spec.inputs["corpus"] for run in self.runs() if run.id in judged_ids}
        current_golds = self.catalog.entries("current_golds")
        return corpus_ids | {corpus_id for corpus_id in current_golds if current_golds[corpus_id] == gold_id}

    def _evaluation_id(self, run_id: str, gold_id: str, filters: Filters | None, scorer: ScorerName | None) -> str:
        gold = self.gold(gold_id).scored_by(scorer)
        return stored_evaluation_id(self.store, run_id, gold, filters or gold_filters(gold))

    def _load(self, kind: Kind, artifact_id: str, load: Callable[[Artifact], T]) -> T:
        artifact = self.store.get(kind, artifact_id)
        artifact.check()  # what is loaded already may still read from mapped files
        return self.loaded.get(artifact, lambda: load(artifact))
