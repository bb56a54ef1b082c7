"""An evaluation as one HTML page: scores, plots, and the sentences behind them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from nerkit.documents import Entity, Span
from nerkit.evaluation.comparison import Compared, Mistake, Quoted
from nerkit.evaluation.mistakes import MISTAKES
from nerkit.evaluation.results import CONFIDENT, Evaluation
from nerkit.views import charts, summary
from nerkit.views.page import CLOSING, asset, escape, marked, opening
from nerkit.views.summary import Table, counted, percent

# A page takes no more sentences once they hold this many matches, so that it opens at once for any corpus.
MOST_MATCHES = 8000

_MATRIX_LABELS = 20
_NARROW_MATRIX = 6
_MISTAKES_SHOWN = 10


def report_page(evaluation: Evaluation) -> str:
    title = f"{evaluation.system} on {evaluation.source}"
    remarks = " ".join([f"{summary.extent(evaluation)}.", *summary.remarks(evaluation)])
    parts = [
        opening(title, asset("report.css")),
        f"<header><h1>{escape(title)}</h1><p>{escape(remarks)}</p></header>",
        _headline(evaluation),
        '<main class="cards">',
        *_cards(evaluation),
        _sentences(evaluation),
        f"</main>\n<script>\n{asset('report.js')}</script>",
        CLOSING,
    ]
    return "\n".join(parts)


def _headline(evaluation: Evaluation) -> str:
    figures = {
        evaluation.measure: f"{percent(evaluation.score)}<small>{summary.interval(evaluation)}</small>"
    }
    if evaluation.task == "entities":
        figures |= {"precision": percent(evaluation.precision), "recall": percent(evaluation.recall)}
    figures["mistakes"] = f"{len(evaluation.mistakes):,}"
    items = "".join(f"<div><dt>{name}</dt><dd>{figure}</dd></div>" for name, figure in figures.items())
    verdict = "".join(f"{escape(sentence)}. " for sentence in summary.verdict(evaluation))
    return f'<dl class="headline">{items}</dl>' + (f"<p>{verdict}</p>" if verdict else "")


def _cards(evaluation: Evaluation) -> Iterator[str]:
    yield _card("Scores", _table(summary.label_table(evaluation)))
    labels = summary.confused_labels(evaluation, _MATRIX_LABELS)
    note = summary.confusion_note(evaluation, labels)
    yield _card("Confusion", _matrix(evaluation, labels), note, wide=len(labels) > _NARROW_MATRIX)
    kinds = [summary.kind_table(evaluation)] if evaluation.task == "entities" else []
    for table in [*kinds, *summary.group_tables(evaluation)]:
        yield _card(table.head[0], _table(table._replace(head=["", *table.head[1:]])))
    if evaluation.history:
        curve = charts.learning_curve(evaluation.history, evaluation.measure)
        yield _card("Learning curve", curve, "The large point is the epoch that was kept.")
    if evaluation.bins:
        note = "Under the dashed line, scores are too confident."
        yield _card("Calibration", charts.calibration_plot(evaluation.bins), note)
    if frequent := evaluation.frequent_mistakes[:_MISTAKES_SHOWN]:
        ranked = [(f"{len(group):,}", group[0]) for group in frequent]
        yield _card("Most frequent mistakes", _places("count", ranked), wide=True)
    if suspects := evaluation.suspects:
        ranked = [(f"{mistake.score:.2f}", mistake) for mistake in suspects[:_MISTAKES_SHOWN]]
        places = counted(len(suspects), "place")
        note = (
            f"The model differs from gold with a score of {CONFIDENT} or more in {places}; --json lists all."
        )
        yield _card("Likely labelling errors", _places("score", ranked), note, wide=True)


def _card(title: str, body: str, note: str = "", wide: bool = False) -> str:
    """Wide cards are long, so they can be folded away."""
    if note:
        body += f'<p class="note">{escape(note)}</p>'
    if wide:
        return f"<details open><summary><h2>{title}</h2></summary>\n{body}</details>"
    return f"<section><h2>{title}</h2>\n{body}</section>"


def _grid(head: Iterable[str], rows: Iterable[str], kind: str = "scores", foot: Iterable[str] = ()) -> str:
    heads = "".join(f"<th>{escape(name)}</th>" for name in head)
    body, footer = ("".join(f"<tr>{row}</tr>\n" for row in part) for part in (rows, foot))
    parts = f"<thead><tr>{heads}</tr></thead><tbody>{body}</tbody><tfoot>{footer}</tfoot>"
    return f'<table class="{kind}">{parts}</table>'


def _row(name: str, cells: Iterable[str]) -> str:
    """The cells are markup already."""
    return f"<th>{escape(name)}</th>" + "".join(f"<td>{cell}</td>" for cell in cells)


def _table(table: Table) -> str:
    rows, foot = ([_row(name, figures) for name, *figures in part] for part in (table.rows, table.foot))
    return _grid(table.head, rows, foot=foot)


def _matrix(evaluation: Evaluation, labels: Sequence[str]) -> str:
    """Off the diagonal, a cell is darker the more mistakes it holds."""
    table, confusion = summary.confusion_table(evaluation, labels), evaluation.confusion
    most = max((count for (truth, guess), count in confusion.items() if truth != guess), default=1)
    rows = []
    for truth, (name, *figures) in zip(labels, table.rows, strict=True):
        row = _row(name, ())
        for guess, figure in zip(labels, figures, strict=True):
            count = confusion[truth, guess]
            shade = 'class="same"' if truth == guess and count else f'style="--share:{count / most:.2f}"'
            row += f"<td {shade}>{figure}</td>"
        rows.append(row)
    return _grid(table.head, rows, "matrix")


def _places(rank_name: str, ranked: Iterable[tuple[str, Mistake]]) -> str:
    rows = []
    for rank, mistake in ranked:
        before, text, after = map(escape, mistake.context)
        place = escape(summary.place(mistake.source, mistake.line))
        cells = [*map(_entity, mistake.sides), f"{before}<b>{text}</b>{after}", place]
        rows.append(_row(rank, cells))
    return _grid([rank_name, "gold", "predicted", "context", "place"], rows, "places")


def _entity(quoted: Quoted | None) -> str:
    if quoted is None:
        return summary.NO_ENTITY
    return marked(quoted.text, [Entity(0, len(quoted.text), quoted.label, quoted.text)])


def _sentences(evaluation: Evaluation) -> str:
    """The sentences that hold an entity. If there are too many, those with mistakes have first claim."""
    sentences = evaluation.sentences
    if evaluation.task == "tokens":  # with every token highlighted, the mistakes would be lost
        sentences = [replace(compared, matches=compared.mistakes) for compared in sentences]
    candidates = [compared for compared in sentences if compared.matches]
    room, kept = MOST_MATCHES, set()
    for compared in sorted(candidates, key=lambda compared: not compared.mistakes):
        if room > 0:
            kept.add(id(compared))
            room -= len(compared.matches)
    numbers = {label: number for number, label in enumerate(evaluation.labels)}
    articles = [_sentence(compared, numbers) for compared in candidates if id(compared) in kept]

    kinds = {"mistakes": "any mistake"} if evaluation.mistakes else {}
    kinds |= {kind: MISTAKES[kind] for kind, count in evaluation.errors.items() if count}
    kinds |= {"correct": "correct", "all": "everything"} if evaluation.task == "entities" else {}
    labels = {"all": "any"} | {str(number): label for label, number in numbers.items()}
    form = f'<form>{_menu("kind", kinds)}{_menu("label", labels)}<output id="count"></output></form>'
    if len(kept) < len(candidates):
        form += f'<p class="note">The page holds {len(kept):,} of {len(candidates):,} sentences.</p>'
    more = '<button id="more" hidden>Show more</button>'
    return _card("Sentences", "\n".join([form, *articles, more]), wide=True)


def _menu(name: str, choices: Mapping[str, str]) -> str:
    options = "".join(f'<option value="{value}">{escape(text)}</option>' for value, text in choices.items())
    return f'<label>{name.title()} <select id="{name}">{options}</select></label>'


def _sentence(compared: Compared, numbers: Mapping[str, int]) -> str:
    """Gold above the prediction, with the entities of each mistake outlined."""
    origin, end = compared.characters(0, len(compared.sentence.tokens))
    text = (compared.document.text or "")[origin:end]
    mistaken = [span for match in compared.mistakes for span in match.spans]

    def entity(span: Span) -> Entity:
        start, end = (edge - origin for edge in compared.characters(span.start, span.end))
        return Entity(start, end, span.label, "", span.score)

    wrong = set(map(entity, mistaken))
    sides = (
        {"gold": compared.gold, "predicted": compared.predicted} if wrong else {"both": compared.predicted}
    )
    lines = "".join(
        f'<dt>{name}</dt><dd class="text" dir="auto">{marked(text, map(entity, spans), wrong)}</dd>'
        for name, spans in sides.items()
    )
    keys = dict.fromkeys(
        f"{match.kind}:{numbers[span.label]}" for match in compared.matches for span in match.spans
    )
    kinds = ", ".join(dict.fromkeys(MISTAKES[match.kind] for match in compared.mistakes))
    place = escape(summary.place(compared.document.source, compared.sentence.line()))
    header = f"<header><b>{kinds}</b><span>{place}</span></header>"
    return f'<article data-matches="{" ".join(keys)}">{header}<dl>{lines}</dl></article>'
