"""An evaluation in the layout of CoNLL's `conlleval` script, for programs that parse it."""

from operator import eq

from nerkit.documents import Sentence, Span, outside_in
from nerkit.evaluation.results import Evaluation
from nerkit.evaluation.scores import Counts
from nerkit.formats.columns.writer import tag_columns
from nerkit.views.highlight import visible


def conlleval_text(evaluation: Evaluation) -> str:
    gold, predicted, correct = evaluation.total
    lines = [
        f"processed {evaluation.tokens} tokens with {gold} phrases; "
        f"found: {predicted} phrases; correct: {correct}.",
        f"accuracy: {100 * _tag_accuracy(evaluation):6.2f}%; {_scores(evaluation.total)}",
    ]
    for label, counts in sorted(evaluation.labels.items()):
        lines.append(f"{visible(label):>17}: {_scores(counts)}  {counts.predicted}")
    return "\n".join(lines)


def _scores(counts: Counts) -> str:
    precision, recall, f1 = (f"{100 * share:6.2f}" for share in (counts.precision, counts.recall, counts.f1))
    return f"precision: {precision}%; recall: {recall}%; FB1: {f1}"


def _tag_accuracy(evaluation: Evaluation) -> float:
    """The share of tags that agree, once both sides' outer entities are written in gold's scheme."""
    task, scheme = evaluation.task, evaluation.scheme or "bio"

    def tags(sentence: Sentence, spans: list[Span]) -> list[str]:
        return tag_columns(sentence.with_spans(outside_in(spans)), task, scheme=scheme)[0]

    same = 0
    for each in evaluation.sentences:
        same += sum(map(eq, tags(each.sentence, each.gold), tags(each.sentence, each.predicted)))
    return same / max(1, evaluation.tokens)
