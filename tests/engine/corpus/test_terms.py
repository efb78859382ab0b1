"""Terms as people write them: acronyms, names, heads and plurals."""

from dataclasses import fields

import numpy as np
import pytest

from kindof.app.api.workspace import Workspace
from kindof.engine.corpus.stand_ins import stand_in
from kindof.engine.datasets.matching import AnyCase
from kindof.engine.methods import METHODS
from kindof.engine.methods.baselines.head_words import readings
from kindof.engine.methods.candidates import Candidates
from kindof.engine.progress import silent
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import PAPER_FILTERS, Filters
from kindof.engine.runs.ranking import Ranking, canonical
from kindof.engine.taxonomy.sentences import supporting
from kindof.jobs.plans import actions, builds

SETTINGS = {field.name for method in ("clogp", "lm-measure") for field in fields(METHODS[method].settings)}
REPEATS = 12
TEXT = """
A rise in gross domestic product (GDP) pleases the bank, and GDP is a product of work.
Two automated teller machines (ATMs) stand here, and one ATM is a broken machine.
We asked NATO (North Atlantic Treaty Organization) for a map.
An electrocardiogram (ECG) is a test, and the nurse reads an ECG at night.
The doctor uses a personal computer (PC), as one personal computer (PC) is cheap.
Old storage devices (SDs) break like any device.
A police constable (PC) came by.
A guide led us to the LED, and then led us past the LEDs of the US.
The patient who has AIDS wrote to the WHO about a hearing aid.
The level of CO rose near the Co ore, and you MUST know that you must leave.
WHO LED THE WAY
Ships sail from the United States to Los Angeles, as the state of the sea and other states allow.
Each Member State writes to all Member States about the Rocky Flats, where flats are flat.
A child with hepatitis B takes vitamin D against Staphylococcus aureus and cancers of the liver.
Plum trees grow on the horizon, where a tree shades women and one woman from cancer, and DNA or dna is found in DNA.
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory, private_folders, quick):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "text.txt").write_text(TEXT.replace("\n", "\n\n") * REPEATS)
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.add_corpus("text", folder / "text.txt", keep_repeats=True)
    library = workspace.library
    methods = ["clogp", "lm-measure", "head-words"]
    settings = {name: value for name, value in quick.items() if name in SETTINGS}
    for job in builds.build(library, library.resolve("corpora", "text"), methods, None, settings).jobs:
        actions.make_run(workspace.path, silent, **job.stages[0].arguments)
    return workspace


@pytest.fixture(scope="module")
def text_runs(written):
    return {row.method: written.library.run(row.run) for row in written.runs().itertuples()}


@pytest.fixture(scope="module")
def text(text_runs):
    return text_runs["clogp"].corpus


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("GDP", "gross domestic product"),
        ("gdp", "gross domestic product"),
        ("ATM", "automated teller machine"),
        ("ATMs", "automated teller machine"),
        ("SD", "storage device"),
        ("hearing aids", "hearing aid"),
        ("NATO", "north atlantic treaty organization"),
        ("PC", "personal computer"),
        ("LED", "LED"),
        ("LEDs", "LED"),
        ("led", "led"),
        ("aids", "AIDS"),
        ("CO", "CO"),
        ("Co", "co"),
        ("DNA", "dna"),
        ("MUST", "must"),
        ("HORIZON", "horizon"),
        ("horizon (astronomical)", "horizon"),
        ("United States", "united states"),
        ("rocky flats", "rocky flats"),
        ("Member States", "member state"),
        ("cancers of the liver", "cancer of the liver"),
        ("women", "woman"),
    ],
)
def test_what_is_typed_has_one_name(text, typed, term):
    assert text.term(typed) == term


def test_an_acronym_is_counted_apart_from_the_word_that_it_spells(text):
    """The heading "WHO LED THE WAY" has the ordinary words."""
    counts = text.count(["LED", "led", "WHO", "who", "US", "us", "CO", "co"]) / REPEATS
    assert counts.tolist() == [1, 3, 1, 2, 1, 2, 1, 1]


def test_the_acronym_is_a_candidate_and_the_verb_is_not(text_runs):
    pool = text_runs["clogp"].pool(Filters())
    assert {"LED", "WHO", "led", "who"} & pool.index.keys() == {"LED", "WHO"}


def test_gold_sets_in_lower_case_admit_an_acronym():
    assert "AIDS" in AnyCase(["aids"])


@pytest.mark.parametrize(
    "name", ["United States", "Los Angeles", "Rocky Flats", "hepatitis B", "Milky Way", "plum tree"]
)
def test_a_term_keeps_its_capitals(text, name):
    assert text.spelling(text.term(name.lower())) == name


def test_a_name_stays_whole_as_a_candidate_even_in_a_stored_table(text):
    table = Candidates.of(text, ["united states", "plum trees"])
    assert table.lemma.tolist() == ["united states", "plum tree"]
    table.lemma[0] = "united state"
    assert table.with_names_whole(text).lemma.tolist() == ["united states", "plum tree"]


@pytest.mark.parametrize(
    ("term", "head", "last_word"),
    [("hepatitis b", "hepatitis", "b"), ("staphylococcus aureus", "staphylococcus", "aureus")],
)
def test_the_head_stands_in_unless_the_last_word_is_asked_for(text, text_runs, term, head, last_word):
    assert [text_runs[method].score(term).scored_as for method in ("clogp", "lm-measure")] == [head, head]
    assert text.words[stand_in(term, text, len(text.words), by_last_word=True)] == last_word
    assert list(readings(term, text)) == [head]


def test_a_species_is_no_kind_of_its_epithet(text):
    assert readings("s. aureus", text) == {}


@pytest.mark.parametrize("method", ["clogp", "lm-measure", "head-words"])
def test_an_acronym_gets_the_answers_of_its_long_form(text_runs, method):
    run = text_runs[method]
    short, long = (Ranking(run, term, Filters()) for term in ("GDP", "gross domestic product"))
    assert short.top(0, 10) == long.top(0, 10)
    assert long.place("gdp") is None
    assert short.place("gross domestic product") is None


def test_the_papers_filters_leave_an_acronym_as_it_is(text_runs):
    assert canonical("GDP", text_runs["clogp"], PAPER_FILTERS) == "gdp"


def test_both_forms_are_evidence(text, text_runs):
    ranking = Ranking(text_runs["lm-measure"], "ECG", Filters())
    standing = inspection.standing(ranking, "test", np.zeros(1))
    _, contributions, total = ranking.run.scorer.contributions(ranking.term, standing.row)
    assert total == 3 * REPEATS
    assert contributions.mean() == pytest.approx(standing.raw, abs=0.02)

    together, _ = supporting(text, "electrocardiogram", "night")
    assert together[0].marked == "ECG at night"


def test_the_answers_say_what_an_acronym_stands_for(written):
    answers = written.query(["PC", "gross domestic product", "plum tree"], corpus="text", methods="clogp", top=1)
    assert answers["acronym_note"].tolist() == [
        "Short for “personal computer”; less often for “police constable”.",
        "Also written “GDP”.",
        "",
    ]
    assert answers["term_count"].tolist()[-1] == REPEATS
