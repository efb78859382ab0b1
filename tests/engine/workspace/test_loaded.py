import sys
from pathlib import Path

import pytest

from kindof.app.api import Workspace
from kindof.engine.workspace import loaded


def mapped_files(workspace):
    return [line for line in Path("/proc/self/maps").read_text().splitlines() if str(workspace.path) in line]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's memory map")
@pytest.mark.parametrize("by_another_process", [False, True])
def test_a_deleted_corpus_gives_back_its_room_even_while_a_page_holds_its_runs(workspace, runs, by_another_process):
    held = [workspace.library.run(run.id) for run in runs.values()]
    workspace.query("old hammer", "farm")
    held[0].scorer.prepare()
    assert mapped_files(workspace)

    corpus_id = workspace.id_of("corpora", "farm")
    if by_another_process:
        Workspace(workspace.path).disk.delete(corpus_id)
        workspace.disk.free_unneeded()
    else:
        workspace.disk.delete(corpus_id)
    assert mapped_files(workspace) == []


def test_an_idle_run_leaves_the_gpu_and_answers_the_same_afterwards(workspace, runs, monkeypatch):
    emptied = []
    monkeypatch.setattr(loaded, "_gpu_in_use", lambda: True)
    monkeypatch.setattr("torch.cuda.empty_cache", lambda: emptied.append(True))
    idle, busy = (workspace.library.run(runs[name].id) for name in ("sdsn", "clogp"))
    expected = idle.scorer.score_pairs([("cat", "animal")])
    busy.score("cat")

    idle.last_used -= 3600
    workspace.disk.free_unneeded()
    assert (idle.is_loaded, busy.is_loaded, emptied) == (False, True, [True])
    assert idle.scorer.score_pairs([("cat", "animal")]) == expected
