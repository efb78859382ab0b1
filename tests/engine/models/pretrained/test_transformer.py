import torch

from kindof.engine.models.pretrained import transformer


def test_deberta_gives_the_same_states_from_its_near_positions_alone():
    from transformers import DebertaV2Config, DebertaV2Model

    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    positions = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    model = DebertaV2Model(DebertaV2Config(vocab_size=9, initializer_range=1.0, **sizes, **positions)).eval()
    ids = torch.arange(1, 8)[None]
    with transformer._near_positions(model, 7):
        assert len(model.encoder.rel_embeddings.weight) == 14
        near = model(ids).last_hidden_state
    assert len(model.encoder.rel_embeddings.weight) == 32
    torch.testing.assert_close(near, model(ids).last_hidden_state)
