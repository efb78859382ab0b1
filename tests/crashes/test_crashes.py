"""One build is struck at each of its moments in turn, and must get further each time."""

import os
import signal

import pytest

from kindof.engine.methods import PAPER_METHODS
from kindof.engine.reading.passages import ReadOptions
from kindof.jobs.plans import builds, imports
from kindof.jobs.queue import uploads

slow = pytest.mark.slow
IMPORT, VECTORS = "Reading the text", "Training word vectors"
TRAINING = ["Training the language model", VECTORS, "Training SDSN"]
BUILD = [*TRAINING, "Measuring contexts", "Before publishing", "After publishing", "Evaluating"]
CLOGP = ["build", "farm", "--method=clogp", "--set=vector_dim=8", "--set=vector_epochs=4"]
PAPERS = [f"--method={name}" for name in PAPER_METHODS]


@pytest.fixture
def settings(quick):
    return quick | {"seed": 1, "epochs": 0.5, "steps": 30, "tuning_steps": 5}


def kill_worker(rig, trap):
    os.kill(trap.parent, signal.SIGKILL)


def kill_stage(rig, trap):
    os.kill(trap.pid, signal.SIGKILL)


def kill_command(rig, trap):
    rig.commands[-1].kill()
    rig.until(lambda: not rig.alive())


def ctrl_c(rig, trap):
    os.killpg(rig.commands[-1].pid, signal.SIGINT)  # as a terminal does
    rig.until(lambda: not rig.alive())


def strike_at_each(rig, moments, strike, carry_on):
    """`carry_on` does what a user would do next, and says whether the work is done."""
    rig.arm(*moments)
    struck = {}
    while (trap := rig.until(lambda: rig.sprung() or carry_on())) is not True:
        strike(rig, trap)
        rig.until(lambda: trap.pid not in rig.alive())
        rig.assert_nothing_is_lost()
        struck[trap.moment] = trap.done
    assert struck.keys() == set(moments)
    for phase in struck.keys() & TRAINING:
        starts = rig.starts(phase)  # a strike at one lane's moment may cut off the other lane's work too
        assert starts[0] < struck[phase] <= starts[-1]


def repeating(rig, *arguments):
    def carry_on():
        if rig.commands and (code := rig.commands[-1].poll()) in (None, 0):
            return code == 0
        assert not rig.commands or code in (-signal.SIGKILL, 128 + signal.SIGINT), rig.output(rig.commands[-1])
        rig.start(*arguments)
        return False

    return carry_on


def assert_built(rig, settings):
    rig.assert_nothing_is_lost()
    rig.assert_nothing_is_left()
    plan = plan_build(rig, settings)
    assert plan.jobs == []
    assert len(rig.workspace.runs()) == 6
    assert rig.workspace.query("cat", "farm", plan.run_ids)["rank"].notna().all()


def plan_build(rig, settings):
    library = rig.library
    return builds.build(
        library, library.resolve("corpora", "farm"), PAPER_METHODS, library.resolve("golds", "kinds"), settings
    )


def test_a_killed_build_leaves_no_process_and_the_next_resumes_from_its_checkpoint(rig):
    strike_at_each(rig, [VECTORS], kill_command, repeating(rig, *CLOGP))
    rig.assert_nothing_is_left()
    assert list(rig.workspace.runs()["method"]) == ["lm-measure", "clogp", "sdsn", "clogp"]


@slow
@pytest.mark.parametrize(("strike", "moments"), [(kill_command, BUILD), (ctrl_c, TRAINING[:1])])
def test_a_build_command_is_struck(rig, settings, strike, moments):
    options = [f"--set={name}={value}" for name, value in settings.items()]
    strike_at_each(rig, moments, strike, repeating(rig, "build", "farm", "--gold=kinds", *PAPERS, *options))
    assert_built(rig, settings)


@slow
@pytest.mark.parametrize("strike", [kill_command, ctrl_c])
def test_an_import_command_is_struck(rig, samples, strike):
    def strike_and_look(rig, trap):
        strike(rig, trap)
        assert len(rig.library.store.all("corpora")) == 1

    add = repeating(rig, "corpus", "add", "new", samples / "corpus.txt", "--subject=farming")
    strike_at_each(rig, [IMPORT], strike_and_look, add)
    rig.assert_nothing_is_left()
    assert list(rig.library.names("corpora")) == ["farm", "new"]


@slow
@pytest.mark.parametrize(
    ("strike", "moments"),
    [(kill_worker, BUILD), (kill_stage, BUILD), (kill_command, BUILD), (ctrl_c, [VECTORS])],
)
def test_the_servers_jobs_are_struck(rig, samples, settings, strike, moments):
    queue = rig.workspace.queue
    upload = uploads.stage(queue, "upload", "new.txt", (samples / "corpus.txt").read_bytes())
    rig.workspace.start(
        [imports.corpus_job("new", [upload], ReadOptions(), "farming"), *plan_build(rig, settings).jobs]
    )

    def carry_on():
        if not rig.commands or rig.commands[-1].poll() is not None:
            rig.serve()
        jobs = queue.jobs()
        for job in jobs:
            if job.state == "failed":
                assert strike is kill_stage and "was killed" in job.error
                queue.resume(job.id)
        return all(job.state == "done" for job in jobs)

    strike_at_each(rig, [IMPORT, *moments], strike, carry_on)
    ctrl_c(rig, None)
    assert_built(rig, settings)
    assert list(rig.library.names("corpora")) == ["farm", "new"]


@slow
@pytest.mark.parametrize("own_queue", [False, True], ids=["one user", "two users"])
def test_builds_at_once_train_each_thing_once(rig, monkeypatch, tmp_path, own_queue):
    rig.arm(VECTORS)
    rig.start(*CLOGP)
    rig.until(rig.sprung)
    if own_queue:
        monkeypatch.setenv("KINDOF_STATE", str(tmp_path / "state"))
    same, different = rig.start(*CLOGP), rig.start("build", "farm", "--method=head-words")
    rig.until(lambda: len(rig.alive()) >= 7 or different.poll() is not None)  # each command has its worker
    rig.release()
    assert [command.wait(120) for command in rig.commands] == [0, 0, 0]
    rig.assert_nothing_is_lost()
    rig.assert_nothing_is_left()
    runs = rig.workspace.runs()[3:].set_index("method")["run"]
    assert sorted(runs.index) == ["clogp", "head-words"]
    assert runs["clogp"] in rig.output(same)
    assert rig.starts(VECTORS) == [0]


@slow
def test_of_two_imports_under_one_name_the_slower_is_refused(rig, samples):
    rig.arm(IMPORT)
    add = ["corpus", "add", "new", samples / "corpus.txt"]
    slower = rig.start(*add, "--subject=slower")
    rig.until(rig.sprung)
    assert rig.start(*add, "--subject=quicker").wait(120) == 0
    rig.release()
    assert slower.wait(120) == 1 and "already called 'new'" in rig.output(slower)
    assert [corpus.spec.settings["subject"] for corpus in rig.library.store.all("corpora")] == ["", "quicker"]
    rig.assert_nothing_is_left()
