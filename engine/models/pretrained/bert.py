"""BERT's own layers, run only where their result is needed: never on padding, and the last one only at the masks.

transformers runs every layer on the whole padded batch, which for a term's sentences takes a fifth longer.
"""

from typing import Any

from torch import Tensor
from torch.nn import functional


def is_bert(model: Any) -> bool:
    return bool(model.config.model_type == "bert" and not model.config.is_decoder)


def mask_states(model: Any, ids: Tensor, is_token: Tensor, is_mask: Tensor) -> Tensor:
    """(masks, dim): what a BertForMaskedLM gives its output layer at each mask. The tensors are (texts, length)."""
    layers = model.bert.encoder.layer
    states = model.bert.embeddings(input_ids=ids)[is_token]  # (tokens, dim)
    for layer in layers:
        is_wanted = is_mask if layer is layers[-1] else is_token
        wanted_states = states[is_mask[is_token]] if layer is layers[-1] else states
        attention = layer.attention.self
        heads = attention.num_attention_heads
        attended = functional.scaled_dot_product_attention(
            _by_head(attention.query(wanted_states), is_wanted, heads),
            _by_head(attention.key(states), is_token, heads),
            _by_head(attention.value(states), is_token, heads),
            attn_mask=is_token[:, None, None, :],
        )
        joined = attended.transpose(1, 2)[is_wanted].flatten(1)
        states = layer.feed_forward_chunk(layer.attention.output(joined, wanted_states))
    transformed: Tensor = model.cls.predictions.transform(states)
    return transformed


def _by_head(rows: Tensor, places: Tensor, heads: int) -> Tensor:
    """(texts, heads, length, dim of a head): the rows at their places in the batch, and zeros elsewhere."""
    padded = rows.new_zeros(*places.shape, rows.shape[1])
    padded[places] = rows
    return padded.view(*places.shape, heads, -1).transpose(1, 2)
