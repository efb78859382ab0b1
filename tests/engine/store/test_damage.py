"""Damaged work is named, spoils only what builds on it, and is mended by asking for it again."""

import json
import shutil

import numpy as np
import pytest
from scipy.sparse import csr_array

from kindof.app.api import KindofError, Workspace
from kindof.engine.errors import ArtifactError
from kindof.engine.methods import PAPER_METHODS
from kindof.engine.store import checksums, sparse
from kindof.engine.store.artifacts import Spec
from kindof.engine.store.store import Store
from kindof.engine.workspace import removal
from kindof.jobs.plans import builds


def flip_last_byte(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


HARMS = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "emptied": lambda path: path.write_bytes(b""),
    "garbage": lambda path: path.write_bytes(b"\xfe" * path.stat().st_size),
    "missing": lambda path: path.unlink(),
}
MODEL = Spec("models", "example", 1)


def ensure(store, spec=MODEL):
    return store.ensure(spec, lambda draft: {"size": (draft.folder / "weights").write_bytes(bytes(100_000))})


@pytest.mark.parametrize("harm", [*HARMS.values(), flip_last_byte], ids=[*HARMS, "one bit"])
@pytest.mark.parametrize("name", ["weights", "record.json"])
def test_asking_again_mends_any_file(tmp_path, name, harm):
    store = Store(tmp_path)
    harm(ensure(store).folder / name)
    assert not store.is_usable("models", MODEL.id)
    with pytest.raises(ArtifactError, match=f"models/{MODEL.id} .* again"):
        list(store.get("models", MODEL.id).folder.iterdir())
    assert (ensure(store).folder / "weights").read_bytes() == bytes(100_000)
    assert [model.facts for model in store.all("models")] == [{"size": 100_000}]


@pytest.mark.parametrize(
    "change",
    [
        lambda record: [],
        lambda record: None,
        lambda record: record | {"facts": {}},
        lambda record: {"spec": 1, "facts": {}, "created": 0},
        lambda record: {"spec": record["spec"], "facts": [], "created": 0},
        lambda record: {"spec": record["spec"], "facts": {"models": 3}, "created": 0},
        lambda record: {"spec": record["spec"], "facts": {}, "created": "today"},
        lambda record: {"spec": record["spec"] | {"maker": "another"}, "facts": {}, "created": 0},
    ],
)
def test_a_record_of_the_wrong_shape_is_not_listed(tmp_path, change):
    store = Store(tmp_path)
    path = ensure(store).folder / "record.json"
    assert len(store.all("models")) == 1
    path.write_text(json.dumps(change(json.loads(path.read_text()))))
    assert store.all("models") == []


def test_a_record_without_checksums_is_not_trusted(tmp_path):
    store = Store(tmp_path)
    path = ensure(store).folder / "record.json"
    record = json.loads(path.read_text())
    path.write_text(json.dumps({key: record[key] for key in ("spec", "facts", "created")}))
    assert store.unreadable("models") == [MODEL.id]


