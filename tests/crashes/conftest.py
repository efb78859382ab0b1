"""Runs the real `kindof` command on a workspace that holds work worth keeping."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.store.layout import KINDS

collect_ignore_glob = ["*"] if sys.platform == "win32" else []  # these tests need POSIX signals


class Rig:
    def __init__(self, workspace, traps):
        self.workspace, self.library, self.traps, self.commands = workspace, workspace.library, traps, []
        for folder in ("armed", "sprung", "pids"):
            (traps / folder).mkdir(parents=True)
        self.list_id = self.library.resolve("lists", "pets")
        self._files = {path: path.read_bytes() for kind in KINDS for path in workspace.path.glob(f"{kind}/*/*")}
        self._edited = self._edits()

    def start(self, *arguments):
        hook = {"PYTHONPATH": str(Path(__file__).with_name("hook")), "TRAPS": str(self.traps), "OMP_NUM_THREADS": "1"}
        with (self.traps / f"output {len(self.commands)}").open("w") as output:
            command = subprocess.Popen(
                [Path(sys.executable).with_name("kindof"), *arguments, "--workspace", self.workspace.path],
                env=os.environ | hook,
                stdout=output,
                stderr=output,
                process_group=0,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
            )
        self.commands.append(command)
        return command

    def serve(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        server = self.start("serve", "--no-browser", f"--port={port}")
        self.until(lambda: "kindof is at" in self.output(server))
        return server

    def output(self, command):
        return (self.traps / f"output {self.commands.index(command)}").read_text()

    def arm(self, *moments):
        for moment in moments:
            (self.traps / "armed" / moment).touch()

    def sprung(self):
        """The moment at which a process has newly stopped, if any."""
        for path in (self.traps / "sprung").iterdir():
            trap = SimpleNamespace(**json.loads(path.read_text()))
            path.unlink()
            return trap
        return None

    def release(self):
        (self.traps / "go").touch()

    def starts(self, phase):
        """Where each process that reached a phase took it up."""
        rows = map(json.loads, (self.traps / "begun").read_text().splitlines())
        return [done for found, done in rows if found == phase]

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not (found := condition()):
            assert time.monotonic() < deadline, list(map(self.output, self.commands))
            time.sleep(0.02)
        return found

    def alive(self):
        """The processes of these commands, their workers and their stages."""
        for command in self.commands:
            command.poll()
        return {int(path.name) for path in (self.traps / "pids").iterdir() if _is_running(int(path.name))}

    def assert_nothing_is_lost(self):
        assert all(path.read_bytes() == content for path, content in self._files.items())
        assert self._edits() == self._edited
        store = self.library.store
        assert all(store.is_usable(kind, id_) for kind in KINDS for id_ in store.ids(kind))

    def assert_nothing_is_left(self):
        self.until(lambda: not self.alive())
        assert not list(self.workspace.path.glob("unfinished/*"))
        assert not any("Traceback" in self.output(command) for command in self.commands)

    def _edits(self):
        catalog = self.library.catalog
        return catalog.entries("comparisons"), catalog.entries("alphas"), catalog.journal(self.list_id)


def _is_running(pid):
    with suppress(ProcessLookupError, FileNotFoundError):
        os.kill(pid, 0)
        # In a container, nothing may ever reap a dead orphan.
        return sys.platform != "linux" or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    return False


@pytest.fixture
def rig(workspace, tmp_path):
    workspace.save_alpha("farm", "clogp", 0.2)
    workspace.taxonomies.add("pets", ["dog", "cat", "animal"])
    workspace.taxonomies.decide("pets", None, "accept", "dog", "animal")
    workspace.comparisons.save(Selection(workspace, View(term="cat")).as_comparison("Monday", "Notes"))
    rig = Rig(workspace, tmp_path / "traps")
    yield rig
    for command in rig.commands:
        command.kill()
        command.wait()
