"""Raw text as documents: each line, each paragraph or the whole file, in batches as they arrive."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, repeat

from nerkit.formats.inputs import Input
from nerkit.formats.lines import TextFile, check_length
from nerkit.formats.wrapping import ends_sentence, may_go_on, runs_into

UNITS = ("line", "paragraph", "file")
_LONGEST_UNWRAPPED = 50_000  # characters, after which wrapped text with no end of a paragraph is cut


def text_inputs(file: TextFile, unit: str) -> Iterator[Iterable[Input]]:
    if unit == "file":
        yield [Input(file.whole(), file.source, 1)]
    elif unit == "paragraph":
        yield from _joined(file, lambda line, length: True, lambda above, line: True)
    else:
        first = 1
        for lines in file.lines():
            yield map(Input, lines, repeat(file.source), count(first))
            first += len(lines)


def unwrapped_inputs(file: TextFile, width: int) -> Iterator[Iterable[Input]]:
    """Lines that were wrapped at `width` are joined. A heading or an item of a list stays a document."""

    def is_open(line: str, length: int) -> bool:
        return may_go_on(line, width) and length < _LONGEST_UNWRAPPED * (1 if ends_sentence(line) else 2)

    return _joined(file, is_open, lambda above, line: runs_into(above, line, width))


def _joined(
    file: TextFile, is_open: Callable[[str, int], bool], continues: Callable[[str, str], bool]
) -> Iterator[list[Input]]:
    """Runs of lines that are not blank. One ends as soon as it is not open, or where a line starts afresh."""
    held: list[str] = []
    number = first = length = 0

    def release() -> Input:
        nonlocal held, length
        text, held, length = "\n".join(held), [], 0
        return Input(text, file.source, first)

    for lines in file.lines():
        whole = []
        for line in lines:
            number += 1
            is_blank = not line or line.isspace()
            if held and (is_blank or not continues(held[-1], line)):
                whole.append(release())
            if not is_blank:
                first, length = first if held else number, length + len(line) + 1
                held.append(line)
                if not is_open(line, length):
                    whole.append(release())
        yield whole
        check_length(length, "paragraph", file.source, first)
    if held:
        yield [release()]
