import pytest

from kindof.app.api import KindofError, score
from kindof.engine.evaluation.metrics import METRICS


@pytest.mark.parametrize("task", ["2A.medical", "2B.music"])
def test_an_imported_system_gets_the_figures_of_its_file(workspace, semeval, task):
    files = {
        "validation": "training.data",
        "validation_gold": "training.gold",
        "test": "test.data",
        "test_gold": "test.gold",
    }
    workspace.add_gold("task", **{role: semeval / f"{task}.{part}.txt" for role, part in files.items()})
    predictions = semeval / "scorer-cases" / f"{task}.untidy.txt"
    workspace.add_predictions("theirs", predictions, corpus="farm", gold="task")
    row, expected = (
        workspace.evaluate("farm", "task", "theirs").iloc[0],
        score(semeval / f"{task}.test.gold.txt", predictions),
    )
    assert list(row[list(METRICS)]) == pytest.approx([expected[name] for name in METRICS])


def test_its_lists_are_not_filtered_and_its_name_is_not_reused(workspace, tmp_path):
    (tmp_path / "theirs.txt").write_text("the\tAnimals\tunicorn\n" + "\n" * 13)
    workspace.add_predictions("theirs", tmp_path / "theirs.txt", corpus="farm", gold="kinds")
    assert list(workspace.query("unicorn", "farm", "theirs")["candidate"].str.lower()) == ["the", "animals", "unicorn"]
    (tmp_path / "theirs.txt").write_text("beast\n" * 14)
    with pytest.raises(KindofError, match="already called"):
        workspace.add_predictions("theirs", tmp_path / "theirs.txt", corpus="farm", gold="kinds")
    (tmp_path / "short.txt").write_text("beast\n")
    with pytest.raises(KindofError, match="1 lines but the split has 14"):
        workspace.add_predictions("short", tmp_path / "short.txt", corpus="farm", gold="kinds")
