import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from rdflib import SKOS, Graph, Literal, URIRef
from typer.testing import CliRunner

from kindof.app.api import KindofError, Workspace
from kindof.app.api.read_only import read_only
from kindof.app.cli.main import cli
from kindof.app.state.reviewer import Reviewer
from kindof.engine.taxonomy.sentences import supporting
from kindof.engine.taxonomy.verdicts import Verdict

KINDS = {
    "animal": "dog cat horse sheep rabbit tiger wolf camel",
    "tool": "hammer wrench chisel drill shovel spade axe rake",
    "fruit": "apple pear plum cherry mango peach lemon melon",
}
PARENTS = {kind: parent for parent, kinds in KINDS.items() for kind in kinds.split()}
TERMS = [*KINDS, *PARENTS, "Claw hammer", "unicorn", "=1+1 <b>"]


@pytest.fixture
def taxonomies(workspace, tmp_path):
    rows = "".join(f"{number};{term};note {number}\n" for number, term in enumerate(TERMS))
    (tmp_path / "glossary.csv").write_text(f"Our glossary\n\nID;Term;Status\n{rows}")
    workspace.taxonomies.add("words", tmp_path / "glossary.csv")
    return workspace.taxonomies


def parents(taxonomies, **options):
    frame = taxonomies.proposals("words", "farm", **options)
    return dict(zip(frame["term"], frame["parent"].fillna(""), strict=True))


def decide(taxonomies, *rows):
    for row in rows:
        taxonomies.decide("words", "farm", *row.split("/"))


def test_every_term_gets_a_listed_parent_without_cycles_and_no_model_is_trained(taxonomies, workspace):
    models = workspace.library.store.all("models")
    frame = taxonomies.proposals("words", "farm")
    parent_of = parents(taxonomies)
    assert set(parent_of) == set(TERMS)
    assert frame["confidence"].dropna().is_monotonic_decreasing
    assert set(parent_of.values()) <= {*TERMS, ""}
    assert all(parent_of[kind] for kind in PARENTS)  # a doubtful term, such as a top one, may be left unplaced
    for term in TERMS:
        for _ in TERMS:
            term = parent_of.get(term, "")
        assert term == ""
    assert parent_of["Claw hammer"] == "hammer"  # though the corpus lacks it
    assert sum(parent_of[kind] == parent for kind, parent in PARENTS.items()) >= 20
    assert workspace.library.store.all("models") == models


def test_verdicts_teach_what_the_text_does_not_say(taxonomies):
    assert parents(taxonomies)["lemon"] != "unicorn"
    decide(taxonomies, *(f"accept/{kind}/unicorn" for kind in KINDS["fruit"].split()[:6]))
    decide(taxonomies, "accept/cat/animal", "accept/rake/tool")
    parent_of = parents(taxonomies)
    assert (parent_of["lemon"], parent_of["melon"], parent_of["axe"]) == ("unicorn", "unicorn", "tool")


def test_a_rejected_parent_is_never_proposed_again_and_undo_brings_it_back(taxonomies):
    decide(taxonomies, "reject/Cats/ANIMAL")
    assert parents(taxonomies)["cat"] != "animal"
    taxonomies.undo("words")
    assert parents(taxonomies)["cat"] == "animal"


def test_a_new_parent_joins_the_queue_and_implied_links_are_hidden(taxonomies):
    decide(taxonomies, "accept/cat/animal", "accept/cat/barn animal")
    assert (parents(taxonomies)["cat"], parents(taxonomies)["barn animal"]) == ("animal; barn animal", "animal")
    decide(taxonomies, "accept/barn animal/animal")
    assert parents(taxonomies)["cat"] == "barn animal"


def test_singular_and_plural_are_one_parent_and_never_each_others(workspace):
    workspace.taxonomies.add("words", ["Dog", "Dogs", "Hunting dog", "Animal"])
    decide(workspace.taxonomies, "accept/animal/Living Thing")
    parent_of = parents(workspace.taxonomies)
    assert parent_of["Dog"] == parent_of["Dogs"] == "Animal"
    assert parent_of["Hunting dog"] == "Dog"
    assert parent_of["Animal"] == "Living Thing"


