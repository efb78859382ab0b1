"""A worked example, whose ids are URIs. The file has:

    Animal > Dog, Cat, Crane;  Pet > Dog;  Machine > Crane (another one)

Then "Puppy" is added under Dog, "Cat" is rejected as a Machine, and "Kitten" waits.
"""

import pytest

from kindof.app.api import Workspace
from kindof.app.panels.taxonomy import lookups, review, tables, tree
from kindof.app.state.reviewer import Refusal, Reviewer

BASE = "https://example.org/"
TABLE = f"""id,term,parent,definition
{BASE}1,Animal,,A living thing that moves
{BASE}2,Pet,,
{BASE}3,Machine,,
{BASE}4,Dog,{BASE}1;{BASE}2,It barks
{BASE}5,Cat,{BASE}1,
{BASE}6,Crane,{BASE}1,
{BASE}7,Crane,{BASE}3,
"""
ANIMAL, PET, MACHINE, DOG, CAT = (f"{BASE}{number}" for number in range(1, 6))


def load(folder, table):
    (folder / "list.csv").write_text(table)
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.taxonomies.add("zoo", folder / "list.csv")
    return workspace


def make_example(folder):
    workspace = load(folder, TABLE)
    workspace.taxonomies.add_term("zoo", "Puppy", parent="Dog")
    workspace.taxonomies.decide("zoo", None, "reject", "Cat", "Machine")
    workspace.taxonomies.add_term("zoo", "Kitten", definition="A young cat")
    return workspace


@pytest.fixture(scope="module")
def zoo(tmp_path_factory):
    return make_example(tmp_path_factory.mktemp("zoo"))


@pytest.fixture(scope="module")
def hierarchy(zoo):
    return zoo.taxonomies.choose(None).hierarchy()


def ask(workspace, question, **parameters):
    source = lookups.source(workspace.taxonomies.choose(None), anywhere=False)
    return lookups.answer(workspace, {**source, "question": question, **parameters})


def texts(rows):
    return [row["text"] for row in rows]


def test_progress_counts_only_what_is_to_be_reviewed(hierarchy):
    panel = review.progress(hierarchy)
    assert (panel["placed"], panel["total"], panel["about"]) == (1, 2, "7 concepts imported")


def test_the_card_has_the_definition_and_the_steps_to_undo_have_labels(hierarchy):
    (item,) = review.queue(hierarchy, {})["queue"]
    assert (item["text"], item["definition"]) == ("Kitten", "A young cat")
    assert [step["names"] for step in review.undoable(hierarchy)] == [
        ["Puppy", "Dog"],
        ["Cat", "Machine"],
        ["Kitten", ""],
    ]


def test_the_chosen_term_leads_the_queue_and_skipped_terms_end_it(tmp_path):
    hierarchy = load(tmp_path, "term\ncat\nhammer\ntool\n").taxonomies.choose(None).hierarchy()
    queue = review.queue(hierarchy, {}, skipped=["tool", "hammer", "cat"], front=["hammer"])["queue"]
    assert texts(queue) == ["hammer", "tool", "cat"]


def test_a_concept_shows_under_each_parent(zoo):
    assert texts(ask(zoo, "branch", id=ANIMAL)["rows"]) == ["Cat", "Crane", "Dog"]
    assert texts(ask(zoo, "branch", id=PET)["rows"]) == ["Dog"]
    dog = ask(zoo, "concept", id=DOG)
    assert [texts(path["steps"]) for path in dog["paths"]] == [["Animal"], ["Pet"]]
    assert (dog["definition"], dog["below"]) == ("It barks", "Puppy")


def test_the_bars_count_what_is_new_in_each_branch(zoo):
    bars = {bar["text"]: (bar["size"], bar["fresh"], bar["unreviewed"]) for bar in ask(zoo, "sizes")["branches"]}
    assert bars == {"Animal": (5, 1, 0), "Pet": (3, 1, 0), "Machine": (2, 0, 0), "Kitten": (1, 0, 1)}


def test_a_search_tells_namesakes_apart_and_offers_what_a_slip_meant(zoo):
    matches = ask(zoo, "search", text="crane")["matches"]
    assert [texts(match["path"]["steps"]) for match in matches] == [["Animal"], ["Machine"]]
    slip = ask(zoo, "search", text="machnie")
    assert (slip["matches"], texts(slip["close"]), slip["isKnown"]) == ([], ["Machine"], False)


def test_a_wide_branch_comes_in_pages_and_a_long_path_is_cut(tmp_path):
    wide = [f"kind {number:03},top" for number in range(250)]
    deep = [f"step {number + 1},step {number}" for number in range(1200)]
    workspace = load(tmp_path, "\n".join(["term,parent", "top,", "step 0,", *wide, *deep]))
    page = ask(workspace, "branch", id="top", around="kind 234")
    assert (page["start"], len(page["rows"]), page["total"]) == (200, 50, 250)
    (path,) = ask(workspace, "concept", id="step 1200")["paths"]
    assert (path["steps"][-1]["text"], len(path["steps"]), path["isCut"]) == ("step 1199", tree.LONGEST_PATH, True)
    assert ask(workspace, "sizes")["branches"][0]["size"] == 1201


def test_the_changes_and_rejections_are_in_words(hierarchy):
    ((name, change),) = tables.changes(hierarchy, hierarchy.changes())["rows"]
    assert (name["text"], change) == ("Puppy", "new, under Dog")
    ((_, parent, take_back),) = tables.rejections(hierarchy, hierarchy.rejections())["rows"]
    assert (parent, take_back["action"]["verdicts"]) == ("Machine", [["unreject", CAT, MACHINE]])


@pytest.mark.parametrize(
    ("term", "candidate", "state"),
    [
        ("puppy", "dog", "accepted"),
        ("Dogs", "animal", "imported"),
        ("cat", "machine", "rejected"),
        ("cat", "pet", "no verdict"),
    ],
)
def test_a_pair_shows_its_verdict(hierarchy, term, candidate, state):
    (line,) = review.pair_verdict(hierarchy, "zoo", term, candidate, None)
    assert line["text"] == f"In the taxonomy “zoo”: {state}."


def test_a_pairs_buttons_name_the_concepts_and_a_refusal_follows_them(hierarchy):
    refused = Refusal({"verdicts": [["accept", DOG, MACHINE]]}, "Not saved.")
    assert len(review.pair_verdict(hierarchy, "zoo", "cat", "machine", refused)) == 1  # it is of another pair
    buttons, refusal = review.pair_verdict(hierarchy, "zoo", "Dogs", "machine", refused)
    rows = [button["message"]["action"]["verdicts"] for button in buttons["buttons"]]
    assert rows == [[["accept", DOG, MACHINE]], [["reject", DOG, MACHINE]]]
    assert refusal["text"] == "Not saved."
    assert "names 2 concepts" in review.pair_verdict(hierarchy, "zoo", "crane", "pet", None)[0]["text"]


def test_a_typed_parent_that_is_misspelt_or_ambiguous_is_asked_about(tmp_path):
    taxonomy = make_example(tmp_path).taxonomies.choose(None)
    reviewer = Reviewer()

    def reason(parent, **flags):
        reviewer.apply(taxonomy, {"verdicts": [["accept", "kitten", parent]], "typed": True, **flags})
        return reviewer.problem and reviewer.problem.reason

    assert reason("anmal") == "“anmal” is not on the list. Did you mean “Animal”?"
    assert reason("crane") == "“crane” names 2 concepts. Choose one by its path."
    assert reason("anmal", isNew=True) is None
    assert taxonomy.hierarchy().concept("kitten").parents == ("anmal",)
