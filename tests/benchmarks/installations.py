"""This checkout and a release, each run as a user would, with a workspace, a queue and a cache of its own."""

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


class Installation:
    def __init__(self, folder, release):
        self.scripts = Path(release, "bin") if release else Path(sys.executable).parent
        self.environment = dict(os.environ)
        for name in ("workspace", "state", "cache"):
            self.environment[f"KINDOF_{name.upper()}"] = str(Path(folder, name))
        if release:
            self.environment.pop("PYTHONPATH", None)

    def run(self, *arguments):
        """What the command prints."""
        command = [self.scripts / "kindof", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def running(self, *arguments):
        command = [self.scripts / "kindof", *map(str, arguments)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=self.environment, text=True, **streams) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def serving(self, command="serve"):
        """Yields the dashboard's link, once it listens."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with self.running(command, "--no-browser", "--port", port) as process:
            link = process.stdout.readline().removeprefix("kindof is at ").split()[0]
            while process.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield link


@contextmanager
def installation(release=None):
    """`release` is a virtual environment with a release installed. Without it, this checkout."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Installation(folder, release)


@contextmanager
def new_page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(1_200_000)
        yield page


def wait_for(page, selector, count=1):
    """Until the page has that many elements, or none for 0. It looks seldom, since the browser shares the cores."""
    while not (page.locator(selector).count() >= count if count else page.locator(selector).count() == 0):
        page.wait_for_timeout(200)


def print_ratio(name, release_seconds, seconds):
    print(f"{name}: release {release_seconds:.1f} s, now {seconds:.1f} s, {release_seconds / seconds:.1f}x", flush=True)
