"""The dashboard's response times in Chromium, on a built workspace.

Usage: python tests/benchmarks/dashboard.py WORKSPACE CORPUS
Times are taken inside the page, from the key or click to the frame that shows the result.
"""

import json
import random
import statistics
import sys
import time

from demo_launch import browser_and_server

from kindof.app.api import Workspace
from kindof.engine.methods import DEFAULT_METHODS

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
    "Pair": '[aria-label="Hypernym"]',
    "List": '[aria-label^="Paste terms"]',
    "Taxonomy": ".proposal",
    "Tune": ".short .word",
    "Evaluate": '[aria-label="Leaderboard"]',
    "Grades": '.kindof .chart, [data-testid="stAlert"]',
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


def crowd(pages, terms, spread):
    """Each visitor asks once, at a random moment within `spread` milliseconds."""
    pages[0].wait_for_timeout(3000)
    moment = time.time() * 1000 + 500
    for page in pages:
        page.evaluate(ASK_AT, [terms.pop(), moment + random.uniform(0, spread)])
    return [page.evaluate("window.asked") for page in pages]


def verdicts(browser, url, workspace, corpus_name):
    """On a new list of 300 terms each time, since verdicts are kept."""
    terms = random.sample(workspace.taxonomies.characteristic_terms(corpus_name, 400), 300)
    workspace.taxonomies.add(f"benchmark {time.time_ns()}", terms)
    page, started = browser.new_page(viewport={"width": 1440, "height": 900}), time.perf_counter()
    page.add_init_script(HELPERS)
    page.goto(f"{url}/taxonomy?corpus={corpus_name}")
    page.locator("li.proposed").wait_for(timeout=120_000)
    show("proposals for 300 terms", [1000 * (time.perf_counter() - started)])
    page.wait_for_timeout(3000)
    shown, saved = zip(*(page.wait_for_timeout(400) or page.evaluate(VERDICT) for _ in range(30)), strict=True)
    show("a verdict, to the next term", shown)
    show("a verdict, saved and learnt from", saved)
    page.close()


def main(folder, corpus_name):
    library = Workspace(folder).library
    corpus = library.corpus(library.resolve("corpora", corpus_name))
    current = library.current_runs(corpus.id, library.current_gold(corpus.id))
    three = [current[name].id for name in DEFAULT_METHODS]
    terms = [word for word in corpus.words[200:8000] if word.isalpha() and len(word) > 5]
    random.Random(0).shuffle(terms)
    with browser_and_server() as (browser, serving), serving("serve", "--workspace", folder) as url:

        def visit(runs):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.add_init_script(HELPERS)
            started = time.perf_counter()
            page.goto(f"{url}/?corpus={corpus.id}" + f"&runs={json.dumps(runs)}" * bool(runs))
            page.locator(".search input").wait_for()
            seconds = time.perf_counter() - started
            page.locator(".column ol").nth(2).wait_for(timeout=120_000)
            page.get_by_text("Loading…").first.wait_for(state="detached", timeout=120_000)
            return page, seconds * 1000

        page, cold = visit([run.id for run in current.values()])
        page.close()
        show(f"first paint, while the server loads {len(current)} runs", [cold])
        page, _ = visit([])
        page.wait_for_timeout(3000)
        show(
            "a new term, default columns",
            [page.wait_for_timeout(400) or page.evaluate("ask", terms.pop()) for _ in range(15)],
        )
        page.close()
        page, _ = visit(three)
        new_terms, evidence = [], []
        for _ in range(15):
            new_terms.append(page.evaluate("ask", terms.pop()))
            page.wait_for_timeout(400)
            evidence.append(page.evaluate(EVIDENCE))
            page.wait_for_timeout(200)
        show("a new term, three columns", new_terms)
        show("evidence", evidence)
        page.keyboard.press("Escape")
        page.wait_for_timeout(1000)
        page.context.set_offline(True)
        show("a step of α, offline", page.evaluate(ALPHA_STEPS))
        page.close()

        verdicts(browser, url, Workspace(folder), corpus_name)
        page, warm = visit([])
        switches = {
            title: page.wait_for_timeout(800) or page.evaluate(SWITCH, [title, ready]) for title, ready in PAGES.items()
        }
        show(f"a page switch (slowest: {max(switches, key=switches.get)})", list(switches.values()))
        page.close()
        pages, paints = zip(*(visit(three) for _ in range(VISITORS)), strict=True)
        show("first paint", [warm, *paints])
        for spread in (0, 3000):
            times = crowd(pages, terms, spread) + crowd(pages, terms, spread)
            show(f"a new term for each of {VISITORS} visitors, within {spread} ms", times)


if __name__ == "__main__":
    main(*sys.argv[1:])
