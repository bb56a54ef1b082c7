"""The files of one run as streams: what each was found to be, and which could not be read."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from nerkit.errors import NerkitError, located
from nerkit.formats.detection import FORMATS
from nerkit.formats.folders import walk
from nerkit.formats.inputs import Input
from nerkit.formats.lines import source_name, suffix_of
from nerkit.formats.options import ReadOptions, check_choice
from nerkit.formats.prose import UNITS
from nerkit.formats.streams import Stream, read_stream


class Sources:
    """Iterate over it, and then `finish`. A file's fault ends its stream, and the next file follows."""

    def __init__(
        self,
        paths: str | Path | Sequence[str | Path],
        output: BinaryIO,
        options: ReadOptions,
        format: str | None,
        unit: str | None,
        notify: Callable[[str], object],
    ) -> None:
        check_choice("input format", format, FORMATS)
        check_choice("unit", unit, UNITS)
        named = [paths] if isinstance(paths, str | Path) else list(paths)
        self.files, self._skipped = walk(named)
        self.has_folder = self.files != named
        self.are_several = len(named) > 1 or self.has_folder
        for path in [path for path in self.files if _is_same_file(path, output)]:
            if path in named or Path(path).stat().st_size:
                raise NerkitError("the output goes to this input; send it to another file", source_name(path))
            self.files.remove(path)  # the shell has just made it, inside the folder
        self.read = partial(read_stream, options=options, format=format, unit=unit)
        self._notify = notify
        self._readings: Counter[str] = Counter()
        self._faults: list[NerkitError] = []

    def __iter__(self) -> Iterator[Stream]:
        for path in self.files:
            stream = None
            with self._reported():
                stream = self.read(path)
            if stream:
                if stream.reading and stream.reading not in self._readings:
                    self._notify(located(f"read as {stream.reading}", stream.file.source))
                self._readings[stream.reading] += 1
                yield stream._replace(batches=self.until_fault(stream.batches))

    def finish(self) -> None:
        """Sum up what was read and skipped, and raise an error if a file was bad."""
        for reading, count in self._readings.items():
            if reading and count > 1:
                self._notify(f"{count:,} files were read as {reading}")
        if self._skipped:
            kinds = Counter(
                "hidden" if one.name[0] == "." else suffix_of(one) or "other" for one in self._skipped
            )
            listed = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common(8))
            self._notify(f"skipped {len(self._skipped):,} that are not documents: {listed}")
        if self._faults and self.are_several:
            counted = f"{len(self._faults):,} of {len(self.files):,} files could not be read to the end"
            raise NerkitError(f"{counted}; the first was {self._faults[0]}")
        if self._faults:
            raise self._faults[0]

    def until_fault(self, batches: Iterable[list[Input]]) -> Iterator[list[Input]]:
        with self._reported():
            yield from batches

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except NerkitError as error:
            self._faults.append(NerkitError(str(error)))  # without the frames, which hold the file's text
            if self.are_several:
                self._notify(f"error: {error}")


def _is_same_file(path: str | Path, output: BinaryIO) -> bool:
    with suppress(OSError, ValueError, AttributeError):  # either may be no file at all
        written = os.fstat(output.fileno())
        read = os.fstat(sys.stdin.fileno()) if str(path) == "-" else Path(path).stat()
        return stat.S_ISREG(written.st_mode) and os.path.samestat(read, written)
    return False
