"""The `nerkit` command. Each subcommand has a file, and imports what is heavy only when it runs."""

import errno
import io
import os
import sys
from functools import partial
from typing import Annotated

import typer

from nerkit import __version__
from nerkit.cli import eval, flags, info, preprocess, tag, train
from nerkit.errors import NerkitError
from nerkit.views.highlight import visible

_WINDOWS = sys.platform == "win32"

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=f"Examples:\n\n{tag.EXAMPLES.splitlines()[0]}\n\n{train.EXAMPLES.splitlines()[0]}",
)
for module in (preprocess, train, eval, tag, info):
    app.command(module.__name__.rpartition(".")[2], epilog=f"Examples:\n\n{module.EXAMPLES}")(module.command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"nerkit {__version__}")
        raise typer.Exit


@app.callback()
def _nerkit(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Named-entity recognition that trains in minutes and tags fast on a CPU."""


def main() -> None:
    # nerkit spreads its own work over the cores. The libraries' threads would only fight it for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    flags.show_warnings(partial(print, "warning:", file=sys.stderr))
    try:
        app()
    except ModuleNotFoundError as error:
        sys.exit(f"error: this needs {error.name}; install nerkit with its dependencies")
    except (NerkitError, OSError) as error:
        if isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename and _WINDOWS:
            # That is how Windows reports a closed pipe. Typer deals with EPIPE in the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        if isinstance(error, OSError) and error.strerror:
            error = NerkitError(error.strerror.lower(), error.filename)
        sys.exit(f"error: {visible(' '.join(str(error).splitlines()))}")
