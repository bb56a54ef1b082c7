"""`preprocess`: check labelled files, and convert, relabel and split them."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from nerkit.corpus.checks import check_data, common_task, merged_by_io
from nerkit.corpus.file_names import corpora_in, once_each, part_named
from nerkit.corpus.output_folder import check_folder, write_folder
from nerkit.corpus.relabel import relabel
from nerkit.corpus.splits import PARTS, parse_shares, split_documents
from nerkit.corpus.statistics import FileSummary, Report, Size, vocabularies
from nerkit.documents import Document, Task
from nerkit.errors import NerkitError, Problem
from nerkit.formats.columns.writer import conll_file
from nerkit.formats.json.writer import jsonl_file
from nerkit.formats.options import DEFAULTS, ReadOptions
from nerkit.formats.reading import read_corpus
from nerkit.formats.spans.doc_bin import doc_bin_file
from nerkit.schemes import LETTERS

_FORMATS = ("conll", "jsonl", "spacy")
_OTHER_SCHEME_NAMES = {"iob": "bio", "iob2": "bio", "iobes": "bioes", "biluo": "bilou", "bmeso": "bmes"}


def preprocess(
    files: str | Path | Sequence[str | Path],
    output: str | Path | None = None,
    *,
    scheme: str = "bio",
    format: str = "conll",
    split: str | Sequence[float] | None = None,
    seed: int = 0,
    rename: Mapping[str, str] | None = None,
    drop: Collection[str] = (),
    options: ReadOptions = DEFAULTS,
) -> Report:
    """Read and check files, and write them to a folder that `train` takes, or with `-` to standard output.

    With `split`, all documents are divided into train, dev and test by those shares. Otherwise a file goes to
    the part in its name, or to train.
    """
    scheme = _OTHER_SCHEME_NAMES.get(scheme.lower(), scheme.lower())
    shares = None if split is None else parse_shares(split)
    _check_request(output, scheme, format, bool(shares), options)
    paths = _expanded([files] if isinstance(files, str | Path) else files)
    corpora = [read_corpus(path, options) for path in paths]
    task = common_task(corpora)
    documents = [document for corpus in corpora for document in corpus.documents]
    relabel(documents, task, rename or {}, {drop} if isinstance(drop, str) else set(drop))
    problems = [problem for corpus in corpora for problem in corpus.problems]

    parts: dict[str, list[Document]] = {name: [] for name in PARTS}
    if shares:
        parts.update(zip(PARTS, _split(documents, shares, seed, problems), strict=False))
    else:
        for path, corpus in zip(paths, corpora, strict=True):
            parts[part_named(path) or "train"] += corpus.documents
    problems += check_data(parts["train"], parts["dev"], parts["test"], task)
    parts = {name: part for name, part in parts.items() if part}
    if output is not None and (format, scheme, task) == ("conll", "io", "entities"):
        problems += merged_by_io(documents)

    if output is not None and format == "spacy":
        problems += _beyond_spacy(documents, task)

    def written(part: Sequence[Document]) -> Iterator[bytes]:
        if format == "spacy":
            return doc_bin_file(part)
        marked = any(corpus.marked for corpus in corpora)
        return _encoded(
            jsonl_file(part, task) if format == "jsonl" else conll_file(part, task, scheme, marked)
        )

    summaries = [
        FileSummary(one.source, one.layout, one.scheme, Size.of(one.documents, task)) for one in corpora
    ]
    sizes = {name: Size.of(part, task) for name, part in parts.items()}
    report = Report(task, Size.of(documents, task), summaries, sizes, problems)
    if str(output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(written(documents))
        sys.stdout.buffer.flush()
    elif output is not None:
        contents = {f"{name}.{format}": written(part) for name, part in parts.items()}
        if "train" in parts:
            contents |= {
                f"vocab-{name}.tsv": _encoded(lines) for name, lines in vocabularies(parts["train"]).items()
            }
        report.problems += write_folder(Path(output), contents, paths)
        report.written = [Path(output) / name for name in contents]
    return report


def _encoded(pieces: Iterable[str]) -> Iterator[bytes]:
    return (piece.encode("utf-8", "backslashreplace") for piece in pieces)


def _beyond_spacy(documents: Sequence[Document], task: Task) -> list[Problem]:
    if task == "tokens":
        raise NerkitError("only entities are written to .spacy files, and these tags label single tokens")
    message = (
        "spaCy cannot say which labels were annotated, so tokens outside entities are written as missing"
    )
    sources = dict.fromkeys(one.source for one in documents if one.annotates is not None)
    return [Problem("partial annotation", message, source) for source in sources]


def _check_request(
    output: str | Path | None, scheme: str, format: str, split: bool, options: ReadOptions
) -> None:
    if scheme not in LETTERS:
        raise NerkitError(f"there is no scheme {scheme!r}; choose from {', '.join(LETTERS)}")
    if format not in _FORMATS:
        raise NerkitError(f"cannot write the format {format!r}; choose from {', '.join(_FORMATS)}")
    if format != "conll" and options.extra_columns:
        raise NerkitError(f"{format} has no place for extra columns; use --format conll")
    if str(output) == "-":
        if split:
            raise NerkitError("--split writes several files; give -o a folder")
    elif output is not None:
        check_folder(Path(output))


def _expanded(files: Sequence[str | Path]) -> list[str | Path]:
    """A folder stands for its train, dev and test files."""
    paths: list[str | Path] = []
    for path in once_each(files):
        found = corpora_in(Path(path)) if Path(path).is_dir() else [path]
        if not found:
            raise NerkitError(
                "no file in this folder has train, dev or test in its name; name the files", path
            )
        paths += found
    if not paths:
        raise NerkitError("there are no files to read")
    return paths


def _split(
    documents: list[Document], shares: Sequence[float], seed: int, problems: list[Problem]
) -> list[list[Document]]:
    parts = split_documents(documents, shares, seed, keep_whole=True)
    if any(share and not part for share, part in zip(shares, parts, strict=True)):
        raise NerkitError("there are too few sentences to give each part some; leave out --split")
    if sum(map(len, parts)) > len(documents):
        message = "there are fewer documents than parts, so they are divided between sentences"
        problems.append(Problem("document divided", message, documents[0].source))
    return parts
