import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from kindof.app.api import KindofError, Workspace
from kindof.app.api.comparisons import Comparison
from kindof.app.api.read_only import read_only
from kindof.app.cli.main import cli
from kindof.app.state.view import View
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.progress import silent
from kindof.engine.workspace import removal
from kindof.jobs.plans import builds
from kindof.jobs.plans import judging as plans

TRUTH = dict.fromkeys(["dog", "cat", "horse", "sheep"], "animal") | dict.fromkeys(["apple", "pear", "plum"], "fruit")
TRUTH |= dict.fromkeys(["hammer", "axe"], "tool") | {"truck": "vehicle", "barn": None}
GOLD = "farm judged"


@pytest.fixture(scope="module", autouse=True)
def no_queue():
    """Jobs are carried out by `catch_up` alone, in this process."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Workspace, "start", lambda workspace, jobs: [])
        yield


def catch_up(workspace):
    plans.work(workspace.path, silent, workspace.id_of("corpora", "farm"), 0)


def card_of(workspace, term):
    (card,) = [card for card in workspace.judging.cards("farm") if card.term == term]
    return card


def ticked(workspace, term):
    return {choice.candidate for choice in card_of(workspace, term).choices if choice.ticked}


def gold_of(workspace):
    return workspace.library.gold(workspace.id_of("golds", GOLD))


@pytest.fixture(scope="module")
def original(built, tmp_path_factory, no_queue):
    """The corpus with no imported gold set as its own, and all of TRUTH judged."""
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("judged") / "copy"), progress=False)
    workspace.library.catalog.remove("current_golds", workspace.id_of("corpora", "farm"))
    workspace.judging.add("farm", list(TRUTH))
    catch_up(workspace)
    for term, hypernym in TRUTH.items():
        if hypernym:
            workspace.judging.tick("farm", term, hypernym)
        workspace.judging.finish("farm", term, none=not hypernym)
    catch_up(workspace)
    return workspace


@pytest.fixture
def judged(original, tmp_path):
    return Workspace(shutil.copytree(original.path, tmp_path / "copy"), progress=False)


def test_drawing_and_skipping_twice_does_no_more_than_once(workspace):
    judging = workspace.judging
    for _ in range(2):
        judging.draw("farm", 5)
    first = [card.term for card in judging.cards("farm")]
    for _ in range(2):
        judging.skip("farm", first[0])
    judging.draw("farm", 7)

    terms = [card.term for card in judging.cards("farm")]
    assert len(set(terms)) == 7 and terms[:4] == first[1:] and first[0] not in terms
    with pytest.raises(KindofError, match="not ready yet"):
        judging.finish("farm", terms[0])


def test_a_pool_has_every_runs_first_answer_among_at_most_ten(original):
    firsts = original.query("dog", "farm", top=1)["candidate"]
    offered = [choice.candidate for choice in card_of(original, "dog").choices if not choice.typed]
    assert set(firsts) <= set(offered) and len(offered) == 10


def test_judging_makes_a_gold_set_and_builds_and_displaces_no_run(original, built):
    assert original.judging.status("farm").up_to_date
    assert original.current_gold("farm") == GOLD
    assert original.runs()["run"].tolist() == built.runs()["run"].tolist()
    assert original.query("dog", "farm", top=1)["run"].tolist() == built.query("dog", "farm", top=1)["run"].tolist()


def test_a_run_that_learnt_from_wordnet_alone_gets_no_twin(original):
    library = original.library
    sdsn = library.current_runs(original.id_of("corpora", "farm"))["sdsn"]
    unlabelled = replace(sdsn, spec=replace(sdsn.spec, inputs={"corpus": sdsn.spec.inputs["corpus"]}))
    assert builds.specs_to_evaluate(library, unlabelled.spec, gold_of(original).id) == [unlabelled.spec]


def test_figures_count_all_terms_and_agree_with_the_lists_and_the_recommendation(original):
    figures = original.evaluate("farm", GOLD).set_index("run")
    assert set(figures["terms"]) == {len(TRUTH)} and set(figures["judged@1"]) == {100}

    firsts = original.query(list(TRUTH), "farm", top=1)
    right = (firsts["candidate"] == firsts["term"].map(TRUTH)).groupby(firsts["run"]).sum()
    plain = original.evaluate("farm", GOLD, split="validation").set_index("run")
    assert plain["hits@1"].to_dict() == pytest.approx((100 * right / len(TRUTH)).to_dict())
    for standing in original.recommendation("farm").standings:
        assert standing.alpha is None or standing.alpha == pytest.approx(figures["alpha"][standing.run_id])
    assert "judged@5" in original.precision_by_frequency("farm", GOLD)


def test_a_test_figure_reads_each_term_at_the_alpha_that_the_others_choose(original):
    run_id = original.library.current_runs(original.id_of("corpora", "farm"))["clogp"].id
    stored = original.library.evaluation(run_id, gold_of(original).id).artifact
    tuned = {"tuning": {"alpha": stored.facts["alphas"][-1], "outcome": "tuned"}, "held_out_steps": [0] * len(TRUTH)}
    evaluation = Evaluation(replace(stored, facts=stored.facts | tuned))

    plain = evaluation.curve(Scope("validation"), "MAP")
    assert plain[0] != plain[-1]
    assert evaluation.curve(Scope("test"), "MAP") == pytest.approx([*plain[:-1], plain[0]])


def test_only_what_was_shown_is_wrong_and_the_rest_is_unknown(judged):
    judged.judging.add("farm", "tiger")
    catch_up(judged)
    assert "tiger" not in gold_of(judged).wrong

    firsts = set(judged.query("tiger", "farm", top=1)["candidate"])
    shown = [name for name in card_of(judged, "tiger").unjudged if name not in firsts][:2]
    judged.judging.finish("farm", "tiger", shown=[*shown, "never offered"])
    catch_up(judged)

    assert sorted(gold_of(judged).wrong["tiger"]) == sorted(name.lower() for name in shown)
    assert set(judged.judging.unjudged("farm")["candidate"]) >= firsts
    figures = judged.evaluate("farm", GOLD, split="validation")
    assert figures["judged@1"].tolist() == pytest.approx([100 * 11 / 12] * len(figures))
    evaluation = judged.library.evaluation(figures["run"][0], gold_of(judged).id)
    assert np.isnan(evaluation.first_answers[-1, evaluation.step(figures["alpha"][0])])


def test_ticks_can_be_typed_repeated_and_changed_from_two_tabs(judged):
    tabs = [Workspace(judged.path).judging for _ in range(2)]
    typed = ["a  pet", "pets", "Mammal", "canine"]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda tab: [tab.tick("farm", "Dogs", name) for name in typed], tabs))
    assert ticked(judged, "dog") == {"animal", "pet", "Mammal", "canine"}

    judged.judging.tick("farm", "dog", "mammal", False)
    assert "Mammal" not in [choice.candidate for choice in card_of(judged, "dog").choices]
    for term, candidate, words in [("dog", "dogs", "itself"), ("dog", " ?", "a word"), ("yeti", "ape", "not among")]:
        with pytest.raises(KindofError, match=words):
            judged.judging.tick("farm", term, candidate)


@pytest.mark.slow
def test_a_change_replaces_the_gold_set_unless_a_comparison_shows_it(judged):
    shown_id = gold_of(judged).id
    judged.comparisons.save(Comparison("talk", View(gold=shown_id), ""))
    for hypernym in ("pet", "mammal"):
        judged.judging.tick("farm", "cat", hypernym)
        assert not judged.judging.status("farm").up_to_date
        catch_up(judged)

    assert set(judged.names("golds")) == {"kinds", GOLD, f"{GOLD} earlier"}
    assert len(judged.library.store.ids("golds")) == 3
    assert judged.id_of("golds", f"{GOLD} earlier") == shown_id
    assert judged.current_gold("farm") == GOLD
    assert gold_of(judged).find("cat")[1].hypernyms == ("animal", "mammal", "pet")


@pytest.mark.slow
def test_ticks_outlast_extending_and_a_new_run_brings_only_what_is_unjudged(judged, tmp_path, jobs_run_here):
    before = {card.term: {choice.candidate for choice in card.choices} for card in judged.judging.cards("farm")}
    (tmp_path / "more.txt").write_text("The dog and other companions sleep. Companions such as dogs run.")
    judged.extend_corpus("farm", tmp_path / "more.txt")
    judged.build("farm", "patterns")

    new = judged.judging.unjudged("farm")
    assert ("dog", "companion") in set(zip(new["term"], new["candidate"], strict=True))
    assert not any(row.candidate in before[row.term] for row in new.itertuples())
    assert ticked(judged, "dog") == {"animal"}

    for term in set(new["term"]):
        judged.judging.finish("farm", term)
    assert judged.judging.unjudged("farm").empty
    assert judged.evaluate("farm", GOLD)["judged@1"].tolist() == [100]

    removal.remove(judged.library, judged.id_of("corpora", "farm"), {})
    assert ticked(judged, "dog") == {"animal"} and GOLD in judged.names("golds")


def test_the_ticks_and_their_gold_set_go_with_the_corpus(judged, samples):
    removal.remove(judged.library, judged.id_of("corpora", "farm"), {})
    judged.add_corpus("farm", samples / "corpus.txt")
    assert judged.judging.cards("farm") == [] and list(judged.names("golds")) == ["kinds"]
    with pytest.raises(KindofError, match="Nothing is built"):
        judged.judging.draw("farm")


def test_the_commands_give_the_progress_the_recommendation_and_the_judged_share(original):
    def kindof(*arguments):
        return CliRunner().invoke(cli, [*arguments, "--workspace", str(original.path)], catch_exceptions=False).output

    assert "11 of 11" in kindof("judge", "status", "farm")
    assert original.recommendation("farm").best.label in kindof("judge", "recommend", "farm")
    assert "judged@1" in kindof("evaluate", "farm", "--gold", GOLD)


@pytest.mark.slow
def test_a_run_that_learns_from_the_ticks_is_scored_on_terms_it_never_saw_and_outlasts_them(
    judged, quick, jobs_run_here
):
    brief = {name: value for name, value in quick.items() if name not in ("dim", "epochs")}
    (learnt_id,) = judged.build("farm", "sdsn", gold=GOLD, settings=brief)["run"]
    judged.judging.tick("farm", "cat", "pet")
    catch_up(judged)

    assert judged.query("cat", "farm", "sdsn", top=1)["run"].tolist() == [learnt_id]
    assert judged.evaluate("farm", GOLD, "sdsn")["terms_with_labels_seen"].tolist() == [0]


def test_a_visitor_can_look_but_not_judge(original):
    judging = read_only(original).judging
    assert judging.status("farm").finished == len(judging.cards("farm"))
    assert judging.context("farm", "dog").sentence.marked.startswith("dog")
    writes = [(judging.draw, 12), (judging.add, "cow"), (judging.skip, "dog"), (judging.finish, "dog")]
    for write, *arguments in [*writes, (judging.tick, "dog", "pet")]:
        with pytest.raises(KindofError, match="Only the owner"):
            write("farm", *arguments)
