"""A rough first pass, which finds the few candidates that are worth SDSN's full grade.

With each gate at its mean and the hidden layer taken as linear, the network is the product of a vector for the term and
one for the candidate. So many terms meet all the candidates in one matrix product.
"""

import torch
from torch import Tensor

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.models.sdsn.network import SDSN

_GATE_SAMPLE = 2000  # the first candidates, which are the most frequent words


class Shortlister:
    @torch.no_grad()
    def __init__(self, network: SDSN, candidates: Tensor, is_withheld: Bools) -> None:
        self._network = network
        self._scale = candidates.shape[1] ** 0.5  # as the network scales its inputs
        self._is_withheld = torch.from_numpy(is_withheld).to(candidates.device)
        scaled = candidates * self._scale
        self._on_terms = torch.ones_like(scaled[0])
        if network.gating:
            sample = scaled[:_GATE_SAMPLE]
            self._on_terms = network.candidate_gate(sample).sigmoid().mean(0)
            scaled = scaled * network.term_gate(sample).sigmoid().mean(0)

        weights = network.slope * network.output.weight @ network.hidden.weight.float()
        self._candidates = network.candidate_mapping(scaled).float().tanh_().mul_(weights)  # (candidates, mapping)

    @torch.no_grad()
    def rows(self, terms: Floats, count: int) -> Ints:
        """(terms, count): the rows of each term's most promising candidates."""
        gated = self._network.as_input(terms) * self._scale * self._on_terms
        rough = self._network.term_mapping(gated).float().tanh() @ self._candidates.T
        best: Ints = rough.masked_fill_(self._is_withheld, -torch.inf).topk(count, sorted=False).indices.cpu().numpy()
        return best
