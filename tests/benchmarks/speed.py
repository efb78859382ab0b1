"""Every timing in docs/performance.md, each beside its baseline where it has one. Run it on a quiet machine.

Usage: python tests/benchmarks/speed.py DATA WORKSPACE [PART...]
The parts that query build what they need in WORKSPACE first, untimed; that takes about 20 minutes once.
"""

import sys
import tempfile
from pathlib import Path

import growth
import import_speed
import query_speed
import training_speed


def main(data, workspace, *wanted):
    data = Path(data)
    parts = {
        "training": lambda scratch: training_speed.main(),
        "import": lambda scratch: import_speed.importing(data, scratch),
        "first-result": lambda scratch: import_speed.first_result(data, scratch),
        "queries": lambda scratch: query_speed.main(data, workspace, scratch),
        "growth": lambda scratch: growth.main(data, scratch),
    }
    for name in wanted or parts:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
