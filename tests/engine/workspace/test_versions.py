import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from kindof.app.api import KindofError, Workspace
from kindof.app.cli.main import cli
from kindof.engine.runs.run import voter_ids
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.names import Names
from kindof.jobs.plans import builds

FILLER = "".join(f"Filler line number {n} is here. The kiln is hot.\n" for n in range(150))
POTTERY = "<h1>Pots</h1><p>Clay dries. A <b>glaze</b> goes on.</p><dl><dt>slip</dt><dd>runny clay. It binds.</dd></dl>"


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write_file


@pytest.fixture
def notes(tmp_path, write):
    """A workspace with the corpus "notes", whose file is gone."""
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("notes", write("old.txt", FILLER), subject="pottery")
    (tmp_path / "old.txt").unlink()
    return workspace


def opened(workspace, name):
    return workspace.library.corpus(workspace.id_of("corpora", name))


def rows(corpus, table):
    return list(zip(*tables.read(corpus.artifact.folder, f"FROM {table}").values(), strict=True))


@pytest.mark.parametrize("options", [{}, {"tokenised": True}, {"keep_repeats": True}])
def test_extending_gives_the_corpus_that_one_import_would(tmp_path, write, options):
    files = [
        write("a.txt", FILLER + "We saw dna.\nThanks\u00a0all. Bye.\nWe saw dna."),
        write("b.html", POTTERY),
        write("c.txt", "Its DNA is old DNA.\nThe kiln is hot.\nWe saw dna.\nThanks\u00a0all. Bye."),
        write("d.html", POTTERY.replace("slip", "grog").replace("glaze", "lustre")),
    ]
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("whole", *files, **options)
    workspace.add_corpus("grown", *files[:2], **options)
    for file in files[2:]:
        workspace.extend_corpus("grown", file)

    whole, grown = opened(workspace, "whole"), opened(workspace, "grown")
    assert grown.artifact.facts == whole.artifact.facts
    assert grown.artifact.facts["entries"] == 2
    assert grown.tokenised == whole.tokenised
    assert np.array_equal(grown.tokens, whole.tokens)
    for table in ("vocabulary", "sentences", "entries", "emphasis", "defining_sentences"):
        assert rows(grown, table) == rows(whole, table)
    assert workspace.extend_corpus("grown", *files)["new_passages"] == 0


def test_the_same_files_again_do_no_harm_and_a_changed_one_adds_its_new_passages(notes, write):
    first_id = notes.id_of("corpora", "notes")
    assert notes.extend_corpus("notes", write("new.txt", "Clay dries."))["version"] == 2
    names = notes.names("corpora")
    assert list(names) == ["notes-v1", "notes"]
    assert names["notes-v1"] == first_id
    assert opened(notes, "notes").subject == "pottery"

    assert notes.extend_corpus("notes", write("new.txt", "Clay dries."))["summary"].startswith("Nothing was added")
    notes.add_corpus("notes", write("old.txt", FILLER), subject="pottery")
    assert notes.names("corpora") == names
    assert len(notes.library.store.ids("corpora")) == 2

    changed = notes.extend_corpus("notes", write("new.txt", "Clay dries.\nGlaze melts."))
    assert changed["new_passages"] == 1
    assert "other text from “new.txt”" in changed["summary"]
    with pytest.raises(KindofError, match=r"earlier version\. Extend 'notes'"):
        notes.extend_corpus("notes-v1", write("new.txt", "More."))


def test_a_corpus_of_the_first_format_skips_passages_whose_sentences_it_has(tmp_path, write):
    with zipfile.ZipFile(Path(__file__).parents[2] / "fixtures" / "format-1.zip") as archive:
        archive.extractall(tmp_path / "old")
    workspace = Workspace(next((tmp_path / "old").rglob("workspace.json")).parent, progress=False)
    name = next(iter(workspace.names("corpora")))
    sentences = [row[3] for row in rows(opened(workspace, name), "sentences")]
    assert workspace.left_out(name).empty

    for addition in ("Clay dries.", "Glaze melts."):
        facts = workspace.extend_corpus(name, write("new.txt", f"{sentences[0]} {sentences[1]}\n{addition}"))
        assert facts["new_passages"] == 1
    assert facts["sentences"] == len(sentences) + 2


