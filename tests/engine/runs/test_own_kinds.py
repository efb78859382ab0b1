"""A term's own kinds are hidden from its list, and evaluations from before that filter still serve."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from kindof.app.api import PAPER_FILTERS, Filters, Workspace
from kindof.app.state.view import View
from kindof.engine.runs import inspection
from kindof.engine.runs.own_kinds import KindFinder
from kindof.engine.runs.ranking import Ranking

KINDS = {
    "cancer": ["lung cancer", "cancer of the liver", "skin cancer in dogs", "cancer type 2"],
    "hepatitis": ["hepatitis b", "chronic hepatitis b"],
    "hepatitis b": ["chronic hepatitis b"],
    "cancer of the liver": [],
    "cell": ["t-cell"],
    "ant": [],
}
OTHERS = ["cancer", "cancer therapy", "risk of cancer", "cause of hepatitis b", "hepatitis b virus", "green plant"]


@pytest.mark.parametrize("term", KINDS)
def test_a_kind_is_the_term_with_modifiers(term):
    names = sorted({*OTHERS, *(name for kinds in KINDS.values() for name in kinds)})
    assert [names[place] for place in KindFinder(names).places([term])] == sorted(KINDS[term])


@pytest.mark.parametrize("term", ["tool", "Tools"])
def test_own_kinds_are_hidden_by_default_and_the_reason_is_given(runs, term):
    hidden = Ranking(runs["lm-measure"], term, Filters())
    shown = Ranking(runs["lm-measure"], term, Filters(hide_own_kinds=False))
    names = [row.candidate for row in shown.top(0, 1000)]
    assert {"old tool", "small tool"} <= set(names)
    assert [row.candidate for row in hidden.top(0, 1000)] == [name for name in names if not name.endswith(" tool")]
    assert "own kinds" in inspection.standing(hidden, "old tool", np.zeros(1)).absent_because


def test_the_paper_and_an_address_can_show_them():
    assert not PAPER_FILTERS.hide_own_kinds
    assert View().filters(None) == Filters()
    assert View.from_params({"hide_own_kinds": "false"}).filters(None) == Filters(hide_own_kinds=False)


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_evaluation_serves_until_the_run_is_evaluated_again(number, tmp_path, jobs_run_here):
    shutil.unpack_archive(Path(__file__).parents[2] / "fixtures" / f"format-{number}.zip", tmp_path)
    workspace = Workspace(tmp_path, progress=False)
    library = workspace.library
    gold_id = workspace.id_of("golds", "kinds")
    run = library.run(library.current_runs(workspace.id_of("corpora", "farm"), gold_id)["lm-measure"].id)
    older_ids = set(library.store.ids("evaluations"))
    tuning = library.tuning(run, gold_id)
    assert tuning and library.evaluation(run.id, gold_id)

    workspace.evaluate("farm", "kinds", run.id)
    assert set(library.store.ids("evaluations")) > older_ids
    assert library.is_evaluated(run.id, gold_id)
    assert library.tuning(run, gold_id) == tuning
