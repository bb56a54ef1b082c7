"""Which bundled model reads what: a host for each text, and guests for its stretches in other scripts.

The patterns here run on the letters of `nerkit.text.scripts`, with a | for whatever lies between two texts.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from nerkit.errors import UnreadScriptWarning
from nerkit.models.catalogue import CHINESE, ENGLISH, JAPANESE_KOREAN, MANY, Bundled
from nerkit.text.english import are_english
from nerkit.text.scripts import script_name, scripts
from nerkit.text.tokens import Tokens

_PIECE, _STRIDE, _MOST_PIECES = 150, 600, 12  # a text is judged by a piece of every stride
_SYLLABLES = 0.15  # the share of kana or Hangul from which a text is not Chinese

_LATIN = re.compile("[aA][^cChku|¶]*[aA]~*")
_LATIN_PHRASE = re.compile("[aA][,-]? a|(?<![aA])a+ A|a, A")  # more than a name
_ALPHABETIC = re.compile("[cC](?:[^aAhku|]*[cC]){2,}~*")
_IDEOGRAPHIC = re.compile("[hk](?:[^cCu| \n]{0,40}? ?[hk])+~*")  # with any Latin names inside it
_UNREAD = re.compile("u(?:[^aAcChk|u]*u){2,}~*")


class Stretch(NamedTuple):
    start: int
    end: int
    model: Bundled | None  # None if no model reads its script


def suited_to(texts: Sequence[str]) -> list[Bundled]:
    """Each text's host."""
    samples = [text[:_PIECE] if len(text) <= _STRIDE else _spread(text) for text in texts]
    hosts = [None if sample.isascii() else _by_script(scripts(sample)) for sample in samples]
    english = iter(are_english([sample for sample, host in zip(samples, hosts, strict=True) if not host]))
    return [host or (ENGLISH if next(english) else MANY) for host in hosts]


def _spread(text: str) -> str:
    stride = max(_STRIDE, len(text) // _MOST_PIECES)
    return " ".join([text[start : start + _PIECE] for start in range(0, len(text), stride)])


def _by_script(letters: str) -> Bundled | None:
    """None for Latin letters. Names are written in them in any language, so those count for little."""
    if not ("h" in letters or "k" in letters or "c" in letters or "C" in letters):
        return None
    latin = letters.count(" a") + letters.count("A") / 4
    alphabetic = (letters.count("c") + letters.count("C")) / 6
    if (letters.count("h") + letters.count("k")) / 2 >= max(latin, alphabetic):
        return _ideographic(letters)
    return MANY if alphabetic > latin else None


def _ideographic(letters: str) -> Bundled:
    syllables = letters.count("k")
    return JAPANESE_KOREAN if syllables > _SYLLABLES * (syllables + letters.count("h")) else CHINESE


def guests(tokens: Tokens, host: Bundled) -> list[Stretch]:
    """In order, the stretches of `tokens.joined` that are not for the host to read."""
    if not len(tokens.starts) or (host.unit == "word" and tokens.joined.isascii()):
        return []
    letters = scripts(tokens.joined)
    if host == ENGLISH and not any(script in letters for script in "cChku"):
        return []
    letters, found, end = _parted(letters, tokens), [], 0
    candidates = [*_latin(letters, tokens.joined, host), *_others(letters, tokens.joined, host)]
    for stretch in sorted(candidates, key=lambda stretch: stretch.start):
        if stretch.model != host and stretch.start >= end:
            found.append(stretch)
            end = stretch.end
    return found


def _parted(letters: str, tokens: Tokens) -> str:
    marked = bytearray(letters[: tokens.ends[-1]].encode("latin-1") + b"|")
    marked[: tokens.starts[0]] = b"|" * tokens.starts[0]
    for origin in tokens.origins[1:].clip(max=len(marked)).tolist():
        marked[origin - 1] = ord("|")
    return marked.decode("latin-1")


def _latin(letters: str, text: str, host: Bundled) -> Iterator[Stretch]:
    if host == ENGLISH or (host == MANY and "c" not in letters and "C" not in letters):
        return
    runs = [run.span() for run in _LATIN.finditer(letters) if _LATIN_PHRASE.search(run[0])]
    if host == MANY:  # which reads Latin letters itself, where the script has not changed
        runs = list(compress(runs, (_is_beside_alphabet(letters, *run) for run in runs)))
    for run, is_english in zip(runs, are_english([text[slice(*run)] for run in runs]), strict=True):
        yield Stretch(*run, ENGLISH if is_english else MANY)


def _is_beside_alphabet(letters: str, start: int, end: int) -> bool:
    around = (
        letters[max(start - 20, 0) : start].rpartition("|")[2] + letters[end : end + 20].partition("|")[0]
    )
    return "c" in around.lower()


def _others(letters: str, text: str, host: Bundled) -> Iterator[Stretch]:
    if host != MANY and ("C" in letters or "c" in letters):
        runs = _ALPHABETIC.finditer(letters)
        yield from (Stretch(*run.span(), MANY) for run in runs if "C" in run[0] or " " in run[0])
    if host == CHINESE and "k" in letters:  # a stray syllable changes nothing, so each sentence is judged
        runs = (run for run in re.finditer("[hk][^|¶\ncCu]*[hk]", letters) if "kk" in run[0])
        yield from (Stretch(*run.span(), _ideographic(run[0])) for run in runs)
    if host.unit == "word" and ("h" in letters or "k" in letters):
        yield from (Stretch(*run.span(), _ideographic(run[0])) for run in _IDEOGRAPHIC.finditer(letters))
    for run in _UNREAD.finditer(letters) if "u" in letters else ():
        found = f"no bundled model reads the {script_name(text[run.start()]).title()} script"
        advice = "train a model on labelled sentences, or name one with --model"
        warnings.warn(f"{found}, so that text has no entities; {advice}", UnreadScriptWarning, stacklevel=1)
        yield Stretch(*run.span(), None)
