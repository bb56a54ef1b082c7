"""`nerkit preprocess`"""

import json
import sys
from typing import Annotated

import typer

from nerkit.cli import flags

EXAMPLES = """\
nerkit preprocess train.txt dev.txt

nerkit preprocess export.jsonl -o data --split 80,10,10

nerkit preprocess train.txt --scheme bioes --rename PERSON=PER --drop MISC -o -
"""


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE|DIR...",
            help="CoNLL, CSV, JSON, brat, .spacy, Parquet, WebAnno or PubTator; - is standard input.",
        ),
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="DIR|-", help="Write a folder that train takes, or to standard output."
        ),
    ] = None,
    scheme: Annotated[
        str, typer.Option(metavar="NAME", help="The tags to write: bio, bioes, bilou, bmes, iob1 or io.")
    ] = "bio",
    format: Annotated[str, typer.Option(metavar="conll|jsonl|spacy", help="The format to write.")] = "conll",
    split: Annotated[
        str | None, typer.Option(metavar="80,10,10", help="Divide all documents into train, dev and test.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed for --split.")] = 0,
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="Rename a label. It may be repeated.")
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Drop a label's entities. It may be repeated.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the report as JSON, with every problem.")
    ] = False,
    encoding: flags.Encoding = "utf-8",
    token_column: flags.TokenColumn = None,
    tag_columns: flags.TagColumns = None,
    extra_columns: flags.ExtraColumns = None,
    tag_names: flags.TagNames = None,
    task: flags.TaskOption = None,
) -> None:
    """Check labelled files, and convert or split them for training."""
    from nerkit.api.preprocess import preprocess
    from nerkit.views.corpus import print_report

    report = preprocess(
        files,
        output,
        scheme=scheme,
        format=format,
        split=split,
        seed=seed,
        rename=flags.renamings(rename),
        drop=flags.listed(*drop or ()),
        options=flags.read_options(encoding, token_column, tag_columns, tag_names, task, extra_columns),
    )
    stream = sys.stderr if output == "-" else sys.stdout
    if as_json:
        print(json.dumps(report.to_json(), indent=2), file=stream)
    else:
        print_report(report, stream)
