"""PubTator: an article's title and abstract, and a row for each mention in them."""

import re
from collections.abc import Sequence
from itertools import chain

from nerkit.documents import Entity
from nerkit.errors import NerkitError
from nerkit.formats.lines import TextFile
from nerkit.formats.spans.quotes import fault
from nerkit.formats.spans.texts import LabelledText, LabelledTexts

_PASSAGE = re.compile(r"([^|\s]+)\|([ta])\|(.*)", re.DOTALL)
_MENTION = re.compile(r"([^|\s]+)\t(\d{1,12})\t(\d{1,12})\t([^\t]*)\t *([^\t]*[^\t ]) *(\t.*)?")
_RELATION = re.compile(r"[^|\s]+\t[^\t\d][^\t]*\t.+")


def is_pubtator(head: Sequence[str]) -> bool:
    title, *others = [line for line in head[:20] if line.strip()] or [""]
    found = _PASSAGE.match(title)
    return bool(
        found and found[2] == "t" and others and others[0].startswith((f"{found[1]}|a|", f"{found[1]}\t"))
    )


def read_pubtator(file: TextFile) -> LabelledTexts:
    """Offsets count through the title, one space and the abstract."""
    found = LabelledTexts(file.source, "PubTator: titles and abstracts with character spans")
    article = ""
    for number, line in enumerate(chain.from_iterable(file.rows()), 1):
        passage, mention = _PASSAGE.match(line), _MENTION.fullmatch(line)
        if passage and passage[2] == "t":
            article = passage[1]
            found.texts.append(LabelledText(passage[3], file.source, number))
        elif passage and passage[1] == article:
            found.texts[-1].text += f" {passage[3]}"
        elif mention and mention[1] == article:
            text, start, end = found.texts[-1].text, int(mention[2]), int(mention[3])
            # The NCBI corpus has spaces in its texts where a mention has quotation marks.
            fits = mention[4].replace('"', " ") == text[start:end]
            entity = Entity(start, end, mention[5], "" if fits else mention[4])
            if wrong := fault(entity, text):
                advice = "offsets count through the title, one space and the abstract"
                raise NerkitError(f"{wrong}; {advice}", file.source, number)
            found.texts[-1].entities.append(entity)
        elif line.strip() and not _RELATION.fullmatch(line):
            advice = f"a mention is {article}, start, end, text and type, with tabs between"
            raise NerkitError(f"this line is no part of article {article}; {advice}", file.source, number)
    return found
