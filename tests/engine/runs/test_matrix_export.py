import duckdb
import numpy as np
import pytest

from kindof.engine.errors import KindofError
from kindof.engine.runs import matrix_export


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(matrix_export, "_CELLS", 500)


def test_the_array_holds_every_terms_raw_scores(built, runs, tmp_path):
    run = runs["lm-measure"]
    shape = built.export_matrix("farm", tmp_path / "m.npy")
    terms, candidates = ((tmp_path / f"m.{axis}.txt").read_text().splitlines() for axis in ("terms", "candidates"))
    matrix = np.load(tmp_path / "m.npy")
    assert matrix.shape == shape == (len(terms), len(candidates))
    assert candidates == run.candidates.candidate.tolist()
    assert "." not in terms
    for term in ("the", "cat", "hammer", "zebra"):
        np.testing.assert_allclose(matrix[terms.index(term)], run.score(term).raw, atol=1e-4)


@pytest.mark.parametrize("terms", [slice(3, 70), ["Cat", "plum"]])
def test_a_block_in_parquet_equals_the_sql_view(built, runs, tmp_path, terms):
    shape = built.export_matrix("farm", tmp_path / "m.parquet", terms=terms, candidates=slice(5, 40))
    with duckdb.connect() as sql:
        sql.execute(f"ATTACH '{runs['lm-measure'].artifact.folder / 'tables.duckdb'}' AS run (READ_ONLY); USE run")
        joined = f"'{tmp_path / 'm.parquet'}' AS file JOIN lm_measure AS view USING (term, candidate)"
        [(cells, error)] = sql.sql(f"SELECT count(*), max(abs(file.score - view.score)) FROM {joined}").fetchall()
    assert shape == (2 if isinstance(terms, list) else 67, 35)
    assert cells == shape[0] * shape[1]
    assert error < 1e-4


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("m.csv", {}, "parquet or .npy"),
        ("m.npy", {"method": "clogp"}, "no matrix"),
        ("m.npy", {"terms": ["unicorn"]}, "no term 'unicorn'"),
        ("m.npy", {"candidates": slice(9, 9)}, "selects none"),
        ("taken.npy", {}, "exists"),
    ],
)
def test_a_refused_export_leaves_nothing(built, tmp_path, name, options, message):
    (tmp_path / "taken.terms.txt").write_text("mine")
    with pytest.raises(KindofError, match=message):
        built.export_matrix("farm", tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
