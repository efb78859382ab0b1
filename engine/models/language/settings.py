"""A language model's settings. They are kept apart from it so that planning a build imports no torch."""

from dataclasses import dataclass

from kindof.engine.settings import seed_setting, setting


@dataclass(frozen=True)
class LanguageModelSettings:
    dim: int | None = setting(None, "size of the embeddings and of the context vectors", kind=int, low=2)
    epochs: float | None = setting(None, "passes over the corpus; may be a fraction", kind=float, low=0.001)
    learning_rate: float | None = setting(None, "peak rate of the network", kind=float, low=1e-6)
    batch: int | None = setting(None, "windows a step", kind=int, low=1)
    window: int = setting(32, "tokens a window", low=4)
    negatives: int = setting(512, "words sampled for the softmax; 0 takes them all")
    smoothing: float = setting(0.0, "label smoothing: the share of the target that goes to the other words", high=1)
    annealing: str = setting("linear", "the rate falls evenly, or halves four times", choices=("linear", "steps"))
    carry_state: bool = setting(False, "read the text in order, passing LSTM states from batch to batch")
    keep_case: bool = setting(False, "the model tells “Pop” from “pop”")
    vocabulary: int = setting(80_000, "how many of the most frequent words the model tells apart", low=3)
    min_count: int = setting(3, "rarer words are unknown to the model", low=1)
    device: str = setting("auto", "where to train", choices=("auto", "cpu", "cuda"))
    precision: str = setting("auto", "auto takes bf16 where the hardware has it", choices=("auto", "bf16", "fp32"))
    seed: int = seed_setting()


def automatic_epochs(tokens: int, network: str) -> int:
    """A small corpus is read more often, and so is any by a network that predicts only its masked words."""
    return round(min(max(3.2 / float((tokens / 1e6) ** 0.17), 1), 6)) * (2 if network == "transformer" else 1)
