import pytest
import torch

from kindof.engine.errors import KindofError
from kindof.engine.models.hardware import Hardware


def test_a_processor_without_bf16_computes_in_fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert Hardware.choose("cpu").dtype == torch.float32
    with pytest.raises(KindofError, match="emulate"):
        Hardware.choose("cpu", "bf16")
