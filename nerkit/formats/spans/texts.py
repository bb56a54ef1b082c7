"""From texts with entities, whatever file they come from, to documents of tokens and spans."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nerkit.documents import Corpus, Document, Entity, Sentence, Task, sentences_of
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.tags import STRAY
from nerkit.schemes import OUTSIDE
from nerkit.text.placement import annotate, crossing_problems
from nerkit.text.tokenizer import Tokenizer

Range = tuple[int, int]
SKIPPED = "skipped record"
_TEXTS_AT_ONCE = 500


@dataclass(slots=True)
class LabelledText:
    text: str
    source: str
    line: int
    entities: list[Entity] = field(default_factory=list)
    unknown: list[Range] = field(default_factory=list)  # where it is not known whether there is an entity
    annotates: frozenset[str] | None = None
    tokens: list[list[Range]] | None = None  # those of each sentence, where the file's own are kept


@dataclass(slots=True)
class LabelledTexts:
    """What a reader found in a file or a folder."""

    source: str
    layout: str
    texts: list[LabelledText] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    task: Task = "entities"
    has_spacing: bool = True  # if not, the texts were only made by joining their tokens


def span_corpus(found: LabelledTexts, task: Task | None = None) -> Corpus:
    """The texts are split as a model that is trained on them will have to split them."""
    texts = found.texts
    if not texts and (skipped := [problem for problem in found.problems if problem.kind == SKIPPED]):
        message = (
            f"nothing in this file is annotated: every record is skipped, this one as {skipped[0].message}"
        )
        raise NerkitError(message, skipped[0].source, skipped[0].line)
    corpus = Corpus([], found.source, task or found.task, layout=found.layout, problems=found.problems)
    sample = texts[:: len(texts) // _TEXTS_AT_ONCE + 1]
    tokenizer = Tokenizer.fitting([one.text for one in sample], [one.entities for one in sample])
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        batch = texts[start : start + _TEXTS_AT_ONCE]
        split = tokenizer.split([one.text if one.tokens is None else "" for one in batch])
        for one, document in zip(batch, split, strict=True):
            sentences = document.sentences if one.tokens is None else _sentences(one.text, one.tokens)
            corpus.documents.append(_annotated(one, sentences, corpus))
    if not found.has_spacing:
        for document in corpus.documents:
            document.text = None
    corpus.problems.sort(key=lambda problem: (problem.source, problem.line))
    if not any(sentence.spans for sentence in sentences_of(corpus.documents)):
        corpus.problems.append(Problem("no entities", "none of its texts has any", found.source))
    return corpus


def _sentences(text: str, sentences: Sequence[Sequence[Range]]) -> list[Sentence]:
    return [
        Sentence([text[start:end] for start, end in tokens], offsets=[start for start, _ in tokens])
        for tokens in sentences
        if tokens
    ]


def _annotated(one: LabelledText, sentences: list[Sentence], corpus: Corpus) -> Document:
    entities, problems = one.entities, corpus.problems
    if corpus.task == "entities" and any(entity.label == OUTSIDE for entity in entities):
        problems.append(Problem(STRAY, "spans with the label O are left out", one.source, one.line))
        entities = [entity for entity in entities if entity.label != OUTSIDE]
    document, found = annotate(
        Document(sentences, one.text, one.source, one.annotates), entities, line=one.line
    )
    problems += found
    unknown = _unknown_characters(one, entities) if one.unknown else None
    for sentence in document.sentences:
        if unknown:
            placed = enumerate(zip(sentence.offsets, sentence.tokens, strict=True))
            inside = (token for token, (start, word) in placed if any(unknown[start : start + len(word)]))
            sentence.unknown = sorted({*sentence.unknown, *inside}) or ()
        if len(sentence.spans) > 1:
            problems += crossing_problems(sentence, one.source)
    return document


def _unknown_characters(one: LabelledText, entities: Sequence[Entity]) -> bytearray:
    """A flag for each character. What lies in an entity is known."""
    flags = bytearray(len(one.text))
    for flag, ranges in ((b"\1", one.unknown), (b"\0", [entity[:2] for entity in entities])):
        for start, end in ranges:
            flags[start:end] = flag * len(flags[start:end])
    return flags
