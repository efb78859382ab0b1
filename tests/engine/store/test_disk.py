import stat
from pathlib import Path

import pytest

from kindof.engine.store import disk


@pytest.fixture
def scanner(monkeypatch):
    """As on Windows, where the first renames fail while another program has the file open."""

    def hold_open_for(attempts):
        refusals = [PermissionError("Access is denied")] * attempts
        replace = Path.replace

        def refuse_at_first(source, target):
            if refusals:
                raise refusals.pop()
            return replace(source, target)

        monkeypatch.setattr(disk.sys, "platform", "win32")
        monkeypatch.setattr(disk.time, "sleep", lambda seconds: None)
        monkeypatch.setattr(Path, "replace", refuse_at_first)

    return hold_open_for


def test_a_file_is_replaced_once_a_scanner_lets_go(tmp_path, scanner):
    scanner(3)
    with disk.replacing(tmp_path / "list.csv") as draft:
        draft.write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"list.csv": "new"}


def test_a_file_that_stays_open_is_left_as_it_was(tmp_path, scanner):
    (tmp_path / "list.csv").write_text("old")
    scanner(100)
    with pytest.raises(PermissionError), disk.replacing(tmp_path / "list.csv") as draft:
        draft.write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"list.csv": "old"}


def test_drafts_lie_in_an_ordinary_folder_whose_rights_windows_passes_on(tmp_path):
    (tmp_path / "ordinary").mkdir()
    with disk.replacing(tmp_path / "list.csv") as draft:
        assert stat.S_IMODE(draft.parent.stat().st_mode) == stat.S_IMODE((tmp_path / "ordinary").stat().st_mode)
