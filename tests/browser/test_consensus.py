"""Consensus as an analyst meets it. It is built offline, so its voters are those that need no download."""

import re
import shutil
import sys
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.jobs.plans import builds

pytestmark = pytest.mark.slow

SENTENCE = "A bus is a vehicle."
OTHERS = '.column:not([data-method="consensus"]) ol.answer'
# Terms that must be worked out are not in the gold set, whose answers the build has stored.
KINDS = ["dog", "cat", "horse", "sheep", "rabbit", "tiger", "wolf", "camel", "hammer", "wrench", "chisel", "drill"]
TERMS = [*(f"small {kind}" for kind in KINDS), "axe", "rake", "scooter", "xyzzyq"]
# `kindof serve`, with Consensus held up for as long as a file exists. It notes each term that it scores.
HELD_UP = """
import pathlib, sys, time
from kindof.app.cli.main import main
from kindof.engine.methods.consensus.method import ConsensusScorer

folder = pathlib.Path(sys.argv.pop(1))
load, score = ConsensusScorer.__init__, ConsensusScorer.score_terms

def wait_for(name):
    while (folder / name).exists():
        time.sleep(0.02)

def held_load(self, loading):
    wait_for("loading")
    load(self, loading)

def held_score(self, terms):
    wait_for("scoring")
    with open(folder / "scored", "a") as log:
        print(*terms, file=log)
    return score(self, terms)

ConsensusScorer.__init__, ConsensusScorer.score_terms = held_load, held_score
main()
"""


def only(workspace, candidate):
    """Filters that leave this candidate alone, so that it is the first answer whatever the shipped weights are."""
    count = int(workspace.query(candidate, "farm", "clogp")["term_count"].iloc[0])
    return {"min_count": count, "max_count": count}


@pytest.fixture(scope="module")
def farm(built, quick, tmp_path_factory):
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("consensus") / "copy"), progress=False)
    workspace.build("farm", gold="kinds", settings=quick)
    view = View(pinned=["bus"], **only(workspace, "vehicle"))
    workspace.comparisons.save(Selection(workspace, view).as_comparison("Buses", ""))
    return workspace


