"""Every CUDA test and benchmark. It needs no network, no data and no pretrained model.

Usage: python tests/benchmarks/gpu.py FILE
The figures and the tests' results are shown, and written to FILE.
"""

import subprocess
import sys
import time
from pathlib import Path

import torch

ROOT = Path(__file__).absolute().parents[2]
PARTS = {
    "Speed": ["tests/benchmarks/training_speed.py"],
    # -rP shows what the tests print: how far each method's lists agree with the processor's.
    "Tests": [
        "-m",
        "pytest",
        "tests/engine/models",
        "-m",
        "cuda",
        "-q",
        "--tb=short",
        "-rfEP",
        "--show-capture=stdout",
    ],
}


def main(path):
    if not torch.cuda.is_available():
        sys.exit("torch finds no CUDA GPU.")
    started = time.monotonic()
    failed = []
    with Path(path).open("w", encoding="utf-8", buffering=1) as file:

        def write(text):
            print(text, end="", flush=True)
            file.write(text)

        for title, arguments in PARTS.items():
            write(f"## {title}\n")
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            with subprocess.Popen([sys.executable, "-u", *arguments], cwd=ROOT, **pipes) as process:
                for line in process.stdout:
                    write(line)
            if process.returncode:
                failed.append(title)
        write(f"{time.monotonic() - started:.0f} s in all. Failed: {', '.join(failed) or 'nothing'}\n")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main(*sys.argv[1:])
