"""An evaluation as one HTML page: scores, plots, and the sentences behind them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from nerkit.documents import Entity, Span
from nerkit.evaluation.comparison import Compared
from nerkit.evaluation.mistakes import MISTAKES
from nerkit.evaluation.results import CONFIDENT, Evaluation
from nerkit.views import charts, summary
from nerkit.views.page import marked, render

# A page takes no more sentences once they hold this many matches, so that it opens at once for any corpus.
MOST_MATCHES = 8000


class _Article(NamedTuple):
    matches: str  # as report.js reads them
    mistakes: str
    place: str
    sides: dict[str, str]  # gold and the prediction, as markup


def report_page(evaluation: Evaluation) -> str:
    sentences, breakdowns = evaluation.sentences, summary.group_tables(evaluation)
    kinds = {"mistakes": "any mistake"} if evaluation.mistakes else {}
    kinds |= {kind: MISTAKES[kind] for kind, count in evaluation.errors.items() if count}
    if evaluation.task == "entities":
        kinds |= {"correct": "correct", "all": "everything"}
        breakdowns.insert(0, summary.kind_table(evaluation))
    else:  # with every token highlighted, the mistakes would be lost
        sentences = [replace(compared, matches=compared.mistakes) for compared in sentences]
    sentences = [compared for compared in sentences if compared.matches]
    numbers = {label: number for number, label in enumerate(evaluation.labels)}
    confusions = [count for (truth, guess), count in evaluation.confusion.items() if truth != guess]
    return render(
        "report.html",
        title=f"{evaluation.system} on {evaluation.source}",
        sheets=["page.css", "report.css"],
        evaluation=evaluation,
        breakdowns=breakdowns,
        worst_cell=max(confusions, default=1),
        frequent=[(f"{len(group):,}", group[0]) for group in evaluation.frequent_mistakes],
        suspects=[(f"{mistake.score:.2f}", mistake) for mistake in evaluation.suspects],
        confident=CONFIDENT,
        kinds=kinds,
        label_menu={"all": "any"} | {str(number): label for label, number in numbers.items()},
        sentences=len(sentences),
        articles=[_article(compared, numbers) for compared in _that_fit(sentences)],
        summary=summary,
        charts=charts,
        quoted=partial(summary.quoted, mark=marked),
    )


def _that_fit(sentences: Sequence[Compared]) -> list[Compared]:
    """If there are too many, those with mistakes have first claim."""
    room, kept = MOST_MATCHES, set()
    for compared in sorted(sentences, key=lambda compared: not compared.mistakes):
        if room > 0:
            kept.add(id(compared))
            room -= len(compared.matches)
    return [compared for compared in sentences if id(compared) in kept]


def _article(compared: Compared, numbers: Mapping[str, int]) -> _Article:
    """Gold above the prediction, with the entities of each mistake outlined."""
    origin, end = compared.characters(0, len(compared.sentence.tokens))
    text = (compared.document.text or "")[origin:end]

    def entity(span: Span) -> Entity:
        start, end = (edge - origin for edge in compared.characters(span.start, span.end))
        return Entity(start, end, span.label, "", span.score)

    wrong = {entity(span) for match in compared.mistakes for span in match.spans}
    sides = (
        {"gold": compared.gold, "predicted": compared.predicted} if wrong else {"both": compared.predicted}
    )
    keys = (f"{match.kind}:{numbers[span.label]}" for match in compared.matches for span in match.spans)
    return _Article(
        " ".join(dict.fromkeys(keys)),
        ", ".join(dict.fromkeys(MISTAKES[match.kind] for match in compared.mistakes)),
        summary.place(compared.document.source, compared.sentence.line()),
        {name: marked(text, map(entity, spans), wrong) for name, spans in sides.items()},
    )
