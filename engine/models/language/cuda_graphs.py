"""Replay a step's hundreds of small kernels as one CUDA graph, since launching each takes longer than running it."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor

_WARM_UP_CALLS = 3  # in which the libraries make their handles and workspaces, as they may not while being recorded


class Replayed:
    """A function of tensors that is run as it is at first, then recorded once, and from then on replayed.

    It must launch the same kernels on the same shapes at every call, and never wait for the GPU.
    """

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self.has_failed = False  # to be recorded, so that it goes on being run as it is
        self._function = function
        self._stream = torch.cuda.Stream()  # the default stream cannot be recorded
        self._warm_up_calls_left = _WARM_UP_CALLS
        self._graph: torch.cuda.CUDAGraph | None = None
        self._inputs: list[Tensor] = []  # where the graph reads
        self._output = torch.empty(0)  # and writes

    def __call__(self, *inputs: Tensor) -> Tensor:
        if self._warm_up_calls_left:
            self._warm_up_calls_left -= 1
            return self._warm_up(inputs)

        if self._graph is None and not self.has_failed:
            self._record(inputs)
        if self._graph is None:
            return self._function(*inputs)

        for recorded, given in zip(self._inputs, inputs, strict=True):
            recorded.copy_(given)
        self._graph.replay()
        return self._output.clone()

    def _warm_up(self, inputs: tuple[Tensor, ...]) -> Tensor:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            output = self._function(*inputs)
        torch.cuda.current_stream().wait_stream(self._stream)
        return output

    def _record(self, inputs: tuple[Tensor, ...]) -> None:
        """Nothing is computed while it is recorded."""
        self._inputs = [given.clone() for given in inputs]
        graph = torch.cuda.CUDAGraph()
        try:
            # The outer block restores the current stream, which a recording that fails does not.
            with torch.cuda.stream(self._stream), torch.cuda.graph(graph, stream=self._stream):
                self._output = self._function(*self._inputs)
        except RuntimeError as error:  # which kernels can be recorded depends on the versions of CUDA and cuDNN
            logging.getLogger("kindof").warning("Training goes on without a CUDA graph: %s", error)
            self.has_failed = True
        else:
            self._graph = graph
