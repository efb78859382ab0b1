"""Every table that can be downloaded stands alone. The fixture `downloads` holds the rules."""

import ast
from pathlib import Path

import pytest

from kindof.app.export.tables import file_name
from kindof.app.panels import board, evidence, sheets


@pytest.fixture(scope="module")
def measured(selection, metric_downloads):
    return metric_downloads(selection)


def test_every_table_of_metrics_names_its_run_metric_scorer_split_and_alpha(measured):
    for name, frame in measured.items():
        headings = {heading.casefold() for heading in frame}
        assert {"run", "α", "scorer", "split"} <= headings, name
        assert headings & {"metric", "map"}, name


def test_downloaded_figures_are_those_that_python_gives(built, measured):
    expected = built.evaluate("farm", "kinds", "clogp").iloc[0]
    row = measured["Leaderboard on kinds, test split"].set_index("Run").loc["ClogP"]
    assert row[["α", "MAP", "MAP 95% low", "MAP 95% high"]].tolist() == pytest.approx(
        expected[["alpha", "MAP", "MAP_low", "MAP_high"]].tolist(), abs=0.006
    )


def test_every_table_about_a_pair_names_its_run_and_alpha(selection, columns, clogp, downloads):
    panels = [
        evidence.why(selection, columns, "cat", "animal"),
        evidence.both_ways(columns, "cat", "the", selection.filters),
        evidence.kinds(clogp, "animal", selection.filters, 5),
    ]
    frames = downloads(panels, columns)
    assert len(frames) == 4
    for name, frame in frames.items():
        assert {"run", "α"} <= {heading.casefold() for heading in frame}, name


def test_no_module_has_a_downloadable_table_that_no_test_walks():
    walked = {"evidence", "frequency", "leaderboard", "sizes", "two_runs", "grades", "paper_tables"}
    found = set()
    for path in Path(board.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_table = isinstance(node, ast.Call) and ast.unparse(node.func) in ("table", "board.table")
            if is_table and not {"bare", "preview"} & {keyword.arg for keyword in node.keywords}:
                found.add(path.stem)
    assert found == walked


def test_a_sheet_has_one_value_in_each_field_and_leaves_terms_as_they_are():
    spread = sheets.compound("−1.5 ± 0.25", {">Mean": "−1.5", ">Deviation": "0.25"})
    rows = [["Ours"], ["1,000", "1,234", "45%", spread], ["+1", "", "7.5%", ""]]
    sheet = sheets.sheet(["Term", ">Count", ">Right", ">Figure"], rows)
    assert sheet["headings"] == ["Term", "Count", "Right (%)", "Mean", "Deviation", "Group"]
    assert sheet["rows"] == [["1,000", 1234, 45, -1.5, 0.25, "Ours"], ["+1", None, 7.5, None, None, "Ours"]]
    assert sheets.as_text(sheet, {})[1][0] == ["1,000", "1234", "45.0", "-1.5", "0.25", "Ours"]


def test_a_files_name_says_what_it_is_and_suits_any_file_system():
    assert file_name("Candidates for ../Café au lait?", ".csv") == "kindof-candidates-for-café-au-lait.csv"
    assert len(file_name("語" * 500, ".xlsx").encode()) <= 255
