"""What users are told of the pretrained models that a build fetches."""

from collections.abc import Sequence
from dataclasses import fields

from kindof.engine.methods import needed_by
from kindof.engine.methods.base import Method
from kindof.engine.models.pretrained.defaults import PINNED


def download_list(models: Sequence[str]) -> str:
    """A sentence that names each model with its size and licence. Empty if there is none to download."""
    if not models:
        return ""
    described = []
    for name in models:
        pinned = PINNED.get(name)
        described.append(f"{name} ({pinned.megabytes} MB, {pinned.licence})" if pinned else name)

    # Only the hub knows another model's size, which its download then shows.
    has_total = len(models) > 1 and all(name in PINNED for name in models)
    total = f"{sum(PINNED[name].megabytes for name in models)} MB " if has_total else ""
    return f"This downloads {total}from the Hugging Face hub, once: {' and '.join(described)}."


def download_notice(method: Method) -> str:
    """A sentence to append to a method's explanation. Empty unless it, or a voter, uses a default model by default."""
    models: set[object] = set()
    for part in (method, *needed_by([method])):
        models.update(field.default for field in fields(part.settings) if field.metadata["model"])
        if part.without_models:
            models.update(part.fixed_models(part.settings()))
    megabytes = sum(PINNED[name].megabytes for name in PINNED if name in models)
    return f" It uses {megabytes} MB of pretrained models, downloaded once." if megabytes else ""
