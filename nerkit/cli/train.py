"""`nerkit train`"""

from typing import Annotated

import typer

from nerkit.cli import flags

EXAMPLES = """\
nerkit train train.conll --dev dev.conll -o my-model

nerkit train train.conll -o my-model --vectors glove.txt --vectors hf:google-bert/bert-base-cased

nerkit train drugs.conll -o with-drugs --from en --keep-labels
"""

_START, _RECIPE = "Starting point", "Recipe"


def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...|DIR", help="Labelled files, or a folder from preprocess.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="The model's folder.")],
    dev: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="The data that picks the best epoch.", show_default="a held-out tenth"
        ),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a run that was cut off.")] = False,
    device: Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="Where to train.")] = "auto",
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="MODEL|scratch",
            help="The model to continue from.",
            show_default="a bundled one that knows the words",
            rich_help_panel=_START,
        ),
    ] = None,
    keep_labels: Annotated[
        bool,
        typer.Option(
            "--keep-labels",
            help="Keep that model's labels, which the data leaves out.",
            rich_help_panel=_START,
        ),
    ] = False,
    vectors: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|hf:NAME",
            help="GloVe, word2vec or fastText vectors, or a model's subword table. It may be repeated.",
            rich_help_panel=_START,
        ),
    ] = None,
    lexicon: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="A list of words, for text read by character.", rich_help_panel=_START
        ),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(metavar="paper", help="The recipe of Ma & Hovy (2016).", rich_help_panel=_RECIPE),
    ] = None,
    config: Annotated[
        str | None,
        typer.Option(metavar="FILE.toml", help="Settings, as `name = value`.", rich_help_panel=_RECIPE),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Passes over the data.", show_default="by its size", rich_help_panel=_RECIPE
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The same seed gives the same model.", show_default="1", rich_help_panel=_RECIPE
        ),
    ] = None,
    encoding: flags.Encoding = "utf-8",
    token_column: flags.TokenColumn = None,
    tag_columns: flags.TagColumns = None,
    extra_columns: flags.ExtraColumns = None,
    tag_names: flags.TagNames = None,
    task: flags.TaskOption = None,
) -> None:
    """Train a model on labelled files, and keep the one that does best on dev."""
    from nerkit.api.train import train
    from nerkit.views.progress import TrainingView

    with TrainingView() as view:
        train(
            files,
            output,
            dev,
            vectors=vectors or (),
            lexicon=lexicon or (),
            start=start,
            keep_labels=keep_labels,
            preset=preset,
            config=config,
            device=device,
            resume=resume,
            options=flags.read_options(encoding, token_column, tag_columns, tag_names, task, extra_columns),
            tell=view.show,
            epochs=epochs,
            seed=seed,
        )
