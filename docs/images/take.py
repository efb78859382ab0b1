"""Takes the manual's pictures from a copy of a finished demo: python docs/images/take.py WORKSPACE"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from kindof.app.api import Workspace
from kindof.app.state import comparisons
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.datasets import demo

GLOSSARY = "metal copper iron alloy brass vehicle truck car fish trout salmon garment shirt coat insect beetle"
# name -> the address, and what is drawn last
PICTURES = {
    "explore": ("/?term=copper", "ol.answer >> nth=3"),
    "evidence": ("/?term=copper&candidate=metal", ".drawer mark"),
    "taxonomy": ("/taxonomy", ".evidence mark"),
    "tune": ("/tune", ".chart .trace"),
    "evaluate": ("/evaluate", ".chart .point"),
    "present": ('/present?comparison=Metals and fish&pinned=["copper","trout"]', "ol.answer >> nth=3"),
    "data": ("/data", "text=Settings (optional)"),
}

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    workspace = Workspace(shutil.copytree(sys.argv[1], Path(folder, "workspace")))
    workspace.taxonomies.add("glossary", GLOSSARY.split())
    workspace.taxonomies.proposals("glossary", demo.NAME)
    selection = Selection(workspace.library, View(pinned=["copper", "trout"]))
    comparisons.save(
        workspace.library, comparisons.from_selection(selection, "Metals and fish", "Where do the methods agree?")
    )
    command = [Path(sys.executable).with_name("kindof"), "serve", "--no-browser", "--workspace", workspace.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[3]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for name, (address, last) in PICTURES.items():
                page = browser.new_page(viewport={"width": 1440, "height": 840})
                page.goto(url + address)
                page.locator(last).first.wait_for(state="attached", timeout=120_000)
                page.wait_for_timeout(2000)
                page.screenshot(path=Path(__file__).with_name(f"{name}.png"))
                page.close()
        finally:
            server.terminate()
