"""The models that come with nerkit, and which of them suits a text."""

import re
from pathlib import Path
from typing import NamedTuple

from nerkit.text.scripts import HAN

_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_SAMPLE = 5000  # characters


class Bundled(NamedTuple):
    name: str
    unit: str  # what it reads by

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / self.name


ENGLISH, CHINESE = Bundled("en", "word"), Bundled("zh", "character")
BUNDLED = {model.name: model for model in (ENGLISH, CHINESE)}
LICENCE = "CC BY-SA 4.0"  # of each, and so of any model that is trained from one
NAMES = ", ".join(BUNDLED)  # for help and messages


def suited_to(text: str) -> Bundled:
    """Chinese if the text has as many Han characters as Latin words, and otherwise English."""
    if text.isascii() or not _HAN.search(text, 0, _SAMPLE):
        return ENGLISH
    sample = text[:_SAMPLE]
    words = len(_LATIN_WORD.findall(sample))
    return CHINESE if not words or len(_HAN.findall(sample)) >= words else ENGLISH
