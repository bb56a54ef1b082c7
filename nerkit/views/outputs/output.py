"""What the formats of `tag` have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from nerkit.documents import Document, Entity
from nerkit.formats.inputs import Input
from nerkit.formats.reading import Stream
from nerkit.formats.sources import Sources
from nerkit.runtime.output import Job
from nerkit.runtime.tagger import Tagger
from nerkit.text.offsets import with_text


@dataclass
class Output:
    """One run's output. Methods are called in the input's order, but any thread may go through a job."""

    tagger: Tagger
    sources: Sources
    colour: bool
    notify: Callable[[str], object]

    shows_scores: ClassVar[bool] = False  # only a format that shows them pays for them
    joins_files: ClassVar[bool] = True  # one stream may hold the documents of several files of prose

    def opening(self) -> str:
        return ""

    def heading(self, stream: Stream) -> str:
        """What comes before a file's documents."""
        return ""

    def batches(self, stream: Stream) -> Iterator[list[Input]]:
        return stream.batches

    def job(self, stream: Stream, batch: list[Input]) -> Job:
        for one, document in self.tagged(batch):
            if document.sentences or not stream.columns:  # comments and markers alone are not a document
                yield from self.written(one, document)

    def written(self, one: Input, document: Document) -> Iterable[str]:
        raise NotImplementedError

    def closing(self) -> Iterable[str]:
        """What is written once every job is done."""
        return ()

    def tagged(self, batch: list[Input]) -> Iterator[tuple[Input, Document]]:
        documents = self.tagger.tagged([one.content for one in batch], self.shows_scores)
        return zip(batch, documents, strict=True)

    def entities(self, batch: list[Input]) -> Iterable[list[Entity]]:
        if texts := raw_texts(batch):
            return self.tagger.entities(texts, self.shows_scores)
        return (with_text(document).entities() for _, document in self.tagged(batch))


def raw_texts(batch: list[Input]) -> list[str]:
    """The batch's texts if all of it is raw text, which need never be made into documents."""
    texts = [one.content for one in batch if isinstance(one.content, str)]
    return texts if len(texts) == len(batch) else []
