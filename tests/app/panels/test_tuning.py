import pytest

from kindof.app.panels.tuning import tuning_card
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.tuning import Tuning
from kindof.engine.runs.filters import Filters


def panels_of(column, evaluation, gold):
    return tuning_card(column, evaluation, Scope("validation"), [], Filters(), gold, saveable=True)["panels"]


def test_the_metrics_and_their_curves_are_those_that_evaluate_gives(built, selection, evaluated, figure):
    column, evaluation = evaluated[1]
    _, table, chart, _ = panels_of(column, evaluation, selection.gold)
    curves = {trace["name"]: trace["y"] for trace in chart["figure"]["data"]}

    step = column.step(0.2)
    expected = built.evaluate("farm", "kinds", "clogp", split="validation", alpha=0.2).iloc[0]
    for heading, cell in zip(table["headings"], table["rows"][0], strict=True):
        metric = heading["text"]
        assert figure(cell["frames"][step]) == pytest.approx(expected[metric], abs=0.006)
        assert curves[metric][step] == pytest.approx(expected[metric], abs=0.006)


def test_a_star_marks_alpha_only_if_it_was_tuned(built, selection, evaluated):
    def chart(tuning):
        return tuning_card(*evaluated[1], Scope("validation"), [], Filters(), selection.gold, True, tuning)["panels"][2]

    star = chart(Tuning(0.2, "tuned"))["figure"]["data"][-1]
    expected = built.evaluate("farm", "kinds", "clogp", split="validation", alpha=0.2)["MAP"][0]
    assert star["x"] == [0.2]
    assert star["y"] == pytest.approx([expected], abs=0.006)

    untuned = chart(Tuning(0.1, "too few labels"))
    assert {trace["mode"] for trace in untuned["figure"]["data"]} == {"lines"}
    assert "too few labels" in untuned["caption"]


@pytest.mark.parametrize(("split", "marked"), [("validation", ["dog"]), ("test", ["dog", "cat"])])
def test_a_test_terms_answers_are_marked_only_on_the_test_split(selection, clogp, split, marked):
    only_animal = Filters(allowed=frozenset({"animal"}))
    card = tuning_card(clogp, None, Scope(split), ["dog", "cat"], only_animal, selection.gold, saveable=True)
    lists = card["panels"][-1]["columns"]
    assert [candidates["term"] for candidates in lists if candidates["words"][0]["gold"]] == marked


def test_a_run_without_an_evaluation_says_so_only_if_there_is_a_gold_set(selection, clogp):
    assert panels_of(clogp, None, selection.gold)[1]["text"] == "This run is not evaluated on the gold set yet."
    assert [panel["kind"] for panel in panels_of(clogp, None, None)] == ["slider", "shortLists"]
