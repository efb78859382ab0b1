from dataclasses import replace
from types import SimpleNamespace

import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.methods import METHODS, PAPER_METHODS
from kindof.engine.models.vectors.word_vectors import VectorSettings, ensure_vectors
from kindof.engine.progress import silent
from kindof.jobs.plans import builds, searches
from kindof.jobs.plans.plan import Plan
from kindof.jobs.plans.specs import run_specs


def test_asking_again_queues_nothing(workspace, quick):
    runs = workspace.build("farm", PAPER_METHODS, gold="kinds", settings=quick)
    assert list(runs["method"]) == ["lm-measure", "clogp", "sdsn"]
    assert workspace.queue.jobs() == []


def test_methods_share_their_word_vectors(runs):
    assert runs["clogp"].model("vectors").id == runs["sdsn"].model("vectors").id


def test_a_setting_goes_to_the_methods_that_have_it(workspace, corpus):
    plan = builds.build(workspace.library, corpus.id, PAPER_METHODS, None, {"sdsn.seed": "2", "seed": "1", "dim": "8"})
    settings = [job.stages[0].arguments["spec"]["settings"] for job in plan.jobs]
    assert [(values["seed"], values.get("dim")) for values in settings] == [(1, 8), (1, None), (2, None)]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"dimm": 8}, "dimm"),
        ({"dim": "big"}, "whole number"),
        ({"epochs": "nan"}, "number"),
        ({"device": "tpu"}, "cuda"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_queued(workspace, values, message):
    with pytest.raises(KindofError, match=message):
        workspace.build("farm", settings=values)
    assert workspace.queue.jobs() == []


def test_the_run_last_asked_for_answers(jobs_run_here, workspace, quick):
    def answering():
        return workspace.query("cat", "farm", "clogp")["run"][0]

    first = answering()
    assert workspace.build("farm", "clogp", settings={"vector_dim": 8})["run"][0] == answering() != first
    workspace.build("farm", PAPER_METHODS, gold="kinds", settings=quick)
    assert answering() == first


def test_a_run_built_with_no_gold_set_is_not_judged_on_terms_that_wordnet_taught_it(jobs_run_here, samples, tmp_path):
    workspace = Workspace(tmp_path, progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    unguarded = workspace.build("farm", "sdsn", settings={"vector_dim": 8, "steps": 10})["run"][0]
    run = workspace.library.run(unguarded)
    assert run.saw_labels("cat", run.score("cat"))
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv")
    row = workspace.evaluate("farm", "kinds").iloc[0]
    assert row["run"] != unguarded
    assert (row["learnt_from"], row["terms_with_labels_seen"]) == ("corpus, lexicon", 0)


def test_labels_seen_under_another_gold_set_are_counted_beside_the_figure(jobs_run_here, workspace, samples, tmp_path):
    (tmp_path / "other.tsv").write_text("camel\tanimal\nlemon\tfruit\ncat\tanimal\n")  # "kinds" withheld only the cat
    workspace.add_gold("other", validation=samples / "validation.tsv", test=tmp_path / "other.tsv")
    assert workspace.evaluate("farm", "other", "sdsn")["terms_with_labels_seen"][0] == 2


def planned_settings(workspace, corpus, methods, values):
    specs, _ = run_specs(workspace.library, corpus.id, methods, None, values)
    return {spec.maker: spec.settings for spec in specs}


def test_a_preset_goes_under_the_users_settings_for_the_methods_that_have_it(workspace, corpus, monkeypatch):
    presets = {"wide": {"vector_dim": 300, "vector_window": 20}}
    monkeypatch.setitem(METHODS, "clogp", replace(METHODS["clogp"], presets=presets))
    found = planned_settings(workspace, corpus, [], {"vector_window": 3, "preset": "wide"})
    assert [(found[name]["vector_dim"], found[name]["vector_window"]) for name in ("clogp", "sdsn")] == [
        (300, 3),
        (100, 3),
    ]
    for methods, values, offered in [(["clogp"], {"preset": "wid"}, "wide"), ([], {"patterns.preset": "wide"}, "none")]:
        with pytest.raises(KindofError, match=f"preset .* They have: {offered}"):
            planned_settings(workspace, corpus, methods, values)


def test_a_choice_goes_only_to_the_methods_that_offer_it(workspace, corpus):
    found = planned_settings(workspace, corpus, [], {"phrase_terms": "span"})
    assert (found["lm-measure"]["phrase_terms"], found["clogp"]["phrase_terms"]) == ("span", "head")


def test_a_search_makes_the_run_that_is_best_on_validation_the_current_one(workspace, corpus):
    def search(dims):
        return workspace.build("farm", "clogp", settings={"vector_dim": dims, "vector_sample": 0, "vector_epochs": 5})

    def answering():
        return workspace.query("cat", "farm", "clogp")["run"][0]

    runs = list(search("16,2")["run"])
    rows = workspace.evaluate("farm", "kinds", runs, split="validation")
    assert rows["MAP"][0] > rows["MAP"][1]
    assert answering() == runs[0]
    found = searches.trials(workspace.library, runs[::-1], workspace.library.resolve("golds", "kinds"))
    assert [trial.run_id for trial in found] == runs
    assert [trial.validation_map for trial in found] == pytest.approx(list(rows["MAP"]), abs=0.01)
    assert f"{rows['MAP'][0]:.2f} at 16" in workspace.queue.jobs()[0].stages[0].phase

    search(2)
    assert answering() == runs[1]
    search([16, 2])
    assert answering() == runs[0]
    assert len(workspace.queue.jobs()) == 2


def test_a_search_that_cannot_be_decided_first_is_refused(workspace, corpus):
    with pytest.raises(KindofError, match="first"):
        planned_settings(workspace, corpus, ["blend-corpus"], {"vector_dim": "8,16"})
    workspace.library.catalog.remove("current_golds", corpus.id)
    with pytest.raises(KindofError, match="--gold"):
        planned_settings(workspace, corpus, ["clogp"], {"vector_dim": "8,16"})


def test_the_default_word_vectors_keep_their_id():
    store = SimpleNamespace(ensure=lambda spec, make: spec)
    assert ensure_vectors(store, SimpleNamespace(id="ad328b711f0d"), VectorSettings(), silent).id == "5ea722de2567"


def test_runs_are_built_again_on_samples_with_their_own_settings(jobs_run_here, workspace, runs):
    library = workspace.library
    gold_id, run = library.resolve("golds", "kinds"), runs["clogp"].artifact
    workspace.carry_out(Plan([], builds.build_on_samples(library, [run], [0.3], gold_id)))
    (made,) = library.runs(library.resolve("corpora", "farm-30%"))
    assert made.spec.settings == run.spec.settings
    assert library.evaluation(made.id, gold_id)


def test_a_job_that_starts_before_those_it_builds_on_makes_them_itself(jobs_run_here, workspace, corpus, quick):
    values = {name: quick[name] for name in quick if name.startswith("vector") and name != "vector_encoder"}
    plan = builds.build(workspace.library, corpus.id, ["blend-corpus"], None, values)
    assert len(plan.jobs) > 1
    workspace.carry_out(Plan([], plan.jobs[-1:]))
    assert all(workspace.library.store.is_usable("runs", run_id) for run_id in plan.run_ids)
