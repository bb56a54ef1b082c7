"""A text of any length, tagged a part at a time so that only its own characters are ever all in memory."""

from array import array
from collections.abc import Callable, Iterator

from nerkit.documents import Sentence

PART_CHARACTERS = 60_000
_UNSURE_TOKENS = 32  # near the end of a part, tokens lack their right context


def parts_of(text: str, tag: Callable[[str], list[Sentence]]) -> Iterator[list[Sentence]]:
    """The tagged sentences of each part. The next part begins with what this one could not be sure of."""
    start, size = 0, PART_CHARACTERS
    while start < len(text):
        sentences, used = tag(text[start : start + size]), size
        if sentences and start + size < len(text):
            sentences, used = _sure(sentences, size)
        for sentence in sentences:
            sentence.offsets = array("q", [start + offset for offset in sentence.offsets])
        yield sentences
        start, size = start + used, PART_CHARACTERS if used else 2 * size


def _sure(sentences: list[Sentence], size: int) -> tuple[list[Sentence], int]:
    """All but the last sentence or, if that fills the part, its last tokens; and where the rest begins."""
    *whole, last = sentences
    cut = max(len(last.tokens) - _UNSURE_TOKENS, 0) if last.offsets[0] < size // 2 else 0
    cut = min([cut, *(span.start for span in last.spans if span.start < cut < span.end)])
    if cut:
        whole.append(Sentence(last.tokens[:cut], [s for s in last.spans if s.end <= cut], last.offsets[:cut]))
    return whole, last.offsets[cut]


def entities_only(sentences: list[Sentence]) -> list[Sentence]:
    """One sentence in place of many, with the same entities and only their first and last tokens."""
    kept = Sentence([], [], offsets := array("q"))
    for sentence in sentences:
        edges = sorted({edge for span in sentence.spans for edge in (span.start, span.end - 1)})
        place = {edge: number for number, edge in enumerate(edges, len(kept.tokens))}
        kept.spans += [
            span._replace(start=place[span.start], end=place[span.end - 1] + 1) for span in sentence.spans
        ]
        kept.tokens += [sentence.tokens[edge] for edge in edges]
        offsets.extend([sentence.offsets[edge] for edge in edges])
    return [kept]
