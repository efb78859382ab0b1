"""Getting a model from the hub, and keeping one copy of it for all workspaces."""

import shutil
import socket
import time

import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.models.pretrained import hub, model_copies
from kindof.engine.progress import silent
from kindof.engine.store import shared_files

WEIGHTS = "model.safetensors"


@pytest.fixture
def two(tiny_model, tmp_path, monkeypatch):
    """Two workspaces, each with the same model."""
    monkeypatch.setenv("KINDOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(shared_files, "_LARGE_BYTES", (tiny_model / WEIGHTS).stat().st_size)
    workspaces = [Workspace(tmp_path / name, progress=False) for name in ("first", "second")]
    return [(workspace, model_copies.import_folder(workspace.library.store, tiny_model)) for workspace in workspaces]


def test_workspaces_share_one_copy_until_the_last_is_deleted_and_still_move_whole(two, tiny_model, tmp_path):
    (first, model), (second, same) = two
    size = (tiny_model / WEIGHTS).stat().st_size
    assert (model.folder / WEIGHTS).samefile(same.folder / WEIGHTS)
    assert first.disk.shared_size() == size
    assert first.disk.preview_deletion(model.id).size == first.disk.items()[0].size - size

    shutil.unpack_archive(
        shutil.make_archive(tmp_path / "packed", "tar", first.path), tmp_path / "moved", filter="data"
    )
    first.disk.delete(model.id)
    assert second.disk.preview_deletion(model.id).size > size
    second.disk.delete(model.id)
    assert list((tmp_path / "cache" / "models").iterdir()) == []
    assert Workspace(tmp_path / "moved").library.store.is_usable("models", model.id)


def test_damage_to_the_shared_copy_is_seen_everywhere_and_mended_from_the_original(two, tiny_model):
    original = (tiny_model / WEIGHTS).read_bytes()
    with (two[0][1].folder / WEIGHTS).open("r+b") as file:
        file.write(b"damage")
    for workspace, model in two:
        assert not workspace.library.store.is_usable("models", model.id)
        assert (
            model_copies.import_folder(workspace.library.store, tiny_model).folder / WEIGHTS
        ).read_bytes() == original
    assert two[0][0].disk.shared_size() == len(original)


def test_a_hub_that_never_answers_is_given_up(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", f"http://127.0.0.1:{silent_hub.getsockname()[1]}")
        monkeypatch.setattr(hub, "_WAIT_FOR_ANSWER", 0.3)
        started = time.monotonic()
        with pytest.raises(KindofError, match="could not be downloaded") as raised:
            hub.download("nobody/model", silent)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)  # for the thread that is left waiting
    assert isinstance(raised.value.__cause__, TimeoutError)
    assert time.monotonic() - started < 10
