"""A language model's settings. They are kept apart from it so that planning a build imports no torch."""

from dataclasses import dataclass

from kindof.engine.models.devices import device_setting
from kindof.engine.settings import seed_setting, setting

# The automatic number of epochs is a power law of the corpus's size.
_EPOCHS_AT_A_MILLION_TOKENS = 3.2
_EPOCHS_EXPONENT = 0.17
_MAX_EPOCHS = 6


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
    device: str = device_setting()
    precision: str = setting("auto", "auto takes bf16 where the hardware has it", choices=("auto", "bf16", "fp32"))
    seed: int = seed_setting()


def automatic_epochs(tokens: int, network: str) -> int:
    """A smaller corpus gets more epochs. The Transformer gets twice as many, since it predicts only masked words."""
    millions = tokens / 1e6
    by_size = _EPOCHS_AT_A_MILLION_TOKENS / float(millions**_EPOCHS_EXPONENT)
    epochs = round(min(max(by_size, 1), _MAX_EPOCHS))
    return 2 * epochs if network == "transformer" else epochs
