"""What the build scripts share: open text, a teacher's labels for it, and keeping test data out."""

import gzip
import io
import json
import random
import subprocess
import tarfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from math import isqrt
from pathlib import Path
from typing import Any, NamedTuple

import nerkit
from nerkit.config import NETWORK_SETTINGS
from nerkit.documents import Document, Sentence, Span, outside_in, sentences_of
from nerkit.formats.columns.writer import conll_text
from nerkit.formats.reading import read_corpus
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.catalogue import BUNDLED, LICENCE
from nerkit.models.source import Source, find_spans
from nerkit.text.batch import grouped, passages, token_count
from nerkit.text.tokenizer import Tokenizer
from nerkit.training.calibration import calibration
from nerkit.training.data import Data
from nerkit.training.inheritance import Start
from nerkit.views.progress import TrainingView

SURE = 0.7  # a teacher's entity that scores less is marked unknown, and so is not learnt either way
FIRST_RELEASE = "23517a6"


class Name(NamedTuple):
    tokens: Sequence[str]
    label: str | None


def read(*paths: Path) -> list[Document]:
    return [document for path in paths for document in read_corpus(path).documents]


def articles(path: Path, tokenizer: Tokenizer, most: int | None = None) -> list[Document]:
    """Each line of an article is a heading or a paragraph, so no sentence runs over a line's end."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in islice(file, most)]
    return [Document(list(sentences_of(tokenizer.split(text.split("\n"))))) for text in texts]


def without(
    documents: Iterable[Document], tests: Iterable[Document], normalise: Callable[[str], str] = str.lower
) -> list[Document]:
    """The documents, less every sentence that has the same letters and digits as a test sentence."""

    def letters(sentence: Sentence) -> str:
        return "".join(filter(str.isalnum, normalise("".join(sentence.tokens))))

    banned = set(map(letters, sentences_of(tests)))
    kept = ([s for s in document.sentences if letters(s) not in banned] for document in documents)
    return [Document(sentences) for sentences in kept if sentences]


def taught(teacher: Source, documents: Sequence[Document], labels: set[str]) -> Iterator[Document]:
    """The documents with the teacher's entities of `labels`, wherever they have none of their own."""
    for batch in grouped(documents, lambda document: len(document.sentences), 20_000):
        found = iter(find_spans(teacher, batch, scores=True))
        for document in batch:
            yield Document([_merged(sentence, next(found), labels) for sentence in document.sentences])


def _merged(sentence: Sentence, found: list[Span], labels: set[str]) -> Sentence:
    new = sentence.leaves_room_for(span for span in found if span.label in labels)
    sure = [span for span in new if (span.score or 0) >= SURE]
    unknown = [token for span in new if span not in sure for token in range(span.start, span.end)]
    return Sentence(sentence.tokens, outside_in(sentence.spans + sure), unknown=unknown)


def relabelled(documents: Iterable[Document], label_for: Callable[[str], str | None]) -> list[Document]:
    """Entities for which `label_for` gives None are dropped."""

    def spans(sentence: Sentence) -> list[Span]:
        return [span._replace(label=label) for span in sentence.spans if (label := label_for(span.label))]

    return [replace(each, sentences=[s.with_spans(spans(s)) for s in each.sentences]) for each in documents]


def up_to(documents: Iterable[Document], tokens: int) -> list[Document]:
    """Passages drawn at random, of about so many tokens in all."""
    pieces = [Document(passage) for each in documents for passage in passages(each.sentences, 300)]
    return next(grouped(shuffled(pieces), token_count, tokens), [])


