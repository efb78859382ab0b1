"""Pair sets from Python, as `workspace.pairs`: add one, train systems on it, evaluate them, and grade new pairs.

workspace.pairs.add("hyperlex", train="train.txt", validation="dev.txt", test="test.txt")
workspace.pairs.train("hyperlex", "encoder")
workspace.pairs.evaluate("hyperlex")
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.app.api import frames
from kindof.app.api.base import File, Names
from kindof.app.api.data import table_choices
from kindof.app.api.data.table_choices import Columns, ColumnsByPart, HeaderByPart
from kindof.engine import advice
from kindof.engine.datasets.pair_files import read_labelled_pairs, read_pairs
from kindof.engine.datasets.pair_sets import (
    JUDGED_SPLITS,
    LabelledPairs,
    Pair,
    PairSet,
    PairSplit,
    import_pair_set,
    split_pairs_by_seed,
)
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.grading.results import Result
from kindof.engine.methods.graders.base import System
from kindof.engine.methods.graders.metrics import GRADED_METRICS, YES_NO_METRICS
from kindof.engine.reading.roles import PAIRS, Reading
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace.graders import SYSTEMS, find_system
from kindof.engine.workspace.grading import results, trained_result
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import grading
from kindof.jobs.plans.plan import Plan


class PairSets:
    """A workspace's pair sets, and the systems that are trained on them.

    A system is a way to learn, such as SDSN. Trained with chosen settings it is a variant, which has a name and a
    network for each seed.
    """

    def __init__(
        self,
        library: Library,
        chosen_runs: Callable[[str, Names, str | None], list[Artifact]],
        carry_out: Callable[[Plan], object],
    ) -> None:
        self._library = library
        self._chosen_runs = chosen_runs
        self._carry_out = carry_out

    def add(
        self,
        name: str,
        *,
        train: File | None = None,
        validation: File | None = None,
        test: File | None = None,
        split: File | None = None,
        seed: int = 0,
        encoding: str = "utf-8",
        sheet: str | Mapping[str, str | None] | None = None,
        columns: ColumnsByPart = (),
        header: HeaderByPart = None,
    ) -> Facts:
        """Import a pair set from a file for each split, or from one file to divide.

        A file is a table of term, candidate and label, or is in HyperLex's or HypeNet's format. Labels are grades from
        0 to 10, or true and false.

        Args:
            name: What to call the pair set.
            train: The pairs to learn from.
            validation: The pairs to stop training and choose thresholds by.
            test: The pairs to judge by.
            split: One file to divide among the three, in their place. All pairs of a term go to one split.
            seed: Decides how `split` is divided.
            encoding: Of text files.
            sheet: Which sheet of a workbook to read.
            columns: The headings of the roles "term", "candidate", "label", "relation" and "ignore", as in
                {"label": "Votes"}. By default known headings decide.
            header: The line of a table's header, or 0 if it has none. By default it is found.

            Each of `sheet`, `columns` and `header` can also be a dict with a value for each of "train", "validation",
            "test" and "split".

        Returns:
            The number of pairs under "train", "validation" and "test"; "graded", which is false for yes/no pairs;
            "lexical", whether the test split shares no term or candidate with the train split;
            "test_pairs_in_train", the number of test pairs that the train split repeats; and how the "tables" were
            read, as for `Workspace.add_corpus`.
        """
        readings: list[Reading] = []

        def read(part: str, file: File) -> LabelledPairs:
            part_sheet = sheet.get(part) if isinstance(sheet, Mapping) else sheet
            choices = table_choices.of_part(part, PAIRS, columns, header)
            labelled, reading = read_labelled_pairs(Path(file), encoding, part_sheet, choices)
            readings.append(reading)
            return labelled

        if train and validation and test and not split:
            files: dict[PairSplit, File] = {"train": train, "validation": validation, "test": test}
            splits = {part: read(part, file) for part, file in files.items()}
        elif split and not (train or validation or test):
            splits = split_pairs_by_seed(read("split", split), seed)
        else:
            raise KindofError(advice.GIVE_PAIR_SPLITS())

        artifact = self._library.register("pairs", name, lambda: import_pair_set(self._library.store, splits))
        return {**artifact.facts, "tables": readings}

    def get(self, pairs: str) -> PairSet:
        """Load a pair set.

        Args:
            pairs: The pair set's name.

        Returns:
            The pair set, with the pairs and labels of its three splits.
        """
        return self._library.pair_set(self._library.resolve("pairs", pairs))

    @staticmethod
    def systems() -> dict[str, System]:
        """List what can be trained on a pair set.

        Returns:
            The systems by name, each with its title, its explanation and the dataclass of its settings.
        """
        return dict(SYSTEMS)

    def train(
        self,
        pairs: str,
        system: str = "sdsn",
        *,
        name: str | None = None,
        corpus: str | None = None,
        seeds: int = 3,
        settings: Mapping[str, Any] | None = None,
    ) -> pd.DataFrame:
        """Train a system on a pair set, and wait for it. Seeds that are trained already are reused.

        Args:
            pairs: The pair set's name.
            system: "sdsn" or "encoder".
            name: What to call this variant. By default the name that these settings have already, else the system's.
            corpus: A corpus's name, for SDSN's word vectors and sparse features.
            seeds: How many networks to train.
            settings: Values by name, as `kindof pairs systems` lists them.

        Returns:
            One row with the variant's figures on the validation split, in the columns of `evaluate`.
        """
        name, plan = self.plan_training(pairs, system, name=name, corpus=corpus, seeds=seeds, settings=settings)
        self._carry_out(plan)
        pair_set = self.get(pairs)
        result = trained_result(self._library, name, self._graders(pairs, name), pair_set, "validation")
        return self.table(pair_set, [result], "validation")

    def plan_training(
        self,
        pairs: str,
        system: str = "sdsn",
        *,
        name: str | None = None,
        corpus: str | None = None,
        seeds: int = 3,
        settings: Mapping[str, Any] | None = None,
    ) -> tuple[str, Plan]:
        """Check a request to train and name its variant, but start nothing.

        Args:
            pairs: The pair set's name.
            system: "sdsn" or "encoder".
            name: What to call this variant. By default the name that these settings have already, else the system's.
            corpus: A corpus's name, for SDSN's word vectors and sparse features.
            seeds: How many networks to train.
            settings: Values by name, as `kindof pairs systems` lists them.

        Returns:
            The variant's name, and a plan whose jobs `workspace.start` takes. It has none if all seeds are trained.
        """
        pair_set = self.get(pairs)
        corpus_id = self._library.resolve("corpora", corpus) if corpus else None
        return grading.plan_training(
            self._library, pair_set.id, find_system(system), name, corpus_id, settings or {}, seeds
        )

    def evaluate(
        self, pairs: str, *, corpus: str | None = None, methods: Names = (), split: PairSplit = "test"
    ) -> pd.DataFrame:
        """Give the figures of everything that has been trained or evaluated on a pair set.

        Args:
            pairs: The pair set's name.
            corpus: A corpus's name. Its current runs are evaluated first, if they are not yet.
            methods: Evaluate only these of the corpus's methods, by name or by a run's id.
            split: "test" or "validation".

        Returns:
            A row for each variant, for each run, and for the baseline of yes/no pairs. The columns are `system` and
            `kind`; the mean of each metric over the seeds, with its standard deviation as `NAME_sd` (`spearman` for
            graded pairs; `precision`, `recall`, `F1` and `AP`, then `threshold`, for yes/no pairs); `seeds`,
            `coverage` in percent, `learnt_from`, `terms_with_labels_seen`, `split`, `pairs`, `corpus`, `settings`,
            `training_pairs` (how many of the train split it could use) and `outdated` (it should be evaluated again).
        """
        pair_set = self.get(pairs)
        _check_split(split)
        if corpus:
            gold_id = self._library.current_gold(self._library.resolve("corpora", corpus))
            runs = self._chosen_runs(corpus, methods, gold_id)
            self._carry_out(self.plan_evaluation(pair_set, runs))
        elif methods:
            raise KindofError(f"Methods are built on a corpus. {advice.CHOOSE_CORPUS()}")
        return self.table(pair_set, self.results(pair_set, split), split)

    def plan_evaluation(self, pair_set: PairSet, runs: Iterable[Artifact]) -> Plan:
        """Find out which runs have yet to score a pair set, but start nothing.

        Args:
            pair_set: From `get`.
            runs: The runs to evaluate. Those of imported systems are passed over.

        Returns:
            A plan with a job for each such run, which `workspace.start` takes.
        """
        return grading.plan_evaluation(self._library, pair_set.id, runs)

    def results(self, pair_set: PairSet, split: PairSplit = "test") -> list[Result]:
        """Look up what is finished on a pair set, pair by pair.

        Args:
            pair_set: From `get`.
            split: "test" or "validation".

        Returns:
            A result for each row that `evaluate` gives, with its scores, its metrics and its worst misses.
        """
        _check_split(split)
        return results(self._library, pair_set, split)

    def table(self, pair_set: PairSet, results: Sequence[Result], split: PairSplit = "test") -> pd.DataFrame:
        """Sum up results.

        Args:
            pair_set: From `get`.
            results: Results on that pair set.
            split: The split that they are on.

        Returns:
            A row for each result, in the columns of `evaluate`.
        """
        rows = [self._row(result, split) for result in results]
        return pd.DataFrame(rows, columns=_columns(pair_set.graded))

    def score(
        self,
        given: File | Iterable[tuple[str, str]],
        pairs: str,
        name: str | None = None,
        *,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
    ) -> pd.DataFrame:
        """Grade any pairs from 0 to 10, by a variant that was trained on a pair set.

        Args:
            given: A file with a table of term and candidate, or (term, candidate) tuples.
            pairs: The name of the pair set that the variant was trained on.
            name: The variant's name. It may be left out if the pair set has only one.
            encoding: Of a text file.
            sheet: Which sheet of a workbook to read.
            columns, header: As for `add`.

        Returns:
            A row for each pair: `term`, `candidate`, `score` (the mean of the seeds), `spread` (their standard
            deviation, if there are several), and the words that were read, as `scored_as` and `candidate_scored_as`.
            A pair that the variant cannot read, or whose sides are read as the same word, has NaN, with the reason in
            `unanswered_because`. The frame's `attrs["tables"]` says how a file was read.
        """
        graders = self._graders(pairs, name)
        readings = []
        if isinstance(given, str | os.PathLike):
            asked, reading = read_pairs(Path(given), encoding, sheet, table_choices.of_table(PAIRS, columns, header))
            readings.append(reading)
        else:
            asked = _checked_pairs(given)

        frame = frames.grades(self._library, graders, asked)
        frame.attrs["tables"] = readings
        return frame

    def _graders(self, pairs: str, name: str | None) -> list[Artifact]:
        """The finished seeds of the named variant, or of the only one."""
        variants = self._library.variants(self._library.resolve("pairs", pairs))
        if not variants:
            raise KindofError(f"Nothing is trained on {pairs!r} yet. {advice.TRAIN()}")
        if name is None and len(variants) == 1:
            (name,) = variants
        if name not in variants:
            raise KindofError(f"{advice.CHOOSE_GRADER()} Trained on {pairs!r}: {', '.join(variants)}.")
        return variants[name]

    def _row(self, result: Result, split: PairSplit) -> dict[str, Any]:
        row: dict[str, Any] = {
            "system": result.name,
            "kind": result.kind,
            "threshold": result.threshold,
            "seeds": len(result.scores),
            "coverage": result.coverage,
            "learnt_from": ", ".join(result.learnt_from),
            "terms_with_labels_seen": result.terms_with_labels_seen,
            "split": split,
            "pairs": len(result.split),
            "corpus": "",
            "settings": "",
            "training_pairs": result.training_pairs,
            "outdated": result.outdated,
        }
        for metric, figure in result.metrics.items():
            row[metric] = figure.mean
            row[f"{metric}_sd"] = figure.spread
        if result.artifact:
            row["corpus"] = self._library.name_of("corpora", result.artifact.spec.inputs.get("corpus", ""))
            row["settings"] = frames.changed_settings(self._library, result.artifact)
        return row


def _columns(graded: bool) -> list[str]:
    columns = ["system", "kind"]
    for metric in GRADED_METRICS if graded else YES_NO_METRICS:
        columns += [metric, f"{metric}_sd"]
    if not graded:
        columns.append("threshold")
    columns += ["seeds", "coverage", "learnt_from", "terms_with_labels_seen", "split", "pairs", "corpus", "settings"]
    columns += ["training_pairs", "outdated"]
    return columns


def _check_split(split: PairSplit) -> None:
    if split not in JUDGED_SPLITS:
        raise KindofError(f"The split must be validation or test, not {split!r}.")


def _checked_pairs(given: Iterable[tuple[str, str]]) -> list[Pair]:
    pairs = [(normalise(term), normalise(candidate)) for term, candidate in map(frames.as_terms, given)]
    if not pairs or not all(term and candidate for term, candidate in pairs):
        raise KindofError("Give at least one pair, each with a term and a candidate.")
    return pairs
