"""A small made-up corpus with a known taxonomy, and a workspace with real models trained on it."""

import json
import os
import pkgutil
import random
import re
import shutil
from pathlib import Path

import pytest

from kindof.app.api import Workspace
from kindof.engine.methods import METHODS, PAPER_METHODS
from kindof.engine.models import devices
from kindof.engine.progress import silent
from kindof.jobs.plans import actions, builds
from kindof.jobs.stage import MAIN_LANE

# No test, and no process that one starts, reaches the hub or finds the models that this machine happens to have.
# The hub's client reads these when it is first imported.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_CACHE"] = str(Path(__file__).absolute().with_name("no-models"))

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
    "vector_encoder": "",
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
    yield "Vehicles such as trucks, buses and vans wait. The cat and other animals sleep. A bus is a vehicle."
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
    """The corpus "farm" and the gold set "kinds", with the papers' methods built. Tests must not change it."""
    workspace = Workspace(tmp_path_factory.mktemp("built"), progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv")
    with pytest.MonkeyPatch.context() as patch:  # in one lane, so that the runs are always listed in the same order
        patch.setattr(builds, "lane_of", lambda library, spec: MAIN_LANE)
        workspace.build("farm", PAPER_METHODS, gold="kinds", settings=QUICK)
    return workspace


@pytest.fixture(scope="session")
def tiny_model(samples, tmp_path_factory):
    """The folder of a small BERT with random weights, which knows the sample corpus's words."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    text = (samples / "corpus.txt").read_text().lower() + " is a type form of and or any other motor domestic"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ",", "##s", *sorted(set(re.findall("[a-z]+", text)))]
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertForMaskedLM(BertConfig(vocab_size=len(tokens), initializer_range=0.3, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_chat_model(tmp_path_factory):
    """The folder of a small Llama with random weights, which can say nothing but hypernyms."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("llama")
    vocabulary = {f"{hypernym},": number for number, hypernym in enumerate(TAXONOMY)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="tool,"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = LlamaConfig(vocab_size=len(vocabulary), max_position_embeddings=16, initializer_range=0.3, **sizes)
    LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def build_here(tiny_model):
    """Builds methods on "farm" in this process, which saves starting one for each. Returns their runs by name."""

    def build(workspace, methods, gold, **more):
        library, values = workspace.library, QUICK | {"model": str(tiny_model), "encoder": str(tiny_model)} | more
        ids = library.resolve("corpora", "farm"), library.resolve("golds", gold)
        for job in builds.build(library, ids[0], [*methods, *PAPER_METHODS], ids[1], values).jobs:
            if "sdsn" in methods or not job.title.startswith("SDSN"):
                actions.make_run(workspace.path, silent, **job.stages[0].arguments)
        return {name: library.run(run.id) for name, run in library.current_runs(*ids).items()}

    return build


@pytest.fixture(scope="session")
def everything(built, build_here, tiny_chat_model, samples, tmp_path_factory):
    """A copy of `built` with every method, and the gold set "listed", which has a list of candidates."""
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("all") / "copy"), progress=False)
    listed = [*TAXONOMY, "motor vehicle", "domestic animal", "bus", "dog", "apple", "cat", "barn", "small tool"]
    (samples / "candidates.txt").write_text("\n".join(listed))
    splits = {split: samples / f"{split}.tsv" for split in ("validation", "test")}
    workspace.add_gold("listed", **splits, candidates=samples / "candidates.txt", from_wordnet=True)
    methods = [name for name, method in METHODS.items() if method.tier != "imported" and name not in PAPER_METHODS]
    briefly = {"judge": False, "lstm-measure.epochs": 0.5, "transformer-measure.epochs": 0.5, "dive_steps": 50}
    briefly["llm.model"] = str(tiny_chat_model)
    build_here(workspace, methods, "listed", **briefly, dive_negatives=1)
    return workspace


@pytest.fixture(scope="session")
def all_runs(everything, corpus):
    return {name: everything.library.run(run.id) for name, run in everything.library.current_runs(corpus.id).items()}


@pytest.fixture
def jobs_run_here(monkeypatch):
    """Workspaces carry out their jobs in this process, which saves starting one for each. Lists their titles."""
    titles = []

    def carry_out(workspace, plan):
        for job in plan.jobs:
            titles.append(job.title)
            for stage in job.stages:
                arguments = json.loads(json.dumps(stage.arguments))
                with devices.using(stage.device):
                    pkgutil.resolve_name(stage.action)(workspace.path, silent, **arguments)
        return plan.run_ids

    monkeypatch.setattr(Workspace, "carry_out", carry_out)
    return titles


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
