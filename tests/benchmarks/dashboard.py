"""The dashboard's response times in Chromium, on a built workspace.

Usage: python tests/benchmarks/dashboard.py WORKSPACE CORPUS
Times are taken inside the page, from the key or click to the frame that shows the result.
"""

import json
import random
import statistics
import sys
import time
from contextlib import ExitStack

from demo_launch import browser_and_server

from kindof.app.api import Workspace
from kindof.engine.methods import PAPER_METHODS

VISITORS = 10
HELPERS = """
window.until = (ready) => new Promise((resolve) => {
  const started = performance.now();
  const look = () => ready() ? setTimeout(() => resolve(performance.now() - started)) : requestAnimationFrame(look);
  requestAnimationFrame(look);
});
window.ask = (term) => {
  const box = document.querySelector(".search input");
  box.value = term;
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  return until(() => document.querySelectorAll(`ol[aria-label$="for ${term}"]`).length >= 3);
};
"""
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
  return until(() => document.querySelector(".drawer mark"));
}"""
SWITCH = """([title, selector]) => {
  const links = [...document.querySelectorAll('[data-testid="stTopNavLink"]')];
  links.find((link) => link.textContent.endsWith(title)).click();
  return until(() => document.querySelector(selector));
}"""
PAGES = {
    "Evaluate": ".short .word",
    "Taxonomy": ".proposal",
    "Present": ".slides .word",
    "Data": '[data-testid="stCheckbox"]',
    "Explore": ".lists .follow",
}
VERDICT = """() => {
  const [before, term] = [".placed b", ".proposal h2"].map((selector) => document.querySelector(selector).textContent);
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
  const changed = (selector, text) => until(() => document.querySelector(selector)?.textContent !== text);
  return Promise.all([changed(".proposal h2", term), changed(".placed b", before)]);
}"""


def show(name, milliseconds):
    print(f"{name}: median {statistics.median(milliseconds):.0f} ms, worst {max(milliseconds):.0f} ms", flush=True)


def after_pause(page, milliseconds, script, argument=None):
    """What the script returns. The pause lets the page finish what it was doing."""
    page.wait_for_timeout(milliseconds)
    return page.evaluate(script, argument)


class Benchmark:
    def __init__(self, browser, workspace, corpus_name):
        self.browser = browser
        self.link = None  # the server's, with its token, once it runs
        self.workspace = workspace
        self.corpus_name = corpus_name

        chooser = workspace.chooser()
        self.corpus = chooser.corpus(workspace.id_of("corpora", corpus_name))
        current = chooser.current_runs(self.corpus.id, chooser.gold_id(self.corpus.id))
        self.all_runs = [run.id for run in current.values()]
        self.three_runs = [current[name].id for name in PAPER_METHODS]

        # No term is asked twice, so that no answer comes from a cache.
        self.terms = [word for word in self.corpus.words[200:8000] if word.isalpha() and len(word) > 5]
        random.Random(0).shuffle(self.terms)

    def new_page(self):
        page = self.browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(HELPERS)
        return page

    def visit(self, run_ids=None):
        """Explore with its lists filled in, and the milliseconds until its search box was there."""
        address = f"{self.link}&corpus={self.corpus.id}"
        if run_ids:
            address += f"&runs={json.dumps(run_ids)}"
        page = self.new_page()
        started = time.perf_counter()
        page.goto(address)
        page.locator(".search input").wait_for()
        first_paint = 1000 * (time.perf_counter() - started)

        page.locator(".column ol").nth(2).wait_for(timeout=120_000)
        page.get_by_text("Loading…").first.wait_for(state="detached", timeout=120_000)
        return page, first_paint

    def cold_start(self):
        page, first_paint = self.visit(self.all_runs)
        page.close()
        show(f"first paint, while the server loads {len(self.all_runs)} runs", [first_paint])

    def default_columns(self):
        page, _ = self.visit()
        page.wait_for_timeout(3000)
        show("a new term, default columns", [after_pause(page, 400, "ask", self.terms.pop()) for _ in range(15)])
        page.close()

    def three_columns(self):
        page, _ = self.visit(self.three_runs)
        new_terms = []
        evidence = []
        for _ in range(15):
            new_terms.append(page.evaluate("ask", self.terms.pop()))
            evidence.append(after_pause(page, 400, EVIDENCE))
            page.wait_for_timeout(200)
        show("a new term, three columns", new_terms)
        show("evidence", evidence)

        page.keyboard.press("Escape")
        page.wait_for_timeout(1000)
        page.context.set_offline(True)
        show("a step of α, offline", page.evaluate(ALPHA_STEPS))
        page.close()

    def verdicts(self):
        """On a new list of 300 terms each time, since verdicts are kept."""
        terms = random.sample(self.workspace.taxonomies.characteristic_terms(self.corpus_name, 400), 300)
        self.workspace.taxonomies.add(f"benchmark {time.time_ns()}", terms)
        page = self.new_page()
        started = time.perf_counter()
        page.goto(f"{self.link.replace('/?', '/taxonomy?')}&corpus={self.corpus_name}")
        page.locator("li.proposed").wait_for(timeout=120_000)
        show("proposals for 300 terms", [1000 * (time.perf_counter() - started)])

        page.wait_for_timeout(3000)
        times = [after_pause(page, 400, VERDICT) for _ in range(30)]
        show("a verdict, to the next term", [to_next_term for to_next_term, _ in times])
        show("a verdict, saved and learnt from", [to_saved for _, to_saved in times])
        page.close()

    def page_switches(self):
        """Returns the time to its own first paint."""
        page, first_paint = self.visit()
        times = {title: after_pause(page, 800, SWITCH, [title, ready]) for title, ready in PAGES.items()}
        show(f"a page switch (slowest: {max(times, key=times.get)})", list(times.values()))
        page.close()
        return first_paint

    def many_visitors(self, earlier_first_paint):
        visits = [self.visit(self.three_runs) for _ in range(VISITORS)]
        show("first paint", [earlier_first_paint, *(first_paint for _, first_paint in visits)])
        pages = [page for page, _ in visits]
        for spread in (0, 3000):
            times = self.ask_together(pages, spread) + self.ask_together(pages, spread)
            show(f"a new term for each of {VISITORS} visitors, within {spread} ms", times)

    def ask_together(self, pages, spread):
        """Each visitor asks once, at a random moment within `spread` milliseconds."""
        pages[0].wait_for_timeout(3000)
        start = time.time() * 1000 + 500
        for page in pages:
            page.evaluate(ASK_AT, [self.terms.pop(), start + random.uniform(0, spread)])
        return [page.evaluate("window.asked") for page in pages]


def main(folder, corpus_name):
    with browser_and_server() as (browser, serving), ExitStack() as stack:
        benchmark = Benchmark(browser, Workspace(folder), corpus_name)
        # The server starts last, so that the first visit finds it cold.
        benchmark.link = stack.enter_context(serving("serve", "--workspace", folder))
        benchmark.cold_start()
        benchmark.default_columns()
        benchmark.three_columns()
        benchmark.verdicts()
        first_paint = benchmark.page_switches()
        benchmark.many_visitors(first_paint)


if __name__ == "__main__":
    main(*sys.argv[1:])
