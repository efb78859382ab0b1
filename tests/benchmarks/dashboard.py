"""The dashboard's response times in Chromium, beside the release's where it can be compared.

Usage: python tests/benchmarks/dashboard.py DATA RELEASE [ROW...] [--workspace FOLDER] [--corpus NAME]
RELEASE is a virtual environment with 0acaf2f installed. Each version builds the paper's three methods, with hardly
any training, since only the sizes matter. With --workspace, both workspaces are kept in that folder for the next time.

The rows with a ratio are first-paint, new-term and alpha, which are the default. The others are evidence, pages,
verdicts and visitors. Times are taken inside the page, up to the frame that shows the result.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from kindof.app.api import Workspace

TODAY = Path(sys.prefix)
QUICK_SETTINGS = (
    "epochs=0.3",
    "vector_epochs=2",
    "vector_negatives=2",
    "steps=30",
    "validation_pairs=false",
    "vector_encoder=",  # word2vec's vectors in both versions
)
METHODS = ("--method=lm-measure", "--method=clogp", "--method=sdsn")
VISITS = 5
ACTIONS = 20  # new terms, or moves of a slider
VISITORS = 10

HELPERS = """
window.until = (ready) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`Still waiting for ${ready}`)), 120_000);
  const started = performance.now();
  const look = () => ready() ? setTimeout(() => resolve(performance.now() - started)) : requestAnimationFrame(look);
  requestAnimationFrame(look);
});
window.shownAt = (ready) => until(ready).then(() => performance.now());
window.searchBoxAt = shownAt(() => document.querySelector(".search input"));
window.listsAt = shownAt(() => document.querySelectorAll(".column ol").length >= 3);
window.ask = (term) => {
  const box = document.querySelector(".search input");
  box.value = term;
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  return until(() => document.querySelectorAll(`ol[aria-label$="for ${term}"]`).length >= 3);
};
"""
RELEASE_SLIDER = """(step) => {
  const slider = document.querySelector("input[type=range]"), address = location.search;
  slider.value = step;
  for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));
  return until(() => location.search !== address);
}"""
ALPHA_STEPS = """async () => {
  const slider = document.querySelector("input[type=range]"), times = [];
  for (let step = 0; step <= slider.max; step++) {
    await new Promise(requestAnimationFrame);
    const started = performance.now();
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    await new Promise((resolve) => setTimeout(resolve));  // runs once this frame has been laid out and painted
    times.push(performance.now() - started);
  }
  return times;
}"""
ASK_AT = """([term, at]) => {
  window.asked = new Promise((go) => setTimeout(go, at - Date.now())).then(() => ask(term));
}"""
EVIDENCE = """() => {
  document.querySelector('[data-method="lm-measure"] button.word').click();
  return until(() => document.querySelector(".drawer .evidence"));
}"""
SWITCH = """([title, selector]) => {
  const links = [...document.querySelectorAll('[data-testid="stTopNavLink"]')];
  links.find((link) => link.textContent.endsWith(title)).click();
  return until(() => document.querySelector(selector));
}"""
PAGES = {
    "Evaluate": ".st-key-evaluate-bar",
    "Present": ".slides .word",
    "Data": ".st-key-data-bar",
    "Explore": ".lists .follow",
}
VERDICT = """() => {
  const [before, term] = [".placed b", ".proposal h2"].map((selector) => document.querySelector(selector).textContent);
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
  const changed = (selector, text) => until(() => document.querySelector(selector)?.textContent !== text);
  return Promise.all([changed(".proposal h2", term), changed(".placed b", before)]);
}"""


class Dashboard:
    """One version's server, and visits to it."""

    def __init__(self, browser, server, workspace, corpus_name):
        self.browser = browser
        self.link = server.stdout.readline().removeprefix("kindof is at ").split()[0]
        self.process = psutil.Process(server.pid)
        while server.poll() is None and not any(port.status == "LISTEN" for port in self.process.net_connections()):
            time.sleep(0.05)
        self.workspace = workspace
        self.corpus_name = corpus_name

        # No term is asked twice, so that no answer comes from a cache. Both versions get the same terms.
        corpus = workspace.library.corpus(workspace.id_of("corpora", corpus_name))
        self.terms = [word for word in corpus.words[200:8000] if word.isalpha() and len(word) > 5]
        random.Random(0).shuffle(self.terms)

    def open(self, path=""):
        """A page in a browser that has cached nothing."""
        page = self.browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(HELPERS)
        address, _, token = self.link.partition("?")
        page.goto(f"{address.rstrip('/')}/{path}?{token}", wait_until="commit")
        return page

    def explore(self):
        """Explore, with its three lists filled in."""
        page = self.open()
        page.evaluate("listsAt")
        page.wait_for_timeout(500)
        return page

    def processor_time(self, page, script, arguments):
        """The server's milliseconds for each call of the script, and what the calls returned."""
        results = []
        before = sum(self.process.cpu_times()[:2])
        for argument in arguments:
            results.append(page.evaluate(script, argument))
            page.wait_for_timeout(100)  # the server finishes the page after it has sent the lists
        return 1000 * (sum(self.process.cpu_times()[:2]) - before) / len(results), results


def show(name, milliseconds):
    print(f"{name}: median {statistics.median(milliseconds):.0f} ms, worst {max(milliseconds):.0f} ms", flush=True)


def compare(name, release, today):
    print(f"{name}: release {release:.0f} ms, today {today:.0f} ms, {release / today:.1f}x", flush=True)


