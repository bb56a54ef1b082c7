"""The models that come with nerkit."""

from pathlib import Path
from typing import NamedTuple


class Bundled(NamedTuple):
    name: str
    unit: str  # what it reads by
    language: str

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / self.name


ENGLISH = Bundled("en", "word", "English")
CHINESE = Bundled("zh", "character", "Chinese")
MANY = Bundled("xx", "word", "many languages")
JAPANESE_KOREAN = Bundled("jk", "character", "Japanese and Korean")
BUNDLED = {model.name: model for model in (ENGLISH, CHINESE, MANY, JAPANESE_KOREAN)}
LICENCE = "CC BY-SA 4.0"  # of each, and so of any model that is trained from one
NAMES = ", ".join(BUNDLED)  # for help and messages
