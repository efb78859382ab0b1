import re

import numpy as np
import pytest

from kindof.engine.datasets.gold_files import Entry
from kindof.engine.datasets.labels import Labels
from kindof.engine.datasets.matching import match_key
from kindof.engine.evaluation import textbook
from kindof.engine.evaluation.published import quoted
from kindof.engine.evaluation.results import Scope

PLURALS = {"animal": "animals", "tool": "tools", "fruit": "fruits", "vehicle": "vehicles"}


def figures(*ranks):
    per_list = textbook.term_metrics(np.array(ranks, np.int64).reshape(-1, 1))
    return dict(zip(textbook.METRICS, per_list[0], strict=True))


def test_a_sole_hypernym_at_rank_four_counts():
    expected = {"MAP": 25, "MRR": 25, "P@1": 0, "P@3": 0, "P@5": 20, "P@15": 100 / 15}
    hits = {"hits@1": 0, "hits@3": 0, "hits@5": 100, "hits@10": 100, "hits@15": 100}
    assert figures(4) == pytest.approx(expected | hits)


def test_average_precision_is_over_all_hypernyms_however_low_or_unlisted():
    assert figures(40, 2, 0)["MAP"] == pytest.approx(100 * (1 / 2 + 2 / 40 + 0) / 3)


def test_a_term_without_listed_hypernyms_scores_zero():
    assert set(figures(0).values()) == set(figures().values()) == {0}


@pytest.mark.parametrize(
    "spellings",
    [
        "organ|organs|Organs",
        "virus|viruses",
        "mouse|mice",
        "bacterium|bacteria",
        "mycosis|mycoses",
        "woman|women",
        "zorbatherapy|zorbatherapies",
        "beta blocker|beta-blockers|betablocker",
        "disease of the liver|diseases of the liver",
    ],
)
def test_plural_case_and_hyphens_make_no_difference(spellings):
    assert len(set(map(match_key, spellings.split("|")))) == 1


@pytest.mark.parametrize("pair", ["new|news", "plan|planes", "disease|lung disease", "ammonia|ammonium"])
def test_different_words_stay_apart(pair):
    assert len(set(map(match_key, pair.split("|")))) == 2


@pytest.fixture
def add_kinds(workspace, add_gold):
    """Adds the sample gold set again, with its hypernyms respelt."""
    kinds = workspace.library.gold(workspace.id_of("golds", "kinds"))

    def add(name, spellings, scorer, candidates=()):
        splits = {}
        for split, entries in kinds.splits.items():
            splits[split] = {entry.term: [spellings.get(word, word) for word in entry.hypernyms] for entry in entries}
        return add_gold(name, splits, scorer, [spellings.get(word, word) for word in candidates])

    return add


@pytest.mark.parametrize("candidates", [(), (*PLURALS, "dog", "barn")])
def test_a_gold_set_in_the_plural_scores_as_in_the_singular(workspace, add_kinds, jobs_run_here, candidates):
    add_kinds("singular", {}, "textbook", candidates)
    add_kinds("plural", PLURALS, "textbook", candidates)
    singular = workspace.evaluate("farm", "singular", "clogp").iloc[0]
    plural = workspace.evaluate("farm", "plural", "clogp").iloc[0]
    assert plural["MAP"] == singular["MAP"] > 20
    assert plural["scorer"] == "textbook"

    bins = [workspace.precision_by_frequency("farm", name, "clogp") for name in ("singular", "plural")]
    assert bins[0].equals(bins[1])


def test_mrr_is_that_of_the_lists_that_a_query_gives(workspace, add_kinds, jobs_run_here):
    gold = add_kinds("own", {}, "textbook")
    reciprocal_ranks = []
    for entry in gold.splits["test"]:
        rows = workspace.query(entry.term, "farm", "clogp", alpha=0, top=10_000)
        right = rows[rows["candidate"].isin(entry.hypernyms)]
        reciprocal_ranks.append(100 / right["rank"].min() if len(right) else 0)
    assert workspace.evaluate("farm", "own", "clogp", alpha=0)["MRR"][0] == pytest.approx(np.mean(reciprocal_ranks))


def test_either_scorer_can_be_chosen_for_either_gold_set(workspace, add_kinds, jobs_run_here):
    add_kinds("own", PLURALS, "textbook", PLURALS)
    add_kinds("task", PLURALS, "semeval", PLURALS)
    for scorer in ("textbook", "semeval"):
        rows = []
        for name in ("own", "task"):
            filters = workspace.gold_filters(name)
            rows.append(workspace.evaluate("farm", name, "clogp", alpha=0, scorer=scorer, filters=filters).iloc[0])
        assert rows[0]["MAP"] == rows[1]["MAP"]
        assert rows[0]["scorer"] == scorer
        assert ("hits@5" in rows[0]) == (scorer == "textbook")


def test_a_label_in_the_plural_teaches_the_singular(add_kinds, corpus):
    labels = Labels(add_kinds("plural", PLURALS, "textbook"), corpus, len(corpus.words), folds=2, seed=0)
    assert Entry("dog", "concept", ("animal",)) in labels.training


def test_a_test_term_is_not_trained_on_under_another_spelling(add_gold, corpus):
    validation = {"sheep-dog": ["animal"], "pick-axe": ["tool"], "pick axe": ["tool"], "van": ["vehicle"]}
    gold = add_gold("spelt", {"validation": validation, "test": {"sheep dogs": ["animal"]}}, "semeval")
    labels = Labels(gold, corpus, len(corpus.words), folds=3, seed=0)
    assert [entry.term for entry in labels.training] == ["pick-axe", "pick axe", "van"]
    assert labels.fold_of["pick-axe"] == labels.fold_of["pick axe"]
    assert labels.is_withheld_from_lexicon("sheepdog")
    assert gold.artifact.facts["in_both_splits"] == ["sheep-dog"]


def test_published_figures_stand_only_beside_the_official_scorers(add_kinds, monkeypatch):
    monkeypatch.setattr("kindof.engine.evaluation.published.task_of", lambda _: "2A")
    gold = add_kinds("task", {}, "semeval")
    assert quoted(gold, Scope())
    assert not quoted(gold.scored_by("textbook"), Scope())


def test_a_hypernyms_frequency_includes_the_plural_that_would_match_it(workspace, add_kinds, jobs_run_here, samples):
    add_kinds("mine", {}, "textbook")
    run_id = workspace.evaluate("farm", "mine", "clogp")["run"][0]
    hypernyms = workspace.library.evaluation(run_id, workspace.id_of("golds", "mine")).hypernyms
    counts = dict(zip(hypernyms["hypernym"], hypernyms["count"], strict=True))
    assert counts["tool"] == len(re.findall(r"\btools?\b", (samples / "corpus.txt").read_text()))
