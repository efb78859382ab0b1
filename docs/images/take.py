"""Takes the manual's pictures from a copy of a finished demo: python docs/images/take.py WORKSPACE

With --textbook after it, takes the README's from a workspace with the default build of OpenStax's "Astronomy".
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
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
# name -> the address, and a selector for what is drawn last
PICTURES = {
    "explore": ("/?term=whale", "ol.answer >> nth=3"),
    "evidence": ("/?term=whale&candidate=mammal", ".drawer mark"),
    "taxonomy": ("/taxonomy", ".evidence mark"),
    "tune": ("/tune", ".chart .trace"),
    "evaluate": ("/evaluate", ".chart .point"),
    "present": ('/present?comparison=Whales and oaks&pinned=["whale","oak"]', "ol.answer >> nth=3"),
    "data": ("/data", "text=Settings (optional)"),
}
TEXTBOOK = {"textbook": ("/?term=pulsar", "ol.answer >> nth=3")}


def add_examples(workspace):
    """The demo has no term list and no comparison, and two of the pictures need them."""
    files = {"glossary.csv": GLOSSARY, "new.csv": NEW_TERMS}
    folder = Path(workspace.path).parent
    for name, text in files.items():
        (folder / name).write_text(text)
    workspace.taxonomies.add("glossary", folder / "glossary.csv")
    workspace.taxonomies.place(folder / "new.csv", into="glossary", corpus=demo.NAME)
    selection = Selection(workspace, View(pinned=["whale", "oak"]))
    workspace.comparisons.save(selection.as_comparison("Whales and oaks", "Where do the methods agree?"))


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
        for name, (address, drawn_last) in pictures.items():
            page = browser.new_page(viewport={"width": 1440, "height": 840})
            page.request.get(link)  # for its cookie
            page.goto(url + address)
            page.locator(drawn_last).first.wait_for(state="attached", timeout=120_000)
            page.wait_for_timeout(2000)
            page.screenshot(path=Path(__file__).with_name(f"{name}.png"))
            page.close()


def main(demo_folder):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(shutil.copytree(demo_folder, Path(folder, "workspace")))
        add_examples(workspace)
        with serving(workspace) as link:
            take_pictures(link, PICTURES)


if __name__ == "__main__":
    if "--textbook" in sys.argv:
        with serving(Workspace(sys.argv[1])) as textbook_link:
            take_pictures(textbook_link, TEXTBOOK)
    else:
        main(sys.argv[1])
