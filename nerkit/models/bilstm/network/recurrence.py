"""The BiLSTM and the linear layer after it as an ONNX graph in 8-bit arithmetic.

Inputs and states lie in [-1, 1], so one fixed scale turns them into bytes: nothing needs calibrating, and a
sentence's result does not depend on its batch. The cell stays in float32.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from nerkit.arrays import Array

_FLOAT, _BYTE, _INDEX = TensorProto.FLOAT, TensorProto.UINT8, TensorProto.INT64
_LARGEST_WEIGHT = 63  # 7 bits: 8-bit products can saturate on x86 processors without VNNI


class _Graph:
    """Collects nodes. Arrays among a node's inputs become constants."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, outputs: Sequence[str] = (), **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = outputs or [f"{self.name}.{len(self.nodes)}"]
        self.nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs[0]

    def to_bytes(self, values: str) -> str:
        return self.add("QuantizeLinear", values, np.float32(1 / 127), np.uint8(128))

    def linear(self, values: str, weights: Array, bias: Array, outputs: Sequence[str] = ()) -> str:
        """Bytes to floats. Each row of `weights` makes one output and has its own scale."""
        scales = np.abs(weights).max(axis=1).clip(1e-12) / _LARGEST_WEIGHT
        integers = np.rint(weights.T / scales).astype(np.int8)
        operands = integers, np.float32(1 / 127), scales, np.uint8(128), "", bias
        return self.add("MatMulIntegerToFloat", values, *operands, outputs=outputs, domain="com.microsoft")

    def finish(
        self, inputs: Mapping[str, tuple[int, int]], outputs: Mapping[str, tuple[int, int]]
    ) -> GraphProto:
        """Inputs and outputs are given as `name: (type, dimensions)`."""
        ends = [
            [helper.make_tensor_value_info(name, kind, [None] * rank) for name, (kind, rank) in end.items()]
            for end in (inputs, outputs)
        ]
        return helper.make_graph(self.nodes, self.name, ends[0], ends[1], self.constants)

    def _constant(self, value: Array) -> str:
        self.constants.append(
            numpy_helper.from_array(np.asarray(value), f"{self.name}.c{len(self.constants)}")
        )
        return self.constants[-1].name


def bytes_graph(squashes: bool) -> GraphProto:
    """From `floats` to the bytes that the recurrence reads, through tanh if they are not in [-1, 1] yet."""
    graph = _Graph("bytes")
    result = graph.to_bytes(graph.add("Tanh", "floats") if squashes else "floats")
    return graph.finish({"floats": (_FLOAT, 2)}, {result: (_BYTE, 2)})


def recurrence_graph(lstm: nn.LSTM, heads: dict[str, tuple[Tensor, Tensor]], inputs: str) -> GraphProto:
    """From `inputs`, [rows, width], and the `grid` and `cells` of a Grid, to each head's `lstm.NAME`."""
    graph = _Graph("lstm")
    laid_out = graph.add("Gather", inputs, "grid")
    is_token = graph.add("Cast", graph.add("GreaterOrEqual", "grid", np.int64(0)), to=_FLOAT)
    is_token = graph.add("Unsqueeze", is_token, np.array([2]))
    shape = graph.add("Concat", graph.add("Shape", "grid", start=1), np.array([lstm.hidden_size]), axis=0)
    zeros = graph.add("ConstantOfShape", shape)
    states = []
    for backwards, suffix in enumerate(["l0", "l0_reverse"]):
        graph.add(
            "Scan",
            *(graph.to_bytes(zeros), zeros, laid_out, is_token),
            outputs=[f"{suffix}.last_state", f"{suffix}.last_cell", f"{suffix}.states"],
            body=_step(lstm, suffix),
            num_scan_inputs=2,
            scan_input_directions=[backwards, backwards],
            scan_output_directions=[backwards],
        )
        states.append(graph.add("Gather", graph.add("Flatten", f"{suffix}.states", axis=2), "cells"))
    both = graph.add("Concat", *states, axis=1)
    for name, (weight, bias) in heads.items():
        graph.linear(both, weight.numpy(force=True), bias.numpy(force=True), [f"lstm.{name}"])
    needed = {inputs: (_BYTE, 2), "grid": (_INDEX, 2), "cells": (_INDEX, 1)}
    return graph.finish(needed, {f"lstm.{name}": (_FLOAT, 2) for name in heads})


def _step(lstm: nn.LSTM, suffix: str) -> GraphProto:
    graph = _Graph(suffix)
    w_input, w_state, b_input, b_state = (
        getattr(lstm, f"{name}_{suffix}").numpy(force=True)
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    weights = np.hstack([w_input[:, :-1], w_state])  # less the input that marks gaps in training
    both = graph.add("Concat", "x", "state", axis=1)
    # A product for each gate leaves each in an array of its own, which saves copying.
    gates = zip(np.split(weights, 4), np.split(b_input + b_state, 4), strict=True)
    admit, keep, candidate, reveal = (graph.linear(both, *gate) for gate in gates)
    admitted = graph.add("Mul", graph.add("Sigmoid", admit), graph.add("Tanh", candidate))
    kept = graph.add("Mul", graph.add("Sigmoid", keep), "cell")
    cell = graph.add("Mul", graph.add("Add", kept, admitted), "is_token")
    state = graph.to_bytes(graph.add("Mul", graph.add("Sigmoid", reveal), graph.add("Tanh", cell)))
    inputs = {"state": (_BYTE, 2), "cell": (_FLOAT, 2), "x": (_BYTE, 2), "is_token": (_FLOAT, 2)}
    return graph.finish(
        inputs, {state: (_BYTE, 2), cell: (_FLOAT, 2), graph.add("Identity", state): (_BYTE, 2)}
    )
