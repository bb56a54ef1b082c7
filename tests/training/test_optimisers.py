import pytest
import torch

from nerkit.training.optimisers import Float32Muon, RowAdam


def test_muon_takes_the_same_steps_without_bfloat16():
    torch.manual_seed(0)
    ours, theirs = torch.ones(2, 24, 8).unbind()
    optimisers = [Float32Muon([ours], 0.1), torch.optim.Muon([theirs], 0.1)]
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(24, 8)
        for optimiser in optimisers:
            optimiser.step()
    assert ours == pytest.approx(theirs, abs=0.02)
    assert not torch.equal(ours, theirs)


def test_a_step_moves_only_the_rows_in_use_and_each_as_far():
    table = torch.nn.Embedding.from_pretrained(torch.zeros(4, 2), freeze=False, sparse=True)
    table(torch.tensor([1, 3, 3])).sum().backward()
    RowAdam([table.weight], {"lr": 0.5}).step()
    assert table.weight[:, 0].tolist() == pytest.approx([0, -0.5, 0, -0.5])
