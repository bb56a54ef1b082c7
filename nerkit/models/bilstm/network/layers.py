"""torch's own layers, adapted to run fast on a CPU over sentences that lie end to end."""

import warnings
from typing import Any

import torch
from torch import Tensor, nn

# cuDNN would like the LSTM's weights in one block. With dropout they are made anew for each step anyway.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


class GridLSTM(nn.LSTM):
    """A BiLSTM over a `Grid`. One more input marks the gaps, and shuts the gates there to zero the state."""

    def __init__(self, width: int, hidden: int, weight_dropout: float = 0.0) -> None:
        super().__init__(width + 1, hidden, bidirectional=True)
        self.drop = Dropout(weight_dropout)

    def forward(self, inputs: Tensor, grid: Tensor, cells: Tensor) -> Tensor:  # type: ignore[override]
        """[tokens, width] to [tokens, 2 * hidden]."""
        weights = []
        for name, values in self.named_parameters():
            if name.startswith("weight_ih"):
                values.data[: 2 * self.hidden_size, -1] = -1e4  # the input and forget gates
            weights.append(self.drop(values) if name.startswith("weight_hh") else values)
        rows = nn.functional.pad(inputs, (0, 1, 1, 0))
        rows[0, -1] = 1
        laid_out = rows.index_select(0, grid.flatten() + 1).unflatten(0, grid.shape)
        zeros = inputs.new_zeros(2, grid.shape[1], self.hidden_size)
        options: dict[str, Any] = {
            "has_biases": True,
            "num_layers": 1,
            "dropout": 0.0,
            "bidirectional": True,
            "batch_first": False,
        }
        states, *_ = torch.lstm(laid_out, (zeros, zeros), weights, train=self.training, **options)
        return states.flatten(0, 1).index_select(0, cells)


class TokenLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return token_linear(input, self.weight, self.bias) if self.training else super().forward(input)


def token_linear(values: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """On a CPU, torch compiles a kernel for each new shape. Rounding the rows up leaves few shapes."""
    padded = nn.functional.pad(values, (0, 0, 0, -len(values) % 64))
    return nn.functional.linear(padded, weight, bias)[: len(values)]


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        return (
            values * dropout_mask(len(values), values, self.rate) if self.training and self.rate else values
        )


def dropout_mask(rows: int, like: Tensor, rate: float) -> Tensor:
    """Random numbers are the slow part of dropout on a CPU, so each one drawn serves four units."""
    size = rows * like.shape[1]
    drawn = torch.empty(size // 4 + 1, dtype=torch.int64, device=like.device).random_(-(2**63), None)
    kept = drawn.view(torch.int16)[:size].view(rows, like.shape[1]) >= round(rate * 2**16) - 2**15
    return kept.to(like.dtype).mul_(1 / (1 - rate))


def group_sums(values: Tensor, groups: Tensor) -> Tensor:
    """Gives each row the sum of the rows in its group."""
    return torch.zeros_like(values).index_add(0, groups, values).index_select(0, groups)
