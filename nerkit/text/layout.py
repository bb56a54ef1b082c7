"""Where white space ends a sentence: at a line end that is no wrap, and between the cells of a row.

The model sees no white space, so without these it would read the names in a list as one.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

_NARROWEST_WRAP = 40  # columns; lines of a list are mostly shorter
_LONGEST_RUN_ON = 12  # lines in which a wrapped sentence is expected to end
_PARTICLE = "(?:of|and|the|for|at|de[lnr]?|d[aiou]|l[ae]|v[ao]n|bin|al|&)"  # names have them too

_PARAGRAPH = re.compile(r"\n((?: *+[^ \n].*+\n){2,}+)")
_PROSE = re.compile(rf"(?<![^ ])(?!{_PARTICLE}\b)[a-zà][a-zà']*+(?![^ ,.;:!?])|[§ª][,.¶]|.{{60}}")
_SENTENCE_MARK = re.compile(r"""¶|(?:(?<![^ ])[a-zà]++|\w{5}|[\dª)"»])[.!?](?!\w)""")
_WORD_END = re.compile(r"[\w§¨°.)]$")
_WORD_START = re.compile(r"[\w§]")
_OPEN_NAME = re.compile(rf"(?<![^ ]){_PARTICLE}\n|\n{_PARTICLE} |^\w+\n\w+[.,]")
_FIRST_WORD = re.compile("§|[^ §]+")

_CELL_GAP = re.compile(r"(?:\t|    )[ \t]*+")
_LINE = re.compile(r".+")
_BETWEEN_HAN_WORDS = re.compile(" (?<=§§ ) *+(?=§§)")
_LONE_HAN = re.compile("(?<![^ ])§(?![^ ])")
_SPACED_MARK = re.compile("§ [,¶]")
# Japanese and the scripts of South-East Asia put a space inside a name.
_NOT_CHINESE = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30fa]")


def breaks(text: str, shapes: str) -> Iterator[int]:
    """Places in the white space of a text, which begins and ends with a blank line."""
    for paragraph in _PARAGRAPH.finditer(shapes):
        yield from _line_ends(paragraph[1].split("\n")[:-1], paragraph.start(1))
    if "\t" in text or "    " in shapes:
        yield from _cell_gaps(text, shapes)
    if "§ " in shapes:
        yield from _chinese_gaps(text, shapes)


def _line_ends(padded: list[str], end: int) -> Iterator[int]:
    """A line that ends in a word, before another, wraps only if there are signs of it."""
    lines = [line.strip(" ") for line in padded]
    width = max(*map(_columns, lines), _NARROWEST_WRAP if len(lines) > 2 else 0)
    for number, (line, following) in enumerate(pairwise(lines)):
        end += len(padded[number]) + 1
        if len(line) >= _NARROWEST_WRAP and (following[0].islower() or _ends_in_small_word(line)):
            continue
        if not (_WORD_END.match(line[-1]) and _WORD_START.match(following)):
            continue
        if _OPEN_NAME.search(f"{line}\n{following}"):
            continue
        first_word = _FIRST_WORD.findall(following)[0]
        is_full = _columns(f"{line} {first_word}") > width
        runs_on = _reaches_a_mark(lines[number + 1 : number + _LONGEST_RUN_ON])
        if _PROSE.search(line):
            wraps = is_full or runs_on
        else:
            wraps = is_full and runs_on and _PROSE.search(following) is not None
        if not wraps:
            yield end


def _ends_in_small_word(line: str) -> bool:
    return line[line.rfind(" ") + 1].islower()


def _columns(line: str) -> int:
    return len(line) + line.count("§")


def _reaches_a_mark(lines: list[str]) -> bool:
    """Whether a sentence ends in these lines, with nothing but prose before it."""
    for line in lines:
        if _SENTENCE_MARK.search(line):
            return True
        if not _PROSE.search(line):
            break
    return False


def _cell_gaps(text: str, shapes: str) -> Iterator[int]:
    """Tabs and wide gaps between two words of a line."""
    for gap in _CELL_GAP.finditer(text):
        start, end = gap.span()
        before = shapes[max(start - 4, 0) : start].rstrip(" ")[-1:]
        if _WORD_END.match(before) and _WORD_START.match(shapes, end):
            yield start


def _chinese_gaps(text: str, shapes: str) -> Iterator[int]:
    """Chinese has spaces only to part things, unless a program has put one after every word."""
    for match in _LINE.finditer(shapes):
        line = match[0]
        if gaps := [match.start() + gap.start() for gap in _BETWEEN_HAN_WORDS.finditer(line)]:
            is_segmented = 4 * len(_LONE_HAN.findall(line)) > len(line.split()) or _SPACED_MARK.search(line)
            if not (is_segmented or _NOT_CHINESE.search(text, *match.span())):
                yield from gaps
