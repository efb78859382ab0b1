"""What a pair set's results say of phrases, of unscored pairs and of labels."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from kindof.app.api import Workspace
from kindof.app.panels import grades
from kindof.engine.datasets.pair_sets import LabelledPairs
from kindof.engine.evaluation.grading.results import Result
from kindof.engine.evaluation.grading.scores import ensure_run_scores, read_scores
from kindof.engine.progress import silent
from kindof.engine.runs.inspection import scored_pairs
from kindof.engine.workspace.graders import SYSTEMS, ensure_graders, grader_specs

TRAIN = "dog,animal,9\ndog,tool,1\naxe,tool,9\norc,animal,8\nelf,tool,2"
JUDGED = "horse,animal,9\nhorse,tool,1\nfat camel,animal,8\nwolf,grey wolf,2\nfat cat,tool,0"


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    """A workspace with the pair set "few", and one seed of SDSN trained on it."""
    folder = tmp_path_factory.mktemp("grades")
    workspace = Workspace(shutil.copytree(built.path, folder / "workspace"), progress=False)
    for name, rows in {"train": TRAIN, "judged": JUDGED}.items():
        (folder / f"{name}.csv").write_text(f"term,candidate,label\n{rows}")
    judged = folder / "judged.csv"
    workspace.pairs.add("few", train=folder / "train.csv", validation=judged, test=judged)

    settings = {"vector_dim": 16, "vector_sample": 0, "vector_epochs": 5, "mapping_dim": 8, "epochs": 1}
    ids = workspace.id_of("pairs", "few"), workspace.id_of("corpora", "farm")
    specs = grader_specs(SYSTEMS["sdsn"], *ids, settings, seeds=1)
    workspace.library.name_variant("sdsn", specs)
    ensure_graders(workspace.library, specs, silent)
    return workspace


def test_a_relations_score_and_gold_are_means_of_the_same_pairs():
    pairs = [("a", "x"), ("b", "x"), ("c", "x")]
    split = LabelledPairs(pairs, np.array([8.0, 6.0, 1.0]), ["hyp"] * 3, graded=True)
    result = Result("net", "trained", split, np.array([[9, 7, np.nan]]), 5, ["labels"], pairs)
    assert grades.by_relation(result)["rows"] == [["hyp", "3", "2", "8.00", "7.00"]]
    assert grades.against_gold(result)["caption"].startswith("No score for 1 pair. ")


def test_the_tables_of_a_pair_set_download_with_their_system_and_split(graded, downloads):
    result = graded.pairs.results(graded.pairs.get("few"))[0]
    panels = [grades.named(grades.systems(graded.pairs.evaluate("few")), "few", "test")]
    for panel in (grades.by_relation(result), grades.worst_misses(result)):
        panels.append(grades.named(panel, "few", "test", "SDSN"))
    results, *details = downloads(panels, []).values()
    assert {"Spearman", "Spearman standard deviation", "Coverage (%)", "pair set", "split"} <= set(results)
    assert [set(frame["system"]) for frame in details] == [{"SDSN"}] * 2


def test_a_grader_says_what_it_read_and_does_not_grade_a_word_against_itself(graded):
    pair_set = graded.pairs.get("few")
    result = graded.pairs.results(pair_set)[0]
    assert np.isnan(result.predicted).tolist() == [False, False, False, True, False]
    assert "fat camel (as “camel”)" in [cells[0] for cells in grades.worst_misses(result)["rows"]]
    panel = grades.systems(graded.pairs.evaluate("few"))
    column = [heading["text"] for heading in panel["headings"]].index("Training pairs")
    assert panel["rows"][0][column] == "3"  # of 5, since the corpus has no orc and no elf

    frame = graded.pairs.score([("cat", "fat cat"), ("fat cat", "old tool"), ("orc", "tool")], "few")
    assert frame["score"].isna().tolist() == [True, False, True]
    assert frame.loc[1, ["scored_as", "candidate_scored_as"]].tolist() == ["cat", "old tool"]
    assert frame["unanswered_because"][0] == "No grade: both sides are scored as “cat”."


def test_labels_count_as_seen_for_a_stand_in_from_wordnet_but_not_for_a_held_out_term(graded, runs):
    run = graded.library.run(runs["sdsn"].id)
    scores = read_scores(ensure_run_scores(graded.library.store, run, graded.pairs.get("few"), silent), "test")
    saw_labels = dict(zip(scores["term"], scores["saw_labels"].tolist(), strict=True))
    # "horse" is a validation term of the gold set. "camel" is in neither split, so WordNet taught it.
    assert (saw_labels["horse"], saw_labels["fat camel"]) == (False, True)


def test_a_runs_scores_from_the_first_release_are_marked_until_it_is_evaluated_again(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[2] / "fixtures" / "format-1.zip", tmp_path)
    workspace = Workspace(tmp_path, progress=False)
    pair_set = workspace.pairs.get("graded")
    old = next(result for result in workspace.pairs.results(pair_set) if result.kind == "run")
    (cells,) = grades.systems(workspace.pairs.table(pair_set, [old]))["rows"]
    assert cells[-1].endswith("evaluate it again")
    assert workspace.pairs.plan_evaluation(pair_set, [old.artifact]).jobs

    ensure_run_scores(workspace.library.store, workspace.library.run(old.artifact.id), pair_set, silent)
    assert not next(result for result in workspace.pairs.results(pair_set) if result.kind == "run").outdated


def test_no_method_grades_a_word_against_itself(all_runs):
    pairs = [("bus", "yellow bus"), ("yellow bus", "bus"), ("bus", "bus"), ("yellow bus", "rusty tool")]
    for name, run in all_runs.items():
        scored = scored_pairs(run, pairs)
        term_as = run.score("yellow bus").scored_as
        assert np.isnan(scored[2].grade), name
        if term_as == "bus":
            assert np.isnan([scored[0].grade, scored[1].grade]).all(), name
            assert np.isnan(scored[3].raw) or scored[3].scored_as == ("bus", "tool"), name
