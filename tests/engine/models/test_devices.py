"""Every model on a GPU, simulated or real, the choice of device, and a GPU that is full."""

import numpy as np
import pytest
import torch

from kindof.app.api import Workspace
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.models import devices
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.jobs.queue.failures import explain_error

FULL = torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 GiB")
BRIEFLY = {"epochs": 0.1, "steps": 4, "tuning_steps": 4, "vector_epochs": 1}


@pytest.fixture
def fresh(jobs_run_here, samples, tmp_path):
    workspace = Workspace(tmp_path / "fresh", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv")
    return workspace


@pytest.fixture(
    params=[pytest.param("simulated", marks=pytest.mark.slow), pytest.param("real", marks=pytest.mark.cuda)]
)
def gpu_was_used(request):
    if request.param == "real":
        torch.cuda.reset_peak_memory_stats()
        return lambda: torch.cuda.max_memory_allocated() > torch.cuda.memory_allocated()
    device = request.getfixturevalue("second_device")
    return lambda: device.results > 0


def agreement(run, on_processor):
    """The correlation of their raw scores, and the share of their top ten that is common."""
    rankings = [Ranking(each, "yellow bus", Filters()) for each in (run, on_processor)]
    tops = [{row.candidate for row in ranking.top(0, 10)} for ranking in rankings]
    scores = np.stack([ranking.scores.raw for ranking in rankings])
    scores = scores[:, np.isfinite(scores).all(axis=0)]
    correlation = 1 if np.array_equal(*scores) else np.corrcoef(scores)[0, 1]
    return correlation, len(tops[0] & tops[1]) / len(tops[1])


def ask_everything(run):
    ranking = Ranking(run, "yellow bus", Filters())
    first = ranking.top(0, 1)[0].candidate
    inspection.evidence(ranking, inspection.standing(ranking, first, np.zeros(1)))
    run.scorer.score_pairs([("dog", "animal"), ("old van", "wheeled vehicle")])


def test_the_simulated_device_refuses_what_cuda_does(second_device):
    there = torch.ones(3, device=Hardware.choose().device)
    here = torch.ones(3)
    for mistake in (lambda: there + here, lambda: torch.nn.Linear(3, 1)(there * 2), lambda: here[there.long()]):
        with pytest.raises(RuntimeError, match="same device"):
            mistake()
    with pytest.raises(TypeError, match="numpy"):
        there[:2].numpy()
    assert (there[here.long()].cpu() + here).numpy().tolist() == [2, 2, 2]


def test_every_method_is_built_on_a_gpu_and_answers_as_on_the_processor(
    fresh, quick, tiny_model, tiny_chat_model, gpu_was_used
):
    models = dict.fromkeys(("model", "encoder", "vector_encoder"), str(tiny_model))
    settings = quick | BRIEFLY | models | {"llm.model": str(tiny_chat_model), "dive_steps": 4, "dive_negatives": 1}
    methods = [name for name, method in METHODS.items() if method.tier != "imported"]
    built = fresh.build("farm", methods, gold="kinds", settings=settings | {"judge": False})
    assert set(built["method"]) == set(methods)

    reopened = Workspace(fresh.path, progress=False)
    correlations = {}
    for run in map(fresh.library.run, built["run"]):
        ask_everything(run)
        with devices.using("cpu"):
            correlations[run.name], common = agreement(run, reopened.library.run(run.id))
        print(f"{run.name}: scores correlate at {correlations[run.name]:.4f}; {common:.0%} of the top ten is common")
    assert min(correlations.values()) > 0.98
    assert gpu_was_used()


@pytest.mark.parametrize("system", ["sdsn", "encoder"])
def test_graders_train_and_score_on_a_gpu(fresh, tiny_model, tmp_path, system, gpu_was_used):
    rows = {"train": "dog,animal", "validation": "axe,tool", "test": "van,vehicle"}
    for split, row in rows.items():
        term = row.partition(",")[0]
        (tmp_path / f"{split}.csv").write_text(f"{row},9\n{term},barn,0\n{term},road,2")
    fresh.pairs.add("few", **{split: tmp_path / f"{split}.csv" for split in rows})
    settings = {
        "sdsn": {"vector_dim": 8, "vector_epochs": 1, "mapping_dim": 8, "sparse_features": True},
        "encoder": {"model": tiny_model, "layers": 1, "epochs": 1},
    }
    fresh.pairs.train("few", system, corpus="farm" if system == "sdsn" else None, seeds=1, settings=settings[system])
    assert fresh.pairs.score([("cat", "animal")], "few")["score"].between(0, 10).all()
    assert gpu_was_used()


@pytest.mark.parametrize("method", ["sdsn", "cloze"])
def test_a_run_built_with_device_cpu_never_uses_the_gpu(fresh, quick, tiny_model, method, second_device):
    settings = {
        "sdsn": {"steps": 4, "tuning_steps": 4, "folds": 2, "vector_epochs": 1, "vector_encoder": str(tiny_model)},
        "cloze": {"model": str(tiny_model)},
    }
    (run_id,) = fresh.build("farm", method, gold="kinds", settings=settings[method] | {"device": "cpu"})["run"]
    reopened = Workspace(fresh.path, progress=False)
    assert len(reopened.query("old van", "farm", method))
    ask_everything(Workspace(fresh.path, progress=False).library.run(run_id))
    assert second_device.results == 0


def test_a_run_moves_to_the_processor_when_the_gpu_is_full(workspace, built, second_device, monkeypatch):
    def grade_unless_on_gpu(network, *arguments):
        if network.hidden.weight.device != torch.device("cpu"):
            raise FULL
        return grade(network, *arguments)

    with devices.using("cpu"):
        expected = Workspace(built.path).query("cat", "farm", "sdsn")
    grade = SDSN.forward
    monkeypatch.setattr(SDSN, "forward", grade_unless_on_gpu)
    assert workspace.query("cat", "farm", "sdsn").equals(expected)
    assert second_device.results


def test_a_full_gpu_is_named_with_what_to_do(tmp_path):
    assert explain_error(FULL, tmp_path) == devices.GPU_OUT_OF_MEMORY
    with pytest.raises(KindofError, match="device=cpu"), devices.explaining_full_gpu():
        raise FULL


def test_an_unknown_device_is_refused_though_no_method_has_the_setting(workspace):
    with pytest.raises(KindofError, match="auto or cpu or cuda"):
        workspace.build("farm", "clogp", settings={"device": "tpu"})
