"""torch modules as ONNX graphs, by torch's exporter.

A call of the exporter takes seconds, however little it traces. So one call traces all the modules, and its
result is filled with the weights of every later network that has the same layers. For that, a module's
`forward` must not build a size into the graph, other than a constant of its own.
"""

import logging
import warnings
from collections.abc import Mapping

import torch
from onnx import GraphProto, ModelProto, TensorProto, ValueInfoProto, helper, numpy_helper
from onnx.utils import Extractor
from onnxscript import FLOAT, INT64, opset18
from torch import Tensor, nn

OPSET = opset18.version
Inputs = Mapping[str, Tensor]

_traces: dict[tuple[str, ...], dict[str, GraphProto]] = {}

# It would warn of each operator of torchvision that it cannot find.
logging.getLogger("torch.onnx").setLevel(logging.ERROR)


class _SideBySide(nn.ModuleDict):
    def forward(self, inputs: Mapping[str, Inputs]) -> list[Tensor]:
        return [module(**inputs[name]) for name, module in self.items()]


def traced(modules: Mapping[str, nn.Module], inputs: Mapping[str, Inputs]) -> dict[str, GraphProto]:
    """A graph for each module, from its example `inputs`, with any number of rows, to `NAME.output`."""
    together = _SideBySide(modules).eval()
    weights = together.state_dict()
    empty = [f"{name}:{key}" for name in inputs for key in inputs[name] if not inputs[name][key].numel()]
    layers = (*modules, *weights, *empty)
    if layers not in _traces:
        extractor = Extractor(_trace(together, inputs))
        _traces[layers] = {
            name: extractor.extract_model([f"{name}:{key}" for key in inputs[name]], [f"{name}.output"]).graph
            for name in modules
        }
    return {name: _filled(name, graph, weights, inputs[name]) for name, graph in _traces[layers].items()}


def _trace(modules: _SideBySide, inputs: Mapping[str, Inputs]) -> ModelProto:
    any_rows = {name: {key: {0: torch.export.Dim.DYNAMIC} for key in inputs[name]} for name in inputs}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            torch.export.export(modules, (inputs,), dynamic_shapes=(any_rows,)),
            input_names=[f"{name}:{key}" for name in inputs for key in inputs[name]],
            output_names=[f"{name}.output" for name in modules],
            opset_version=OPSET,
            custom_translation_table={torch.ops.aten.index_add.default: _add_rows},
            optimize=False,  # which would fold this network's weights and sizes into the graph
            verbose=False,
        )
    assert program is not None
    return program.model_proto


def _add_rows(target: FLOAT, dim: int, rows: INT64, values: FLOAT) -> FLOAT:
    """`index_add` along dimension 0. Scattering whole rows is ten times faster than number by number."""
    column = opset18.Unsqueeze(rows, [1])  # type: ignore[arg-type]
    return opset18.ScatterND(target, column, values, reduction="add")


def _filled(name: str, trace: GraphProto, weights: Mapping[str, Tensor], inputs: Inputs) -> GraphProto:
    graph = helper.make_graph(
        trace.node,
        name,
        [_like(key, example) for key, example in inputs.items()],
        [helper.make_tensor_value_info(f"{name}.output", TensorProto.FLOAT, [None, None])],
        [numpy_helper.from_array(weights[each.name].numpy(), each.name) for each in trace.initializer],
    )
    for node in graph.node:
        node.input[:] = [value.removeprefix(f"{name}:") for value in node.input]
        del node.metadata_props[:]  # stack traces, with the paths of this machine
    return graph


def _like(name: str, example: Tensor) -> ValueInfoProto:
    kind = helper.np_dtype_to_tensor_dtype(example.numpy().dtype)
    return helper.make_tensor_value_info(name, kind, [None, *example.shape[1:]])
