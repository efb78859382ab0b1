"""Graded and yes/no pairs from Python, as `workspace.pairs`.

workspace.pairs.add("hyperlex", train="train.txt", validation="dev.txt", test="test.txt")
workspace.pairs.train("hyperlex", "encoder")
workspace.pairs.evaluate("hyperlex")
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kindof.app.api.frames import changed_settings
from kindof.engine.datasets.pair_files import read_labelled_pairs, read_pairs
from kindof.engine.datasets.pair_sets import JUDGED_SPLITS, PAIR_SPLITS, PairSplit, import_pairs, split_pairs_by_seed
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.grading.results import Result, results, trained_result
from kindof.engine.methods.graders.metrics import GRADED_METRICS, YES_NO_METRICS
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace import graders
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import grading
from kindof.jobs.plans.builds import Plan

File = str | os.PathLike[str]
Names = str | Sequence[str]


class PairSets:
    def __init__(
        self,
        library: Library,
        chosen_runs: Callable[[str, Names, str | None], list[Artifact]],
        carry_out: Callable[[Plan], object],
    ) -> None:
        self._library, self._chosen_runs, self._carry_out = library, chosen_runs, carry_out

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
        sheet: str | None = None,
    ) -> Facts:
        """Give a table of term, candidate and label for each split, or one to `split` by the seed.

        Returns the sizes, and whether the pairs are graded.
        """
        files = {part: file for part, file in zip(PAIR_SPLITS, (train, validation, test), strict=True) if file}
        if len(files) != (0 if split else len(PAIR_SPLITS)):
            raise KindofError("Give a file for each split (--train, --validation, --test), or one file to --split.")
        splits = {part: read_labelled_pairs(Path(file), encoding, sheet) for part, file in files.items()}
        if split:
            splits = split_pairs_by_seed(read_labelled_pairs(Path(split), encoding, sheet), seed)
        return self._library.register("pairs", name, lambda: import_pairs(self._library.store, splits)).facts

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
        """Train the seeds that are not trained yet, wait for them, and return the figures on the validation split."""
        library = self._library
        pair_set = library.pair_set(library.resolve("pairs", pairs))
        corpus_id = library.resolve("corpora", corpus) if corpus else None
        chosen = graders.find_system(system)
        name, plan = grading.train(library, pair_set.id, chosen, name, corpus_id, settings or {}, seeds)
        self._carry_out(plan)
        result = trained_result(name, self._graders(pairs, name), pair_set, "validation")
        return results_frame(library, [result], pair_set.graded, "validation")

    def evaluate(
        self, pairs: str, *, corpus: str | None = None, methods: Names = (), split: PairSplit = "test"
    ) -> pd.DataFrame:
        """One row a system. The corpus's current runs, or just `methods`, are evaluated first if they are not yet."""
        library = self._library
        pair_set = library.pair_set(library.resolve("pairs", pairs))
        if split not in JUDGED_SPLITS:
            raise KindofError(f"The split must be validation or test, not {split!r}.")
        if corpus:
            runs = self._chosen_runs(corpus, methods, library.current_gold(library.resolve("corpora", corpus)))
            self._carry_out(grading.evaluate(library, pair_set.id, runs))
        elif methods:
            raise KindofError("Methods are built on a corpus. Choose one (--corpus).")
        return results_frame(library, results(library, pair_set, split), pair_set.graded, split)

    def score(
        self,
        given: File | Iterable[tuple[str, str]],
        pairs: str,
        name: str | None = None,
        *,
        encoding: str = "utf-8",
        sheet: str | None = None,
    ) -> pd.DataFrame:
        """Grade a file or a list of pairs from 0 to 10, by the variant `name` that was trained on `pairs`.

        The score is the mean of the seeds. A pair that the variant cannot read has none.
        """
        seeds = self._graders(pairs, name)
        if isinstance(given, str | os.PathLike):
            asked = read_pairs(Path(given), encoding, sheet)
        else:
            asked = [(normalise(term), normalise(candidate)) for term, candidate in given]
        if not asked or not all(map(all, asked)):
            raise KindofError("Give at least one pair, each with a term and a candidate.")
        scores = graders.grade(self._library, seeds, asked).astype(float)
        spread = scores.std(axis=0, ddof=1) if len(seeds) > 1 else np.nan
        return pd.DataFrame(asked, columns=["term", "candidate"]).assign(score=scores.mean(axis=0), spread=spread)

    def _graders(self, pairs: str, name: str | None) -> list[Artifact]:
        variants = self._library.variants(self._library.resolve("pairs", pairs))
        if not variants:
            raise KindofError(f"Nothing is trained on {pairs!r} yet. Run `kindof pairs train`.")
        if name is None and len(variants) == 1:
            return next(iter(variants.values()))
        if name not in variants:
            raise KindofError(f"Choose what grades the pairs (--name). Trained on {pairs!r}: {', '.join(variants)}.")
        return variants[name]


def results_frame(library: Library, found: Sequence[Result], graded: bool, split: PairSplit) -> pd.DataFrame:
    metrics = [name + end for name in (GRADED_METRICS if graded else YES_NO_METRICS) for end in ("", "_sd")]
    columns = ["system", "kind", *metrics, *(() if graded else ["threshold"]), "seeds", "coverage", "learnt_from"]
    columns += ["terms_with_labels_seen", "split", "pairs", "corpus", "settings"]
    rows = [
        {"system": one.name, "kind": one.kind, "threshold": one.threshold, "seeds": len(one.scores)}
        | dict(zip(metrics, (figure for both in one.metrics.values() for figure in both), strict=True))
        | {"coverage": one.coverage, "learnt_from": ", ".join(one.learnt_from), "split": split, "pairs": len(one.split)}
        | {"terms_with_labels_seen": one.terms_with_labels_seen}
        | {"corpus": library.name_of("corpora", one.artifact.spec.inputs.get("corpus", "")) if one.artifact else ""}
        | {"settings": changed_settings(library, one.artifact) if one.artifact else ""}
        for one in found
    ]
    return pd.DataFrame(rows, columns=columns)
