"""A token classifier's own tags, in any scheme, as the tags of nerkit's CRF."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from nerkit import schemes
from nerkit.arrays import Array, starts_of
from nerkit.crf.decoder import CRF
from nerkit.crf.tagset import TagSet

_LEAST = 1e-12  # no tag is impossible, since a rule may ask for it


def plain_crf(tagset: TagSet) -> CRF:
    """A CRF that has learnt nothing, and only forbids illegal transitions."""
    return CRF(tagset, np.where(tagset.legal_transitions(), 0, -np.inf)[None])


class TagMap:
    def __init__(self, tags: Sequence[str]) -> None:
        found = schemes.interpret(dict.fromkeys(tags, 1))
        if found is None:
            self.tagset = TagSet(tags, "S")
            return
        meanings = schemes.unprefixed(tags) | found  # a plain label may stand among prefixed ones
        self.tagset = TagSet(sorted({meaning.label for tag in tags if (meaning := meanings[tag])}))
        self._outside = [meanings[tag] is None for tag in tags]
        self._roles = torch.zeros(len(tags), len(self.tagset.labels), 4)
        for number, tag in enumerate(tags):
            if meaning := meanings[tag]:
                self._roles[number, self.tagset.number[meaning.label], "BIES".index(meaning.role)] = 1

    def emissions(self, logits: Tensor, lengths: Array) -> Tensor:
        """[tokens, the classifier's tags] to [tokens, the CRF's tags]."""
        if self.tagset.task == "tokens":
            return logits.log_softmax(dim=1)
        chances = logits.softmax(dim=1)
        roles = torch.tensordot(chances, self._roles, 1)
        begin, inside, _, _ = roles.unbind(dim=2)
        # Where a label has no closing tags, `I` may end an entity, and opens one after another label.
        before = roles.sum(dim=2).roll(1, 0).index_fill(0, torch.from_numpy(starts_of(lengths)), 0)
        opens, is_open_ended = begin + inside * (1 - before), self._roles[:, :, 2:].sum(dim=(0, 2)) == 0
        spans = torch.stack([opens, inside, inside, opens], dim=2).where(is_open_ended[:, None], roles)
        outside = chances[:, self._outside].sum(dim=1, keepdim=True)
        return torch.cat([outside, spans.flatten(1)], dim=1).clamp(min=_LEAST).log()
