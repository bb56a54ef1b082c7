import pytest
import torch

from nerkit.training.optimisers import Muon, evened


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_evening_out_keeps_the_directions_and_brings_their_sizes_near_one(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    sizes = left.T @ evened(left * torch.logspace(0, 1.5, 12) @ right) @ right.T
    assert sizes == pytest.approx(sizes.diag().diag(), abs=1e-3)
    assert sizes.diag() == pytest.approx(torch.ones(12), abs=0.35)


@pytest.mark.skipif(not hasattr(torch.optim, "Muon"), reason="this torch has no Muon to compare with")
def test_muon_takes_the_steps_of_torchs_own():
    torch.manual_seed(0)
    ours, theirs = torch.ones(2, 24, 8).unbind()
    optimisers = [
        Muon([ours], 0.1, torch.bfloat16),
        torch.optim.Muon([theirs], 0.1, weight_decay=0.1, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
    ]
    optimisers[0].param_groups[0]["lr"] = 0.1
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(24, 8)
        for optimiser in optimisers:
            optimiser.step()
    assert ours == pytest.approx(theirs, abs=0.01)
