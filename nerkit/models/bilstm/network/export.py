"""From the torch network to the weights and graphs of a model. Only the recurrence is written out by hand."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import torch
from onnx import GraphProto, compose, helper
from onnxscript import optimizer

from nerkit.documents import Document
from nerkit.errors import NerkitError
from nerkit.models.bilstm.engine import Engine
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.network.feed import Feeder
from nerkit.models.bilstm.network.modules import Network
from nerkit.models.bilstm.network.recurrence import bytes_graph, recurrence_graph
from nerkit.models.bilstm.network.tracing import OPSET, traced
from nerkit.text.batch import Batch

_TOLERANCE = 0.1  # of the mean emission; 8-bit arithmetic gives about 0.01


def with_weights(model: Model, network: Network) -> Model:
    weights = {name: tensor.numpy(force=True).copy() for name, tensor in network.state_dict().items()}
    return replace(model, weights=weights)


def exported(model: Model, sample: Iterable[Document]) -> Model:
    """The model as it is saved, once its graphs are seen to agree with torch on some documents."""
    batch = Batch.of(Document(document.sentences[:5]) for document in sample)
    with torch.random.fork_rng([]), torch.no_grad():
        network = network_of(model).eval()
        expected = network(Feeder(model.featurizer, batch)[:]).numpy()
        graphs = {name: _serialised(graph) for name, graph in _graphs(network).items()}
    with np.errstate(all="ignore"):
        halved = {"table.weight": model.weights["table.weight"].astype(np.float16)}
        model = replace(model, weights=model.weights | halved, graphs=graphs)
        error = np.abs(Engine(model)(batch) - expected).mean() / np.abs(expected).mean()
    if not error < _TOLERANCE:
        found = "the exported network disagrees with the trained one, as happens when weights blow up"
        raise NerkitError(f"{found}; train again with a lower learning_rate")
    return model


def network_of(model: Model) -> Network:
    network = Network(model)
    network.load_state_dict({name: torch.tensor(array) for name, array in model.weights.items()})
    return network


def _graphs(network: Network) -> dict[str, GraphProto]:
    feed, has_context = network.example, network.context.project is not None
    word = {"embeddings": network.table(feed.word_rows).flatten(1), "vectors": feed.word_vectors}
    word["characters"] = feed.characters
    token = {"words": network.words(**word)[feed.words]}
    token |= {"embeddings": network.table(feed.context_rows).flatten(1), "vectors": feed.context_vectors}
    inputs = {"words": word} | ({"context": token} if has_context else {})
    heads = {"emissions": network.output.folded()}
    if network.memory:
        heads["written"] = network.memory.write.weight, network.memory.write.bias
        inputs["memory"] = {
            name: torch.zeros(len(feed.words), len(bias)) for name, (_, bias) in heads.items()
        }
        inputs["memory"] |= feed.memory
    parts = traced({name: network.get_submodule(name) for name in inputs}, inputs)
    words = parts["words"]
    if has_context:
        sentences = _chained(parts["context"], bytes_graph(squashes=False), "floats")
        sentences = _chained(sentences, recurrence_graph(network.lstm, heads, "inputs"), "inputs")
    else:  # a word is always the same input, so the engine keeps it as bytes
        words = _chained(words, bytes_graph(squashes=True), "floats")
        sentences = recurrence_graph(network.lstm, heads, "words")
    if network.memory:
        sentences = compose.merge_graphs(
            sentences, parts["memory"], [(f"lstm.{name}", name) for name in heads]
        )
    return {"words": words, "sentences": sentences}


def _chained(first: GraphProto, second: GraphProto, into: str) -> GraphProto:
    return compose.merge_graphs(first, second, [(first.output[0].name, into)])


def _serialised(graph: GraphProto) -> bytes:
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    optimizer.fold_constants(model)
    optimizer.remove_unused_nodes(model)
    return model.SerializeToString()
