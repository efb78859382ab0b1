import pytest
import torch

from kindof.engine.errors import KindofError
from kindof.engine.models import devices
from kindof.engine.models.hardware import Hardware


def test_a_processor_without_bf16_computes_in_fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert Hardware.choose("cpu").dtype == torch.float32
    with pytest.raises(KindofError, match="emulate"):
        Hardware.choose("cpu", "bf16")


@pytest.fixture
def card(monkeypatch):
    def install(major, minor):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90", "sm_100", "compute_120"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (major, minor))
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: major >= 8)

    return install


def test_a_card_too_old_for_torch_gives_way_to_the_processor(card):
    card(6, 1)
    with devices.using("auto") as choice:
        assert not Hardware.choose().on_gpu
    assert "capability 6.1, and the installed torch needs 7.5" in choice.notice
    with pytest.raises(KindofError, match=r"6\.1"):
        Hardware.choose("cuda")


def test_the_oldest_card_that_torch_knows_is_used_unless_the_processor_is_chosen(card):
    card(7, 5)
    assert Hardware.choose() == Hardware(torch.device("cuda"), torch.float32)
    with devices.using("cpu"), devices.using("auto"):
        assert not Hardware.choose().on_gpu
