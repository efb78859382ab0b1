"""Small actions for the queue's tests. They are steered through files in the workspace, never by timing."""

import errno
import os
import subprocess
import sys
import time

from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress


def note(workspace, report, text):
    with (workspace / "notes").open("a") as notes:
        print(text, file=notes)


def note_process(workspace, report, text):
    print(text)
    note(workspace, report, os.getpid())


def train(workspace, report):
    """Does half of its steps, waits for a file named "go", then does the rest. Continues from its checkpoint."""
    checkpoint = workspace / "checkpoint"
    start = 5 if checkpoint.exists() else 0
    note(workspace, report, f"train from {start}")
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    (workspace / "pids").write_text(f"{os.getppid()} {os.getpid()} {helper.pid}")
    for step in range(start + 1, 11):
        if step == 5:
            checkpoint.touch()
        while step == 6 and not (workspace / "go").exists():
            time.sleep(0.02)
        print("a library's chatter", end="")
        os.write(1, b"and its C code's \xff\n")
        report(Progress("Training", step, 10, training_loss=1 / step, held_out_loss=2.0 if step == 10 else None))


def fail(workspace, report, how):
    raise {
        "user": KindofError("Line 3 of terms.csv is empty."),
        "memory": RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 8 bytes"),
        "disk": OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
        "bug": ValueError("bad shape in caf\udce9.txt"),
    }[how]


def vanish(workspace, report):
    os._exit(0)


def logged_run(workspace, report, **arguments):
    """Makes a real run, but waits for a file named "go" before it is published, and notes who published it."""
    from kindof.engine.store.store import Store
    from kindof.jobs.plans.actions import make_run

    publish = Store._publish
    machine = os.environ.get("MACHINE", "client")

    def held(store, draft, spec, facts):
        if spec.kind != "runs":
            return publish(store, draft, spec, facts)
        note(workspace, report, f"held {machine} {spec.id}")
        while not (workspace / "go").exists():
            time.sleep(0.02)
        note(workspace, report, f"published {machine} {spec.id}")
        return publish(store, draft, spec, facts)

    Store._publish = held
    make_run(workspace, report, **arguments)
    Store._publish = publish  # the next stage may run in this process
