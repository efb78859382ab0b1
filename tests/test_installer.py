import importlib.util
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.mark.parametrize(
    ("system", "has_gpu", "takes_processor_build"),
    [("linux", False, True), ("linux", True, False), ("darwin", False, False)],
)
def test_only_linux_without_a_gpu_tries_the_small_torch_and_goes_on_without_it(system, has_gpu, takes_processor_build):
    spec = importlib.util.spec_from_file_location("install", Path(__file__).parents[1] / "install.py")
    install = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(install)
    wanted = []

    def pip_without_that_index(package, *options, quietly=False):
        wanted.append(package)
        return install.PROCESSOR_BUILDS not in options

    install.pip_install = pip_without_that_index
    install.venv = SimpleNamespace(create=lambda *_, **__: None)
    install.sys = SimpleNamespace(platform=system)
    install.shutil = SimpleNamespace(which=lambda _: has_gpu)
    assert install.main() == 0
    assert wanted == (["torch", "-e"] if takes_processor_build else ["-e"])
