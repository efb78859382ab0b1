"""The words and the table in which the terminal and the pages describe a pair set and its results.

A `frame` is what `workspace.pairs.evaluate` returns, with at least one row.
"""

import math
from collections import Counter

import pandas as pd

from kindof.app.panels.sheets import compound
from kindof.app.wording import counted
from kindof.engine.store.artifacts import Facts


def description(facts: Facts) -> str:
    """A pair set's sizes, its kind of labels, and how far its splits overlap."""
    sizes = f"{facts['train']:,} train, {facts['validation']:,} validation and {counted(facts['test'], 'test pair')}"
    kind_of_labels = "graded from 0 to 10" if facts["graded"] else "labelled yes or no"
    text = f"{sizes}, {kind_of_labels}."
    if facts["lexical"]:
        text += " No term or candidate of the test split is in the train split."
    repeated = facts["test_pairs_in_train"]
    if repeated:
        text += f" Training leaves out {counted(repeated, 'pair')} that the test split repeats."
    return text


def caption(frame: pd.DataFrame) -> str:
    """Which split the figures are on, and how to read them."""
    first = frame.iloc[0]
    text = f"{first['split'].capitalize()} split, {counted(first['pairs'], 'pair')}. "
    text += "Mean ± standard deviation over seeds. A pair without a score ranks last"
    graded = "threshold" not in frame
    if graded:
        return f"{text}."
    return f"{text}, and is a no. Runs say yes from the score that suits the validation split best."


def results_table(frame: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row of texts for each system."""
    metrics = [name for name in frame.columns if f"{name}_sd" in frame]
    metric_headings = [name[0].upper() + name[1:] for name in metrics]  # `capitalize` would give "Ap"
    headings = ["System", *metric_headings, "Seeds", "Coverage", "Training pairs", "Learnt from"]

    rows = []
    for label, result in zip(labels(frame), frame.to_dict("records"), strict=True):
        figures = [
            mean_and_deviation(heading, result[name], result[f"{name}_sd"])
            for name, heading in zip(metrics, metric_headings, strict=True)
        ]
        seeds = str(result["seeds"]) if result["kind"] == "trained" else ""
        coverage = f"{math.floor(result['coverage'])}%"  # rounded down, so that 100% means every pair
        training_pairs = "" if pd.isna(result["training_pairs"]) else f"{result['training_pairs']:,.0f}"
        sources = result["learnt_from"]
        if result["terms_with_labels_seen"]:
            sources += f" ⚠ saw labels for {counted(result['terms_with_labels_seen'], 'term')}"
        if result["outdated"]:
            sources += " ⚠ scored by an earlier release: evaluate it again"
        rows.append([label, *figures, seeds, coverage, training_pairs, sources])
    return headings, rows


def labels(frame: pd.DataFrame) -> list[str]:
    """What to call each row. A run is told apart by its corpus, and by its settings if that is not enough."""
    short_labels = [f"{row.system} on {row.corpus}" if row.kind == "run" else row.system for row in frame.itertuples()]
    uses = Counter(short_labels)
    full_labels = []
    for label, settings in zip(short_labels, frame["settings"], strict=True):
        is_ambiguous = uses[label] > 1
        full_labels.append(f"{label} ({settings})" if is_ambiguous and settings else label)
    return full_labels


def mean_and_deviation(heading: str, mean: float, deviation: float | None) -> str:
    """A metric over the seeds, for the column with this heading."""
    if math.isnan(mean):
        return ""
    figure = f"{mean:.3f}"
    spread = "" if pd.isna(deviation) else f"{deviation:.3f}"
    text = f"{figure} ± {spread}" if spread else figure
    return compound(text, {f">{heading}": figure, f">{heading} standard deviation": spread})