def after_pause(page, milliseconds, script, argument=None):
    """What the script returns. The pause lets the page finish what it was doing."""
    page.wait_for_timeout(milliseconds)
    return page.evaluate(script, argument)


def first_paint(release, today):
    names = ("first paint of the search box", "first lists", "search box on a reload", "lists on a reload")
    visits = {release: [], today: []}
    for dashboard in [release, today] * VISITS:
        page = dashboard.open()
        first = page.evaluate("Promise.all([searchBoxAt, listsAt])")
        page.wait_for_timeout(500)
        page.reload(wait_until="commit")
        visits[dashboard].append(first + page.evaluate("Promise.all([searchBoxAt, listsAt])"))
        page.close()
    for place, name in enumerate(names):
        compare(name, *(statistics.median(times[place] for times in visits[version]) for version in (release, today)))


def new_term(release, today):
    processor = []
    waits = []
    for dashboard in (release, today):
        page = dashboard.explore()
        page.evaluate("ask", dashboard.terms.pop())
        taken, times = dashboard.processor_time(page, "ask", [dashboard.terms.pop() for _ in range(ACTIONS)])
        processor.append(taken)
        waits.append(statistics.median(times))
        page.close()
    compare("a new term in three columns, the server's processor time", *processor)
    compare("a new term in three columns, the wait", *waits)


def alpha(release, today):
    pages = {dashboard: dashboard.explore() for dashboard in (release, today)}
    page = pages[today]
    processor = [
        dashboard.processor_time(pages[dashboard], RELEASE_SLIDER, range(1, ACTIONS))[0] for dashboard in pages
    ]
    compare("releasing α, the server's processor time", *processor)

    pages[release].close()
    page.context.set_offline(True)
    show("a step of α, offline", page.evaluate(ALPHA_STEPS))
    page.close()


def evidence(_, today):
    page = today.explore()
    times = []
    for _ in range(ACTIONS):
        page.evaluate("ask", today.terms.pop())
        times.append(after_pause(page, 300, EVIDENCE))
    show("evidence", times)
    page.close()


def pages(_, today):
    page = today.explore()
    times = {title: after_pause(page, 800, SWITCH, [title, ready]) for title, ready in PAGES.items()}
    show(f"a page switch (slowest: {max(times, key=times.get)})", list(times.values()))
    page.close()


def verdicts(_, today):
    terms = today.workspace.terms(today.corpus_name, top=300)["term"].tolist()
    today.workspace.taxonomies.add("benchmark", terms)
    page = today.open("taxonomy")
    show("proposals for 300 terms", [page.evaluate("shownAt(() => document.querySelector('.proposal .offer li'))")])

    page.wait_for_timeout(3000)
    times = [after_pause(page, 600, VERDICT) for _ in range(ACTIONS)]
    show("a verdict, to the next term", [to_next_term for to_next_term, _ in times])
    show("a verdict, saved and learnt from", [to_saved for _, to_saved in times])
    page.close()


def visitors(_, today):
    """Each visitor asks once, at a random moment within `spread` milliseconds."""
    pages = [today.explore() for _ in range(VISITORS)]
    for spread in (0, 3000):
        start = time.time() * 1000 + 1000
        for page in pages:
            page.evaluate(ASK_AT, [today.terms.pop(), start + random.uniform(0, spread)])
        times = [page.evaluate("window.asked") for page in pages]
        show(f"a new term for each of {VISITORS} visitors, within {spread} ms", times)
    for page in pages:
        page.close()


ROWS = {
    row.__name__.replace("_", "-"): row for row in (first_paint, new_term, alpha, evidence, pages, verdicts, visitors)
}


def start(venv, *arguments):
    """`kindof ARGUMENTS...` from a virtual environment. The release must not find today's source."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH" or venv == TODAY}
    return subprocess.Popen([venv / "bin" / "kindof", *arguments], env=variables, stdout=subprocess.PIPE, text=True)


def build(data, venv, folder, corpus_name):
    settings = [f"--set={setting}" for setting in QUICK_SETTINGS]
    text = data / "corpora" / f"{corpus_name}.txt.gz"
    for arguments in (["corpus", "add", corpus_name, text], ["build", corpus_name, *METHODS, *settings]):
        with start(venv, *arguments, "--workspace", folder) as command:
            command.communicate()
        assert command.returncode == 0


@contextmanager
def serving(venv, folder, port):
    with start(venv, "serve", "--no-browser", f"--port={port}", "--workspace", folder) as server:
        try:
            yield server
        finally:
            server.terminate()


def main(options, scratch):
    os.environ["KINDOF_STATE"] = str(scratch / "state")
    venvs = {"release": options.release, "today": TODAY}
    built = options.workspace or scratch / "built"
    for name, venv in venvs.items():
        if not (built / name).exists():
            build(options.data, venv, built / name, options.corpus)

    with sync_playwright() as playwright, ExitStack() as stack:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        dashboards = []
        for port, (name, venv) in enumerate(venvs.items(), options.port):
            folder = shutil.copytree(built / name, scratch / name)  # verdicts must not be kept
            server = stack.enter_context(serving(venv, folder, port))
            dashboard = Dashboard(browser, server, Workspace(folder, progress=False), options.corpus)
            dashboard.explore().close()  # it loads the runs
            dashboards.append(dashboard)
        for row in options.rows or ("first-paint", "new-term", "alpha"):
            ROWS[row](*dashboards)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("release", type=Path)
    parser.add_argument("rows", nargs="*")
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--corpus", default="medical-small")
    parser.add_argument("--port", type=int, default=8670, help="the release's; today's is the next")
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args(), Path(temporary))
