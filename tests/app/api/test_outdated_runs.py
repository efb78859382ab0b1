from dataclasses import replace

from kindof.app.cli import printing
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.methods import METHODS


def test_a_run_by_an_older_version_of_its_method_is_marked_and_still_answers(workspace, monkeypatch, capsys):
    monkeypatch.setitem(METHODS, "clogp", replace(METHODS["clogp"], version=METHODS["clogp"].version + 1))
    labels = [column.label for column in Selection(workspace, View()).columns]
    assert labels == ["LM-Measure", "ClogP (older version)", "SDSN"]
    assert [item.title for item in workspace.disk.items() if "older version" in item.details] == ["ClogP on farm"]
    assert workspace.runs()["outdated"].tolist() == [False, True, False]
    rows = workspace.query("cat", "farm", "clogp")
    assert rows["rank"].notna().all() and rows["outdated"].all()
    printing.candidates(rows)
    assert "An older version of ClogP made this run." in capsys.readouterr().out
