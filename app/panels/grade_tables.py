"""How the terminal and the pages describe a pair set and its results."""

import math

import pandas as pd

from kindof.app.wording import counted
from kindof.engine.store.artifacts import Facts


def description(facts: Facts) -> str:
    sizes = "{train:,} train, {validation:,} validation and {test:,} test pairs".format(**facts)
    text = f"{sizes}, {'graded from 0 to 10' if facts['graded'] else 'labelled yes or no'}."
    if facts["lexical"]:
        text += " No term or candidate of the test split is in the train split."
    if repeated := facts["test_pairs_in_train"]:
        text += f" Training leaves out {counted(repeated, 'pair')} that the test split repeats."
    return text


def caption(frame: pd.DataFrame) -> str:
    """`frame` is from `results_frame`, here and below."""
    first = frame.iloc[0]
    text = f"{first['split'].capitalize()} split, {counted(first['pairs'], 'pair')}. "
    text += "Mean ± standard deviation over seeds. A pair without a score ranks last"
    if "threshold" not in frame:
        return f"{text}."
    return f"{text}, and is a no. Runs say yes from the score that suits the validation split best."


def results_table(frame: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    metrics = [name for name in frame.columns if f"{name}_sd" in frame]
    rows = []
    for label, row in zip(labels(frame), frame.to_dict("records"), strict=True):
        seen = row["terms_with_labels_seen"]
        sources = row["learnt_from"] + (f" ⚠ saw labels for {counted(seen, 'term')}" if seen else "")
        figures = [_figure(row[name], row[f"{name}_sd"]) for name in metrics]
        seeds = str(row["seeds"]) if row["kind"] == "trained" else ""
        rows.append([label, *figures, seeds, f"{math.floor(row['coverage'])}%", sources])
    return ["System", *(name[0].upper() + name[1:] for name in metrics), "Seeds", "Coverage", "Learnt from"], rows


def labels(frame: pd.DataFrame) -> list[str]:
    """A run is told apart by its corpus, and by its settings if that is not enough."""
    short = frame["system"].where(frame["kind"] != "run", frame["system"] + " on " + frame["corpus"])
    unclear = short.duplicated(keep=False) & (frame["settings"] != "")
    return list(short.where(~unclear, short + " (" + frame["settings"] + ")"))


def _figure(mean: float, spread: float) -> str:
    return "" if math.isnan(mean) else f"{mean:.3f}" + ("" if math.isnan(spread) else f" ± {spread:.3f}")
