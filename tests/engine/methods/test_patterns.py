"""Patterns: what a sentence yields, how matches are counted, and the answers and evidence that follow."""

import math

import numpy as np
import pytest

from kindof.app.api import Workspace
from kindof.engine.corpus import hearst
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods import patterns
from kindof.engine.models.counts import pattern_counts
from kindof.engine.models.counts.pattern_counts import PairCounts
from kindof.engine.progress import silent
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run, ensure_run, run_spec
from kindof.engine.store import tables
from kindof.engine.text.markers import END_ID

READINGS = {
    "They own string instruments such as violins, the cello (see below) and harps, and drums too.": {
        ("violin", "string instrument"),
        ("cello", "string instrument"),
        ("harp", "string instrument"),
    },
    "We own oaks, birches, and other trees.": {("oak", "tree"), ("birch", "tree")},
    "Asthma (AS) is a chronic, incurable disease affecting children.": {("asthma", "incurable disease")},
    "Cheddar is a type of cheese.": {("cheddar", "type"), ("cheddar", "cheese")},
    "They met the otter, a mammal.": {("otter", "mammal")},
    "Diseases of the lung, including pneumonia.": {("pneumonia", "disease")},
    "This organ is bad for organs such as the liver.": {("liver", "organ")},
    "We give such perks as free meals, annual leave and parking.": {
        ("free meal", "perk"),
        ("annual leave", "perk"),
        ("parking", "perk"),
    },
    "They mine metals such as tin and gases such as neon.": {("tin", "metal"), ("neon", "gas")},
    "Glands such as the pancreas release the enzyme.": {("pancreas", "gland")},
    "We saw lines from elements such as iron.": {("iron", "element")},
    "Types of cheese include brie.": {("brie", "cheese")},
    "They treat disorders such as Crohn's disease.": {("crohn's disease", "disorder")},
    "This process is called osmosis.": {("osmosis", "process")},
    "Tin, like other metals, melts.": {("tin", "metal")},
    "Try brie, which is a cheese.": {("brie", "cheese")},
    "Osmosis: the movement of water.": {("osmosis", "movement")},
    "They saw the moon Phobos.": {("phobos", "moon")},
    "We need nutrients such as vitamin A and zinc.": {("vitamin a", "nutrient"), ("zinc", "nutrient")},
    "They visit nations such as the United States.": {("united states", "nation")},
    "They guard species such as the lynx.": {("lynx", "species")},
    "Note: the dose was doubled.": set(),
    "In spring, a bird sings.": set(),
    "It has a roof, a door, and so on.": set(),
    "It is made of ice, like comets.": set(),
    "The treatment of gout is a challenge.": set(),
    "Such as it is.": set(),
}
STORY = [
    "We own pack animals such as camels and donkeys.",
    "The camel is a pack animal.",
    "They own hammers and other tools.",
    *(f"The {animal} sleeps and grazes by barn {n}." for n, animal in enumerate(("camel", "donkey", "llama") * 100)),
    *(f"Some {tool} rusts or breaks in shed {n}." for n, tool in enumerate(("hammer", "chisel") * 100)),
]


def corpus_of(lines, folder):
    (folder / "text.txt").write_text("\n".join(lines))
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.add_corpus("text", folder / "text.txt")
    library = workspace.library
    return library.store, library.corpus(library.resolve("corpora", "text"))


def run_on(lines, folder, **settings):
    store, corpus = corpus_of(lines, folder)
    spec = run_spec(patterns.METHOD, corpus.id, None, {"vector_dim": 16, "vector_sample": 0} | settings)
    return Run(store, ensure_run(store, spec, corpus, silent), corpus)


def answers(run, term):
    return [row.candidate for row in Ranking(run, term, Filters()).top(0, 15)]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return run_on(STORY, tmp_path_factory.mktemp("story"))


@pytest.fixture(scope="module")
def pairs_by_sentence(tmp_path_factory):
    padding = [f"And so on, page {number}, line 1." for number in range(400)]
    _, corpus = corpus_of([*READINGS, *padding], tmp_path_factory.mktemp("readings"))
    sentence_numbers = np.cumsum(corpus.tokens == END_ID) - (corpus.tokens[0] == END_ID)
    pairs = {sentence: set() for sentence in READINGS}
    for match in hearst.matches(corpus, silent):
        pairs[list(READINGS)[sentence_numbers[match.start]]].add(match[:2])
    return pairs


@pytest.mark.parametrize("sentence", READINGS)
def test_a_sentence_yields_the_pairs_that_it_states(sentence, pairs_by_sentence):
    assert pairs_by_sentence[sentence] == READINGS[sentence]


def counted(said, folder):
    with tables.writing(folder) as writer:
        return PairCounts.of(writer, (hearst.Match(x, y, "", 1, 0, 1) for x, y in said), 10)