def test_a_workbook_keeps_codes_as_text_and_rows_without_a_term(workspace, tmp_path):
    (tmp_path / "terms.csv").write_text("term,code\ncat,410\n,250.1\nanimal,007\n")
    workspace.taxonomies.add("words", tmp_path / "terms.csv")
    workspace.taxonomies.export("words", "farm", tmp_path / "out.xlsx")
    sheet = pd.read_excel(tmp_path / "out.xlsx", engine="calamine", dtype=object)
    assert sheet["code"].tolist() == ["410", "250.1", "007"]


def test_a_workbook_keeps_each_cell_as_the_number_or_text_that_it_was(workspace, tmp_path):
    codes = [410, "410", 250.1, "250.1"]
    terms = pd.DataFrame({"term": ["cat", "dog", "axe", "animal"], "code": codes})
    terms.to_excel(tmp_path / "terms.xlsx", index=False)
    workspace.taxonomies.add("words", tmp_path / "terms.xlsx")
    workspace.taxonomies.export("words", "farm", tmp_path / "out.xlsx")
    assert pd.read_excel(tmp_path / "out.xlsx", engine="calamine", dtype=object)["code"].tolist() == codes


def test_parents_can_come_from_anywhere(workspace):
    workspace.taxonomies.add("words", ["truck", "plum", "hunting dog"])
    assert set(parents(workspace.taxonomies).values()) == {""}
    found = parents(workspace.taxonomies, anywhere=True)
    assert found["truck"].endswith("vehicle") and "fruit" in found["plum"] and found["hunting dog"] == "dog"


def test_the_exports_keep_the_users_columns_and_mark_what_is_unreviewed(taxonomies, tmp_path):
    decide(taxonomies, "top/tool", "accept/Claw hammer/hammer", "same/spade/shovel", "accept/shovel/garden tool")
    for suffix in ("xlsx", "csv", "ttl", "html"):
        taxonomies.export("words", "farm", tmp_path / f"out.{suffix}")
    sheet = pd.read_excel(tmp_path / "out.xlsx", engine="calamine", dtype=str, index_col="Term").fillna("")
    assert list(sheet.columns) == ["ID", "Status", "parent", "path", "status (kindof)", "confidence"]
    assert list(sheet.index) == [*TERMS, "garden tool"]
    number, note, parent, path, *rest = sheet.loc["Claw hammer"]
    assert (number, note, parent, rest) == ("27", "note 27", "hammer", ["accepted", ""])
    assert path.startswith("tool > ") and path.endswith(" > hammer (unreviewed) > Claw hammer")
    assert list(sheet.loc[["tool", "spade", "hammer"], "status (kindof)"]) == ["top level", "same as", "unreviewed"]
    assert "'=1+1 <b>" in (tmp_path / "out.csv").read_text("utf-8-sig")
    assert "=1+1 <b>" not in (tmp_path / "out.html").read_text("utf-8")

    graph = Graph().parse(tmp_path / "out.ttl")
    label = dict(graph.subject_objects(SKOS.prefLabel))
    links = {(str(label[child]), str(label[parent])) for child, parent in graph.subject_objects(SKOS.broader)}
    assert links == {("Claw hammer", "hammer"), ("shovel", "garden tool")}
    synonyms = [(str(label[node]), str(other)) for node, other in graph.subject_objects(SKOS.altLabel)]
    assert synonyms == [("shovel", "spade")]
    hammer = graph.value(None, SKOS.prefLabel, Literal("hammer"))
    assert str(label[graph.value(hammer, URIRef("urn:kindof:proposedBroader"))]) == sheet.loc["hammer", "parent"]
    with pytest.raises(KindofError, match="exists"):
        taxonomies.export("words", "farm", tmp_path / "out.csv")


def test_the_command_gives_term_and_parent_and_keeps_the_list_once(workspace, tmp_path):
    (tmp_path / "terms.txt").write_text("Animals\ncat\nhunting dog\ndog\n")
    options = ["--corpus", "farm", "--format", "json", "--workspace", str(workspace.path)]
    command = ["taxonomy", str(tmp_path / "terms.txt"), *options]
    first = json.loads(CliRunner().invoke(cli, command).stdout)
    second = json.loads(CliRunner().invoke(cli, command).stdout)
    assert {row["term"]: row["parent"] for row in first} == {
        "Animals": None,
        "cat": "Animals",
        "dog": "Animals",
        "hunting dog": "dog",
    }
    assert second == first
    assert list(workspace.names("lists")) == ["terms"]


