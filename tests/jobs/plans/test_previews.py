"""A Consensus of the quick voters answers until the full one is built."""

import json
from types import SimpleNamespace

import pytest

from kindof.app.api import Workspace
from kindof.app.api.columns import method_colour
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.progress import silent
from kindof.engine.runs.run import voter_ids
from kindof.jobs.plans import builds
from kindof.jobs.stage import LANGUAGE_LANE, MAIN_LANE

SETTINGS = {"voters": "definitions,patterns,head-words,clogp", "judge": False, "vector_dim": 8, "vector_epochs": 1}


@pytest.fixture
def fresh(samples, tmp_path):
    workspace = Workspace(tmp_path, progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    return workspace


def plan(workspace, methods=("consensus",), **changed):
    corpus_id = workspace.id_of("corpora", "farm")
    return builds.build(workspace.library, corpus_id, methods, None, SETTINGS | changed, with_preview=True)


def do(workspace, job):
    (stage,) = job.stages
    stage.function()(workspace.path, silent, **json.loads(json.dumps(stage.arguments)))


def first_column(workspace, view=None):
    return Selection(workspace, view or View()).columns[0]


def offered(workspace, shown=()):
    return sorted(run.spec.maker for run in workspace.chooser().runs_to_pick_from(None, shown))


def test_a_preview_answers_first_then_leaves_the_menus_but_stays_where_it_was_pinned(fresh):
    planned = plan(fresh)
    preview_job, full_job = planned.jobs
    do(fresh, preview_job)
    preview = first_column(fresh).run
    assert set(voter_ids(preview.artifact.spec)) == {"definitions", "patterns", "head-words"}
    assert fresh.library.store.all("models") == []
    answer = fresh.query("bus", "farm", "consensus").iloc[0]
    assert answer["candidate"] == "vehicle"
    assert answer["lacked"].startswith("A first answer")
    pinned = Selection(fresh, View(term="bus")).as_comparison("Early", "").view

    do(fresh, full_job)
    full = first_column(fresh)
    assert [full.run.id] == planned.run_ids
    assert full.colour == method_colour("consensus")
    assert offered(fresh) == ["clogp", "consensus", "definitions", "head-words", "patterns"]
    assert first_column(fresh, pinned).run.id == preview.id
    assert offered(fresh, pinned.runs).count("consensus") == 2
    assert len(plan(fresh, vector_dim=12).jobs) == 1  # the run that answers now is better than another preview


def test_a_preview_that_is_made_late_does_not_displace_the_full_run(fresh):
    planned = plan(fresh)
    for job in reversed(planned.jobs):
        do(fresh, job)
    assert [first_column(fresh).run.id] == planned.run_ids


def test_a_build_after_a_cancelled_one_asks_for_the_same_full_run(fresh):
    planned = plan(fresh)
    do(fresh, planned.jobs[0])
    again = plan(fresh)
    assert again.run_ids == planned.run_ids
    assert again.jobs == planned.jobs[1:]


def test_a_consensus_that_is_quick_itself_or_has_no_quick_voter_has_no_preview(fresh):
    assert len(plan(fresh, voters="patterns,head-words", siblings=0).jobs) == 1
    assert len(plan(fresh, voters="clogp").jobs) == 1


@pytest.mark.parametrize(("gigabytes", "lane"), [(16, LANGUAGE_LANE), (4, MAIN_LANE)])
def test_a_language_model_has_its_own_lane_if_there_is_memory_for_it(fresh, monkeypatch, gigabytes, lane):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
    jobs = plan(fresh, ["consensus", "lm-measure"]).jobs
    assert [job.lane for job in jobs] == [MAIN_LANE, MAIN_LANE, lane]
