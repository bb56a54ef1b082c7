"""The report of `preprocess`: how large each file and each part is, and what is doubtful in them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from nerkit.documents import Document, Task, layers, sentences_of
from nerkit.errors import Problem
from nerkit.formats.columns.writer import as_cell
from nerkit.formats.spreadsheet import as_text


@dataclass(frozen=True, slots=True)
class Size:
    documents: int
    sentences: int
    tokens: int
    entities: int  # none where each token has a label, as with parts of speech
    inner: int  # the entities that lie in others
    unknown: int  # the tokens whose tag is not known
    labels: dict[str, int]

    @classmethod
    def of(cls, documents: Sequence[Document], task: Task) -> "Size":
        sentences = list(sentences_of(documents))
        labels = Counter(span.label for sentence in sentences for span in sentence.spans)
        several = (one.spans for one in sentences if task == "entities" and len(one.spans) > 1)
        return cls(
            documents=len(documents),
            sentences=len(sentences),
            tokens=sum(len(sentence.tokens) for sentence in sentences),
            entities=labels.total() if task == "entities" else 0,
            inner=sum(len(layer) for spans in several for layer in layers(spans)[0][1:]),
            unknown=sum(len(sentence.unknown) for sentence in sentences),
            labels=dict(labels.most_common()),
        )


@dataclass(frozen=True, slots=True)
class FileSummary:
    source: str
    layout: str
    scheme: str
    size: Size


@dataclass(slots=True)
class Report:
    """What `preprocess` read, found and wrote. Sizes are those after labels were renamed and dropped."""

    task: Task
    total: Size
    files: list[FileSummary]
    parts: dict[str, Size]
    problems: list[Problem]
    written: list[Path] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """What `nerkit preprocess --json` prints. It has a scheme only if all the files share one."""
        schemes = {file.scheme or None for file in self.files}
        return {
            **asdict(self.total),
            "task": self.task,
            "scheme": schemes.pop() if len(schemes) == 1 else None,
            "files": [
                {
                    "file": file.source,
                    "layout": file.layout,
                    "scheme": file.scheme or None,
                    **asdict(file.size),
                }
                for file in self.files
            ],
            "parts": {name: asdict(size) for name, size in self.parts.items()},
            "problem_counts": dict(Counter(problem.kind for problem in self.problems)),
            "problems": [
                {"kind": one.kind, "file": one.source, "line": one.line or None, "message": one.message}
                for one in self.problems
            ],
            "written": list(map(str, self.written)),
        }


def vocabularies(documents: Sequence[Document]) -> dict[str, Iterator[str]]:
    """The lines of a file each for words, characters and labels, with counts, commonest first."""
    words = Counter(chain.from_iterable(sentence.tokens for sentence in sentences_of(documents)))
    characters: Counter[str] = Counter()
    for word, count in words.items():
        for character in word:
            characters[character] += count
    labels = Counter(span.label for sentence in sentences_of(documents) for span in sentence.spans)
    return {
        name: (f"{_cell(entry)}\t{count}\n" for entry, count in counts.most_common())
        for name, counts in {"words": words, "characters": characters, "labels": labels}.items()
    }


def _cell(entry: str) -> str:
    """A spreadsheet would take a leading quote for the start of a quoted cell, and drop it from `"=1+1`."""
    cell = as_text(as_cell(entry))
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell
