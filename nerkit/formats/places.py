"""From spans of tokens to places in their texts, for a whole batch at once."""

from typing import Any

import numpy as np

from nerkit.arrays import owners
from nerkit.crf.found import Found
from nerkit.text.tokens import Tokens


def entity_columns(tokens: Tokens, found: Found) -> tuple[list[list[Any]], list[int]]:
    """A list for each field of `Entity`; and each text's first entity, with their number at the end."""
    edges = found.starts.searchsorted(tokens.bounds)
    owner = owners(np.diff(edges))
    origins = tokens.origins[owner]
    starts = (tokens.starts[found.starts] - origins).tolist()
    ends = (tokens.ends[found.ends - 1] - origins).tolist()
    texts = [tokens.texts[n][start:end] for n, start, end in zip(owner.tolist(), starts, ends, strict=True)]
    labels, scores, ids = found.columns()
    return [starts, ends, labels, texts, scores, ids], edges.tolist()
