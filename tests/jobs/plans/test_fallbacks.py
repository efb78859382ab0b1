"""A build gives the nearest run that it can, and says what that lacked."""

from dataclasses import replace

import pytest

from kindof.app.api import KindofError, Workspace
from kindof.app.download_wording import download_list
from kindof.engine.datasets import demo
from kindof.engine.errors import RetryableError
from kindof.engine.methods import METHODS, default_columns
from kindof.engine.models.pretrained import hub
from kindof.engine.models.pretrained.defaults import MASKED_MODEL, SENTENCE_ENCODER
from kindof.engine.progress import silent
from kindof.engine.runs.run import voter_ids
from kindof.jobs.plans import builds
from kindof.jobs.plans.demo import build_demo
from kindof.jobs.plans.fallbacks import models_of
from kindof.jobs.plans.specs import run_specs

FEW = {"voters": "head-words,cloze"}


@pytest.fixture
def shed(jobs_run_here, tmp_path):
    """A workspace with nothing built on the tiny corpus "shed"."""
    lines = [f"The old claw hammer is a tool that lies in the shed, says report {number}." for number in range(100)]
    (tmp_path / "shed.txt").write_text("\n".join(lines))
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("shed", tmp_path / "shed.txt")
    jobs_run_here.clear()
    return workspace


@pytest.fixture
def network(monkeypatch):
    """A hub that fails until it is given a `folder` to serve. It lists what was `asked` of it."""

    class Hub:
        folder = None

        def __init__(self):
            self.asked = []

        def download(self, name, report):
            self.asked.append(name)
            if self.folder is None:
                raise RetryableError("The connection was lost.")
            return self.folder

    fake = Hub()
    monkeypatch.setattr(hub, "is_switched_off", lambda: False)
    monkeypatch.setattr(hub, "download", fake.download)
    return fake


def consensus(workspace, corpus="shed"):
    return workspace.library.current_runs(workspace.id_of("corpora", corpus))["consensus"]


def test_a_default_build_has_four_jobs_and_names_each_download_once(shed, network):
    plan = builds.build(shed.library, shed.id_of("corpora", "shed"), [], None, {})
    assert [job.title.split()[0] for job in plan.jobs] == ["LM-Measure", "ClogP", "Consensus", "SDSN"]
    assert sorted(plan.downloads) == [MASKED_MODEL, SENTENCE_ENCODER]
    assert "downloads 533 MB" in download_list(plan.downloads)
    assert shed.estimate_build("shed", offline=True).downloads == network.asked == []
    assert default_columns(list(METHODS))[:4] == ["consensus", "lm-measure", "clogp", "sdsn"]


def test_a_failed_download_costs_only_what_needs_it_until_a_later_build(shed, network, tiny_model, jobs_run_here):
    (row,) = shed.build("shed", "consensus", settings=FEW).itertuples()
    assert row.lacked.startswith("Built without Cloze and the model all-MiniLM-L6-v2: a download failed.")
    assert network.asked == [MASKED_MODEL], "a network that hangs is waited for once"
    assert (consensus(shed).id, list(voter_ids(consensus(shed).spec))) == (row.run, ["head-words"])

    assert shed.build("shed", "consensus", settings=FEW, offline=True)["run"][0] == row.run
    assert jobs_run_here == ["Consensus on shed"]

    network.folder = tiny_model
    (full,) = shed.build("shed", "consensus", settings=FEW).itertuples()
    assert (full.lacked, consensus(shed).id) == ("", full.run)
    assert set(voter_ids(consensus(shed).spec)) == {"head-words", "cloze"}
    assert shed.build("shed", "consensus", settings=FEW, offline=True)["run"][0] == full.run


def test_offline_only_a_method_that_is_nothing_without_its_model_fails(shed):
    assert "offline" in shed.estimate_build("shed", "wordnet").lacks["WordNet"]
    for method, settings in [("cloze", {}), ("wordnet", {"encoder": "nobody/misspelt"})]:
        with pytest.raises(KindofError, match="not on this machine"):
            shed.build("shed", method, settings=settings)


def test_a_voter_that_fails_is_left_out_and_a_rebuild_asks_for_it_again(shed, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setitem(METHODS, "definitions", replace(METHODS["definitions"], fit=lambda fitting: 1 / 0))
        built = shed.build("shed", "consensus", settings={"voters": "head-words,definitions", "judge": False})
        with pytest.raises(KindofError, match="None of the voters"):
            shed.build("shed", "consensus", settings={"voters": "definitions"})
    assert "without Definitions: building failed with ZeroDivisionError" in built["lacked"][0]

    (tmp_path / "more.txt").write_text("A spade is a tool.")
    shed.extend_corpus("shed", tmp_path / "more.txt")
    assert shed.rebuild("shed")[["method", "lacked"]].to_numpy().tolist() == [["consensus", ""]]
    assert shed.mere_voters("shed") == set(voter_ids(consensus(shed).spec)) == {"head-words", "definitions"}


def test_another_language_downloads_nothing_and_has_no_english_voters(shed, network, tmp_path):
    (tmp_path / "text.txt").write_text("".join(f"Das Pferd frisst oft im Stall {n}.\n" for n in range(300)))
    shed.add_corpus("text", tmp_path / "text.txt")
    plan = builds.build(shed.library, shed.id_of("corpora", "text"), [], None, {})
    assert plan.downloads == []
    assert set(voter_ids(plan.specs[-1])) == {"head-words", "lm-measure", "clogp"}
    assert "not in English" in shed.estimate_build("text").lacks["Consensus"]


def test_a_voter_keeps_its_settings_and_goes_with_its_run_unless_it_was_named(shed):
    named = shed.build("shed", "head-words", settings={"words": 5})["run"][0]
    shed.build("shed", "consensus", settings={"voters": "definitions,head-words", "judge": False})
    assert voter_ids(consensus(shed).spec)["head-words"] == named
    assert shed.disk.preview_deletion(named).runs == ["Consensus on shed"]
    shed.disk.delete(consensus(shed).id)
    assert list(shed.runs()["run"]) == [named]


def test_voters_are_left_out_added_or_listed(shed):
    def planned(voters):
        return builds.build(shed.library, shed.id_of("corpora", "shed"), ["consensus"], None, {"voters": voters})

    usual = set(voter_ids(planned("").specs[0]))
    changed = planned("-wordnet, +apsyn").specs[0]
    assert set(voter_ids(changed)) == usual - {"wordnet"} | {"apsyn"}
    assert "llm" not in METHODS["consensus"].needs
    assert planned(list(METHODS["consensus"].needs)[::-1]).run_ids == planned("").run_ids
    for voters, message in [("+magic", "'magic' cannot vote"), ("blend", "cannot vote"), ([], "at least one")]:
        with pytest.raises(KindofError, match=message):
            planned(voters)


def test_the_demo_begins_with_consensus_and_needs_no_model(shed, samples, network, tmp_path):
    shed.add_corpus(demo.NAME, tmp_path / "shed.txt", subject="tools")
    shed.add_gold(demo.NAME, validation=samples / "validation.tsv", test=samples / "test.tsv")
    job, _ = build_demo(shed.library)
    for stage in job.stages[:2]:
        stage.function()(shed.path, silent, **stage.arguments)
    assert set(shed.runs()["method"]) - shed.mere_voters(demo.NAME) == {"consensus"}

    specs, _ = run_specs(shed.library, shed.id_of("corpora", demo.NAME), demo.METHODS, None, demo.SETTINGS)
    assert [model for spec in specs for model in models_of(spec)] == network.asked == []
