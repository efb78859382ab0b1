from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from kindof.app.cli.text_table import table_lines


def test_columns_line_up_on_a_terminal():
    lines = table_lines(["term", "n"], [["猫科", "1"], ["cafe\u0301s", "22"]], width=80)
    assert lines == ["", " term    n", " ──────────", " 猫科    1", " cafe\u0301s   22", ""]


def test_only_the_wide_column_is_folded_and_at_spaces():
    lines = table_lines(["term", "definition"], [["cat", "a small animal\nthat purrs"]], width=18)
    assert lines[3:] == [" cat    a small", "        animal", "        that purrs", ""]


@given(st.text("ab é猫\n", max_size=60), st.integers(1, 30))
def test_folding_loses_no_letter_and_keeps_within_the_width(cell, width):
    _, _, _, *lines = table_lines([""], [[cell]], width)
    assert "".join("".join(lines).split()) == "".join(cell.split())
    assert max(map(cell_len, lines)) <= max(width, 3)  # the margin and one wide character
