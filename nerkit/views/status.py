"""How far a long run of `tag` has come, on one line of a terminal that is written over."""

import time
from typing import NamedTuple, Self, TextIO

from nerkit.views.highlight import visible

_QUIET, _INTERVAL = 2.0, 0.25  # seconds before the first update, and between the rest


class Reached(NamedTuple):
    file: int  # counting from 1
    files: int
    characters: int  # read so far, from all files


class StatusLine:
    """Notices go through it too, so that they do not run into the line."""

    def __init__(self, stream: TextIO, is_shown: bool) -> None:
        self._stream, self._is_shown, self._width = stream, is_shown, 0
        self._started = time.monotonic()
        self._due = self._started + _QUIET

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._show("")

    def notify(self, line: str) -> None:
        self._show("")
        print(visible(line), file=self._stream)

    def update(self, reached: Reached) -> None:
        if self._is_shown and (now := time.monotonic()) >= self._due:
            minutes, seconds = divmod(int(now - self._started), 60)
            files = f"file {reached.file:,} of {reached.files:,}, " * (reached.files > 1)
            self._show(f"{files}{reached.characters / 1e6:,.1f}M characters in {minutes}:{seconds:02}")
            self._due = now + _INTERVAL

    def _show(self, text: str) -> None:
        if text or self._width:
            print(f"\r{text:{self._width}}\r", end="", file=self._stream, flush=True)
        self._width = len(text)
