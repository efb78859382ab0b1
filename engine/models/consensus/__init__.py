"""The two small networks whose weights ship with kindof. `tests/benchmarks/consensus` fits them."""

WEIGHTS_FILE = "consensus.safetensors"  # here, since the modules import torch
