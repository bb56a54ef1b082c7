"""A text of any length, tagged a part at a time so that only its own characters are ever all in memory."""

from array import array
from collections.abc import Callable, Iterator

from nerkit.documents import Sentence

PART_CHARACTERS = 60_000
_UNSURE_TOKENS = 32  # near the end of a part, tokens lack their right context


def sentences_by_parts(text: str, tag: Callable[[str], list[Sentence]]) -> Iterator[Sentence]:
    """The tagged sentences. Each part begins with what the one before could not be sure of."""
    start, size = 0, PART_CHARACTERS
    while start < len(text):
        sentences, used = tag(text[start : start + size]), size
        if sentences and start + size < len(text):
            sentences, used = _sure(sentences, size)
        for sentence in sentences:
            sentence.offsets = array("q", [start + offset for offset in sentence.offsets])
        yield from sentences
        start, size = start + used, PART_CHARACTERS if used else 2 * size


def _sure(sentences: list[Sentence], size: int) -> tuple[list[Sentence], int]:
    """All but the last sentence or, if that fills the part, its last tokens; and where the rest begins."""
    *whole, last = sentences
    cut = max(len(last.tokens) - _UNSURE_TOKENS, 0) if last.offsets[0] < size // 2 else 0
    cut = min([cut, *(span.start for span in last.spans if span.start < cut < span.end)])
    if cut:
        whole.append(Sentence(last.tokens[:cut], [s for s in last.spans if s.end <= cut], last.offsets[:cut]))
    return whole, last.offsets[cut]
