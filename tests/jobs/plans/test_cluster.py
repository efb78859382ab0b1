import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from kindof.engine.models.language import language_model
from kindof.engine.models.language.settings import LanguageModelSettings
from kindof.engine.progress import silent
from kindof.engine.store.store import Store

# An odd batch, so that the two processes get unequal shares.
SETTINGS = {
    "dim": 16,
    "epochs": 0.3,
    "batch": 15,
    "negatives": 40,
    "smoothing": 0.1,
    "precision": "fp32",
    "device": "cpu",
}


@pytest.mark.slow
def test_two_gloo_ranks_train_the_model_that_one_process_does(workspace, corpus, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    programs = Path(sys.executable).parent
    launch = [
        programs / "torchrun",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
        "--no-python",
    ]
    build = [programs / "kindof", "build", "farm", "-m", "lm-measure", "--workspace", workspace.path]
    options = [f"--set={name}={value}" for name, value in SETTINGS.items()]
    environment = os.environ | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {})
    printed = subprocess.run(
        [*launch, *build, *options], env=environment, check=True, stdout=subprocess.PIPE, text=True
    )

    run = workspace.library.run(workspace.library.current_runs(corpus.id)["lm-measure"].id)
    together = run.model("language model")
    alone = language_model.ensure(
        Store(tmp_path / "alone"), corpus, "cblstm", LanguageModelSettings(**SETTINGS), silent
    )
    assert printed.stdout.count(run.id) == 1
    assert (together.id, together.facts["processes"], alone.facts["processes"]) == (alone.id, 2, 1)
    weights = (load_file(model.folder / "weights.safetensors") for model in (together, alone))
    torch.testing.assert_close(*weights, atol=2e-4, rtol=0)
