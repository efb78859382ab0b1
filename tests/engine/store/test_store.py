import json
import os
import time

import duckdb
import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Spec, Store
from kindof.engine.store.freshness import Fresh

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


def test_a_workspace_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "workspace.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(KindofError, match="format 99"):
        Workspace(tmp_path)


def test_a_copied_workspace_gives_the_same_answers_and_holds_no_path(built, workspace, samples):
    assert workspace.query("cat", "farm").equals(built.query("cat", "farm"))
    for path in filter(lambda path: path.is_file(), workspace.path.rglob("*")):
        assert not any(str(folder).encode() in path.read_bytes() for folder in (built.path, samples))


def test_a_stored_view_cannot_read_local_files(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    with duckdb.connect(tmp_path / tables.FILE_NAME) as connection:
        connection.execute(f"CREATE VIEW vocabulary AS FROM read_text('{tmp_path / 'private.txt'}')")
    with pytest.raises(KindofError, match="disabled"):
        tables.read(tmp_path, "FROM vocabulary")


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
