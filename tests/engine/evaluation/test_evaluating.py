from collections import defaultdict

import numpy as np
import pytest

from kindof.engine.datasets.gold import Gold, import_gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
from kindof.engine.evaluation.frequency import Bins
from kindof.engine.evaluation.metrics import METRICS, score_answers
from kindof.engine.evaluation.results import Evaluation
from kindof.engine.progress import silent
from kindof.engine.store.store import Store


@pytest.fixture(scope="module")
def gold(built):
    return built.library.gold(built.library.resolve("golds", "kinds"))


def answers(built, term, method, alpha, top=15):
    return [word.lower() for word in built.query(term, "farm", method, alpha=alpha, top=top)["candidate"].dropna()]


@pytest.mark.parametrize(("method", "alpha"), [("lm-measure", 0.0), ("lm-measure", 0.9), ("clogp", 0.02), ("sdsn", 0)])
def test_stored_metrics_are_those_of_the_lists_that_a_query_gives(workspace, jobs_run_here, gold, method, alpha):
    entries = gold.splits["test"]
    lists = [answers(workspace, entry.term, method, alpha) for entry in entries]
    expected = score_answers([entry.hypernyms for entry in entries], lists)
    row = workspace.evaluate("farm", "kinds", method, alpha=alpha, scorer="semeval").iloc[0]
    assert row[list(METRICS)].to_dict() == pytest.approx(expected)
    assert row["coverage"] == pytest.approx(100 * 13 / 14)  # the corpus has no unicorn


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


def test_a_plural_term_with_a_kept_answer_is_evaluated_without_asking_the_voters(all_runs, tmp_path):
    consensus = all_runs["consensus"]
    consensus.score_terms(["cat", "dog"])
    asked = []
    store = Store(tmp_path)
    splits = {"validation": [Entry("cats", "concept", ("animal",))], "test": [Entry("dogs", "concept", ("animal",))]}
    gold = Gold(import_gold(store, splits, ()))
    with pytest.MonkeyPatch.context() as patch:
        for name, voter in consensus.voters.items():
            patch.setattr(voter, "saw_labels", lambda term, name=name: asked.append(name))
        evaluation = Evaluation(ensure_evaluation(store, consensus, gold, gold_filters(gold), silent))
    assert list(evaluation.terms["scored_as"]) == ["cat", "dog"]
    assert not asked
