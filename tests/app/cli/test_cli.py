import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from kindof.app.state.selection import Selection
from kindof.app.state.view import View

KINDOF = str(Path(sys.executable).with_name("kindof"))


def kindof(folder, *arguments, status=0):
    command = [KINDOF, *map(str, arguments), "--workspace", str(folder)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def test_from_text_to_metrics(samples, tmp_path):
    added = kindof(tmp_path, "corpus", "add", "farm", samples / "corpus.txt")
    assert "3,004 sentences" in added.stdout
    built = kindof(tmp_path, "build", "farm", "--method", "clogp", "--set", "vector_sample=0.01")
    assert "100%" in built.stderr
    answered = kindof(tmp_path, "query", "cat", "--corpus", "farm")
    assert "α 0.1" in answered.stdout

    splits = ("--validation", samples / "validation.tsv", "--test", samples / "test.tsv")
    kindof(tmp_path, "gold", "add", "kinds", *splits)
    evaluated = kindof(tmp_path, "evaluate", "farm", "--gold", "kinds", "--format", "json")
    (row,) = json.loads(evaluated.stdout)
    assert (row["method"], row["split"], row["terms"]) == ("clogp", "test", 14)
    assert row["MAP"] > 50


def test_the_command_line_ranks_as_python_does_and_an_unknown_term_keeps_its_row(built):
    arguments = ("query", "cat", "qzxv", "--corpus", "farm", "--alpha", "0.3", "--format", "json")
    rows = json.loads(kindof(built.path, *arguments).stdout)
    expected = built.query("cat", "farm", alpha=0.3)
    assert [row["candidate"] for row in rows[:-3]] == list(expected["candidate"])
    assert [row["score"] for row in rows[:-3]] == pytest.approx(list(expected["score"]))
    assert [(row["term"], row["rank"]) for row in rows[-3:]] == [("qzxv", None)] * 3


def test_users_text_stays_text_in_csv_and_in_the_terminal(built):
    query = ("query", "--corpus", "farm", "-m", "clogp")
    as_csv = kindof(built.path, *query, "=1+1 cat", "--format", "csv").stdout
    rows = list(csv.DictReader(as_csv.splitlines()))
    assert (rows[0]["term"], rows[0]["rank"]) == ("'=1+1 cat", "1")
    printed = kindof(built.path, *query, "[bold]\x1b[2J cat").stdout
    assert "[bold]" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("query", "cat", "--corpus", "form"), "It has: farm"),
        (("query", "qzxv", "--corpus", "farm", "-m", "clogp"), "does not occur"),
        (("query", "cat", "--corpus", "farm", "--alpha", "nan"), "α must be"),
        (("build", "farm", "--method", "magic"), "lm-measure"),
        (("corpus", "add", "new", "absent.txt"), "absent.txt"),
    ],
)
def test_a_mistake_gets_a_message(built, arguments, message):
    assert message in kindof(built.path, *arguments, status=1).stderr


def test_the_help_loads_no_heavy_library():
    script = "import sys, kindof.app.cli.main;"
    script += "print([name for name in ('numpy', 'pandas', 'duckdb', 'streamlit') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_query_with_lm_measure_loads_neither_torch_nor_streamlit(built):
    script = "import sys; from kindof.app.api import *; Workspace(sys.argv[1]).query('cat', 'farm', 'lm-measure');"
    script += "print([name for name in ('torch', 'streamlit', 'nltk', 'dbos') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script, str(built.path)], text=True).strip() == "[]"


def test_predictions_are_imported_and_a_report_replaces_no_file(workspace, tmp_path):
    predictions = tmp_path / "theirs.txt"
    predictions.write_text("animal\n" * 14)
    kindof(workspace.path, "predictions", "add", "theirs", predictions, "--corpus", "farm", "--gold", "kinds")
    assert "theirs" in kindof(workspace.path, "evaluate", "farm", "--gold", "kinds").stdout

    selection = Selection(workspace, View(term="cat"))
    workspace.comparisons.save(selection.as_comparison("Cats", "They purr."))
    arguments = ("report", "Cats", "--output", tmp_path / "cats.html")
    kindof(workspace.path, *arguments)
    assert "They purr." in (tmp_path / "cats.html").read_text("utf-8")
    assert "--overwrite" in kindof(workspace.path, *arguments, status=1).stderr


def test_listing_the_runs_reports_the_damaged_ones(workspace, runs):
    (workspace.path / "runs" / runs["clogp"].id / "record.json").write_text("")
    (workspace.path / "runs" / runs["sdsn"].id / "tables.duckdb").write_text("")
    notices = kindof(workspace.path, "runs").stderr
    assert [run.id in notices for run in runs.values()] == [False, True, True]
