"""What a build does when torchrun has started it several times: train its language models together."""

import os
from collections.abc import Sequence

from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library


def rank() -> int | None:
    """This process's number, if torchrun started it."""
    return int(os.environ["RANK"]) if "TORCHELASTIC_RUN_ID" in os.environ else None


def train_language_models(library: Library, specs: Sequence[Spec], report: Report) -> None:
    from kindof.engine.models.language.cluster import train_together

    language_models = []
    for spec in specs:
        method = METHODS[spec.maker]
        if method.network:
            language_models.append((method.network, method.settings(**spec.settings)))
    if not language_models:
        raise KindofError(
            "Only language models train across processes, and this build has none. Run it without torchrun."
        )
    corpus = library.corpus(specs[0].inputs["corpus"])
    train_together(library.store, corpus, language_models, report)
