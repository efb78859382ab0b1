"""A worked example. The verdicts give: animal > dog (= puppy; also under Pet). Cat, hammer and tool are unreviewed."""

import shutil

import pytest

from kindof.app.api import Workspace
from kindof.app.panels.hierarchy import counts, icicle, progress, review, tree, verdict
from kindof.app.state.reviewer import Refusal
from kindof.engine.workspace.taxonomies import Taxonomy

VERDICTS = [
    ("top", "animal"),
    ("top", "pet"),
    ("accept", "dog", "animal"),
    ("accept", "dog", "pet"),
    ("same", "puppy", "dog"),
    ("reject", "cat", "tool"),
]


@pytest.fixture(scope="module")
def workspace(built, tmp_path_factory):
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("taxonomy") / "copy"), progress=False)
    workspace.taxonomies.add("words", ["animal", "Pet", "dog", "puppy", "cat", "hammer", "tool"])
    for arguments in VERDICTS:
        workspace.taxonomies.decide("words", "farm", *arguments)
    return workspace


@pytest.fixture(scope="module")
def proposals(workspace):
    return workspace.taxonomies.proposals("words", "farm").query("status == 'unreviewed'")


@pytest.fixture(scope="module")
def taxonomy(workspace):
    library = workspace.library
    return Taxonomy(library, library.resolve("lists", "words"), library.resolve("corpora", "farm"))


@pytest.fixture(scope="module")
def hierarchy(taxonomy, proposals):
    """Asking for the proposals has looked up every term."""
    return taxonomy.hierarchy()


def test_progress_counts_the_terms_that_a_verdict_has_placed(hierarchy):
    assert progress(hierarchy) == {"kind": "placed", "placed": 4, "total": 7}


def test_the_queue_has_the_proposals_in_their_order(hierarchy, proposals):
    panel = review(hierarchy, [], [])
    assert [item["text"] for item in panel["queue"]] == proposals["term"].tolist()
    assert panel["waiting"] == 3
    assert panel["undoable"][-1] == {"id": "6", "term": "cat", "action": "reject", "names": ["cat", "tool"], "size": 1}

    first_option = panel["queue"][0]["options"][0]
    assert first_option["text"] == proposals["parent"].iloc[0]
    assert first_option["chance"] == pytest.approx(proposals["confidence"].iloc[0], abs=0.0005)


def test_the_chosen_term_leads_the_queue_and_skipped_terms_end_it(hierarchy):
    queue = review(hierarchy, skipped=["tool", "hammer", "cat"], front=["hammer"])["queue"]
    assert [item["term"] for item in queue] == ["hammer", "tool", "cat"]


def test_the_tree_shows_a_term_once_with_its_synonyms_and_other_parents(hierarchy):
    nodes = tree(hierarchy)["nodes"]
    assert sorted(node["text"] for node in nodes) == ["Pet", "animal", "cat", "dog", "hammer", "tool"]
    assert {node["term"] for node in nodes if node["unreviewed"]} == {"cat", "hammer", "tool"}

    place = [node["term"] for node in nodes].index("dog")
    dog = nodes[place]
    roots_above = [node["term"] for node in nodes[:place] if node["depth"] == 0]
    assert (roots_above[-1], dog["depth"]) == ("animal", 1)
    assert dog["same"] == [{"term": "puppy", "text": "puppy"}]
    assert dog["remark"] == "also under Pet"


def test_the_icicle_chart_marks_unreviewed_terms(hierarchy):
    (trace,) = icicle(hierarchy)["figure"]["data"]
    assert sorted(trace["labels"]) == ["Pet", "animal", "cat ?", "dog", "hammer ?", "tool ?"]

    ids = dict(zip(trace["labels"], trace["ids"], strict=True))
    parents = dict(zip(trace["labels"], trace["parents"], strict=True))
    assert (parents["dog"], parents["animal"]) == (ids["animal"], "")


@pytest.mark.parametrize(
    ("term", "candidate", "state"),
    [("Dogs", "animal", "accepted"), ("cat", "tool", "rejected"), ("cat", "animal", "no verdict")],
)
def test_a_pair_shows_its_verdict(taxonomy, term, candidate, state):
    (line,) = verdict(taxonomy, term, candidate, None)
    assert line["text"] == f"In the taxonomy “words”: {state}."


def test_a_verdicts_buttons_name_the_listed_terms_and_a_refusal_follows_them(taxonomy):
    refused = Refusal({"verdicts": [["accept", "dog", "tool"]]}, "Not saved.")
    assert len(verdict(taxonomy, "cat", "tool", refused)) == 1  # it is of another pair
    buttons, refusal = verdict(taxonomy, "Dogs", "Tool", refused)
    assert [button["message"]["action"] for button in buttons["buttons"]] == [
        {"verdicts": [["accept", "dog", "tool"]], "seen": 6},
        {"verdicts": [["reject", "dog", "tool"]], "seen": 6},
    ]
    assert refusal == {"kind": "text", "text": "Not saved.", "style": "problem"}


def test_counts_put_the_rarest_terms_first():
    labels = {"cat": "Cat", "orc": "Orc", "yak": "Yak", "emu": "Emu"}
    assert counts(labels, [1200, 0, 10, 9])["rows"] == [
        ["Orc", "0", "absent"],
        ["Emu", "9", "rare"],
        ["Yak", "10", "frequent"],
        ["Cat", "1,200", "frequent"],
    ]
