"""`tag`: files through a tagger to a stream, in order, and as soon as their lines arrive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

from nerkit.documents import Document
from nerkit.errors import NerkitError
from nerkit.formats.inputs import Input
from nerkit.formats.options import DEFAULTS, ReadOptions, check_choice
from nerkit.formats.reading import Stream, read_corpus
from nerkit.formats.sources import Sources
from nerkit.runtime.output import Job, write_in_turn
from nerkit.runtime.tagger import BATCH_CHARACTERS, Tagger
from nerkit.text.batch import grouped
from nerkit.text.offsets import joined
from nerkit.views.outputs import FORMATS, output_for
from nerkit.views.outputs.output import Output
from nerkit.views.status import Reached

Paths = str | Path | Sequence[str | Path]


def tag(
    tagger: Tagger,
    files: Paths,
    output: BinaryIO,
    *,
    input_format: str | None = None,
    unit: str | None = None,
    format: str = "conll",
    pick: int | None = None,
    labelled: Sequence[str | Path] = (),
    colour: bool = False,
    options: ReadOptions = DEFAULTS,
    notify: Callable[[str], object] = lambda line: None,
    progress: Callable[[Reached], object] = lambda reached: None,
) -> None:
    """Write the tagged files, and those in any folders, to `output` in UTF-8.

    Without `input_format` and `unit`, each file's name and content decide, and `notify` is told what they
    were found to be. With `pick`, only so many documents are written: those most worth labelling, and none
    that the `labelled` files have. A bad file does not stop the others: the error is raised at the end.
    """
    check_choice("format", format, tuple(FORMATS))
    _check_pick(pick, labelled, format)
    options = replace(options, extra_columns=options.extra_columns or tagger.extra_columns)
    sources = Sources(files, output, options, input_format, unit, notify)
    writer = output_for(format)(tagger, sources, colour, notify)

    def jobs() -> Iterator[Job]:
        yield [writer.opening()]
        streams = _followed(writer, progress)
        if writer.joins_files and sources.are_several and all(Path(path).is_file() for path in sources.files):
            streams = _joined(streams)
        for stream in _picked(writer, streams, pick, labelled) if pick else streams:
            yield [writer.heading(stream)]
            for batch in stream.batches:
                yield writer.job(stream, batch)

    write_in_turn(jobs(), output, tagger.threads)
    write_in_turn(iter([writer.closing()]), output, 1)
    sources.finish()


def _check_pick(pick: int | None, labelled: Sequence[str | Path], format: str) -> None:
    if pick is not None and pick < 1:
        raise NerkitError(f"cannot pick {pick} texts; give 1 or more")
    if pick and format == "redacted":
        raise NerkitError("--pick does not go with --format redacted; redact first, and pick from the result")
    if labelled and not pick:
        raise NerkitError("--labelled names texts that --pick must pass over; add --pick N")


def _followed(writer: Output, progress: Callable[[Reached], object]) -> Iterator[Stream]:
    """Each file's stream, in the batches that the format wants, each of which is told to `progress`."""
    characters = 0

    def batches(stream: Stream, number: int) -> Iterator[list[Input]]:
        nonlocal characters
        for batch in writer.batches(stream):
            characters += sum([_size(one) for one in batch])
            progress(Reached(number, len(writer.sources.files), characters))
            yield batch

    for number, stream in enumerate(writer.sources, 1):
        yield stream._replace(batches=batches(stream, number))


def _joined(streams: Iterable[Stream]) -> Iterator[Stream]:
    """Files of prose that follow each other as one stream, since a small batch takes long for its size."""
    for is_prose, run in groupby(streams, lambda stream: stream.format in ("text", "html")):
        yield from (_as_one(run),) if is_prose else run  # noqa: B031


def _as_one(streams: Iterator[Stream]) -> Stream:
    first = next(streams)
    inputs = (one for stream in chain([first], streams) for batch in stream.batches for one in batch)
    return first._replace(batches=grouped(inputs, _size, BATCH_CHARACTERS))


def _size(one: Input) -> int:
    if isinstance(one.content, str):
        return len(one.content)
    return sum(sum(map(len, sentence.tokens)) for sentence in one.content.sentences)


def _picked(
    writer: Output, streams: Iterable[Stream], number: int, labelled: Sequence[str | Path]
) -> Iterator[Stream]:
    from nerkit.runtime.picking import pick

    known = [
        text for path in labelled for document in read_corpus(path).documents for text in _texts(document)
    ]
    batches = ([((each, one), one.content) for one in batch] for each in streams for batch in each.batches)
    chosen = pick(writer.tagger, batches, number, known)
    if len(chosen) < number:
        writer.notify(f"picked {len(chosen):,}, not {number:,}: the rest are blank, labelled or near-copies")
    for _, group in groupby(chosen, lambda pair: id(pair[0])):
        own, inputs = zip(*group, strict=True)
        yield own[0]._replace(batches=iter([list(inputs)]))


def _texts(document: Document) -> list[str]:
    """A labelled text, and each of its sentences: a column file does not say which of them were one text."""
    return [document.text or "", *(joined(sentence.tokens) for sentence in document.sentences)]
