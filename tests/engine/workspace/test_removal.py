import pytest

from kindof.engine.errors import KindofError
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.removal import disk_use, plan_removal, remove
from kindof.jobs.plans import builds
from kindof.jobs.plans.plan import in_use


def makers(library, kind):
    return sorted(artifact.spec.maker for artifact in library.store.all(kind))


def test_a_shared_model_goes_with_the_last_run_that_uses_it(workspace, runs):
    library = workspace.library
    remove(library, runs["clogp"].id, {})
    assert makers(library, "models") == ["cblstm", "word2vec"]
    remove(library, runs["sdsn"].id, {})
    assert makers(library, "models") == ["cblstm"]
    assert [stored.spec.inputs["run"] for stored in library.store.all("evaluations")] == [runs["lm-measure"].id]


def test_a_gold_set_takes_only_the_runs_that_learnt_from_it(workspace):
    library = workspace.library
    remove(library, library.resolve("golds", "kinds"), {})
    assert makers(library, "runs") == ["clogp", "lm-measure"]
    assert library.names("golds") == library.catalog.entries("current_golds") == {}
    assert workspace.query("cat", "farm")["rank"].notna().all()


def test_a_corpus_takes_everything_built_on_it_but_leaves_comparisons(workspace, corpus, runs):
    library = workspace.library
    library.catalog.put("alphas", runs["clogp"].id, 0.2)
    library.catalog.put("comparisons", "Monday", {"runs": [runs["clogp"].id], "gold": ""})
    library.catalog.put("comparisons", "Other", {"runs": ["0123456789ab"], "gold": ""})
    assert plan_removal(library, corpus.id, {}).comparisons == ["Monday"]
    remove(library, corpus.id, {})
    assert [artifact.spec.kind for artifact, _ in disk_use(library)] == ["golds"]
    assert makers(library, "models") == makers(library, "evaluations") == []
    assert [library.catalog.entries(part) for part in ("corpora", "asked", "alphas")] == [{}, {}, {}]
    assert list(library.catalog.entries("comparisons")) == ["Monday", "Other"]


def test_runs_that_pin_a_run_depend_on_it(workspace, runs):
    store = workspace.library.store
    first = store.ensure(Spec("runs", "blend", 1, {"part": runs["clogp"].id}), lambda draft: {})
    second = store.ensure(Spec("runs", "blend", 1, {"part": first.id}), lambda draft: {})
    doomed = plan_removal(workspace.library, runs["clogp"].id, {}).runs
    assert [run.id for run in doomed] == [second.id, first.id, runs["clogp"].id]


def test_what_an_active_job_needs_stays(workspace, corpus, runs):
    library, checkpoints = workspace.library, workspace.path / "unfinished" / "0123456789ab"
    checkpoints.mkdir()
    (checkpoints / "weights").touch()
    (job,) = builds.build(library, corpus.id, ["clogp"], None, {"seed": 5}).jobs
    workspace.queue.submit(job.title, job.stages)
    busy = in_use(library, workspace.queue.jobs())
    for needed in (corpus.id, library.resolve("golds", "kinds")):
        with pytest.raises(KindofError, match="“ClogP on farm” is using this"):
            remove(library, needed, busy)
    remove(library, runs["lm-measure"].id, busy)
    assert checkpoints.exists() and "cblstm" in makers(library, "models")
    remove(library, None, {})
    assert not checkpoints.exists() and makers(library, "models") == ["word2vec"]


def test_a_run_is_charged_for_its_model_and_its_evaluation(built, runs):
    run, library = runs["clogp"], built.library
    (evaluation,) = (stored for stored in library.store.all("evaluations") if stored.spec.inputs["run"] == run.id)
    files = [
        file for artifact in (run.artifact, run.model("vectors"), evaluation) for file in artifact.folder.iterdir()
    ]
    assert {artifact.id: size for artifact, size in disk_use(library)}[run.id] == sum(
        file.stat().st_size for file in files
    )


def interrupt_training(store, corpus_id):
    """Leaves a checkpoint, as a cancelled job does, and returns its path."""
    spec = Spec("models", "slow", 1, {"corpus": corpus_id})

    def train(draft):
        (draft.scratch / "checkpoint").write_text("halfway")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.ensure(spec, train)
    return store.unfinished.folder / spec.id / "checkpoint"


def test_cancelled_work_keeps_its_checkpoints_and_models_until_its_own_corpus_goes(workspace, corpus, runs):
    library = workspace.library
    on_farm = interrupt_training(library.store, corpus.id)
    elsewhere = interrupt_training(library.store, "0123456789ab")
    library.store.ensure(Spec("models", "downloaded", 1), lambda draft: {})

    for run in runs.values():
        remove(library, run.id, {})
    assert on_farm.exists() and elsewhere.exists()
    assert makers(library, "models") == ["cblstm", "downloaded", "word2vec"]

    remove(library, corpus.id, {})
    assert not on_farm.exists() and elsewhere.exists()
    assert makers(library, "models") == ["downloaded"]

    remove(library, None, {})
    assert not elsewhere.exists() and makers(library, "models") == []
