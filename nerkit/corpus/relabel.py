"""Renaming and dropping labels."""

from collections.abc import Mapping, Sequence, Set

from nerkit.documents import Document, Task, sentences_of
from nerkit.errors import NerkitError
from nerkit.schemes import OUTSIDE


def relabel(
    documents: Sequence[Document], task: Task, rename: Mapping[str, str], drop: Set[str] = frozenset()
) -> None:
    """Change the documents in place. To rename an entity's label to `O` is to drop it."""
    if not rename and not drop:
        return
    known = {span.label for sentence in sentences_of(documents) for span in sentence.spans}
    if absent := sorted({*rename, *drop} - known):
        raise NerkitError(f"no label is called {absent[0]!r}; the labels are {', '.join(sorted(known)[:50])}")
    if task == "entities":
        drop = drop | {old for old, new in rename.items() if new == OUTSIDE}
    for document in documents:
        if document.annotates is not None:
            document.annotates = frozenset(rename.get(label, label) for label in document.annotates - drop)
        for sentence in document.sentences:
            if task == "tokens":
                dropped = [span.start for span in sentence.spans if span.label in drop]
                sentence.unknown = sorted([*sentence.unknown, *dropped])
            kept = (span for span in sentence.spans if span.label not in drop)
            renamed = (span._replace(label=rename.get(span.label, span.label)) for span in kept)
            sentence.spans = list({span[:3]: span for span in renamed}.values())
