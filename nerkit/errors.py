"""What nerkit says about input that it cannot use, or had to repair."""

from dataclasses import dataclass


def located(message: str, source: object = "", line: int = 0) -> str:
    """Put `file:line:` before a message, as far as they are known."""
    if not source:
        return message
    return f"{source}:{line}: {message}" if line else f"{source}: {message}"


class NerkitError(Exception):
    """A problem that the user can fix. It reads `file:line: what was found; what to do`."""

    def __init__(self, message: str, source: object = "", line: int = 0) -> None:
        super().__init__(located(message, source, line))


@dataclass(frozen=True, slots=True)
class Problem:
    """Something doubtful or repaired in a file. Work goes on, and problems are counted by `kind`."""

    kind: str
    message: str
    source: str = ""
    line: int = 0

    def __str__(self) -> str:
        return located(self.message, self.source, self.line)


class UnreadScriptWarning(UserWarning):
    """Some text was given no entities, since no bundled model reads its script."""
