"""Labels for raw text, from the chances that one model or two give each tag."""

from collections.abc import Sequence

import numpy as np

from nerkit.arrays import Array, starts_of
from nerkit.crf.decoder import Emissions, decode
from nerkit.crf.tagset import TagSet
from nerkit.documents import Document, Sentence, Span, outside_in, sentences_of
from nerkit.models.source import Source
from nerkit.models.transformer.tags import plain_crf
from nerkit.runtime.marginals import tag_chances
from nerkit.text.batch import grouped, token_count
from nerkit.training.events import Listener, Progress

SURE = 0.6  # a token whose tag is less likely is left unknown
_BATCH = 6000  # tokens


def marginals(source: Source, documents: Sequence[Document], tagset: TagSet, tell: Listener) -> Array:
    """[tokens, the tags of `tagset`], for the outermost layer."""
    parts, done, total = [], 0, sum(len(each.sentences) for each in documents)
    order = [source.crf.tagset.names().index(name) for name in tagset.names()]
    for batch in grouped(documents, token_count, _BATCH):
        parts.append(tag_chances(source, batch)[:, order])
        done += sum(len(each.sentences) for each in batch)
        tell(Progress(done, total, "labelling sentence"))
    return np.concatenate(parts, dtype=np.float32)


def labelled(
    documents: Sequence[Document], chances: Array, tagset: TagSet, inner: Sequence[list[Span]] = ()
) -> list[Document]:
    """The documents with the likeliest legal tags. Of `inner`, the spans inside a sure entity are kept."""
    sentences = list(sentences_of(documents))
    lengths = np.array([len(sentence.tokens) for sentence in sentences])
    found = decode(plain_crf(tagset), Emissions(np.log(chances.clip(1e-9)), lengths))
    tags = tagset.encode(tagset.gather(found, starts_of(lengths)), len(chances))
    doubts = np.split(chances[np.arange(len(tags)), tags] < SURE, lengths.cumsum()[:-1])
    made = map(_sure_of, sentences, found, doubts, inner or [[]] * len(found))
    return [Document([next(made) for _ in document.sentences]) for document in documents]


def _sure_of(sentence: Sentence, spans: list[Span], is_doubtful: Array, inner: list[Span]) -> Sentence:
    """An entity with a doubtful token is unknown as a whole."""
    for span in spans:
        is_doubtful[span.start : span.end] = is_doubtful[span.start : span.end].any()
    sure = [span for span in spans if not is_doubtful[span.start]]
    held = [one for one in inner if any(span.start <= one.start and one.end <= span.end for span in sure)]
    spans = outside_in(dict.fromkeys(sure + held))
    return Sentence(sentence.tokens, spans, unknown=np.flatnonzero(is_doubtful).tolist())
