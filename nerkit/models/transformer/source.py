"""A Hugging Face token classifier as a source of emissions. A token is scored at its first piece."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from nerkit.crf.decoder import Emissions
from nerkit.documents import Document, sentences_of
from nerkit.models.devices import choose_device, fast_precision
from nerkit.models.transformer.hub import load_classifier
from nerkit.models.transformer.tags import TagMap, plain_crf
from nerkit.models.transformer.windows import Splitter, Window, like_lengths
from nerkit.text.batch import Batch
from nerkit.text.characters import lacks_space, with_spaces
from nerkit.text.tokenizer import Tokenizer

_CPU_BATCH, _GPU_BATCH = 1024, 65536  # pieces, with padding


class Transformer:
    extra_columns: tuple[int | str, ...] = ()
    history: tuple[dict[str, Any], ...] = ()

    def __init__(self, name: str, pieces: Any, network: Any) -> None:
        self._name = str(Path(name).resolve()) if Path(name).is_dir() else name
        own = getattr(network.config, "nerkit", {})
        self.tokenizer = Tokenizer(**own.get("tokenizer", {}))
        self._network = network
        self._splitter = Splitter(pieces, network.config, self.tokenizer.unit == "character")
        self._tags = TagMap([tag for _, tag in sorted(network.config.id2label.items())])
        self.crf = plain_crf(self._tags.tagset).calibrated(own.get("bonus", 0), own.get("temperature", 1))

    @classmethod
    def load(cls, name: str) -> "Transformer":
        pieces, network = load_classifier(name)
        device = choose_device("auto")
        return cls(name, pieces, network.to(device, fast_precision(device)).eval())

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the model for itself, rather than receiving its weights."""
        return Transformer.load, (self._name,)

    def emissions(self, documents: Sequence[Document]) -> Emissions:
        if not self.tokenizer.spaces:
            return self._emissions(Batch.of(documents))
        scores, _, _ = self._emissions(Batch.of(map(with_spaces, documents)))
        is_added = np.concatenate(list(map(lacks_space, sentences_of(documents))))
        return Emissions(scores[(1 + is_added).cumsum() - 1 - is_added], Batch.of(documents).lengths)

    def coverage(self, words: Sequence[str]) -> None:
        return None

    @torch.inference_mode()
    def _emissions(self, batch: Batch) -> Emissions:
        windows, rows = self._splitter.windows(batch), {}
        for group in like_lengths(windows, _CPU_BATCH if self._network.device.type == "cpu" else _GPU_BATCH):
            for number, row in zip(group, logits(self._network, [windows[n] for n in group]), strict=True):
                rows[number] = row[windows[number].places]
        in_order = torch.cat([rows[number] for number in range(len(windows))])
        return Emissions(self._tags.emissions(in_order, batch.lengths).numpy(), batch.lengths)


def logits(network: Any, windows: list[Window]) -> Tensor:
    """[windows, pieces, the classifier's tags]"""
    rows = pad_sequence([torch.tensor(window.pieces) for window in windows], True, -1)
    rows, padding = rows.to(network.device), network.config.pad_token_id or 0
    output = network(input_ids=rows.where(rows >= 0, padding), attention_mask=(rows >= 0).long())
    return output.logits.float().cpu()