def test_verdicts_become_a_gold_set_that_tunes_alpha_and_retrains_learned(jobs_run_here, everything, tmp_path):
    workspace = Workspace(shutil.copytree(everything.path, tmp_path / "all"), progress=False)
    taxonomies = workspace.taxonomies
    library = workspace.library
    taxonomies.add("words", TERMS)
    with pytest.raises(KindofError, match="needs parents for 15 terms"):
        taxonomies.learn("words", "farm")

    runs_before = len(library.runs())
    links = [f"accept/{kind}/{parent}" for kind, parent in PARENTS.items()]
    decide(taxonomies, *links[:20], "accept/animal/being")
    name = taxonomies.learn("words", "farm")
    first = library.resolve("golds", name)
    assert library.gold(first).find("cat")[1].hypernyms == ("animal", "being")
    run = library.run(library.current_runs(library.resolve("corpora", "farm"))["lm-measure"].id)
    assert library.alpha(run, library.current_gold(run.corpus.id)).origin == "too few labels"

    decide(taxonomies, *links[20:])
    taxonomies.learn("words", "farm")
    learned = library.run(workspace.query("melon", "farm", "learned")["run"][0])
    assert learned.artifact.spec.inputs["gold"] == library.resolve("golds", name) != first
    assert len(library.runs()) == runs_before + 1
    assert not library.store.has_folder("golds", first)


def test_actions_that_a_browser_repeats_count_once_even_on_a_new_server(taxonomies, corpus):
    taxonomy = taxonomies.choose(corpus.id)
    actions = [{"verdicts": [["top", "tool"]]}, {"verdicts": [["accept", "axe", "tool"]]}, {"undo": "b"}]
    sent = [{**action, "id": name, "author": "me", "seen": 0} for name, action in zip("abc", actions, strict=True)]
    for message in (sent[:1], sent, sent):
        reviewer = Reviewer()
        reviewer.apply_outbox(taxonomy, message, [])
    assert list(map(taxonomy.decisions().label, taxonomy.decisions().top)) == ["tool"]
    assert taxonomy.decisions().links() == {}
    assert taxonomy.decisions().revision == 3
    assert reviewer.answers == {"a": "", "b": "", "c": ""}


def test_one_undo_takes_back_a_verdict_that_was_given_twice(taxonomies):
    decide(taxonomies, "accept/cat/tool", "accept/Cats/tool")
    taxonomies.undo("words")
    assert parents(taxonomies)["cat"] == "animal"


def test_evidence_starts_with_a_sentence_that_has_both(corpus):
    both, alone = supporting(corpus, "cat", "animal")
    assert [quote.marked for quote in both] == ["cat and other animals"]
    assert [quote.marked for quote in alone] == ["cat"] * 2
    assert supporting(corpus, "unicorn", "animal") == ([], [])


def test_characteristic_terms_are_the_corpus_own_nouns(built):
    terms = built.taxonomies.characteristic_terms("farm", 30)
    assert {"orchard", "workshop", "NASA"} <= set(terms)
    assert {"the", "old", "runs"}.isdisjoint(terms)


def test_a_list_that_is_too_short_is_refused(workspace):
    with pytest.raises(KindofError, match="at least 2"):
        workspace.taxonomies.add("words", ["one"])
    assert workspace.library.store.all("lists") == []


@pytest.fixture
def command(workspace, tmp_path):
    """Runs a command on a workspace with the list "things". Returns its JSON, its text, or its error."""
    (tmp_path / "things.csv").write_text(
        "term,parent\nAnimals,\nDogs,Animals\nCats,Animals\nTools,\nPower drills,Tools"
    )
    workspace.taxonomies.add("things", tmp_path / "things.csv")

    def run(*words):
        done = CliRunner().invoke(cli, [*map(str, words), "--workspace", str(workspace.path)])
        return str(done.exception or "") or (json.loads(done.stdout) if "json" in words else done.stdout)

    return run


