"""Adding labels to a model without losing those it has, from data that annotates only the new ones."""

from dataclasses import replace

from nerkit.documents import Document, Sentence, Span, outside_in, sentences_of
from nerkit.evaluation.comparison import compare, total
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.source import Source, find_spans
from nerkit.training.data import Data

_NEW_UNITS = 64  # of the LSTM in each direction, and of its input


def with_old_labels(data: Data, start: Source) -> Data:
    """The data, and wherever it has no entity, what `start` finds of the labels that it does not annotate.

    Dev stays as it is, and so scores only its own labels.
    """
    own = frozenset(data.labels)

    def filled(sentence: Sentence, found: list[Span]) -> Sentence:
        kept = sentence.leaves_room_for(span for span in found if span.label not in own)
        unknown = set(sentence.unknown).difference(*(range(span.start, span.end) for span in kept))
        return replace(sentence, spans=outside_in(sentence.spans + kept), unknown=sorted(unknown))

    def completed(documents: list[Document]) -> list[Document]:
        found = iter(find_spans(start, documents))
        return [
            Document([filled(sentence, next(found)) for sentence in each.sentences]) for each in documents
        ]

    rehearsed = data.rehearsed._replace(documents=completed(data.rehearsed.documents))
    dev = [replace(document, annotates=document.annotates or own) for document in data.dev]
    return replace(
        data, train=completed(data.train), whole=completed(data.whole), dev=dev, rehearsed=rehearsed
    )


def widened(model: Model) -> Model:
    """The model with more units, which learn the new labels while the old ones stay as they are."""
    inputs = model.settings.input_width and model.settings.input_width + _NEW_UNITS
    return replace(
        model, settings=replace(model.settings, hidden=model.settings.hidden + _NEW_UNITS, input_width=inputs)
    )


def movement(start: Source, model: Model, data: Data) -> str:
    """How the two models differ, on the data, in the labels that `start` has."""
    documents = [*data.train, *data.dev]
    before = map(Sentence.with_spans, sentences_of(documents), find_spans(start, documents))
    after = find_spans(BiLSTM(model), documents)
    were, are, same = total(compare([Document(list(before))], after, start.crf.tagset.labels))
    changes = f"{were - same:,} are gone or relabelled, and {are - same:,} have come"
    return f"Of the {were:,} entities of the old labels in the text trained on, {changes}."
