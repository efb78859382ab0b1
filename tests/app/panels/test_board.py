import math
from dataclasses import replace

from kindof.app.panels.board import board, number, sliders, table, text
from kindof.app.panels.charts import alpha_chart


def test_a_number_has_a_true_minus_sign_and_is_never_minus_zero():
    assert [number(-1.236), number(-0.001), number(math.nan)] == ["−1.24", "0.00", ""]
    assert number(2, digits=1, sign="+") == "+2.0"


def test_a_heading_that_starts_with_an_angle_has_numbers_under_it():
    panel = table("Counts", ["Term", ">Count"], [("cat", "3")])
    assert panel["headings"] == [{"text": "Term", "numeric": False}, {"text": "Count", "numeric": True}]
    assert panel["rows"] == [["cat", "3"]]


def test_only_runs_with_an_alpha_get_a_slider(columns, clogp, sdsn):
    assert sliders([clogp, sdsn])["runs"] == [clogp.run.id]
    runs = board(columns, [])["runs"]
    assert runs[clogp.run.id]["alpha"]["origin"] == "too few labels"
    assert list(runs[sdsn.run.id]["scale"]) == [0, 10]


def test_a_digest_changes_with_its_panel_but_not_with_alpha(clogp):
    def digest(column, body):
        return board([column], [text(body)])["panels"][0]["digest"]

    assert digest(clogp, "a") == digest(replace(clogp, wanted_alpha=0.37), "a")
    assert digest(clogp, "a") != digest(clogp, "b")


def test_a_charts_alpha_axis_has_more_general_on_the_right(columns):
    ranges = {}
    for column in columns:
        if column.has_alpha:
            ranges[column.run.method.name] = alpha_chart(column, "", "", [], {})["figure"]["layout"]["xaxis"]["range"]
    assert ranges == {"lm-measure": [1, -1], "clogp": [0, 0.5]}
