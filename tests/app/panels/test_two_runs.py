"""A worked example: imported systems whose answers are known, on the 14 test terms of the sample gold set."""

import shutil

import pytest

from kindof.app.api import Workspace
from kindof.app.panels.two_runs import two_runs
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.evaluation.results import Scope


@pytest.fixture(scope="module")
def systems(built, samples, tmp_path_factory):
    """The system Oracle answers each term with its first gold hypernym. Parrot always answers "animal"."""
    folder = tmp_path_factory.mktemp("systems")
    workspace = Workspace(shutil.copytree(built.path, folder / "copy"), progress=False)
    hypernyms = [line.split("\t")[1] for line in (samples / "test.tsv").read_text().splitlines()]
    for name, answers in {"Oracle": hypernyms, "Parrot": ["animal"] * len(hypernyms)}.items():
        (folder / name).write_text("\n".join(answers) + "\n")
        workspace.add_predictions(name, folder / name, corpus="farm", gold="kinds")

    run_ids = workspace.runs().set_index("method")["run"][["Oracle", "Parrot"]].tolist()
    selection = Selection(workspace, View(runs=run_ids))
    return selection.evaluated(selection.columns)


def test_the_better_run_is_named_whichever_comes_first(systems):
    # Parrot is right for the 4 animals and wrong for the other 10 terms: 10 / 14 is 71.43%.
    for pair, expected in ((systems, ["+71.43", "10", "4", "0"]), (systems[::-1], ["−71.43", "0", "4", "10"])):
        conclusion, test, _, _ = two_runs(pair, Scope(), "P@1")
        ((difference, _, p_value, *counts),) = test["rows"]
        assert conclusion["text"].startswith("Oracle beats Parrot by 71.43 P@1 (")
        assert [difference, *counts] == expected
        assert float(p_value) == pytest.approx(2 / 2**10, abs=0.002)  # the chance of 10 equal signs


def test_a_run_does_not_beat_itself(systems):
    conclusion, test, _, disagreements = two_runs([systems[0], systems[0]], Scope(), "MAP")
    assert conclusion["text"].startswith("These terms do not show that either is better in MAP (")
    assert test["rows"] == [["+0.00", "0.00 to 0.00", "1.000", "0", "14", "0"]]
    assert disagreements["rows"] == []


def test_what_only_one_run_finds_is_listed_by_hypernym_and_by_term(systems):
    _, _, found_only, disagreements = two_runs(systems, Scope(), "P@1")
    by_oracle, by_parrot = found_only["panels"]
    assert [row[:2] for row in by_oracle["rows"]] == [["fruit", "4"], ["tool", "3"], ["vehicle", "3"]]
    assert by_parrot["rows"] == []

    cells_by_term = {link["text"]: cells for link, *cells in disagreements["rows"]}
    assert len(cells_by_term) == 10
    assert cells_by_term["pear"] == ["100", "0", "fruit (1)", "nothing in the top 15"]
