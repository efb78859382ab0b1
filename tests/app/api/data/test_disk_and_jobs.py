"""The calls behind the Data page, with no browser. A job that is started stays in the queue unless it is waited for."""

import pytest

from kindof.app.api import KindofError
from kindof.jobs.plans import imports


def test_a_deletion_is_previewed_by_title_and_takes_the_runs_built_on_it(workspace):
    titles = {item.title for item in workspace.disk.items()}
    assert titles == {"farm", "kinds", "LM-Measure on farm", "ClogP on farm", "SDSN on farm"}

    gold_id = workspace.id_of("golds", "kinds")
    assert workspace.disk.preview_deletion(gold_id).runs == ["SDSN on farm"]
    assert workspace.current_gold("farm") == "kinds"

    workspace.disk.delete(gold_id)
    assert workspace.runs()["method"].tolist() == ["lm-measure", "clogp"]
    assert workspace.current_gold("farm") is None


def test_a_started_build_protects_its_corpus_until_it_is_cancelled(workspace):
    corpus_id = workspace.id_of("corpora", "farm")
    assert workspace.estimate_build("farm", "patterns").seconds > 0
    assert workspace.jobs() == []

    (job_id,) = workspace.start_build("farm", "patterns")
    assert corpus_id in workspace.ids_in_use(workspace.jobs())
    with pytest.raises(KindofError, match="is using this"):
        workspace.disk.delete(corpus_id)

    workspace.cancel_job(job_id)
    assert workspace.ids_in_use(workspace.jobs()) == set()
    resumed_id = workspace.resume_job(job_id)
    assert [(job.id, job.state) for job in workspace.jobs()] == [(resumed_id, "waiting")]


def test_only_a_damaged_run_is_queued_for_repair(workspace, runs):
    run_id = runs["clogp"].id
    assert workspace.start_repair(run_id) == []

    (workspace.path / "runs" / run_id / "tables.duckdb").write_text("")
    workspace.start_repair(run_id)
    assert [job.title for job in workspace.jobs()] == ["ClogP on farm"]
    with pytest.raises(KindofError, match="There is no run absent"):
        workspace.start_repair("absent")


def test_a_cancelled_job_goes_with_what_it_needs_and_stays_through_other_deletions(workspace, runs):
    (job_id,) = workspace.start_build("farm", "patterns")
    workspace.cancel_job(job_id)
    workspace.disk.delete(runs["lm-measure"].id)
    assert [job.can_resume for job in workspace.jobs()] == [True]

    corpus_id = workspace.id_of("corpora", "farm")
    assert workspace.disk.preview_deletion(corpus_id).jobs == ["Patterns on farm"]
    workspace.disk.delete(corpus_id)
    assert workspace.jobs() == []


def test_an_abandoned_upload_is_listed_and_can_be_deleted(workspace):
    path = workspace.uploads.save("first", "notes.txt", bytes(5000))
    (upload,) = [item for item in workspace.disk.items() if item.kind == "uploads"]
    assert (upload.title, upload.size) == ("notes.txt", 5000)
    workspace.disk.delete(upload.id)
    assert not path.exists()


def test_a_refused_import_cannot_be_resumed_and_is_dismissed_with_its_upload(workspace):
    path = workspace.uploads.save("first", "vectors.txt", b"dog 1 2\ncat 3")
    (job_id,) = workspace.start([imports.vectors_job("mine", path, "utf-8")])
    workspace.dismiss_job(job_id)  # it is still waiting
    (job,) = workspace.queue.wait([job_id], lambda jobs: None)
    assert (job.state, job.can_resume) == ("failed", False)
    with pytest.raises(KindofError, match="same way again"):
        workspace.resume_job(job_id)

    for _ in range(2):
        workspace.dismiss_job(job_id)
    assert workspace.jobs() == [] and not path.exists()
