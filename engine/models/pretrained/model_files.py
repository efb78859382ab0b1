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
# The same for models that continue a text.
_WRITING_ARCHITECTURES = {
    "gemma2": "GemmaTokenizer",
    "gemma3_text": "GemmaTokenizer",
    "gpt2": "GPT2Tokenizer",
    "llama": "LlamaTokenizer",
    "mistral": "LlamaTokenizer",
    "qwen2": "Qwen2Tokenizer",
    "qwen3": "Qwen2Tokenizer",
    "smollm3": "PreTrainedTokenizer",
}
_TOKENIZERS = (*_ARCHITECTURES.values(), *_WRITING_ARCHITECTURES.values(), "TokenizersBackend")
_TOKEN_SETTING_ENDINGS = ("_token", "_tokens", "_tokens_decoder", "_side")

# Names and patterns of a model's files
_CONFIG = "config.json"
_WEIGHTS = "model*.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_MERGES = "merges.txt"
_TOKENIZER_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json")
FILE_PATTERNS = [_CONFIG, f"{_WEIGHTS}*", "tokenizer*", "special_tokens_map.json", _MERGES, *_VOCABULARIES]


def is_complete(folder: Path) -> bool:
    """Whether the folder has a configuration, weights and a vocabulary."""
    return bool(_matching(folder, _CONFIG) and _matching(folder, _WEIGHTS) and _matching(folder, *_VOCABULARIES))


def files_to_keep(folder: Path) -> list[Path]:
    """The files that a copy of the model needs. Pickled weights and code are left out."""
    if not is_complete(folder):
        raise KindofError(
            f"{folder.name} is not a model that kindof reads: "
            "it needs config.json, model.safetensors, and tokenizer.json or vocab.txt."
        )
    return _matching(folder, *FILE_PATTERNS)


def load(folder: Path, auto_class: str, dtype: Any) -> tuple[Any, Any]:
    """The tokenizer and the model. `auto_class` is "AutoModel", "AutoModelForMaskedLM" or "AutoModelForCausalLM"."""
    import transformers

    if not _matching(folder, *_VOCABULARIES):  # the tokenizer would quietly know no word
        raise FileNotFoundError("it has no vocabulary")
    architectures = _WRITING_ARCHITECTURES if auto_class == "AutoModelForCausalLM" else _ARCHITECTURES
    config = transformers.AutoConfig.for_model(**_read_config(folder, architectures))
    model = _load_model(folder, config, auto_class, dtype)
    return _load_tokenizer(folder, config), model


def _read_config(folder: Path, architectures: dict[str, str]) -> dict[str, Any]:
    """The entries of config.json that describe the layers. Those that could name code or other files are dropped."""
    stored = json.loads((folder / _CONFIG).read_bytes())
    if stored.get("model_type") not in architectures or stored.get("quantization_config"):
        raise KindofError(
            f"models/{folder.name} is not a model that kindof reads. "
            f"Choose one that is not quantised, of these types: {', '.join(architectures)}."
        )
    return {name: value for name, value in stored.items() if _is_plain_config_entry(name, value)}


def _is_plain_config_entry(name: str, value: Any) -> bool:
    if name.startswith("_") or name.endswith("implementation"):
        return False
    return not isinstance(value, dict) or name in ("rope_parameters", "rope_scaling")


def _load_model(folder: Path, config: Any, auto_class: str, dtype: Any) -> Any:
    import transformers
    from safetensors.torch import load_file

    weights = {}
    for path in _matching(folder, _WEIGHTS):
        weights.update(load_file(path))

    model_classes: dict[str, Any] = {
        "AutoModel": transformers.MODEL_MAPPING,
        "AutoModelForMaskedLM": transformers.MODEL_FOR_MASKED_LM_MAPPING,
        "AutoModelForCausalLM": transformers.MODEL_FOR_CAUSAL_LM_MAPPING,
    }
    model_class = model_classes[auto_class][type(config)]
    model, loading_info = model_class.from_pretrained(
        None, config=config, state_dict=weights, dtype=dtype, use_kernels=False, output_loading_info=True
    )

    # transformers fills missing weights with random numbers. That is harmless only in the pooler, which is never used.
    missing = sorted(name for name in loading_info["missing_keys"] if "pooler" not in name)
    if missing:
        raise KindofError(
            f"models/{folder.name} lacks weights such as {missing[0]}: it is damaged, or was not trained for this use. "
            "Choose another model."
        )
    return model


def _load_tokenizer(folder: Path, config: Any) -> Any:
    """Load it from a temporary copy, which holds only the vocabulary and the plain settings."""
    import transformers

    with tempfile.TemporaryDirectory() as copy:
        for path in _matching(folder, *_VOCABULARIES, _MERGES):
            shutil.copyfile(path, Path(copy, path.name))

        tokenizer_class = getattr(config, "tokenizer_class", None)
        for path in _matching(folder, *_TOKENIZER_SETTINGS):
            stored = json.loads(path.read_bytes())
            tokenizer_class = stored.get("tokenizer_class") or tokenizer_class
            kept = {name: value for name, value in stored.items() if _is_plain_tokenizer_setting(name, value)}
            Path(copy, path.name).write_text(json.dumps(kept), encoding="utf-8")

        if tokenizer_class and tokenizer_class.removesuffix("Fast") not in _TOKENIZERS:
            raise KindofError(f"models/{folder.name} has a tokenizer that kindof does not read. Choose another model.")
        config.tokenizer_class = tokenizer_class
        return transformers.AutoTokenizer.from_pretrained(
            copy, config=config, local_files_only=True, trust_remote_code=False
        )


def _is_plain_tokenizer_setting(name: str, value: Any) -> bool:
    """Whether it is a switch, a whole number, or about tokens. Any other setting could name a file or a class."""
    return isinstance(value, int | None) or name.endswith(_TOKEN_SETTING_ENDINGS)


def _matching(folder: Path, *patterns: str) -> list[Path]:
    """The files that match any of the patterns, each once, sorted."""
    paths: set[Path] = set()
    for pattern in patterns:
        paths.update(folder.glob(pattern))
    return sorted(path for path in paths if path.is_file())
