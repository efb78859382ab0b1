import os
import subprocess
import sys
import time

import duckdb
import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Spec
from kindof.engine.store.freshness import Fresh
from kindof.engine.store.store import Store
from kindof.engine.workspace import removal

SPEC = Spec("models", "example", 1, settings={"size": 1})


def test_work_is_made_once_and_half_made_work_is_never_listed(tmp_path):
    store, calls = Store(tmp_path), []

    def fail(draft):
        (draft.folder / "half").write_text("x")
        raise RuntimeError

    with pytest.raises(RuntimeError):
        store.ensure(SPEC, fail)
    assert store.all("models") == []
    made = [store.ensure(SPEC, lambda draft: calls.append(1) or {}) for _ in range(2)]
    assert calls == [1]
    assert [path.name for path in made[1].folder.iterdir()] == ["record.json"]


def test_what_killed_processes_left_is_cleared_but_for_checkpoints_and_live_work(tmp_path):
    store, unfinished = Store(tmp_path), tmp_path / "unfinished"
    store.create()
    for name in ("import-1/spelled", "import-1.lock", "a/draft/half", "a.lock", "b/draft/half", "b/checkpoint"):
        (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
        (unfinished / name).touch()

    def outer(draft):
        (draft.folder / "live").touch()
        store.ensure(SPEC, lambda draft: {})
        return {}

    assert (store.ensure(Spec("runs", "example", 1), outer).folder / "live").exists()
    assert sorted(unfinished.rglob("*")) == [unfinished / "b", unfinished / "b" / "checkpoint"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("workspace.json", '{"format": 99}', "format 99"),
        *(("workspace.json", text, "is damaged") for text in ("", "[]", '{"version": 2}', '{"format": "1"}')),
        ("models", "my own", "not a workspace"),
    ],
)
def test_a_folder_that_this_release_cannot_use_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(KindofError, match=message):
        Workspace(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_links_and_paths_in_someone_elses_workspace_lead_nowhere(workspace, runs, tmp_path):
    library, run, outside = workspace.library, runs["clogp"].artifact, tmp_path / "outside"
    (workspace.path / run.label).rename(outside)
    (outside / "draft").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in outside.iterdir()}
    for link in (run.label, f"unfinished/{SPEC.id}"):
        (workspace.path / link).symlink_to(outside)
    (workspace.path / "unfinished" / "checkpoints").mkdir()
    (workspace.path / "unfinished" / "checkpoints" / "weights").symlink_to(outside / "record.json")
    tables_file = workspace.path / runs["sdsn"].artifact.label / "tables.duckdb"
    tables_file.symlink_to(tables_file.rename(tmp_path / "same.duckdb"))
    library.catalog.put("corpora", "outside", "../../outside")

    assert list(library.names("corpora")) == ["farm"]
    assert "is missing" in library.why_unusable(run.id)
    assert "is a link" in library.why_unusable(runs["sdsn"].id)
    library.store.ensure(SPEC, lambda draft: {})
    assert list(library.store.unfinished.folder.iterdir()) == []
    removal.remove(library, None, {})
    assert {path: path.is_file() and path.read_bytes() for path in outside.iterdir()} == before
    (workspace.path / "lists").symlink_to(outside)
    with pytest.raises(KindofError, match="lists is a link"):
        Workspace(workspace.path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_write_that_finds_no_room_says_so_and_changes_nothing(workspace, samples, tmp_path):
    import resource

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    workspace.export_matrix("farm", tmp_path / "m.npy", terms=slice(2))
    writes = [
        lambda: workspace.add_corpus("again", samples / "corpus.txt", subject="farming"),
        lambda: workspace.export_matrix("farm", tmp_path / "m.npy", overwrite=True),
        lambda: workspace.save_alpha("farm", "clogp", 0.2),
    ]
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for write in writes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            with pytest.raises(KindofError, match=r"disk (is full|has room)"):
                write()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


def test_a_copied_workspace_gives_the_same_answers_and_holds_no_path(built, workspace, samples):
    assert workspace.query("cat", "farm").equals(built.query("cat", "farm"))
    for path in filter(lambda path: path.is_file(), workspace.path.rglob("*")):
        assert not any(str(folder).encode() in path.read_bytes() for folder in (built.path, samples))


@pytest.mark.parametrize("name", ["plain", "who's there?"])
def test_a_stored_view_cannot_read_local_files(tmp_path, name):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / name).mkdir()
    with tables.writing(tmp_path / name) as writer:
        writer.execute(f"CREATE VIEW vocabulary AS FROM read_text('{tmp_path / 'private.txt'}')")
    with pytest.raises(KindofError, match="disabled"):
        tables.read(tmp_path / name, "FROM vocabulary")


