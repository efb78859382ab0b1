"""The engine's timings, each beside its baseline where it has one. Run it on a quiet machine.

Usage: python tests/benchmarks/speed.py DATA [training] [import] [first-result] [growth]
"""

import sys
import tempfile
from pathlib import Path

import growth
import import_speed
import training_speed


def main(data, *wanted):
    data = Path(data)
    parts = {
        "training": lambda scratch: training_speed.main(),
        "import": lambda scratch: import_speed.importing(data, scratch),
        "first-result": lambda scratch: import_speed.first_result(data, scratch),
        "growth": lambda scratch: growth.main(data, scratch),
    }
    for name in wanted or parts:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
