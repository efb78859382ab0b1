"""Seconds from launching `kindof demo` to the page and to each column, in Chromium: first with no cache, then again.

Usage: python tests/benchmarks/demo_launch.py [FOLDER]
With ONEDNN_MAX_CPU_ISA=AVX2 in the environment, it times a processor without bf16.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright


@contextmanager
def browser_and_server():
    """Yields Chromium, and a function that serves `kindof ARGUMENTS...` for a block and gives its link."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")), _serving


@contextmanager
def _serving(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(Path(sys.executable).with_name("kindof")), *arguments, "--no-browser", "--port", str(port)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        link = process.stdout.readline().removeprefix("kindof is at ").split()[0]
        while process.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield link
    finally:
        process.terminate()
        process.wait()


def main(folder):
    os.environ.update({f"KINDOF_{name.upper()}": str(Path(folder, name)) for name in ("workspace", "state", "cache")})
    with browser_and_server() as (browser, serving):
        for launch in ("first", "second"):
            page, started = browser.new_page(), time.perf_counter()
            with serving("demo") as link:
                page.goto(link)
                page.get_by_text("toy corpus").wait_for()
                times = [f"page {time.perf_counter() - started:.1f} s"]
                for count in (1, 2, 3):
                    while page.locator(".column ol").count() < count:
                        page.wait_for_timeout(250)
                    times.append(f"column {count} {time.perf_counter() - started:.1f} s")
                page.locator(".st-key-jobs").wait_for(state="detached", timeout=600_000)
                print(f"{launch} launch: {', '.join(times)}", flush=True)
            page.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
