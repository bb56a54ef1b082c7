"""`load`: from a model's name to a tagger."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from nerkit.errors import NerkitError
from nerkit.models.names import is_transformer, source_named
from nerkit.runtime.tagger import Tagger
from nerkit.threads import default_threads


def load(
    model: str | Path | None = None,
    rules: str | Path | Sequence[str | Path] = (),
    min_score: float = 0.0,
    threads: int | None = None,
    encoding: str = "utf-8",
    labels: Collection[str] = (),
) -> Tagger:
    """A tagger for a model's folder, for a bundled model's name, or for "hf:NAME".

    With no model, each document goes to the bundled model for its language. `rules` are files in `encoding`,
    "numbers" or "contacts". Entities that score below `min_score` are left out, and with `labels` so are
    those of any other label. `threads` is for `Tagger.stream`.
    """
    if not 0 <= min_score <= 1:
        raise NerkitError(f"the least score is {min_score}; it must be from 0 to 1")
    if threads is not None and threads < 1:
        raise NerkitError(f"there cannot be {threads} threads; give 1 or more")
    source, matcher = None if model is None else source_named(model), None
    if rules:
        from nerkit.rules.matcher import Rules  # its patterns take a while to import

        if source and source.crf.tagset.task == "tokens":
            raise NerkitError(
                "rules find entities, and this model labels single tokens; leave them out", model
            )
        matcher = Rules.load([rules] if isinstance(rules, str | Path) else rules, encoding)
    # A transformer's torch spreads over the cores by itself.
    threads = 1 if model and is_transformer(model) else threads or default_threads()
    tagger = Tagger(source, matcher, min_score, threads)
    only = frozenset([labels] if isinstance(labels, str) else labels)
    if only and (unknown := sorted(only.difference(tagger.labels))):
        raise NerkitError(f"there is no label {unknown[0]}; choose from: {', '.join(tagger.labels)}")
    return replace(tagger, only=only)
