import pytest

from kindof.app.api import KindofError, Workspace
from kindof.jobs import recipes


def test_asking_again_queues_nothing(workspace, quick):
    runs = workspace.build("farm", gold="kinds", settings=quick)
    assert list(runs["method"]) == ["lm-measure", "clogp", "sdsn"]
    assert workspace.queue.jobs() == []


def test_methods_share_their_word_vectors(runs):
    assert runs["clogp"].model("vectors").id == runs["sdsn"].model("vectors").id


def test_a_setting_goes_to_the_methods_that_have_it(workspace, corpus):
    plan = recipes.build(workspace.library, corpus.id, [], None, {"sdsn.seed": "2", "seed": "1", "dim": "8"})
    settings = [job.stages[0].arguments["spec"]["settings"] for job in plan.jobs]
    assert [(one["seed"], one.get("dim")) for one in settings] == [(1, 8), (1, None), (2, None)]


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


def test_the_run_last_asked_for_answers(workspace, quick):
    def answering():
        return workspace.query("cat", "farm", "clogp")["run"][0]

    first = answering()
    assert workspace.build("farm", "clogp", settings={"vector_dim": 8})["run"][0] == answering() != first
    workspace.build("farm", gold="kinds", settings=quick)
    assert answering() == first


def test_a_run_built_with_no_gold_set_is_not_judged_on_terms_that_wordnet_taught_it(samples, tmp_path):
    workspace = Workspace(tmp_path, progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    unguarded = workspace.build("farm", "sdsn", settings={"vector_dim": 8, "steps": 10})["run"][0]
    run = workspace.library.run(unguarded)
    assert run.saw_labels("cat", run.score("cat"))
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv")
    row = workspace.evaluate("farm", "kinds").iloc[0]
    assert row["run"] != unguarded
    assert (row["learnt_from"], row["terms_with_labels_seen"]) == ("corpus, lexicon", 0)


def test_labels_seen_under_another_gold_set_are_counted_beside_the_figure(workspace, samples, tmp_path):
    (tmp_path / "other.tsv").write_text("camel\tanimal\nlemon\tfruit\ncat\tanimal\n")  # "kinds" withheld only the cat
    workspace.add_gold("other", validation=samples / "validation.tsv", test=tmp_path / "other.tsv")
    assert workspace.evaluate("farm", "other", "sdsn")["terms_with_labels_seen"][0] == 2