@pytest.fixture(scope="module")
def shared(farm, serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("held")
    command = (sys.executable, "-c", HELD_UP, str(folder), "serve")
    (folder / "loading").touch()
    with serving(farm.path, "--share", "--host-name", "127.0.0.1", command=command) as (visitor, owner):
        yield SimpleNamespace(visitor=visitor, owner=owner, url=owner.partition("/?")[0], folder=folder)


@pytest.fixture
def ready(shared):
    for name in ("loading", "scoring"):
        (shared.folder / name).unlink(missing_ok=True)
    return shared


def column(page):
    return page.locator('.column[data-method="consensus"]')


def first_answer(page):
    return page.get_by_role("region", name="First answer")


def search(page, term):
    page.get_by_role("combobox", name="Term").fill(term)
    page.keyboard.press("Enter")


def scored(shared):
    log = shared.folder / "scored"
    return log.read_text().split() if log.exists() else []


def test_a_first_consensus_says_that_a_fuller_is_coming_and_gives_way_to_it(page, serve, samples, tmp_path):
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    settings = {"voters": "definitions,patterns,clogp", "judge": False, "vector_dim": 8, "vector_epochs": 1}
    (full_id,) = builds.build(
        workspace.library, workspace.id_of("corpora", "farm"), ["consensus"], None, settings
    ).run_ids
    coming = page.get_by_text("A fuller Consensus is being built")
    with workspace.library.store.unfinished.lock(full_id):  # holds the full run up
        workspace.start_build("farm", "consensus", settings=settings)
        page.goto(f"{serve(workspace.path)}/?term=bus")
        expect(column(page).locator("ol.answer")).to_contain_text("vehicle", timeout=120_000)
        expect(coming).to_be_visible()

    expect(column(page)).to_have_attribute("data-run", full_id, timeout=120_000)
    expect(column(page).locator("ol.answer")).to_contain_text("vehicle")
    expect(coming).to_have_count(0)
    page.get_by_role("button", name="Runs").click()
    expect(page.get_by_test_id("stCheckbox").filter(has_text="Consensus")).to_have_count(1)


def test_the_other_columns_never_wait_and_a_second_term_never_gets_the_firsts_answer(page, shared, farm):
    (shared.folder / "scoring").touch()
    page.goto(f"{shared.owner}&term=melon")
    expect(page.locator(OTHERS)).to_have_count(3)
    expect(column(page)).to_contain_text("Loading…")

    (shared.folder / "loading").unlink()
    expect(column(page)).to_contain_text("Working…")
    search(page, "tram")
    expect(page.get_by_role("list", name="ClogP: candidates for tram")).to_be_visible()
    expect(column(page)).to_contain_text("Working…")

    (shared.folder / "scoring").unlink()
    expect(column(page).locator(".word")).to_have_text(list(farm.query("tram", "farm", "consensus")["candidate"]))
    expect(page.locator(".column").first).to_have_attribute("data-method", "consensus")
    expect(first_answer(page)).not_to_contain_text("melon")


def test_the_first_answer_has_its_voters_and_its_sentence_and_the_drawer_has_them_too(page, ready, farm):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{ready.owner}&term=bus&{urlencode(only(farm, 'vehicle'))}")
    expect(first_answer(page)).to_contain_text(re.compile(r"vehicle.*probability 0\.\d\d.*Voted for by.*Patterns"))
    expect(first_answer(page)).to_contain_text(re.compile(f"{SENTENCE}|Vehicles such as"))
    expect(first_answer(page)).to_contain_text("corpus.txt")
    expect(page.get_by_text("Consensus: Built without")).to_be_visible()
    for answer in page.locator("ol.answer").all():
        expect(answer.locator("li").first).to_be_in_viewport()

    column(page).get_by_role("button", name="vehicle", exact=True).click()
    evidence = page.locator(".drawer .evidence").first
    expect(evidence).to_contain_text(re.compile(r"Patterns \(rank 1\)"))
    expect(evidence).to_contain_text(SENTENCE)
    expect(evidence.locator(".quote b")).to_have_count(0)


def test_it_abstains_with_the_reason_or_dims_a_list_of_guesses(page, ready, farm):
    page.goto(f"{ready.owner}&term=xyzzyq")
    expect(column(page)).to_contain_text("No answer. Neither it nor its head is in the corpus")
    page.goto(f"{ready.url}/?term=bus&{urlencode(only(farm, 'tractor'))}")
    expect(first_answer(page)).to_contain_text("No confident answer")
    expect(column(page).locator("ol.dimmed")).to_be_visible()


def test_a_visitor_and_an_unticked_report_get_the_voters_and_no_sentence(page, ready, farm):
    received = []
    page.on("websocket", lambda stream: stream.on("framereceived", lambda frame: received.append(frame)))
    page.goto(f"{ready.visitor}&term=bus&candidate=vehicle&{urlencode(only(farm, 'vehicle'))}")
    expect(first_answer(page)).to_contain_text("Voted for by")
    expect(page.locator(".drawer .evidence").first).to_contain_text("has not shared")

    quoted = re.compile("bus is a(?! kind of)|such as trucks|corpus.txt")  # a confident answer says "is a kind of"
    assert not any(quoted.search(str(frame)) for frame in received)
    assert not quoted.search(farm.report("Buses"))
    assert "Voted for by" in farm.report("Buses")
    assert quoted.search(farm.report("Buses", sentences=True))


def test_an_owners_long_list_is_one_job_that_outlasts_a_reload(page, visit, ready, farm):
    page.goto(f"{ready.owner}&term=plum")
    expect(column(page).locator("ol")).to_be_visible()
    before = scored(ready)
    visit("List")
    page.get_by_label("Paste terms").fill("\n".join(TERMS))
    page.get_by_role("button", name="Find candidates").click()
    expect(page.get_by_role("cell", name="Working…")).to_have_count(len(TERMS))
    expect(page.get_by_text(f"Consensus for {len(TERMS)} terms")).to_be_visible()

    page.reload()
    expect(page.get_by_role("cell", name=re.compile(r"\(0\.\d\d\)")).first).to_be_visible(timeout=90_000)
    assert [job.state for job in farm.jobs() if job.title.startswith("Consensus for")] == ["done"]
    assert scored(ready) == before  # the server scored none of them itself


def test_a_visitors_long_list_is_answered_once_without_a_job(page, visit, ready, farm):
    terms = [f"old {term}" for term in TERMS]
    jobs = len(farm.jobs())
    page.goto(ready.visitor)
    visit("List")
    page.get_by_label("Paste terms").fill("\n".join(terms))
    page.get_by_role("button", name="Find candidates").click()
    answered = page.get_by_role("cell", name=re.compile(r"\(0\.\d\d\)")).first
    expect(answered).to_be_visible()
    page.reload()
    expect(answered).to_be_visible()
    assert scored(ready).count("old") == len(terms)
    assert len(farm.jobs()) == jobs
