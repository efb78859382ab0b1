"""A small made-up corpus with a known taxonomy, and a workspace with real models trained on it."""

import random
import shutil
from pathlib import Path

import pytest

from kindof.app.api import Workspace

# hypernym -> (its kinds, what is said of them)
TAXONOMY = {
    "animal": ("dog cat horse sheep rabbit tiger wolf camel", "runs sleeps eats hunts", "field forest barn"),
    "tool": ("hammer wrench chisel drill shovel spade axe rake", "breaks rusts cuts slips", "shed garage workshop"),
    "fruit": ("apple pear plum cherry mango peach lemon melon", "ripens falls rots grows", "orchard basket market"),
    "vehicle": ("truck bus tractor van wagon sled scooter tram", "turns stops skids waits", "road tunnel street"),
}
QUICK = {
    "dim": 24,
    "epochs": 4,
    "vector_dim": 16,
    "vector_sample": 0,
    "vector_epochs": 5,
    "steps": 60,
    "tuning_steps": 20,
    "folds": 2,
    "mapping_dim": 32,
}


def _sentences(count):
    chance = random.Random(0)
    for number in range(count):
        hypernym = chance.choice(list(TAXONOMY))
        kinds, verbs, places = (part.split() for part in TAXONOMY[hypernym])
        noun = hypernym if chance.random() < 0.3 else chance.choice(kinds)
        verb, place = chance.choice(verbs), chance.choice(places)
        plural = noun in ("animal", "tool", "dog") and chance.random() < 0.3
        subject = (
            f"Some {noun}s often {verb[:-1]}" if plural else f"The {chance.choice(['old', 'small'])} {noun} {verb}"
        )
        yield f"{subject} in the {place}{chance.choice(['', '', ' near NASA', ' in Paris'])}, says report {number}."
    yield "One zebra runs in the field."


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test touches the user's own queue or default workspace."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINDOF_STATE", str(tmp_path_factory.mktemp("state")))
        patch.setenv("KINDOF_WORKSPACE", str(tmp_path_factory.mktemp("default")))
        yield


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A folder with corpus.txt, validation.tsv and test.tsv."""
    folder = tmp_path_factory.mktemp("samples")
    (folder / "corpus.txt").write_text("\n".join(_sentences(3000)))
    splits = {"validation": ["hunting dog\tanimal\tdomestic animal"], "test": ["unicorn\tanimal", "red apple\tfruit"]}
    for hypernym, (kinds, _, _) in TAXONOMY.items():
        for place, kind in enumerate(kinds.split()[:6]):
            extra = "\tmotor vehicle" if kind in ("truck", "bus", "tractor") else ""
            splits["test" if place % 2 else "validation"].append(f"{kind}\t{hypernym}{extra}")
    for split, rows in splits.items():
        (folder / f"{split}.tsv").write_text("\n".join(rows) + "\n")
    return folder


@pytest.fixture(scope="session")
def quick():
    """Settings that train all methods on the sample corpus in seconds."""
    return QUICK


@pytest.fixture(scope="session")
def built(samples, private_folders, tmp_path_factory):
    """The corpus "farm" and the gold set "kinds", with every method built. Tests must not change it."""
    workspace = Workspace(tmp_path_factory.mktemp("built"), progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv")
    workspace.build("farm", gold="kinds", settings=QUICK)
    return workspace


@pytest.fixture
def workspace(built, tmp_path):
    """A copy of `built` to change."""
    return Workspace(shutil.copytree(built.path, tmp_path / "copy"), progress=False)


@pytest.fixture(scope="session")
def corpus(built):
    return built.library.corpus(built.library.resolve("corpora", "farm"))


@pytest.fixture(scope="session")
def runs(built, corpus):
    return {name: built.library.run(run.id) for name, run in built.library.current_runs(corpus.id).items()}


@pytest.fixture(scope="session")
def semeval():
    folder = Path(__file__).absolute().parents[2] / "shared" / "data" / "semeval"
    if not folder.is_dir():
        pytest.skip("needs the SemEval files in ../shared/data")
    return folder
