"""Load a pretrained model's folder as data alone, since it may come from someone else's workspace.

transformers is never shown the folder. Even without `trust_remote_code`, its files could have it download and import a
kernel, unpickle weights, read files elsewhere, or load any of its classes as the tokenizer.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from kindof.engine.errors import KindofError

# Plain text encoders, with their tokenizers. Some other architectures fetch code or further models by themselves.
_ARCHITECTURES = {
    "albert": "AlbertTokenizer",
    "bert": "BertTokenizer",
    "camembert": "CamembertTokenizer",
    "deberta": "DebertaTokenizer",
    "deberta-v2": "DebertaV2Tokenizer",
    "distilbert": "DistilBertTokenizer",
    "electra": "ElectraTokenizer",
    "modernbert": "PreTrainedTokenizer",
    "mpnet": "MPNetTokenizer",
    "roberta": "RobertaTokenizer",
    "xlm-roberta": "XLMRobertaTokenizer",
}
_TOKENIZERS = (*_ARCHITECTURES.values(), "TokenizersBackend")
_WEIGHTS = "model*.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_TOKENIZER_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json")
FILES = ["config.json", f"{_WEIGHTS}*", "tokenizer*", "special_tokens_map.json", "merges.txt", *_VOCABULARIES]


def listed(folder: Path) -> list[Path]:
    """The files to keep of a model: no pickled weights and no code."""
    if not all(_matching(folder, *patterns) for patterns in (["config.json"], [_WEIGHTS], _VOCABULARIES)):
        raise KindofError(
            f"{folder.name} is not a model that kindof reads: "
            "it needs config.json, model.safetensors, and tokenizer.json or vocab.txt."
        )
    return _matching(folder, *FILES)


def load(folder: Path, auto_class: str, dtype: Any) -> tuple[Any, Any]:
    """The tokenizer and the model."""
    import transformers
    from safetensors.torch import load_file

    if not _matching(folder, *_VOCABULARIES):  # the tokenizer would quietly know no word
        raise FileNotFoundError("it has no vocabulary")
    config = transformers.AutoConfig.for_model(**_architecture(folder))
    weights = {name: tensor for path in _matching(folder, _WEIGHTS) for name, tensor in load_file(path).items()}
    mapping: dict[str, Any] = {
        "AutoModel": transformers.MODEL_MAPPING,
        "AutoModelForMaskedLM": transformers.MODEL_FOR_MASKED_LM_MAPPING,
    }
    model, found = mapping[auto_class][type(config)].from_pretrained(
        None, config=config, state_dict=weights, dtype=dtype, use_kernels=False, output_loading_info=True
    )
    # transformers would fill these with random numbers. The pooler is never used.
    if missing := sorted(name for name in found["missing_keys"] if "pooler" not in name):
        raise KindofError(
            f"models/{folder.name} lacks weights such as {missing[0]}: it is damaged, or was not trained for this use. "
            "Choose another model."
        )
    return _tokenizer(folder, config), model


def _architecture(folder: Path) -> dict[str, Any]:
    stored = json.loads((folder / "config.json").read_bytes())
    if stored.get("model_type") not in _ARCHITECTURES or stored.get("quantization_config"):
        raise KindofError(
            f"models/{folder.name} is not a model that kindof reads. "
            f"Choose one that is not quantised, of these types: {', '.join(_ARCHITECTURES)}."
        )
    return {
        name: value
        for name, value in stored.items()
        if not name.startswith("_")
        and not name.endswith("implementation")
        and (not isinstance(value, dict) or name == "rope_parameters")
    }


def _tokenizer(folder: Path, config: Any) -> Any:
    """From a copy of the vocabulary, with only those settings that are switches, numbers or tokens."""
    import transformers

    with tempfile.TemporaryDirectory() as name:
        for path in _matching(folder, *_VOCABULARIES, "merges.txt"):
            shutil.copyfile(path, Path(name, path.name))
        declared = getattr(config, "tokenizer_class", None)
        for path in _matching(folder, *_TOKENIZER_SETTINGS):
            stored = json.loads(path.read_bytes())
            declared = stored.get("tokenizer_class") or declared
            kept = {
                key: value
                for key, value in stored.items()
                if isinstance(value, int | None) or key.endswith(("_token", "_tokens", "_tokens_decoder", "_side"))
            }
            Path(name, path.name).write_text(json.dumps(kept), encoding="utf-8")
        if declared and declared.removesuffix("Fast") not in _TOKENIZERS:
            raise KindofError(f"models/{folder.name} has a tokenizer that kindof does not read. Choose another model.")
        config.tokenizer_class = declared
        return transformers.AutoTokenizer.from_pretrained(
            name, config=config, local_files_only=True, trust_remote_code=False
        )


def _matching(folder: Path, *patterns: str) -> list[Path]:
    return sorted({path for pattern in patterns for path in folder.glob(pattern) if path.is_file()})
