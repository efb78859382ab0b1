import torch
from transformers import BertConfig, BertForMaskedLM

from kindof.engine.models.pretrained import bert

MASK = 4


def test_the_masks_get_the_logits_that_transformers_gives_them():
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 12}
    model = BertForMaskedLM(BertConfig(vocab_size=9, initializer_range=0.5, **sizes)).eval()
    ids = torch.tensor([[2, MASK, 5, 6, MASK, 3], [2, 7, 3, 0, 0, 0], [2, 8, MASK, 3, 0, 0]])

    states = bert.mask_states(model, ids, ids > 0, ids == MASK)

    expected = model(ids, attention_mask=ids > 0).logits[ids == MASK]
    torch.testing.assert_close(model.get_output_embeddings()(states), expected)