def test_a_stored_view_loads_no_extension(tmp_path):
    with duckdb.connect(tmp_path / tables.FILE_NAME) as connection:
        connection.execute("CREATE VIEW vocabulary AS SELECT current_setting('autoload_known_extensions') AS loads")
    assert tables.read(tmp_path, "FROM vocabulary")["loads"].tolist() == [False]


def test_a_name_is_never_replaced(workspace, samples, tmp_path):
    before = workspace.library.names("corpora")
    workspace.add_corpus("farm", samples / "corpus.txt")
    (tmp_path / "other.txt").write_text((samples / "corpus.txt").read_text().replace("cat", "lynx"))
    with pytest.raises(KindofError, match="already called 'farm'"):
        workspace.add_corpus("farm", tmp_path / "other.txt")
    assert workspace.library.names("corpora") == before
    assert len(workspace.library.store.all("corpora")) == 1


def test_what_is_kept_of_a_file_is_dropped_when_it_changes_even_within_one_tick(tmp_path):
    path, reads = tmp_path / "file", []
    fresh = Fresh(path, lambda: reads.append(1) or path.read_text())

    def write(text, changed):
        path.write_text(text)
        os.utime(path, (changed, changed))

    write("old", 1000)
    assert (fresh(), fresh(), len(reads)) == ("old", "old", 1)
    write("new", now := time.time())
    assert fresh() == "new"
    write("newer", now)
    assert fresh() == "newer"


@pytest.mark.parametrize("read_only", [True, False])
def test_a_run_that_is_open_in_the_same_python_still_answers(built, workspace, runs, read_only):
    with duckdb.connect(workspace.path / runs["lm-measure"].artifact.label / tables.FILE_NAME, read_only=read_only):
        assert workspace.query("cat", "farm", "lm-measure").equals(built.query("cat", "farm", "lm-measure"))


def test_a_run_that_another_program_has_locked_still_answers(built, workspace, runs):
    path = workspace.path / runs["lm-measure"].artifact.label / tables.FILE_NAME
    script = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert workspace.query("cat", "farm", "lm-measure").equals(built.query("cat", "farm", "lm-measure"))
    assert workspace.library.why_unusable(runs["lm-measure"].id) == ""


@pytest.mark.skipif(sys.platform == "win32", reason="allows no such name")
def test_a_path_may_hold_the_marks_of_a_url_or_a_pattern(samples, tmp_path, monkeypatch):
    folder = tmp_path / "why? [100%25] #1*"
    monkeypatch.setenv("KINDOF_STATE", str(folder / "state"))
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build("farm", "head-words")
    assert workspace.query("old hammer", "farm")["candidate"][0] == "hammer"
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.skipif(sys.platform == "win32", reason="has other permissions")
def test_a_new_workspace_is_private_and_a_folder_made_for_one_keeps_its_permissions(tmp_path):
    (tmp_path / "team's").mkdir()
    (tmp_path / "team's").chmod(0o750)
    for name, mode in {"new": 0o700, "team's": 0o750}.items():
        Store(tmp_path / name).create()
        assert (tmp_path / name).stat().st_mode & 0o777 == mode
