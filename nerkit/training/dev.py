"""A model's score on dev, just as `nerkit eval` would give it."""

from collections.abc import Sequence

from nerkit.documents import Corpus, Document, sentences_of
from nerkit.evaluation.alignment import align
from nerkit.evaluation.comparison import compare
from nerkit.evaluation.results import Evaluation
from nerkit.models.source import Source
from nerkit.runtime.tagger import Tagger
from nerkit.text.offsets import with_text


def evaluated(source: Source, dev: Sequence[Document]) -> Evaluation:
    """Raw text is tokenised afresh, since the gold spans have cut its tokens to fit."""
    tagger, gold = Tagger(source), list(dev)
    if any(document.text is not None for document in gold):
        gold = list(map(with_text, gold))
        predicted = tagger.analyse([document.text or "" for document in gold], scores=False)
    else:
        predicted = tagger.predict(gold, scores=False)
    gold, predicted = align(Corpus(gold), [Corpus(predicted)])
    found = (sentence.spans for sentence in sentences_of(predicted))
    return Evaluation("dev", "the model", list(compare(gold, found)), tagger.task)
