"""`kindof reproduce`: the recipe, the grid and the claims."""

import json
import re

import numpy as np
import pytest

from kindof.app.api import KindofError
from kindof.engine.evaluation.published import nearest_in_size, quoted, task_of
from kindof.engine.evaluation.results import Scope
from kindof.jobs.reproduction.claims import Claim
from kindof.jobs.reproduction.recipe import read_recipe
from kindof.jobs.reproduction.systems import SYSTEMS

BENCHMARK = """
[[benchmarks]]
corpus = "farm"
text = "corpus.txt"
gold = "task"
semeval = "task"
fractions = [0.5]
vector_dims = [16]
sample_vector_dims = [8, 16]
example = "cat"
"""
PAIRS = """
[[pair_sets]]
name = "hyperlex-random"
train = "train.tsv"
validation = "pairs.tsv"
test = "pairs.tsv"
variants = ["SDSN"]

[[variants]]
name = "SDSN"
corpus = "farm"
seeds = 2
settings = {vector_dim = 16, vector_epochs = 2, mapping_dim = 8}
"""


@pytest.mark.slow
def test_a_recipe_gives_every_table_and_repeats_no_work(jobs_run_here, workspace, samples, tmp_path, downloads):
    (tmp_path / "corpus.txt").write_bytes((samples / "corpus.txt").read_bytes())
    for split, name in (("validation", "training"), ("test", "test")):
        rows = [line.split("\t", 1) for line in (samples / f"{split}.tsv").read_text().splitlines()]
        (tmp_path / f"task.{name}.data.txt").write_text("".join(f"{term}\tConcept\n" for term, _ in rows))
        (tmp_path / f"task.{name}.gold.txt").write_text("".join(f"{hypernyms}\n" for _, hypernyms in rows))
    (tmp_path / "pairs.tsv").write_text("cat\tanimal\t9.5\nanimal\tcat\t1\ncat\ttool\t0\naxe\ttool\t9\n")
    (tmp_path / "train.tsv").write_text("dog\tanimal\t9\nanimal\tdog\t1\nrake\ttool\t9.5\n")
    settings = "[settings]\ndim = 16\nepochs = 1\nbatch = 64\nvector_epochs = 2\nvector_sample = 0\ndive_steps = 20\n"
    (tmp_path / "recipe.toml").write_text(settings + BENCHMARK + PAIRS)
    own_runs = workspace.query("cat", "farm", ["lm-measure", "clogp"])["run"].tolist()

    tables, page = workspace.reproduce(tmp_path / "recipe.toml", tmp_path / "out")
    rows = [line.strip("| \n").split(" | ") for line in tables.read_text().splitlines() if line.startswith("| ")]
    table_2 = rows[: [row[0] for row in rows].index("Claim")]
    on_whole_corpus = {row[0]: row for row in table_2}  # its rows come last, and so replace the sample's
    assert {system.name for system in SYSTEMS} <= on_whole_corpus.keys()
    run = workspace.runs().query("corpus == 'farm' and method == 'lstm-measure'")["run"].item()
    official = workspace.evaluate("farm", "task", run, alpha=0, filters=SYSTEMS[1].filters)
    assert on_whole_corpus["LSTM"][1] == f"{official['MAP'][0]:.2f}"
    assert "M words)" not in tables.read_text()  # it is not the task that the paper reports on
    assert "0.660 (Rei" in tables.read_text()
    for title in ("Table 2", "claims", "Table 3", "Table 4", "Table 5", "Fig. 2", "MAP by corpus size"):
        assert title in page.read_text()
    panels = json.loads(re.search(r'id="data">(.*?)</script>', page.read_text())[1])["panels"]
    assert all("split" in frame for frame in downloads(panels, []).values())
    assert workspace.query("cat", "farm", ["lm-measure", "clogp"])["run"].tolist() == own_runs

    with pytest.raises(KindofError, match="exists"):
        workspace.reproduce(tmp_path / "recipe.toml", tmp_path / "out")
    jobs_run_here.clear()
    workspace.reproduce(tmp_path / "recipe.toml", tmp_path / "out", overwrite=True)
    assert jobs_run_here == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("note = ", "not valid TOML"),
        ("", "names no data"),
        (BENCHMARK + "colour = 1", "unknown key 'colour'"),
        (BENCHMARK.replace("[0.5]", "0.5"), "fractions must be of type list"),
        (BENCHMARK.replace('gold = "task"', ""), "lacks gold"),
        ("[settings]\nepoch = 1" + BENCHMARK, "no method has the setting 'epoch'"),
        (PAIRS.replace('["SDSN"]', '["other"]'), "called 'other'"),
    ],
)
def test_a_faulty_recipe_names_its_fault(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(KindofError, match=message):
        read_recipe(tmp_path / "recipe.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("colour = 1", "recipe.toml has the unknown key 'colour'. It takes: note, settings, benchmarks, corpora, "),
        ("note = 3", "recipe.toml: note must be of type str, not 3."),
        ("settings = 3", "recipe.toml: settings must be of type dict, not 3."),
        ("[corpora]", "recipe.toml: corpora must be of type list, not {}."),
        ("corpora = [1]", "recipe.toml, [[corpora]] must be a table of keys and values."),
        ("[[corpora]]\n[[variants]]", "recipe.toml, [[corpora]] lacks name, text."),
        ("[[corpora]]\nnmae = 'a'", "recipe.toml, [[corpora]] has the unknown key 'nmae'. It takes: name, text."),
        (BENCHMARK + "tokenised = 'no'", "recipe.toml, [[benchmarks]]: tokenised must be of type bool, not 'no'."),
        (
            BENCHMARK.replace("[0.5]", "['half']"),
            "recipe.toml, [[benchmarks]]: each item of fractions must be of type float, not 'half'.",
        ),
        (BENCHMARK + "leave_out = ['clogp']", "recipe.toml: leave_out takes adapt, apsyn, balapinc, "),
    ],
)
def test_a_fault_is_reported_with_its_file_and_its_place(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(KindofError, match="^" + re.escape(message)):
        read_recipe(tmp_path / "recipe.toml")


def test_a_fraction_may_be_written_as_a_whole_number(tmp_path):
    (tmp_path / "recipe.toml").write_text(BENCHMARK.replace("[0.5]", "[0.5, 1]"))
    assert read_recipe(tmp_path / "recipe.toml").benchmarks[0].fractions == [0.5, 1]


def test_a_recipe_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "a.toml").write_text(BENCHMARK)
    (tmp_path / "b.toml").write_text(BENCHMARK, "utf-16", newline="\r\n")
    assert read_recipe(tmp_path / "a.toml") == read_recipe(tmp_path / "b.toml")


@pytest.mark.parametrize(("shift", "verdict"), [(1, "held"), (0.1, "inconclusive"), (-1, "failed")])
def test_a_claim_is_judged_by_its_interval(shift, verdict):
    assert Claim.of("", "", np.tile([-2.0, 2.0], 50) + shift).verdict == verdict  # the standard error is 0.2


def test_published_figures_appear_only_for_their_own_benchmark(workspace, semeval):
    files = {
        "validation": "training.data",
        "validation_gold": "training.gold",
        "test": "test.data",
        "test_gold": "test.gold",
    }
    workspace.add_gold("songs", **{role: semeval / f"2B.music.{name}.txt" for role, name in files.items()})
    library = workspace.library
    songs = library.gold(library.resolve("golds", "songs"))
    kinds = library.gold(library.resolve("golds", "kinds"))
    assert (task_of(songs), task_of(kinds)) == ("2B", None)
    assert quoted(kinds, Scope()) == quoted(songs, Scope("validation", "concepts")) == []
    assert [figures.system for figures in quoted(songs, Scope())] == ["CRIM", "Most frequent"]
    assert nearest_in_size(quoted(songs, Scope("test", "concepts")), "ClogP", 11_000_000).figures["MAP"] == 6.99
