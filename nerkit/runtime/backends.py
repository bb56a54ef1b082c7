"""What finds a tagger's spans: a nerkit model, or a teacher from Hugging Face."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from nerkit import bundled, folder
from nerkit.documents import Document, Sentence, Span, Task, outside_in, sentences_of
from nerkit.features.keys import Spellings
from nerkit.model import Model
from nerkit.runtime.decoder import Decoder
from nerkit.runtime.engine import Engine
from nerkit.runtime.threads import baton_passed
from nerkit.text.tokenizer import Tokenizer

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_SCRIPT_SAMPLE = 5000  # characters


class Backend(Protocol):
    tokenizer: Tokenizer
    task: Task
    layers: int
    extra_columns: tuple[int | str, ...]
    history: tuple[dict[str, Any], ...]

    def find(
        self, documents: Sequence[Document], scores: bool, constrained: bool = False
    ) -> list[list[Span]]:
        """The spans of each sentence. If `constrained`, those that the sentences bring are kept."""

    def coverage(self, words: Sequence[str]) -> tuple[list[bool], list[bool]] | None: ...


class ModelBackend(Decoder):
    def __init__(self, model: Model) -> None:
        super().__init__(model, Engine(model))
        self.tokenizer, self.task, self.layers = model.tokenizer, model.task, model.layers
        self.extra_columns, self.history = model.extra_columns, model.history

    @classmethod
    def load(cls, path: Path) -> "ModelBackend":
        with folder.damage_reported(path):
            backend = cls(folder.load(path))
            # Parts that do not fit each other fail here, rather than in the middle of someone's text.
            words = backend.tokenizer.split(["Oslo is far"])[0].sentences[0].tokens
            backend.find([Document([Sentence(words, columns=[words] * len(backend.extra_columns))])], True)
        return backend

    def __reduce__(self) -> tuple[Any, ...]:
        """The whole model travels, so another machine needs no copy of its folder."""
        return ModelBackend, (self.model,)

    def coverage(self, words: Sequence[str]) -> tuple[list[bool], list[bool]]:
        featurizer = self.model.featurizer
        if not featurizer.by_character:
            in_training, in_vectors = featurizer.coverage(Spellings(words))
            return in_training.tolist(), in_vectors.tolist()
        characters = sorted(set("".join(words)))
        seen, covered = (
            dict(zip(characters, has, strict=True)) for has in featurizer.coverage(Spellings(characters))
        )
        return [all(map(seen.get, word)) for word in words], [all(map(covered.get, word)) for word in words]


class TeacherBackend:
    layers = 1
    extra_columns: tuple[int | str, ...] = ()
    history: tuple[dict[str, Any], ...] = ()

    def __init__(self, name: str) -> None:
        from nerkit.teacher import Teacher  # this is the one kind of tagging that needs torch

        self._teacher = Teacher(name)
        self.tokenizer, self.task = Tokenizer(), self._teacher.task

    def find(
        self, documents: Sequence[Document], scores: bool, constrained: bool = False
    ) -> list[list[Span]]:
        """A teacher cannot tag around given spans, so those of its own that overlap them give way."""
        found = self._teacher.find(documents, scores)
        for spans, sentence in zip(found, sentences_of(documents), strict=True) if constrained else ():
            spans[:] = outside_in(sentence.spans + sentence.leaves_room_for(spans))
        return found

    def coverage(self, words: Sequence[str]) -> None:
        return None


def language_of(text: str) -> str:
    """The bundled model for a text: "zh" if it has as many Han characters as Latin words, or else "en"."""
    if text.isascii() or not _HAN.search(text, 0, _SCRIPT_SAMPLE):
        return "en"
    sample = text[:_SCRIPT_SAMPLE]
    words = len(_LATIN_WORD.findall(sample))
    return "zh" if not words or len(_HAN.findall(sample)) >= words else "en"


_loading = threading.Lock()
_loaded: dict[str, ModelBackend] = {}


def bundled_backend(name: str) -> ModelBackend:
    """Loaded when first needed, and once in a process."""
    if name not in _loaded:
        with baton_passed(), _loading:
            if name not in _loaded:
                _loaded[name] = ModelBackend.load(bundled.FOLDERS[name])
    return _loaded[name]