def test_terms_are_placed_in_a_list_once_with_no_corpus(command, workspace, tmp_path):
    (tmp_path / "new.csv").write_text("term,definition\nhunting dog,A dog that hunts.\ncat,\nPD,\n")
    workspace.taxonomies.add_term("things", "unicorn")
    placing = ["taxonomy", tmp_path / "new.csv", "--into", "things", "--no-wordnet", "--format", "json"]
    rows = command(*placing)
    assert [(row["term"], row["status"], row["parent_id"], row["same_as"]) for row in rows] == [
        ("hunting dog", "unreviewed", "dogs", None),
        ("cat", "already there", None, "Cats"),
        ("PD", "already there", None, "Power drills"),
    ]
    assert rows[0]["path"] == "Animals > Dogs > hunting dog (unreviewed)"
    assert rows[2]["alternatives"]
    assert command(*placing) == rows

    taxonomy = workspace.taxonomies.choose(None)
    assert list(taxonomy.decisions().waiting) == ["unicorn", "hunting dog", "pd"]
    assert replace(taxonomy, wordnet=False).wanted()[1] == ["unicorn"]  # only the file's terms were looked up
    assert taxonomy.hierarchy().concept("hunting dog").definition == "A dog that hunts."
    command("list", "undo", "things")
    assert list(taxonomy.decisions().waiting) == ["unicorn"]


def test_missing_terms_are_counted_after_those_that_the_list_has(command, workspace, corpus):
    every = [row["term"] for row in command("terms", "farm", "--format", "json")]
    workspace.taxonomies.add_term("things", every[0].upper(), synonyms=[every[1]])
    missing = command("terms", "farm", "--missing-from", "things", "--top", 3, "--format", "json")
    assert len(missing) == 3
    assert {row["term"] for row in missing}.isdisjoint([every[1], "animal", "dog", "cat", "tool"])

    taxonomy = workspace.taxonomies.choose(corpus.id)
    assert workspace.taxonomies.add_missing(taxonomy, ["cat", "orchard"]) == 1
    assert "orchard" not in list(workspace.taxonomies.missing_terms(taxonomy, None, False, False)["term"])


def test_terms_are_added_renamed_and_dropped_by_hand(command):
    assert "Did you mean “Dogs”?" in command("list", "add-term", "things", "Puppies", "--parent", "doggs")
    command("list", "add-term", "things", "Puppies", "--parent", "dog", "--synonym", "pups")
    command("list", "rename-term", "things", "pup", "Young dogs")
    command("list", "drop-term", "things", "dog")
    shown = {row["id"]: (row["term"], row["parents"]) for row in command("list", "show", "things", "--format", "json")}
    assert shown["puppies"] == ("Young dogs", ["animals"])
    assert "dogs" not in shown


def test_a_visitor_reads_the_verdicts_but_gives_none(command, workspace):
    workspace.taxonomies.add_term("things", "unicorn")
    taxonomy = read_only(workspace).taxonomies.choose(None)
    assert taxonomy.hierarchy().search("unic") == ["unicorn"]
    for write in (taxonomy.undo, lambda: taxonomy.give([Verdict("top", "unicorn")])):
        with pytest.raises(KindofError, match="Only the owner"):
            write()


def test_a_term_that_is_an_ontologys_loose_synonym_waits_for_review_and_can_go_under_that_concept(workspace, tmp_path):
    bridge = '[Term]\nid: X:2\nname: bridge\nsynonym: "footbridge" NARROW []\nis_a: X:1\n'
    (tmp_path / "works.obo").write_text(f"format-version: 1.2\n\n[Term]\nid: X:1\nname: construction\n\n{bridge}")
    taxonomies = workspace.taxonomies
    taxonomies.add("works", tmp_path / "works.obo")
    rows = taxonomies.place(["footbridge", "Bridges"], into="works")
    assert rows["same_as"].tolist() == ["bridge", "bridge"]
    assert rows["alternatives"][0][0] == "bridge"

    taxonomies.decide("works", None, "accept", "footbridge", "bridge")
    placed = taxonomies.proposals("works").set_index("term")["parent"].dropna()
    assert placed.to_dict() == {"bridge": "construction", "footbridge": "bridge"}
