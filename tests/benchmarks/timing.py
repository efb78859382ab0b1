"""What the benchmarks share."""

import subprocess
import sys
import time
from pathlib import Path


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def kindof(*arguments):
    command = [Path(sys.executable).with_name("kindof"), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
