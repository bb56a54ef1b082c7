"""The grid's LSTM against a plain one, and the runtime against torch."""

from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch

import nerkit
from nerkit.crf.grid import Grid
from nerkit.crf.tagset import TagSet
from nerkit.formats.reading import read_corpus
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.engine import Engine
from nerkit.models.bilstm.network.export import exported, network_of, with_weights
from nerkit.models.bilstm.network.feed import Feeder
from nerkit.models.bilstm.network.layers import GridLSTM, group_sums
from nerkit.models.bilstm.network.modules import Network
from nerkit.text.batch import Batch


def test_sentences_that_share_a_lane_get_the_states_they_would_get_alone():
    torch.manual_seed(0)
    lstm, lengths = GridLSTM(6, 5), np.array([3, 1, 7, 2, 2])
    inputs, grid = torch.randn(lengths.sum(), 6), Grid.windowed(lengths, max_lanes=2)
    together = lstm(inputs, torch.tensor(grid.tokens), torch.tensor(grid.cells))
    padded = torch.nn.functional.pad(inputs, (0, 1)).split(lengths.tolist())
    alone = torch.cat([torch.nn.LSTM.forward(lstm, sentence)[0] for sentence in padded])
    torch.testing.assert_close(together, alone)


def test_group_sums_have_the_gradient_of_their_values():
    values, groups = torch.randn(5, 3, dtype=torch.float64, requires_grad=True), torch.tensor([0, 2, 0, 1, 2])
    torch.testing.assert_close(group_sums(values, groups), (groups[:, None] == groups).double() @ values)
    assert torch.autograd.gradcheck(group_sums, (values, groups))


@pytest.mark.parametrize(("name", "file"), [("en", "en-dev.conll"), ("zh", "zh-dev.conll")])
def test_the_runtime_gives_the_emissions_of_torch(sample, name, file):
    model = nerkit.load(name).source.model
    documents = read_corpus(sample / file).documents
    batch = Batch.of([replace(documents[0], sentences=[s for each in documents for s in each.sentences])])
    expected = network_of(model).eval()(Feeder(model.featurizer, batch)[:]).detach().numpy()
    found = Engine(model)(batch)
    assert np.abs(found - expected).mean() < 0.02 * np.abs(expected).mean()
    assert (found.argmax(axis=1) == expected.argmax(axis=1)).mean() > 0.99


def test_one_trace_serves_networks_of_other_weights_widths_and_labels(monkeypatch):
    model = nerkit.load("en").source.model
    documents = model.tokenizer.split(["Marie Curie left Warsaw. Curie was 24."])
    exported(model, documents)
    monkeypatch.delattr(torch.onnx, "export")
    settings = replace(model.settings, hidden=10, input_width=12, filters=7, embedding_width=5)
    other = replace(model, settings=settings, tagset=TagSet(["DRUG"], model.tagset.prefixes))
    network, batch = Network(other).eval(), Batch.of(documents)
    expected = network(Feeder(other.featurizer, batch)[:]).detach().numpy()
    found = Engine(exported(with_weights(other, network), documents))(batch)
    assert found == pytest.approx(expected, abs=0.02)


def test_graphs_are_valid_scatter_by_row_and_name_no_source_file():
    model = nerkit.load("en").source.model
    graphs = exported(model, model.tokenizer.split(["We met in Oslo."])).graphs
    for content in graphs.values():
        onnx.checker.check_model(content)
        assert b"modules.py" not in content
    operators = [node.op_type for node in onnx.load_from_string(graphs["sentences"]).graph.node]
    assert [name for name in operators if name.startswith("Scatter")] == ["ScatterND", "ScatterND"]


@pytest.mark.parametrize("settings", [{"preset": "paper"}, {"cnn": False, "crf": False, "shapes": False}])
def test_the_papers_recipe_and_its_ablations_train_and_tag(sample, tmp_path, settings):
    path, model = sample / "en-train.conll", tmp_path / "model"
    score = nerkit.train(path, model, path, epochs=12, batch_tokens=64, **settings)
    assert nerkit.evaluate(path, model).f1 == pytest.approx(score, abs=0.02)
    assert score > 0.3
    assert folder.load(model).weights["crf.transitions"].any() == settings.get("crf", True)
