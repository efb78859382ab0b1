"""kindof as a user installs it: in an environment of its own, away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).absolute().parents[2]
pytestmark = pytest.mark.slow


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree, so that building leaves nothing in the checkout."""
    folder = tmp_path_factory.mktemp("source") / "kindof"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm."],
    ):
        run("git", "-C", folder, *step)
    return folder


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    yield folder / Path(sys.executable).parent.name
    shutil.rmtree(folder)


@pytest.mark.parametrize(("source", "columns"), [("wheel", 4), ("git", 1)])
def test_the_installed_demo_shows_its_lists(source, columns, repository, scripts, serving, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KINDOF_CACHE", str(tmp_path / "cache"))
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(scripts / "pip", "wheel", "-q", "--no-deps", repository)
        (package,) = tmp_path.glob("*.whl")
    run(scripts / "pip", "uninstall", "-qy", "kindof")
    run(scripts / "pip", "install", "-q", "-c", ROOT / "constraints.txt", package)
    with serving(tmp_path / "workspace", command=(scripts / "kindof", "demo")) as (url,):
        page.goto(url)
        expect(page.locator("ol.answer").nth(columns - 1)).to_be_visible(timeout=1_800_000)
        page.get_by_text("Chart rank against α").click()
        expect(page.locator(".chart .trace").first).to_be_attached()
        expect(page.get_by_text("This is a toy corpus")).to_be_visible()
