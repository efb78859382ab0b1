from collections import defaultdict

import numpy as np
import pytest

from kindof.engine.evaluation.frequency import Bins
from kindof.engine.evaluation.metrics import METRICS, score_answers


@pytest.fixture(scope="module")
def gold(built):
    return built.library.gold(built.library.resolve("golds", "kinds"))


def answers(built, term, method, alpha, top=15):
    return [word.lower() for word in built.query(term, "farm", method, alpha=alpha, top=top)["candidate"].dropna()]


@pytest.mark.parametrize(("method", "alpha"), [("lm-measure", 0.0), ("lm-measure", 0.9), ("clogp", 0.02), ("sdsn", 0)])
def test_stored_metrics_are_those_of_the_lists_that_a_query_gives(built, gold, method, alpha):
    entries = gold.splits["test"]
    lists = [answers(built, entry.term, method, alpha) for entry in entries]
    expected = score_answers([entry.hypernyms for entry in entries], lists)
    row = built.evaluate("farm", "kinds", method, alpha=alpha).iloc[0]
    assert row[list(METRICS)].to_dict() == pytest.approx(expected)
    assert row["coverage"] == pytest.approx(100 * 13 / 14)  # the corpus has no unicorn


def test_alpha_is_tuned_on_the_validation_split_alone(workspace, tmp_path):
    # Only a high α lifts a rare sibling above the frequent hypernym, so the two splits want opposite things.
    for term in ("plum", "pear", "cat", "wolf", "axe", "drill", "van", "tram"):
        frequent = answers(workspace, term, "lm-measure", alpha=-1.0)[0]
        rare = answers(workspace, term, "lm-measure", alpha=1.0)[0]
        if frequent != rare:
            break
    else:
        pytest.fail("α changes no term's first answer.")
    (tmp_path / "general.tsv").write_text(f"{term}\t{frequent}\n")
    (tmp_path / "specific.tsv").write_text(f"{term}\t{rare}\n")
    for wins, loses in (("general", "specific"), ("specific", "general")):
        workspace.add_gold(wins, validation=tmp_path / f"{wins}.tsv", test=tmp_path / f"{loses}.tsv")
        assert workspace.evaluate("farm", wins, "lm-measure", split="validation")["MAP"][0] == 100
        assert workspace.evaluate("farm", wins, "lm-measure")["MAP"][0] == 0


def test_precision_by_frequency_follows_the_papers_formula(built, gold):
    precisions = defaultdict(list)
    for entry in gold.splits["test"]:
        full = answers(built, entry.term, "clogp", None, top=10_000)
        for hypernym in set(entry.hypernyms) - {"motor vehicle"}:
            down_to_it = full[: full.index(hypernym) + 1] if full else []
            precisions[hypernym].append(len(set(down_to_it) & set(entry.hypernyms)) / max(len(down_to_it), 1))
    table = built.precision_by_frequency("farm", "kinds", "clogp")
    assert len(table) == 8
    assert set(table["left_out"]) == {1}
    assert (table["precision"] * table["hypernyms"]).sum() == pytest.approx(
        100 * sum(np.mean(values) for values in precisions.values())
    )


def test_bins_are_of_equal_width_in_log_count():
    bins = Bins.spanning([np.array([0, 1, 255])])
    assert bins.labels == ["1", "2–3", "4–7", "8–15", "16–31", "32–63", "64–127", "128–255"]
    assert bins.of(np.array([1, 3, 4, 64, 255])).tolist() == [0, 1, 2, 6, 7]
