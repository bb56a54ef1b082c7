"""Between a text's code points and its tokens. Entities keep their exact offsets either way."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from nerkit.documents import Document, Entity, Sentence, Span, outside_in
from nerkit.errors import Problem

OFF_EDGES = "span off token edges"

# Han, kana, their punctuation and full-width forms: scripts that put no spaces between words.
_UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U000323af]")


def annotate(
    document: Document, entities: Sequence[Entity], shared_with: Sequence[Entity] = (), line: int = 0
) -> tuple[Document, list[Problem]]:
    """Put entities on the tokens of a document that has its text, as `Tokenizer.split` gives it.

    A token that an entity starts or ends in is cut there, and the piece outside entities is marked
    unknown. Sentences that an entity runs across are joined. The same is done for `shared_with`, so gold
    and predicted entities get the same tokens from two calls with the lists swapped.
    """
    assert document.text is not None
    text, everything = document.text, [*entities, *shared_with]
    starts = list(chain.from_iterable(sentence.offsets for sentence in document.sentences))
    tokens = list(chain.from_iterable(sentence.tokens for sentence in document.sentences))
    ends = [start + len(token) for start, token in zip(starts, tokens, strict=True)]
    unknown = [s.offsets[token] for s in document.sentences for token in s.unknown]

    # The token around each edge of an entity that falls inside one.
    severed = {
        edge: (starts[token], ends[token])
        for edge in chain.from_iterable(entity[:2] for entity in everything if entity.start < entity.end)
        if (token := bisect_left(starts, edge) - 1) >= 0 and edge < ends[token]
    }
    if severed:
        starts, ends = sorted([*starts, *severed]), sorted([*ends, *severed])
        tokens = [text[start:end] for start, end in zip(starts, ends, strict=True)]

    def on_tokens(entity: Entity) -> Span:
        first, stop = bisect_left(starts, entity.start), bisect_right(ends, entity.end)
        return Span(first, stop, entity.label, entity.score, entity.id)

    spans: dict[tuple[int, int, str], Span] = {}
    problems = []
    for entity in entities:
        span = on_tokens(entity)
        cut = severed.get(entity.start) or severed.get(entity.end)
        if span.start >= span.end:
            fault = "empty span", "holds no text, and is left out"
        elif spans.setdefault(span[:3], span) is not span:
            fault = "repeated span", "is given twice, and counts once"
        elif cut:
            fault = OFF_EDGES, f"cuts the token {text[slice(*cut)][:60]!r}, whose rest is marked unknown"
        elif entity[:2] != (starts[span.start], ends[span.end - 1]):
            fault = "span with outer spaces", "is trimmed"
        else:
            continue
        shown = f"{entity.label} {text[entity.start : entity.end][:60]!r} at {entity.start}:{entity.end}"
        problems.append(Problem(fault[0], f"{shown} {fault[1]}", document.source, line))

    doubtful = {bisect_left(starts, offset) for offset in unknown}
    if severed:
        held = _depths(spans.values(), len(tokens), 0)
        cut_tokens = {edge for entity in entities for edge in entity[:2]} & severed.keys()
        for start, end in {severed[edge] for edge in cut_tokens}:
            doubtful.update(
                i for i in range(bisect_left(starts, start), bisect_left(starts, end)) if not held[i]
            )

    breaks = [bisect_left(starts, sentence.offsets[0]) for sentence in document.sentences]
    if len(breaks) > 1:
        bridged = _depths(map(on_tokens, everything), len(tokens), 1)
        breaks = [token for token in breaks if not bridged[token]]
    sentences = [
        Sentence(tokens[first:stop], [], array("q", starts[first:stop]), array("i", [line]) * (stop - first))
        for first, stop in pairwise([*breaks, len(tokens)])
    ]
    for first, stop, label, score, identifier in outside_in(spans.values()):
        number = bisect_right(breaks, first) - 1
        sentences[number].spans.append(
            Span(first - breaks[number], stop - breaks[number], label, score, identifier)
        )
    if doubtful:
        for sentence, first in zip(sentences, breaks, strict=True):
            sentence.unknown = [i for i in range(len(sentence.tokens)) if first + i in doubtful] or ()
    return replace(document, sentences=sentences), problems


def _depths(spans: Iterable[Span], length: int, skip: int) -> list[int]:
    """For each token, how many spans hold it, not counting the first `skip` tokens of each."""
    steps = [0] * (length + 1)
    for span in spans:
        if span.start + skip < span.end:
            steps[span.start + skip] += 1
            steps[span.end] -= 1
    return list(accumulate(steps))


def with_text(document: Document) -> Document:
    """The document itself if it has a text. Otherwise its tokens are joined, a sentence to a line."""
    if document.text is not None:
        return document
    lines, sentences, origin = [], [], 0
    for sentence in document.sentences:
        pieces = _spaced(sentence.tokens)
        offsets = list(accumulate(map(len, pieces[:-1]), initial=origin))
        lines.append("".join(pieces))
        sentences.append(replace(sentence, offsets=offsets))
        origin += len(lines[-1]) + 1
    return replace(document, sentences=sentences, text="\n".join(lines))


def joined(tokens: Sequence[str]) -> str:
    """Tokens as a text, with spaces where their script has them."""
    return "".join(_spaced(list(tokens)))


def _spaced(tokens: list[str]) -> list[str]:
    """Each token with the space that follows it, if one does."""
    characters = "".join(tokens)
    if not _UNSPACED.search(characters):
        return [token + " " for token in tokens[:-1]] + tokens[-1:]
    if len(characters) == len(tokens):
        return tokens
    tight = (_UNSPACED.match(left[-1]) or _UNSPACED.match(right) for left, right in pairwise(tokens))
    return [token if close else token + " " for token, close in zip(tokens, tight, strict=False)] + tokens[
        -1:
    ]
