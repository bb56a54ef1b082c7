"""spaCy's `.spacy` files, read and written by spaCy itself."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from nerkit.documents import Document, Entity, layers
from nerkit.errors import NerkitError, Problem
from nerkit.formats.extra import optional_module
from nerkit.formats.json.span_keys import passed_over
from nerkit.formats.options import ReadOptions
from nerkit.formats.spans.texts import LabelledText, LabelledTexts, Range
from nerkit.text.offsets import with_text

_ENTS = "ents"
_GROUP = "sc"  # the span group that spaCy's `spancat` trains on


def read_doc_bin(path: str | Path, options: ReadOptions) -> LabelledTexts:
    """A document's number stands for its line."""
    spacy = optional_module("spacy", "a .spacy file", path)
    try:
        docs = list(spacy.tokens.DocBin().from_disk(path).get_docs(spacy.vocab.Vocab()))
        texts = [doc.text for doc in docs]
    except Exception as error:  # spaCy passes on whatever zlib, msgpack or NumPy raises
        raise NerkitError(f"spaCy cannot read this file ({str(error)[:100]}); is it whole?", path) from None
    held = {
        key: set(_all_under(docs, key))
        for key in dict.fromkeys([_ENTS, *(key for doc in docs for key in doc.spans)])
    }
    keys = list(map(str, options.tag_columns)) or _chosen(held, path)
    if absent := [key for key in keys if key not in held]:
        raise NerkitError(f"there is no span group {absent[0]!r}; choose from {', '.join(held)}", path)

    found = LabelledTexts(str(path), f"spaCy documents: entities in {' and '.join(keys)}")
    read = set().union(*(held[key] for key in keys))
    if not options.tag_columns:
        found.problems += [passed_over(key, keys, str(path)) for key in held if held[key] - read]
    # Documents that were made from tokens alone have a space after each, or say that they do not know.
    found.has_spacing = not all(
        doc.has_unknown_spaces or all(token.whitespace_ for token in doc) for doc in docs
    )
    marks_unknown = _ENTS in keys or bool(held[_ENTS] and held[_ENTS] <= read)
    for number, (doc, text) in enumerate(zip(docs, texts, strict=True), 1):
        labelled = LabelledText(text, str(path), number)
        for span in chain.from_iterable(_under(doc, key) for key in keys):
            if span.label_:
                labelled.entities.append(Entity(span.start_char, span.end_char, span.label_, ""))
            else:
                labelled.unknown.append((span.start_char, span.end_char))
        if marks_unknown:
            labelled.unknown += _ranges(token for token in doc if not token.ent_iob)
        if doc.has_annotation("SENT_START") and len(doc) > 1:
            labelled.tokens = list(map(_ranges, doc.sents))
        elif not found.has_spacing:
            labelled.tokens = [_ranges(doc)]
        found.texts.append(labelled)
    if missing := [one.line for one in found.texts if one.unknown]:
        message = f"in {len(missing):,} of the documents some tokens have no annotation, and are unknown"
        found.problems.append(Problem("missing tags", message, str(path), missing[0]))
    return found


def _under(doc: Any, key: str) -> Any:
    return doc.ents if key == _ENTS else doc.spans.get(key, ())


def _all_under(docs: Sequence[Any], key: str) -> Iterator[tuple[int, int, int, str]]:
    return ((n, span.start, span.end, span.label_) for n, doc in enumerate(docs) for span in _under(doc, key))


def _chosen(held: dict[str, set[tuple[int, int, int, str]]], path: str | Path) -> list[str]:
    """`ents`, unless a group has them all and more, as it does where entities nest."""
    groups = [key for key, spans in held.items() if spans > held[_ENTS]]
    if len(groups) > 1 and not held[_ENTS]:
        found = f"the span groups {' and '.join(map(repr, groups))} all hold spans"
        raise NerkitError(f"{found}; name one or more with --tag-column", path)
    return groups if len(groups) == 1 else [_ENTS]


def _ranges(tokens: Any) -> list[Range]:
    return [(token.idx, token.idx + len(token)) for token in tokens if token.text.strip()]


def doc_bin_file(documents: Sequence[Document]) -> Iterator[bytes]:
    """The outermost entities are `ents`. If any nest or cross, the group `sc` has them all."""
    spacy = optional_module("spacy", "a .spacy file")
    vocabulary = spacy.vocab.Vocab()
    written = spacy.tokens.DocBin(["ENT_IOB", "ENT_TYPE", "SENT_START"])
    sentences = [sentence for document in documents for sentence in document.sentences]
    overlap = any(one.spans and len(layers(one.spans)[0][0]) < len(one.spans) for one in sentences)
    for document in documents:
        try:
            written.add(_doc(spacy, vocabulary, with_text(document), overlap))
        except UnicodeError:
            message = "spaCy cannot hold this text, which has half of a surrogate pair; remove that"
            raise NerkitError(message, document.source, document.sentences[0].line()) from None
    yield written.to_bytes()


def _doc(spacy: Any, vocabulary: Any, document: Document, overlap: bool) -> Any:
    text, end = document.text or "", 0
    words: list[str] = []
    spaces: list[bool] = []

    def add_gap(gap: str) -> None:
        """One space belongs to the token before it. Any other white space is a token to spaCy."""
        if gap.startswith(" ") and words:
            spaces[-1], gap = True, gap[1:]
        if gap:
            words.append(gap)
            spaces.append(False)

    places: list[list[int]] = []  # of each sentence's tokens among the words
    for sentence in document.sentences:
        places.append([])
        for start, token in zip(sentence.offsets, sentence.tokens, strict=True):
            add_gap(text[end:start])
            places[-1].append(len(words))
            words.append(token)
            spaces.append(False)
            end = start + len(token)
    add_gap(text[end:])
    firsts = {0, *(own[0] for own in places[1:])}
    doc = spacy.tokens.Doc(vocabulary, words, spaces, sent_starts=[at in firsts for at in range(len(words))])

    everything: list[Any] = []
    outermost, missing = [], []
    for sentence, own in zip(document.sentences, places, strict=True):
        spans = {
            one: spacy.tokens.Span(doc, own[one.start], own[one.end - 1] + 1, one.label)
            for one in sentence.spans
        }
        outer = layers(sentence.spans)[0][0] if spans else []
        everything += spans.values()
        outermost += [spans[one] for one in outer]
        # spaCy cannot say "none of these labels", so where only some were annotated nothing is `O`.
        unknown = sentence.unknown if document.annotates is None else range(len(own))
        held = {token for one in outer for token in range(one.start, one.end)}
        missing += [doc[own[token] : own[token] + 1] for token in unknown if token not in held]
    doc.set_ents(outermost, missing=missing, default="outside")
    if overlap:
        doc.spans[_GROUP] = everything
    return doc
