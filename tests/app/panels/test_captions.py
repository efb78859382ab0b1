"""Captions and downloads say what their figures rest on."""

from kindof.app.panels.leaderboard import leaderboard, with_sources
from kindof.app.panels.tuning import tuning_card
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.app.wording import SAVED_ALPHA, gold_standing, out_of_reach
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.tuning import Tuning
from kindof.engine.runs.filters import Filters


def test_a_saved_alpha_is_said_to_hold_in_place_of_the_default(workspace, runs):
    workspace.save_run_alpha(runs["clogp"].id, 0.3)
    selection = Selection(workspace, View(runs=[runs["clogp"].id]))
    (pair,) = selection.evaluated(selection.columns)
    card = tuning_card(*pair, Scope("validation"), [], Filters(), selection.gold, True, Tuning(0.1, "too few labels"))
    caption = card["panels"][2]["caption"]
    assert SAVED_ALPHA in caption
    assert "The default stays" not in caption
    assert gold_standing("new", "kinds", True).startswith(f"{SAVED_ALPHA} Without one, answers elsewhere")
    assert SAVED_ALPHA not in gold_standing("new", "kinds", False)


def test_the_leaderboards_downloads_name_the_data_and_the_runs_left_out(built, evaluated, columns, monkeypatch):
    selection = Selection(built, View())
    monkeypatch.setattr(selection, "evaluated", lambda columns: evaluated[:2])
    panel = with_sources(leaderboard(evaluated[:2], Scope()), selection, columns, Scope())
    assert panel["caption"].startswith("Gold set “kinds”, runs on “farm”. Test split")
    assert panel["caption"].endswith("Not evaluated, and so left out: SDSN.")
    assert panel["context"].items() >= {"corpus": "farm", "gold set": "kinds", "runs left out": "SDSN"}.items()


def test_the_warning_about_reach_starts_with_the_runs_that_it_concerns():
    assert out_of_reach({"ClogP": 80, "Patterns": 12.5}).startswith("⚠ Patterns (12% in reach): most of")
