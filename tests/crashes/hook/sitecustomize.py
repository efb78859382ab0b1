"""Python runs this in every process that the crash tests start. It holds real work still at a chosen moment.

A moment is a phase that is a third done, or a run's publication. It is armed by a file of its name in $TRAPS/armed.
"""

import json
import os
import sys
import time
from pathlib import Path

from filelock import FileLock

from kindof.engine.progress import Progress

TRAPS = Path(os.environ["TRAPS"])
_init, _replace, _begun = Progress.__init__, Path.replace, set()
_one_at_a_time = FileLock(TRAPS / "holding.lock")


def hold(moment, done=0):
    claimed = TRAPS / moment
    if not (TRAPS / "armed" / moment).exists():
        return
    _one_at_a_time.acquire()  # until this process dies, or a strike at it would end the other lane's before its turn
    try:
        (TRAPS / "armed" / moment).replace(claimed)
    except FileNotFoundError:
        _one_at_a_time.release()
        return
    claimed.write_text(json.dumps({"moment": moment, "done": done, "pid": os.getpid(), "parent": os.getppid()}))
    claimed.replace(TRAPS / "sprung" / moment)
    while not (TRAPS / "go").exists():
        time.sleep(0.02)
    _one_at_a_time.release()


def init(progress, *arguments, **more):
    _init(progress, *arguments, **more)
    if progress.phase not in _begun:
        _begun.add(progress.phase)
        with (TRAPS / "begun").open("a") as begun:
            print(json.dumps([progress.phase, progress.done]), file=begun)
    if 3 * progress.done >= progress.total:
        hold(progress.phase, progress.done)


def replace(path, target):
    if Path(target).parent.name != "runs":
        return _replace(path, target)
    hold("Before publishing")
    moved = _replace(path, target)
    hold("After publishing")
    return moved


(TRAPS / "pids" / str(os.getpid())).touch()
if "kindof.jobs.queue.worker" not in sys.orig_argv:  # which only passes progress on
    Progress.__init__, Path.replace = init, replace
if "kindof.jobs.queue.child" in sys.orig_argv:
    from kindof.engine.models import checkpoints

    checkpoints.SECONDS = 0
