"""`nerkit eval`"""

import json
import sys
from functools import partial
from typing import Annotated

import typer

from nerkit.cli import flags
from nerkit.errors import NerkitError
from nerkit.models.catalogue import NAMES
from nerkit.views.highlight import wants_colour

EXAMPLES = """\
nerkit eval test.conll --model my-model --report report.html

nerkit eval test.conll --pred new.conll --against old.conll

nerkit eval test.jsonl --model en --rules numbers --rename PERSON=PER

nerkit eval gold-and-predicted.conll --labels PER,ORG,LOC --json
"""

_output = partial(typer.Option, rich_help_panel="Output")


def command(
    gold: Annotated[
        str, typer.Argument(metavar="GOLD", help="A file with the right labels; - is standard input.")
    ],
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", metavar="MODEL", help=f"Score a model: a folder, {NAMES} or hf:NAME."),
    ] = None,
    pred: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score a file of predictions, such as tag's output.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="MODEL|FILE", help="Score this too, and test whether the difference is real."),
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option(metavar="LABEL,...", help="Score only these labels.")
    ] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Rename a label, in gold and predictions. It may be repeated."),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|numbers|contacts", help="Tag with these rules too. It may be repeated."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Leave out entities whose tags are illegal, such as O I-ORG.")
    ] = False,
    details: Annotated[
        bool,
        _output("--details", help="Add the confusion matrix, frequent mistakes and likely labelling errors."),
    ] = False,
    as_json: Annotated[bool, _output("--json", help="Print everything as JSON.")] = False,
    conlleval: Annotated[bool, _output("--conlleval", help="Print in conlleval's layout.")] = False,
    report: Annotated[str | None, _output(metavar="FILE.html", help="Also write a page to explore.")] = None,
    encoding: flags.Encoding = "utf-8",
    token_column: flags.TokenColumn = None,
    tag_columns: flags.TagColumns = None,
    tag_names: flags.TagNames = None,
    task: flags.TaskOption = None,
) -> None:
    """Score a model or its predictions, and explain the mistakes.

    Without --model, --rules or --pred, GOLD's last two columns are the gold and the predicted tags.
    """
    from nerkit.api.evaluate import evaluate
    from nerkit.views.conlleval import conlleval_text
    from nerkit.views.notices import problem_lines
    from nerkit.views.terminal import evaluation_text

    if conlleval and (as_json or details or against):
        raise NerkitError("conlleval's layout has no place for --json, --details or --against; leave one out")
    evaluation = evaluate(
        gold,
        model,
        pred,
        against=against,
        labels=flags.listed(*labels or ()),
        rename=flags.renamings(rename),
        rules=rules or (),
        strict=strict,
        report=report,
        options=flags.read_options(encoding, token_column, tag_columns, tag_names, task),
    )
    for line in problem_lines(evaluation.problems, examples=2):
        print(line, file=sys.stderr)
    if as_json:
        print(json.dumps(evaluation.as_dict(), indent=2))
    elif conlleval:
        print(conlleval_text(evaluation))
    else:
        print(evaluation_text(evaluation, details, wants_colour(sys.stdout), str(report or "")))