def test_a_large_file_is_read_once_for_each_change_whichever_process_asks(tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_CACHE", str(tmp_path / "cache"))
    store = Store(tmp_path / "workspace")
    model = store.ensure(MODEL, lambda draft: {"size": (draft.folder / "weights").write_bytes(bytes(5_000_000))})
    reads = []
    read_crc = checksums._read_crc
    monkeypatch.setattr(checksums, "_read_crc", lambda path: reads.append(path) or read_crc(path))

    def is_usable_in_a_new_process():
        checksums._crc.cache_clear()
        return store.is_usable("models", MODEL.id)

    assert is_usable_in_a_new_process()
    assert reads == []
    with (model.path / "weights").open("r+b") as file:
        file.seek(2_500_000)
        file.write(b"x")
    assert not is_usable_in_a_new_process()
    assert not is_usable_in_a_new_process()
    assert len(reads) == 1


@pytest.mark.parametrize("harm", HARMS)
def test_each_damaged_file_spoils_only_the_runs_that_need_it(workspace, runs, harm):
    model, vectors = runs["lm-measure"].model("language model"), runs["clogp"].model("vectors")
    spoils = {run.artifact.label: {name} for name, run in runs.items()}
    spoils |= {model.label: {"lm-measure"}, vectors.label: {"clogp", "sdsn"}}
    for label, spoilt in spoils.items():
        for path in list((workspace.path / label).iterdir()):
            content = path.read_bytes()
            HARMS[harm](path)
            found = {name: workspace.library.why_unusable(run.id) for name, run in runs.items()}
            assert {name for name in found if found[name]} == spoilt
            assert all(label.split("/")[1] in found[name] and "again" in found[name] for name in spoilt)
            path.write_bytes(content)


def test_a_mended_model_is_not_mixed_with_what_was_built_on_the_old_one(jobs_run_here, workspace, runs, quick):
    library, gold_id = workspace.library, workspace.library.resolve("golds", "kinds")
    expected, old = workspace.query("cat", "farm", "clogp"), library.evaluation(runs["clogp"].id, gold_id)
    HARMS["garbage"](workspace.path / runs["clogp"].model("vectors").label / "tables.duckdb")
    with pytest.raises(KindofError, match=r"SDSN cannot be used.*Build it again"):
        workspace.query("cat", "farm", "sdsn")
    assert workspace.query("cat", "farm", "lm-measure")["rank"].notna().all()

    workspace.carry_out(builds.repair(library, runs["clogp"].artifact))
    assert workspace.query("cat", "farm", "clogp").equals(expected)
    assert library.evaluation(runs["clogp"].id, gold_id).artifact.created > old.artifact.created
    assert "out of date" in library.why_unusable(runs["sdsn"].id)
    plan = builds.build(library, runs["sdsn"].corpus.id, PAPER_METHODS, gold_id, quick)
    assert [job.title for job in plan.jobs] == ["SDSN on farm"]


def test_a_damaged_evaluation_changes_no_list_and_is_made_again(jobs_run_here, workspace, runs):
    library, gold_id = workspace.library, workspace.library.resolve("golds", "kinds")
    lists, figures = workspace.query("cat", "farm", "clogp"), workspace.evaluate("farm", "kinds", "clogp")
    HARMS["truncated"](library.evaluation(runs["clogp"].id, gold_id).artifact.folder / "tables.duckdb")
    assert library.evaluation(runs["clogp"].id, gold_id) is None
    assert workspace.query("cat", "farm", "clogp").equals(lists)
    assert workspace.evaluate("farm", "kinds", "clogp").equals(figures)


def test_a_corpus_is_checked_whole_before_training_and_adding_it_again_keeps_its_runs(
    jobs_run_here, workspace, corpus, samples
):
    expected = workspace.query("cat", "farm", "clogp")
    flip_last_byte(workspace.path / corpus.artifact.label / "tokens.npy")
    with pytest.raises(KindofError, match=r"tokens\.npy has changed\. Add it again"):
        workspace.build("farm", "head-words")
    workspace.add_corpus("farm", samples / "corpus.txt")
    assert workspace.query("cat", "farm", "clogp").equals(expected)


def test_a_run_with_no_record_keeps_its_model_and_alpha_until_the_leftovers_are_deleted(workspace, runs):
    library, folder = workspace.library, workspace.path / runs["lm-measure"].artifact.label
    workspace.save_alpha("farm", "lm-measure", 0.2)
    HARMS["emptied"](folder / "record.json")
    removal.remove(library, runs["clogp"].id, {})
    assert library.store.is_usable("models", runs["lm-measure"].model("language model").id)
    assert folder.exists() and library.catalog.entries("alphas") == {folder.name: 0.2}
    assert removal.plan_removal(library, None, {}).damaged == [folder]
    removal.remove(library, None, {})
    assert not folder.exists() and library.catalog.entries("alphas") == {}
    assert list(workspace.runs()["method"]) == ["sdsn"]


def test_a_run_that_is_deleted_under_a_reader_says_so(workspace, runs):
    run = workspace.library.run(runs["lm-measure"].id)
    run.scorer  # noqa: B018
    removal.remove(Workspace(workspace.path).library, run.id, {})
    with pytest.raises(KindofError, match=f"runs/{run.id} is missing"):
        run.score("cat")


def test_the_name_of_a_corpus_whose_folder_is_gone_is_free_again(workspace, corpus, runs):
    shutil.rmtree(workspace.path / corpus.artifact.label)
    assert f"corpora/{corpus.id} is missing" in workspace.library.why_unusable(runs["clogp"].id)
    other = workspace.library.store.ensure(Spec("corpora", "example", 1), lambda draft: {})
    workspace.library.register("corpora", "farm", lambda: other)
    assert workspace.library.names("corpora") == {"farm": other.id}


@pytest.mark.parametrize("column", [-1, 2])
def test_a_sparse_matrix_with_a_column_outside_it_is_refused(tmp_path, column):
    sparse.write(tmp_path, "counts", [csr_array(np.eye(2))])
    np.array([0, column], "<i4").tofile(tmp_path / "counts.columns")
    with pytest.raises(KindofError, match="damaged"):
        sparse.load(tmp_path, "counts")


def test_damage_in_the_middle_of_a_file_stops_a_query_that_had_answered(workspace, corpus):
    assert workspace.query("cat", "farm", "clogp")["rank"].notna().all()
    tokens = workspace.path / corpus.artifact.label / "tokens.npy"
    assert tokens.stat().st_size > 110_000
    with tokens.open("r+b") as file:
        file.seek(100_000)
        file.write(bytes(4096))
    for reader in (workspace, Workspace(workspace.path)):
        with pytest.raises(KindofError, match=r"tokens\.npy has changed"):
            reader.query("cat", "farm", "clogp")
