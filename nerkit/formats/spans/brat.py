"""brat's standoff format: a text in `NAME.txt`, and its annotations in `NAME.ann`."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from nerkit.documents import Entity
from nerkit.errors import NerkitError, Problem
from nerkit.formats.folders import files_below
from nerkit.formats.lines import BOM, TextFile
from nerkit.formats.spans.quotes import fault, from_utf16
from nerkit.formats.spans.texts import SKIPPED, LabelledText, LabelledTexts, Range

_TEXT_BOUND = re.compile(r"T\S*\s+(\S+) +(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*)(?:\s(.*))?")
_OTHER = re.compile(r"[REAMN#*]\S*\s")  # relations, events, attributes, normalisations and notes


class _Mention(NamedTuple):
    line: int
    pieces: list[Entity]  # several if it has gaps
    quoted: str


def annotation_files(path: str | Path) -> list[Path]:
    """The `.ann` files that a path stands for: itself, the one beside a `.txt`, or all in a folder."""
    path = Path(path)
    if path.is_dir():
        return [file for file in files_below(path) if file.suffix == ".ann"]
    if path.suffix == ".txt" and path.with_suffix(".ann").is_file():
        return [path.with_suffix(".ann")]
    return [path] if path.suffix == ".ann" else []


def is_standoff(head: Sequence[str]) -> bool:
    """Whether these lines are brat's annotations, whatever their file is called."""
    return bool(head) and "\t" in head[0] and _TEXT_BOUND.fullmatch(head[0]) is not None


def read_brat(path: str | Path, encoding: str) -> LabelledTexts:
    found = LabelledTexts(str(path), "brat: text with character spans")
    found.texts = [_text(file, encoding, found.problems) for file in annotation_files(path)]
    for file in files_below(Path(path)) if Path(path).is_dir() else ():
        if file.suffix == ".txt" and not file.with_suffix(".ann").exists():
            found.problems.append(Problem(SKIPPED, "it has no .ann file", str(file)))
    return found


def _text(path: Path, encoding: str, problems: list[Problem]) -> LabelledText:
    mentions = list(_mentions(TextFile(path, encoding)))
    if not (beside := path.with_suffix(".txt")).is_file():
        raise NerkitError(f"this is a brat file, and its text is missing; put {beside.name} beside it", path)
    if not path.stat().st_size:
        problems.append(Problem("record without labels", "it is read as having no entities", str(path)))
    text, mentions = _fitted(TextFile(beside, encoding).whole(), mentions, path)
    labelled = LabelledText(text, str(path), 1)
    for line, pieces, quoted in mentions:
        # brat parts an entity at each line break, so white space is no gap.
        if any(text[before.end : after.start].strip() for before, after in pairwise(pieces)):
            message = f"{pieces[0].label} {quoted[:60]!r} is left out, and its tokens are unknown"
            problems.append(Problem("entity with gaps", message, str(path), line))
            labelled.unknown += [(piece.start, piece.end) for piece in pieces]
        else:
            labelled.entities.append(pieces[0]._replace(end=pieces[-1].end))
    return labelled


def _mentions(file: TextFile) -> Iterator[_Mention]:
    for number, line in enumerate(map(str.strip, chain.from_iterable(file.rows())), 1):
        if found := _TEXT_BOUND.fullmatch(line):
            edges = list(map(int, re.findall(r"\d+", found[2])))
            ranges: list[Range] = list(zip(edges[::2], edges[1::2], strict=True))
            yield _Mention(number, [Entity(*one, found[1], "") for one in ranges], found[3] or "")
        elif line and not _OTHER.match(line + " "):
            advice = "an entity is written T1<tab>LABEL START END<tab>TEXT"
            raise NerkitError(f"{line[:60]!r} is not a brat annotation; {advice}", file.source, number)


def _fitted(text: str, mentions: list[_Mention], path: Path) -> tuple[str, list[_Mention]]:
    """The text and offsets that agree. Copying a file may have changed its line ends, or dropped a BOM."""

    def errors(text: str, mentions: list[_Mention]) -> Iterator[NerkitError]:
        for line, pieces, quoted in mentions:
            joined = " ".join(text[piece.start : piece.end] for piece in pieces)
            found = next(filter(None, (fault(piece, text) for piece in pieces)), None)
            if not found and quoted and "".join(quoted.split()) != "".join(joined.split()):
                found = f"{pieces[0].label} at {pieces[0].start} is {joined[:60]!r}, not {quoted[:60]!r}"
            if found:
                yield NerkitError(f"{found}; was the text changed after it was annotated?", path, line)

    def readings() -> Iterator[tuple[str, list[_Mention]]]:
        plain = re.sub("\r\n?", "\n", text)
        for one in (text, plain, plain.replace("\n", "\r\n")):
            yield one, mentions
            yield one, [mention._replace(pieces=_after_bom(mention.pieces)) for mention in mentions]
            if not one.isascii():
                yield one, [mention._replace(pieces=from_utf16(mention.pieces, one)) for mention in mentions]

    for reading in readings():
        if next(errors(*reading), None) is None:
            return reading[0], [one._replace(pieces=sorted(one.pieces)) for one in reading[1]]
    raise next(errors(text, mentions))


def _after_bom(pieces: list[Entity]) -> list[Entity]:
    return [piece._replace(start=piece.start - len(BOM), end=piece.end - len(BOM)) for piece in pieces]