def test_the_files_left_out_stay_listed_until_they_are_read(tmp_path, write):
    def command(*words):
        arguments = ["corpus", *map(str, words), "--workspace", str(tmp_path / "workspace")]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout

    (tmp_path / "files").mkdir()
    write("files/a.txt", FILLER)
    for number in range(22):
        (tmp_path / "files" / f"page, {number:02}.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    added = command("add", "notes", tmp_path / "files")
    assert "Left out 22 files:\n  page, 00.txt: " in added
    assert added.endswith("and 2 more. To list them all, run: kindof corpus left-out notes\n")

    (tmp_path / "late.docx").write_bytes(b"\0")
    assert "late.docx" in command("extend", "notes", write("page, 00.txt", "Clay dries."), tmp_path / "late.docx")
    names = [file["name"] for file in json.loads(command("left-out", "notes", "--format", "json"))]
    assert names == [*(f"page, {number:02}.txt" for number in range(1, 22)), "late.docx"]


def test_extensions_at_once_all_arrive(notes, write):
    files = [write(f"{word}.txt", f"The {word} dries.") for word in ("jug", "vase")]
    with ThreadPoolExecutor(3) as pool:
        list(
            pool.map(
                lambda file: Workspace(notes.path, progress=False).extend_corpus("notes", file), [*files, files[0]]
            )
        )
    assert opened(notes, "notes").count(["jug", "vase"]).tolist() == [1, 1]
    assert list(notes.names("corpora")) == ["notes-v1", "notes-v2", "notes"]


def test_an_extension_that_stops_before_the_name_moves_can_be_repeated(notes, write, monkeypatch):
    first_id = notes.id_of("corpora", "notes")
    move_name = Names.move_name

    def stop_at_the_last_step(library, kind, name, artifact_id):
        if name == "notes":
            raise KeyboardInterrupt
        move_name(library, kind, name, artifact_id)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Names, "move_name", stop_at_the_last_step)
        notes.extend_corpus("notes", write("new.txt", "Clay dries."))
    assert notes.id_of("corpora", "notes") == first_id
    notes.extend_corpus("notes", write("new.txt", "Clay dries."))
    assert list(notes.names("corpora")) == ["notes-v1", "notes"]
    assert len(notes.library.store.ids("corpora")) == 2


def test_each_version_has_its_own_samples_and_deleting_the_newest_undoes_it(notes, write):
    sample = notes.sample_corpus("notes", 0.9)
    before = notes.names("corpora")
    with pytest.raises(KindofError, match="is a sample"):
        notes.extend_corpus(sample, write("new.html", POTTERY))

    notes.extend_corpus("notes", write("new.html", POTTERY))
    assert notes.id_of("corpora", "notes-v1-90%") == before[sample]
    assert notes.sample_corpus("notes", 0.9) == sample
    assert [row[0] for row in rows(opened(notes, sample), "entries")] == ["slip"]
    assert notes.extendable_corpora() == ["notes"]

    newest_id = notes.id_of("corpora", "notes")
    assert notes.disk.preview_deletion(newest_id).restored_version == "notes-v1"
    notes.disk.delete(newest_id)
    assert notes.names("corpora").items() >= before.items()
    assert "notes-v1" not in notes.names("corpora")


@pytest.mark.slow
def test_a_rebuild_keeps_settings_gold_set_and_saved_alpha(tmp_path, samples, write, jobs_run_here):
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv")
    workspace.build("farm", "clogp", gold="kinds", settings={"vector_dim": 12, "vector_sample": 0})
    (old_id,) = workspace.runs()["run"]
    workspace.library.save_alpha(workspace.library.run(old_id), 0.3)
    alphas = workspace.alphas("farm")
    answers = workspace.query("dog", corpus="farm")

    workspace.extend_corpus("farm", write("new.txt", "The yak runs in the field."))
    with pytest.raises(KindofError, match=r"Ask 'farm-v1'.*kindof corpus rebuild farm"):
        workspace.query("dog", corpus="farm")
    assert workspace.query("dog", corpus="farm-v1")["candidate"].equals(answers["candidate"])
    assert workspace.chooser().corpus().id == workspace.id_of("corpora", "farm-v1")

    workspace.extend_corpus("farm", write("new.txt", "The elk runs in the field."))
    (new_id,) = workspace.rebuild("farm")["run"]
    assert workspace.library.run(new_id).artifact.spec.settings == workspace.library.run(old_id).artifact.spec.settings
    assert workspace.current_gold("farm") == "kinds"
    assert workspace.library.evaluation(new_id, workspace.id_of("golds", "kinds"))
    assert workspace.alphas("farm").equals(alphas)
    assert workspace.rebuild("farm").empty

    workspace.disk.delete(workspace.id_of("corpora", "farm-v1"))
    assert set(workspace.query("dog", corpus="farm")["run"]) == {new_id}


@pytest.mark.slow
def test_every_method_is_rebuilt_on_voters_of_the_new_version(everything, all_runs, tmp_path, write):
    workspace = Workspace(shutil.copytree(everything.path, tmp_path / "copy"), progress=False)
    workspace.extend_corpus("farm", write("new.txt", "The yak runs in the field."))
    corpus_id = workspace.id_of("corpora", "farm")
    plan = builds.rebuild(workspace.library, corpus_id)

    specs = {spec.id: spec for spec in (Spec(**job.stages[0].arguments["spec"]) for job in plan.jobs)}
    assert {specs[run_id].maker for run_id in plan.run_ids} == set(all_runs)
    for spec in specs.values():
        assert spec.inputs["corpus"] == corpus_id
        assert set(voter_ids(spec).values()) <= set(specs)
    for spec in map(specs.get, plan.run_ids):
        old = all_runs[spec.maker].artifact.spec
        assert (spec.settings, spec.inputs.get("gold")) == (old.settings, old.inputs.get("gold"))
