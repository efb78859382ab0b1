import io

import pandas as pd
import pytest

from kindof.app.export import tables
from kindof.engine.errors import KindofError
from kindof.engine.reading.formula_guard import unguard


def test_formulas_stay_text_in_a_workbook():
    frame = pd.DataFrame({"term": ["=1+1", "{=A1}", "http://a.test", "NA"], "{=B1}": [-1.5, 0, 1, 2]})
    assert pd.read_excel(io.BytesIO(tables.to_excel(frame)), engine="calamine", keep_default_na=False).equals(frame)


def test_formulas_stay_text_in_the_headings_and_cells_of_csv():
    frame = pd.DataFrame({"=cost": ["@x", "-3", "-ase"], "score": [-1.5, 0, 1]})
    assert tables.to_csv(frame) == "'=cost,score\n'@x,-1.5\n-3,0.0\n'-ase,1.0\n"


@pytest.mark.parametrize(
    ("text", "written"),
    [("=x", "'=x"), ("'=x", "''=x"), ("''-ase", "'''-ase"), ("'tis", "'tis"), ("-5", "-5"), ("'-5", "'-5"), ("'", "'")],
)
def test_the_guard_against_formulas_can_be_undone(text, written):
    assert tables.to_csv(pd.DataFrame({"term": [text]})) == f"term\n{written}\n"
    assert unguard(written) == text


def test_python_callers_are_told_of_their_own_argument(tmp_path):
    with pytest.raises(KindofError, match=r"pass overwrite=True\.$"):
        tables.check_free([tmp_path], overwrite=False)


def test_markup_stays_text_in_markdown_and_latex():
    content = (["Run", "MAP"], [[r"a|b_\input{x} 5%", "1.00"]], "A & B")
    assert r"| a\|b\_\\input{x} 5% | 1.00 |" in tables.to_markdown(*content)
    assert r"a\textbar{}b\_\textbackslash{}input\{x\} 5\% & 1.00 \\" in tables.to_latex(*content)
