"""`nerkit train`"""

from functools import partial
from typing import Annotated

import typer

from nerkit.cli import flags

EXAMPLES = """\
nerkit train train.conll --dev dev.conll -o my-model

nerkit train train.conll -o my-model --vectors glove.txt --vectors hf:google-bert/bert-base-cased

nerkit train train.conll -o my-model --unlabelled texts/ --teacher hf:FacebookAI/xlm-roberta-base

nerkit train drugs.conll -o with-drugs --from en --keep-labels
"""

_start = partial(typer.Option, rich_help_panel="Starting point")
_raw = partial(typer.Option, rich_help_panel="Raw text")
_recipe = partial(typer.Option, rich_help_panel="Recipe")


def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...|DIR", help="Labelled files, or a folder from preprocess.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="The model's folder.")],
    dev: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The data to score on.", show_default="held out, and learnt last"),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a run that was cut off.")] = False,
    device: Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="Where to train.")] = "auto",
    start: Annotated[
        str | None,
        _start(
            "--from",
            metavar="MODEL|hf:NAME|scratch",
            help="The model to continue from, or an encoder to fine-tune and keep.",
            show_default="a bundled one that knows the words",
        ),
    ] = None,
    keep_labels: Annotated[
        bool, _start("--keep-labels", help="Keep that model's labels, which the data leaves out.")
    ] = False,
    vectors: Annotated[
        list[str] | None,
        _start(
            metavar="FILE|hf:NAME",
            help="GloVe, word2vec or fastText vectors, or a model's subword table. It may be repeated.",
        ),
    ] = None,
    lexicon: Annotated[
        list[str] | None, _start(metavar="FILE", help="A list of words, for text read by character.")
    ] = None,
    unlabelled: Annotated[
        list[str] | None,
        _raw(metavar="FILE|DIR", help="Text to learn from too, as tag would read it. It may be repeated."),
    ] = None,
    teacher: Annotated[
        str | None, _raw(metavar="hf:NAME", help="An encoder to fine-tune, and to label that text with.")
    ] = None,
    preset: Annotated[str | None, _recipe(metavar="paper", help="The recipe of Ma & Hovy (2016).")] = None,
    config: Annotated[str | None, _recipe(metavar="FILE.toml", help="Settings, as `name = value`.")] = None,
    epochs: Annotated[
        int | None, _recipe(metavar="N", help="Passes over the data.", show_default="by its size")
    ] = None,
    seed: Annotated[
        int | None, _recipe(metavar="N", help="The same seed gives the same model.", show_default="1")
    ] = None,
    encoding: flags.Encoding = "utf-8",
    token_column: flags.TokenColumn = None,
    tag_columns: flags.TagColumns = None,
    extra_columns: flags.ExtraColumns = None,
    tag_names: flags.TagNames = None,
    task: flags.TaskOption = None,
) -> None:
    """Train a model on labelled files, and on any raw text that you have."""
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
            unlabelled=unlabelled or (),
            teacher=teacher,
            preset=preset,
            config=config,
            device=device,
            resume=resume,
            options=flags.read_options(encoding, token_column, tag_columns, tag_names, task, extra_columns),
            tell=view.show,
            epochs=epochs,
            seed=seed,
        )
