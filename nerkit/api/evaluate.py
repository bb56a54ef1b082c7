"""`evaluate`: score a model or a file of predictions against a gold file."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeGuard

from nerkit.corpus.relabel import relabel
from nerkit.documents import Corpus, Document, Sentence, sentences_of
from nerkit.errors import NerkitError, Problem
from nerkit.evaluation.alignment import align, is_raw
from nerkit.evaluation.breakdowns import by_word_group
from nerkit.evaluation.comparison import compare
from nerkit.evaluation.results import Evaluation
from nerkit.formats.columns.tags import ILLEGAL
from nerkit.formats.options import DEFAULTS, ReadOptions
from nerkit.formats.reading import read_corpus, read_gold_and_predicted, read_predictions
from nerkit.views.report import report_page

if TYPE_CHECKING:
    from nerkit.runtime.tagger import Tagger


def evaluate(
    gold: str | Path,
    model: "str | Path | Tagger | None" = None,
    pred: str | Path | None = None,
    *,
    against: "str | Path | Tagger | None" = None,
    labels: Collection[str] = (),
    rename: Mapping[str, str] | None = None,
    rules: str | Path | Sequence[str | Path] = (),
    strict: bool = False,
    report: str | Path | None = None,
    options: ReadOptions = DEFAULTS,
) -> Evaluation:
    """Score a model, or a prediction file, or with neither the last column of `gold` against the one before.

    `against` is a second model or prediction file, for a paired test. `rules` join the first model only.
    `rename` changes labels on every side, and then, if there are `labels`, no others count.
    With `strict`, an entity whose tags are illegal is left out. `report` names an HTML page to write.
    """
    if model is not None and pred is not None:
        raise NerkitError("give --model or --pred, not both; to compare two, name one with --against")
    if rules and (pred is not None or not isinstance(model, str | Path | None)):
        raise NerkitError("--rules goes with a model's name; name one with --model, or give them to `load`")
    if [str(path) for path in (gold, pred, against)].count("-") > 1:
        raise NerkitError("standard input can be read only once; give - for one file")
    if report is not None and (str(report) == "-" or Path(report).is_dir()):
        raise NerkitError("--report writes a file; give it a name, such as report.html")
    if report is not None and Path(report).is_file() and Path(report).suffix.lower() not in (".html", ".htm"):
        raise NerkitError("this file is not a page, and is not overwritten; end --report with .html", report)

    first = _Model.load(model, rules, options.encoding) if model is not None or rules else pred
    second = against if against is None or _is_file(against) else _Model.load(against)
    options = _suited(options, [system for system in (first, second) if isinstance(system, _Model)])

    def predictions(system: _Model | str | Path) -> Corpus:
        if isinstance(system, _Model):
            return system.predict(truth, options)
        return read_predictions(system, truth, options, strict)

    if first is None:
        truth, beside = read_gold_and_predicted(gold, options, strict)
        predicted = [replace(beside, source="predictions")]
    else:
        truth = read_corpus(gold, options)
        predicted = [predictions(first)]
    if second is not None:
        predicted.append(predictions(second))
    if rename:
        relabel([each for side in (truth, *predicted) for each in side.documents], truth.task, rename)

    evaluation, *rivals = _evaluations(truth, predicted, {labels} if isinstance(labels, str) else set(labels))
    evaluation.rule = "strict" if strict else "conlleval"
    evaluation.rival = rivals[0] if rivals else None
    if isinstance(first, _Model):
        evaluation.history = first.tagger.history
        evaluation.word_groups = by_word_group(evaluation.sentences, first.tagger.coverage)
    if report is not None:
        Path(report).parent.mkdir(parents=True, exist_ok=True)
        Path(report).write_text(report_page(evaluation), "utf-8")
    return evaluation


class _Model(NamedTuple):
    name: str
    tagger: "Tagger"

    @classmethod
    def load(
        cls,
        model: "str | Path | Tagger | None",
        rules: str | Path | Sequence[str | Path] = (),
        encoding: str = "utf-8",
    ) -> "_Model":
        if not isinstance(model, str | Path | None):
            return cls("the model", model)
        from nerkit.api.load import load  # scoring a file does without the runtime

        name = str(model or "the bundled models") + " with rules" * bool(rules)
        return cls(name, load(model, rules, encoding=encoding))

    def predict(self, gold: Corpus, options: ReadOptions) -> Corpus:
        """Raw text is tokenised as `nerkit tag` would, so that mistakes in that count too."""
        if self.tagger.task != gold.task:
            found = f"this file labels {gold.task}, but {self.name} labels {self.tagger.task}"
            raise NerkitError(f"{found}; name the right column with --tag-column", gold.source)
        if is_raw(gold):
            texts = [document.text or "" for document in gold.documents]
            return Corpus(self.tagger.analyse(texts), self.name)
        own = [options.extra_columns.index(column) for column in self.tagger.extra_columns]

        def unlabelled(sentence: Sentence) -> Sentence:
            return Sentence(sentence.tokens, lines=sentence.lines, columns=[sentence.columns[i] for i in own])

        documents = [Document(list(map(unlabelled, document.sentences))) for document in gold.documents]
        return Corpus(self.tagger.predict(documents), self.name)


def _is_file(system: object) -> TypeGuard[str | Path]:
    """Models are folders or names. A pipe counts as a file, and so does a missing path with a suffix."""
    if not isinstance(system, str | Path) or str(system).startswith("hf:") or Path(system).is_dir():
        return False
    return str(system) == "-" or Path(system).exists() or bool(Path(system).suffix)


def _suited(options: ReadOptions, models: Sequence[_Model]) -> ReadOptions:
    """Gold is read with the columns that the models need, and by the token if they label tokens."""
    columns = {column for model in models for column in model.tagger.extra_columns}
    by_token = any(model.tagger.task == "tokens" for model in models)
    return replace(options, extra_columns=tuple(columns), task="tokens" if by_token else options.task)


def _evaluations(gold: Corpus, predicted: Sequence[Corpus], labels: set[str]) -> Iterator[Evaluation]:
    problems = [*gold.problems, *_label_problems(labels, gold, predicted)]
    # An illegal prediction is the model's mistake, not a fault of the file, and the report counts it.
    problems += [each for system in predicted for each in system.problems if each.kind != ILLEGAL]
    documents, *aligned = align(gold, predicted)
    for system, guesses in zip(predicted, aligned, strict=True):
        yield Evaluation(
            gold.source,
            system.source,
            list(compare(documents, (sentence.spans for sentence in sentences_of(guesses)), labels)),
            gold.task,
            gold.scheme,
            illegal_transitions=sum(problem.kind == ILLEGAL for problem in system.problems),
            problems=problems,
        )


def _label_problems(chosen: set[str], gold: Corpus, predicted: Sequence[Corpus]) -> Iterator[Problem]:
    """The likely causes of a zero. One choice of labels may serve many files, so it need only partly fit."""
    wanted, *found = (
        {span.label for sentence in sentences_of(corpus.documents) for span in sentence.spans}
        for corpus in (gold, *predicted)
    )
    for system, labels in zip(predicted, found, strict=True):
        if wanted and labels and wanted.isdisjoint(labels):
            message = f"it has {_listed(wanted)}, but those of {system.source} are {_listed(labels)}"
            message += "; --rename OLD=NEW makes two labels one"
            yield Problem("no label in common", message, gold.source)
    present = wanted.union(*found)
    if absent := chosen - present:
        message = f"nothing is labelled {_listed(absent)}; the labels are {_listed(present)}"
        if present and absent == chosen:
            raise NerkitError(message, gold.source)
        yield Problem("unknown label", message, gold.source)


def _listed(labels: set[str], most: int = 20) -> str:
    return ", ".join(sorted(labels)[:most]) + ", …" * (len(labels) > most)