def test_a_match_counts_for_the_ends_of_both_phrases_but_not_for_vague_or_idle_words(tmp_path, monkeypatch):
    monkeypatch.setattr(pattern_counts, "_BATCH", 2)
    pairs = counted([("tabby cat", "house pet"), ("cat", "common pet"), ("cat", "type")], tmp_path)
    cells = zip(pairs.rows, pairs.columns, pairs.counts, strict=True)
    assert {(pairs.terms[x], pairs.hypernyms[y]): count for x, y, count in cells} == {
        ("tabby cat", "house pet"): 1,
        ("tabby cat", "pet"): 1,
        ("cat", "house pet"): 0.25,
        ("cat", "pet"): 1.25,
    }
    assert dict(zip(pairs.hypernyms, pairs.support, strict=True)) == {"pet": 2, "house pet": 1}


def test_no_end_of_a_phrase_counts_without_its_head(tmp_path):
    pairs = counted([("acute hepatitis b", "illness"), ("retinol", "vitamin a")], tmp_path)
    assert set(pairs.terms) == {"acute hepatitis b", "hepatitis b", "retinol"}
    assert set(pairs.hypernyms) == {"illness", "vitamin a"}


def test_ppmi_follows_a_worked_example(tmp_path):
    said = [("cat", "pet")] * 3 + [("cat", "animal"), *[("cow", "animal")] * 4]
    pairs = counted(said, tmp_path)
    names = [(pairs.terms[x], pairs.hypernyms[y]) for x, y in zip(pairs.rows, pairs.columns, strict=True)]
    expected = {("cat", "pet"): math.log(3 * 8 / (4 * 3)), ("cat", "animal"): 0, ("cow", "animal"): math.log(8 / 5)}
    assert dict(zip(names, pairs.ppmi(), strict=True)) == pytest.approx(expected)


def test_the_first_topic_is_the_largest_block_of_hypernyms_that_go_together(tmp_path):
    said = [(x, y) for x in ("cat", "cow", "dog") for y in ("animal", "beast")] + [("axe", "tool")] * 60
    pairs = counted(said, tmp_path)
    topic = dict(zip(pairs.hypernyms, np.abs(pairs.topics(1)[:, 0]), strict=True))
    assert topic == pytest.approx({"animal": 0.5**0.5, "beast": 0.5**0.5, "tool": 0}, abs=1e-5)


def test_a_phrase_and_its_head_are_both_offered(story):
    assert answers(story, "camels")[:2] == ["pack animal", "animal"]


def test_a_term_in_no_pattern_takes_its_siblings_hypernyms_and_says_so(story):
    assert answers(story, "llama")[0] == "pack animal"
    assert answers(story, "chisel")[0] == "tool"
    evidence = story.scorer.explain("chisel", story.candidates.rows["tool"])
    [(heading, [(share, quote)])] = evidence.quotes.items()
    assert (heading, share, quote.marked) == ("Said of similar terms", 1, "hammers and other tools")


def test_what_is_said_of_the_term_itself_outranks_its_neighbours_and_its_head(tmp_path):
    of_others = [f"We own pack animals such as camels and donkeys, all {n} of them." for n in range(30)]
    of_terms = ["The llama is a gift.", "The toy camel is a gift.", "A barn door (BD) shuts. The BD is a gift."]
    run = run_on([*STORY, *of_others, *of_terms], tmp_path)
    assert answers(run, "llama")[:2] == ["gift", "pack animal"]
    assert answers(run, "toy camel")[:2] == ["gift", "pack animal"]
    assert "Said of the term" in run.scorer.explain("barn door", run.candidates.rows["gift"]).quotes


def test_evidence_marks_the_pattern_in_the_terms_own_sentences(story):
    evidence = story.scorer.explain("camel", story.candidates.rows["pack animal"])
    marked = [quote.marked for _, quote in evidence.quotes["Said of the term"]]
    assert marked == ["pack animals such as camels", "camel is a pack animal"]


def test_without_siblings_a_phrase_backs_off_to_its_head_and_other_terms_go_unanswered(tmp_path):
    run = run_on(STORY, tmp_path, siblings=0)
    assert answers(run, "claw hammer of steel") == ["tool"]
    assert list(run.scorer.explain("claw hammer", run.candidates.rows["tool"]).quotes) == ["Said of its head"]
    with pytest.raises(UnanswerableError, match="No pattern mentions it"):
        answers(run, "chisel")


def test_a_corpus_with_no_pattern_builds_and_says_why_it_has_no_answers(tmp_path):
    with pytest.raises(UnanswerableError, match="no pattern"):
        answers(run_on(STORY[3:], tmp_path), "camel")
