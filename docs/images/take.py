"""Takes the manual's pictures, from copies of two workspaces: python docs/images/take.py TEXTBOOK DEMO

TEXTBOOK has the default build of OpenStax's "Astronomy", with 30 terms judged. DEMO is a finished demo.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from kindof.app.api import Workspace
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.datasets import demo

GLOSSARY = """term,parent,definition
Animals,,Living things that move and feed on others
Insects,Animals,Small animals with six legs and a body in three parts
Ants,Insects,
Bees,Insects,
Moths,Insects,
Fish,Animals,Animals that live in water and breathe through gills
Cod,Fish,
Birds,Animals,Animals with feathers and wings
Artefacts,,Things that people make
Vehicles,Artefacts,Machines that carry people or goods
Garments,Artefacts,Things to wear
Materials,,What things are made of
Metals,Materials,Shiny elements that conduct heat
Alloys,Materials,Mixtures of metals
"""
NEW_TERMS = """term,definition
beetle,An insect whose hard front wings cover its hind wings
trout,A speckled fish of cold rivers
salmon,A fish that swims upriver to spawn
sparrow,A small brown songbird
truck,A road vehicle for heavy loads
shirt,A garment with sleeves and a collar
coat,An outer garment for cold weather
copper,A reddish metal used for wires
brass,An alloy of copper and zinc
"""
# name -> the address, a selector for what is drawn last, and selectors for anything to click first
TEXTBOOK_PICTURES = {
    "data": ("/data?section=build", "text=Settings (optional)"),
    "textbook": ("/?term=pulsar&gold=none", "ol.answer >> nth=3"),
    "evidence": ("/?term=pulsar&candidate=neutron star&gold=none", ".drawer mark"),
    "judge": ("/evaluate?section=judge", ".board mark", "nav.terms button >> nth=1"),
    "evaluate": ("/evaluate", ".chart .trace"),
    "present": ("/present?comparison=Terms for the glossary", "ol.answer >> nth=3"),
}
DEMO_PICTURES = {"taxonomy": ("/taxonomy", ".evidence mark")}


def add_comparison(workspace):
    selection = Selection(workspace, View(pinned=["pulsar", "comet", "quasar"]))
    comparison = selection.as_comparison("Terms for the glossary", "Which method should fill in our glossary?")
    workspace.comparisons.save(replace(comparison, term_notes={"pulsar": "Compare the first answers."}))


def add_term_list(workspace):
    files = {"glossary.csv": GLOSSARY, "new.csv": NEW_TERMS}
    folder = Path(workspace.path).parent
    for name, text in files.items():
        (folder / name).write_text(text)
    workspace.taxonomies.add("glossary", folder / "glossary.csv")
    workspace.taxonomies.place(folder / "new.csv", into="glossary", corpus=demo.NAME)


@contextmanager
def serving(workspace):
    """Gives the server's link, which holds its token."""
    command = [Path(sys.executable).with_name("kindof"), "serve", "--no-browser", "--workspace", workspace.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().removeprefix("kindof is at ").split()[0]
        finally:
            server.terminate()


def take_pictures(link, pictures):
    url = link.partition("/?")[0]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (address, drawn_last, *clicks) in pictures.items():
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.request.get(link)  # for its cookie
            page.goto(url + address)
            for selector in clicks:
                page.click(selector)
            page.locator(drawn_last).first.wait_for(state="attached", timeout=120_000)
            page.wait_for_timeout(2000)
            page.screenshot(path=Path(__file__).with_name(f"{name}.png"))
            page.close()


def take_from_copy(original, prepare, pictures):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(shutil.copytree(original, Path(folder, "workspace")))
        prepare(workspace)
        with serving(workspace) as link:
            take_pictures(link, pictures)


if __name__ == "__main__":
    take_from_copy(sys.argv[1], add_comparison, TEXTBOOK_PICTURES)
    take_from_copy(sys.argv[2], add_term_list, DEMO_PICTURES)
