"""Models in someone else's workspace: their files are data, and damage to them is named."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from kindof.engine.errors import KindofError
from kindof.engine.methods.combined.reranker import load_rerankers
from kindof.engine.models.language.language_model import context_reader
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.pair_encoder import PairEncoder
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.models.sdsn.network import load_networks
from kindof.engine.progress import silent
from kindof.engine.store.store import Store

OWN_CODE = {"AutoConfig": "own.Own", "AutoModel": "own.Own", "AutoTokenizer": ["own.Own", None]}


@pytest.fixture
def stored(tiny_model, tmp_path, monkeypatch):
    """A stored model beside a module and pickled weights. Using either, or asking whether to, fails the test.

    Its checksums are not verified, so changed files reach the loader, as they can in someone else's workspace.
    """
    artifact = model_copies.import_folder(Store(tmp_path), tiny_model)
    model = SimpleNamespace(id=artifact.id, folder=artifact.path)
    marker = tmp_path / "ran"
    (model.folder / "own.py").write_text(f"open({str(marker)!r}, 'w').close()")
    torch.save(load_file(model.folder / "model.safetensors"), model.folder / "adapter_model.bin")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name in ("torch.load", "builtins.input"):
        monkeypatch.setattr(name, lambda *args, **options: marker.touch())
    yield model
    assert not marker.exists()


def update_json(model, name, entries):
    path = model.folder / name
    content = json.loads(path.read_text()) if path.exists() else {}
    content.update(entries)
    path.write_text(json.dumps(content))


def embedded(model):
    return Transformer(model, "AutoModel").embed(["old dog"])


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("config.json", {"auto_map": OWN_CODE}),
        ("config.json", {"attn_implementation": "nobody/no-kernel"}),
        ("config.json", {"transformers_weights": "adapter_model.bin"}),
        ("tokenizer_config.json", {"auto_map": OWN_CODE}),
        ("tokenizer_config.json", {"fast_tokenizer_files": ["../tokenizer.1.json"]}),
        ("adapter_config.json", {"base_model_name_or_path": "nobody/no-model"}),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
def test_entries_that_name_code_or_other_files_are_ignored(stored, name, entries):
    plain = embedded(stored)
    update_json(stored, name, entries)
    np.testing.assert_array_equal(embedded(stored), plain)


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("config.json", {"model_type": "own", "auto_map": OWN_CODE}),
        ("config.json", {"quantization_config": {"quant_method": "mxfp4"}}),
        ("tokenizer_config.json", {"tokenizer_class": "AutoModel"}),
    ],
)
def test_a_model_that_needs_more_than_plain_layers_is_refused_by_name(stored, name, entries):
    update_json(stored, name, entries)
    with pytest.raises(KindofError, match=f"{stored.id} .* kindof (does not )?read"):
        embedded(stored)


def test_an_index_does_not_lead_to_pickled_weights(stored):
    shards = dict.fromkeys(load_file(stored.folder / "model.safetensors"), "adapter_model.bin")
    update_json(stored, "model.safetensors.index.json", {"metadata": {}, "weight_map": shards})
    (stored.folder / "model.safetensors").unlink()
    with pytest.raises(KindofError, match=stored.id):
        embedded(stored)


def test_weights_in_several_files_load_as_one(stored):
    plain = embedded(stored)
    weights = list(load_file(stored.folder / "model.safetensors").items())
    for part in (0, 1):
        save_file(dict(weights[part::2]), stored.folder / f"model-{part}.safetensors")
    (stored.folder / "model.safetensors").unlink()
    np.testing.assert_array_equal(embedded(stored), plain)


def test_an_encoder_without_an_output_layer_fills_no_mask_with_random_weights(stored):
    weights = load_file(stored.folder / "model.safetensors")
    (stored.folder / "model.safetensors").unlink()
    encoder_weights = {name: tensor for name, tensor in weights.items() if name.startswith("bert.")}
    save_file(encoder_weights, stored.folder / "model.safetensors")
    assert embedded(stored).any()
    with pytest.raises(KindofError, match="lacks weights such as cls"):
        Transformer(stored, "AutoModelForMaskedLM")


def test_a_model_without_its_vocabulary_is_neither_loaded_nor_imported(stored, tmp_path):
    (stored.folder / "tokenizer.json").unlink()
    with pytest.raises(KindofError, match=f"{stored.id} is damaged"):
        embedded(stored)
    with pytest.raises(KindofError, match=r"tokenizer\.json"):
        model_copies.import_folder(Store(tmp_path), stored.folder)


def test_a_mistyped_folder_gets_the_same_advice_as_a_missing_model(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(KindofError, match="give a folder"):
        model_copies.ensure(Store(tmp_path), "../models/my bert", silent)


def test_a_damaged_imported_model_is_named_and_not_looked_for_on_the_hub(stored, tmp_path):
    (stored.folder / "model.safetensors").unlink()
    with pytest.raises(KindofError, match=f"{stored.id} is damaged"):
        model_copies.ensure(Store(tmp_path), stored.id, silent)


def test_a_grader_without_its_trained_weights_does_not_grade_with_untrained_ones(stored, tmp_path):
    save_file({"other": torch.zeros(1)}, tmp_path / "weights.safetensors")
    with pytest.raises(KindofError, match=f"{tmp_path.name} is damaged"):
        PairEncoder(stored, "{term} {candidate}", 1).load(tmp_path)


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("model", embedded),
        ("weights", lambda model: context_reader(model, None)),
        ("networks", lambda model: load_networks(model.folder)),
        ("rankers", lambda model: load_rerankers(model.folder, 1)),
    ],
)
def test_weights_that_are_cut_off_are_named(stored, name, load):
    whole = (stored.folder / "model.safetensors").read_bytes()
    (stored.folder / f"{name}.safetensors").write_bytes(whole[:-9])
    with pytest.raises(KindofError, match=f"{stored.id} is damaged"):
        load(stored)
