"""An endless sentence as stretches, which Viterbi takes side by side and no entity can outgrow."""

import numpy as np

from nerkit.arrays import Array, starts_of, union
from nerkit.crf.tagset import TagSet

STRETCH = 1000  # tokens; a sentence of up to four times as many stays whole


def in_stretches(emissions: Array, lengths: Array, tagset: TagSet) -> Array:
    """New lengths. Each cut falls at the one place in `STRETCH` tokens that is surest to be in no span."""
    is_long = lengths > 4 * STRETCH
    if not is_long.any():
        return lengths
    cuts = []
    for start, length in zip(starts_of(lengths)[is_long], lengths[is_long], strict=True):
        for first in range(start + STRETCH, start + length - STRETCH, 2 * STRETCH):
            scores = emissions[first : first + STRETCH]
            sureness = _lead(scores[:-1], tagset.closes) + _lead(scores[1:], tagset.opens)
            if sureness.max() > -np.inf:  # or a rule holds them all in one span
                cuts.append(first + sureness.argmax() + 1)
    return np.diff(union(lengths.cumsum(), np.array(cuts, int)), prepend=0)


def _lead(scores: Array, tags: Array) -> Array:
    """For each token, how far the best of these tags is ahead of the others, by its emissions alone."""
    return np.minimum(scores.T[tags].max(axis=0) - scores.T[~tags].max(axis=0, initial=-np.inf), 100)
