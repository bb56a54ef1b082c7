"""`nerkit tag`"""

import gc
import sys
from enum import StrEnum
from typing import Annotated

import typer

from nerkit.cli import flags
from nerkit.models.catalogue import NAMES
from nerkit.views.highlight import wants_colour
from nerkit.views.outputs import FORMATS
from nerkit.views.status import StatusLine

EXAMPLES = """\
echo "Marie Curie was born in Warsaw." | nerkit tag

nerkit tag articles.txt.gz --model my-model --format jsonl --min-score 0.8

nerkit tag reports/ --format csv > entities.csv

nerkit tag chat.txt --format redacted

nerkit tag notes.txt --pick 50 --format label-studio > tasks.json

nerkit tag test.txt --input-format conll --rules products.tsv --rules numbers
"""

InputFormat = StrEnum("InputFormat", ["text", "conll", "jsonl", "csv", "html"])
Unit = StrEnum("Unit", ["line", "paragraph", "file"])
Format = StrEnum("Format", {name: name for name in FORMATS})  # type: ignore[misc]
_CONLL = Format("conll")


def command(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE|DIR...]", help="Without any, standard input is read.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help=f"A model's folder, {NAMES} or hf:NAME.",
            show_default="a bundled one, by each document's language",
        ),
    ] = None,
    input_format: Annotated[
        InputFormat | None, typer.Option(help="What the input holds.", show_default="by its name and content")
    ] = None,
    unit: Annotated[
        Unit | None,
        typer.Option(
            help="What counts as one document in raw text.", show_default="a line, unless lines are wrapped"
        ),
    ] = None,
    format: Annotated[Format, typer.Option(help="What to write.")] = _CONLL,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULES",
            help="A file of phrases or patterns, LABEL=FILE for a list of terms, or the built-in numbers or"
            " contacts. It may be repeated.",
        ),
    ] = None,
    min_score: Annotated[
        float, typer.Option(metavar="P", help="Leave out entities less likely than this.")
    ] = 0.0,
    labels: Annotated[
        list[str] | None, typer.Option(metavar="LABEL,...", help="Leave out entities with other labels.")
    ] = None,
    pick: Annotated[
        int | None, typer.Option(metavar="N", help="Write only the N texts that are most worth labelling.")
    ] = None,
    labelled: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Labelled texts, which --pick passes over. It may be repeated."),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="The cores to use.", show_default="all")
    ] = None,
    encoding: flags.Encoding = "utf-8",
    text_column: flags.TextColumn = None,
    token_column: flags.TokenColumn = None,
    extra_columns: flags.ExtraColumns = None,
) -> None:
    """Find the entities in text, CSV, JSON, HTML or CoNLL."""
    # Importing and tagging make many small objects and few cycles, so looking for them often is wasted time.
    gc.set_threshold(200_000)
    from nerkit.api.load import load
    from nerkit.api.tag import tag

    tagger = load(model, rules or (), min_score, threads, encoding, flags.listed(*labels or ()))
    gc.freeze()
    # Results that scroll past show progress by themselves.
    is_quiet = not sys.stdout.isatty() or format == "counts" or pick is not None
    with StatusLine(sys.stderr, is_shown=sys.stderr.isatty() and is_quiet) as status:
        flags.show_warnings(status.notify)
        tag(
            tagger,
            files or ["-"],
            sys.stdout.buffer,
            input_format=input_format,
            unit=unit,
            format=format,
            pick=pick,
            labelled=labelled or (),
            colour=wants_colour(sys.stdout),
            options=flags.read_options(
                encoding, token_column, extra_columns=extra_columns, text_column=text_column
            ),
            notify=status.notify,
            progress=status.update,
        )
