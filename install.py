"""Sets up .venv with the tested versions, on any system. Usage: python install.py"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).absolute().parent
ENVIRONMENT = ROOT / ".venv"
PROCESSOR_BUILDS = "https://download.pytorch.org/whl/cpu"
GPU_TOOL = "nvidia-smi"  # which NVIDIA's driver installs


def pip_install(*arguments: str, quietly: bool = False) -> bool:
    """Returns whether it succeeded."""
    python = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
    command = [str(python), "-m", "pip", "install", "-c", "constraints.txt", *arguments]
    return subprocess.run(command, cwd=ROOT, stderr=subprocess.DEVNULL if quietly else None).returncode == 0


def main() -> int:
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")

    # Only on Linux does PyPI's torch bring 3 GB of CUDA with it.
    if sys.platform == "linux" and not shutil.which(GPU_TOOL):
        options = ("--index-url", PROCESSOR_BUILDS, "--no-deps", "--retries", "1")
        if not pip_install("torch", *options, quietly=True):
            print(f"No torch could be had from {PROCESSOR_BUILDS}, so it comes from pip's usual index.", flush=True)

    return 0 if pip_install("-e", ".[dev]") else 1


if __name__ == "__main__":
    sys.exit(main())