def recut(documents: Iterable[Document], tokenizer: Tokenizer) -> Iterator[Document]:
    """Each token split as `tokenizer` would split it. A comma or stop that was on a name's end falls out."""
    documents = list(documents)
    words = list({word for sentence in sentences_of(documents) for word in sentence.tokens})
    pieces = {
        word: [piece for sentence in split.sentences for piece in sentence.tokens]
        for word, split in zip(words, tokenizer.split([f"{word} x" for word in words]), strict=True)
    }

    def sentence_of(old: Sentence) -> Sentence:
        cut = [pieces[word][:-1] or [word] for word in old.tokens]
        edges = list(accumulate(map(len, cut), initial=0))
        is_stopped = [len(own) > 1 and own[-1] in ",।" for own in cut]
        spans = [Span(edges[a], edges[b] - is_stopped[b - 1], label) for a, b, label, *_ in old.spans]
        unknown = [place for token in old.unknown for place in range(edges[token], edges[token + 1])]
        return Sentence([piece for own in cut for piece in own], spans, unknown=unknown)

    return (Document(list(map(sentence_of, document.sentences))) for document in documents)


def shuffled(documents: Sequence[Document]) -> list[Document]:
    return random.Random(0).sample(documents, len(documents))


def write(documents: Iterable[Document], path: Path, annotates: Iterable[str] = ()) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "wt", compresslevel=6, encoding="utf-8") as file:
        file.write(f"# annotates = {' '.join(annotates)}\n" if annotates else "")
        file.writelines(f"-DOCSTART-\tO\n\n{conll_text(document)}" for document in documents)
    return path


def filled(template: Sequence[str | Name]) -> Sentence:
    """A sentence of plain tokens and names."""
    tokens: list[str] = []
    spans = []
    for part in template:
        own, label = ([part], None) if isinstance(part, str) else part
        spans += [Span(len(tokens), len(tokens) + len(own), label)] if label else []
        tokens += own
    return Sentence(tokens, spans)


def template_of(sentence: Sentence) -> list[str | Name]:
    """The inverse of `filled`."""
    template: list[str | Name] = list(sentence.tokens)
    for start, end, label, *_ in reversed(sentence.spans):
        template[start:end] = [Name(tuple(sentence.tokens[start:end]), label)]
    return template


def names_in(documents: Iterable[Document]) -> dict[str, list[tuple[str, ...]]]:
    """By label, each name as often as the square root of its uses."""
    uses = Counter(part for each in sentences_of(documents) for part in template_of(each))
    names = defaultdict(list)
    for name, count in uses.items():
        if isinstance(name, Name):
            names[name.label] += [name.tokens] * isqrt(count)
    return names


def first_release(name: str, work: Path) -> Path:
    """A bundled model as the first release had it. That commit has the script that made it."""
    if not (path := work / "nerkit/models" / name).exists():
        command = ["git", "archive", FIRST_RELEASE, f"nerkit/models/{name}"]
        archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(work, filter="data")
    return path


def trained(name: str, files: Sequence[Path], work: Path, **options: Any) -> Model:
    """A model with the settings that models.toml has for `name`, but for any in `options`."""
    settings = tomllib.loads(Path(__file__).with_name("models.toml").read_text("utf-8"))[name]
    if "start" in options:  # which has its shape already
        settings = {name: value for name, value in settings.items() if name not in NETWORK_SETTINGS}
    # A glimpse of dev is too little to choose an epoch or a bonus, which would suit its one kind of text.
    glimpse = write(up_to(read(work / f"{name}-dev.conll.gz"), 3000), work / f"{name}-glimpse.conll.gz")
    with TrainingView() as view:
        nerkit.train(files, work / name, glimpse, tell=view.show, **settings | options)
    return folder.load(work / name)


def averaged(model: Model, start: Model, share: float) -> Model:
    """The model with a share of the weights of one that it descends from."""
    mixing = replace(model, settings=replace(model.settings, start_share=share))
    sample = Data(model.tokenizer.split(["Oslo is far"]), [], "entities", model.tokenizer)
    return Start(start).averaged_into(mixing, sample)


def install(name: str, model: Model, tokenizer: Tokenizer, work: Path) -> None:
    """Calibrate the model's scores on the whole of dev, and save it as the bundled one."""
    _, temperature, dev = calibration(BiLSTM(model), read(work / f"{name}-dev.conll.gz"), balance=False)
    origin = model.origin | {"start": None, "licences": [LICENCE], "dev": dev and dev.score}
    folder.save(
        replace(model, tokenizer=tokenizer, temperature=temperature, origin=origin), BUNDLED[name].folder
    )
