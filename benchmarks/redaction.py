"""How much of each name and contact `--format redacted` hides, and how much else it hides.

python benchmarks/redaction.py CORPORA [--dev] [--misses]

A mention counts as hidden if none of its letters or digits is left, apart from a title such as "Mr".
The chats and forms in `redaction/` are model-written and model-labelled: `{Name}` and `{text|LABEL}`.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import nerkit
from nerkit.documents import Document, Entity, sentences_of
from nerkit.formats.reading import read_corpus
from nerkit.runtime.redaction.finding import find, is_person
from nerkit.runtime.redaction.names import Names
from nerkit.runtime.redaction.redactor import hidden
from nerkit.text.offsets import with_text

Labelled = tuple[str, list[Entity]]

CORPORA = {
    "dev": ["typed-en/multileg/train.jsonl.gz", "uner-zh/dev.iob2.gz"],
    "test": [
        "typed-en/multileg/test.jsonl.gz",
        "wnut17/test.conll",
        "resume-zh/test.bmes",
        "weibo-zh/test.txt",
    ],
}
WORD = re.compile(r"[^\W_]+")
TITLE = re.compile(r"(?:Mrs?|Ms|Miss|Dr|Prof)\b")
COLUMNS = ("PER", "EMAIL", "PHONE")


def marked(path: Path) -> Iterator[Labelled]:
    for document in path.read_text("utf-8").split("\n\n"):
        text, entities = "", []
        for number, piece in enumerate(re.split(r"\{(.*?)\}", document)):
            if number % 2:
                piece, _, label = piece.partition("|")
                entities.append(Entity(len(text), len(text) + len(piece), label or "PER", piece))
            text += piece
        yield text, entities


def labelled(path: Path) -> Iterator[Labelled]:
    """Raw documents as they are, and the sentences of a column file each alone."""
    documents = read_corpus(path).documents
    if documents[0].text is None:
        documents = [with_text(Document([sentence])) for sentence in sentences_of(documents)]
    return ((document.text, document.entities()) for document in documents)


def row(name: str, documents: list[Labelled], misses: bool) -> str:
    wanted, gone = Counter(), Counter()
    for (text, gold), found in zip(documents, find(nerkit.load(), [t for t, _ in documents]), strict=True):
        (entities,) = hidden([text], [found], Names())
        covered = {place for entity in entities for place in range(entity.start, entity.end)}
        for start, end, label, mention, *_ in gold:
            label = "PER" if is_person(label) and not label.endswith(".NOM") else label
            words = [word for word in WORD.finditer(text, start, end) if not TITLE.fullmatch(word[0])]
            is_hidden = all(covered.issuperset(range(*word.span())) for word in words)
            wanted[label] += 1
            gone[label] += is_hidden
            if misses and not is_hidden and label in COLUMNS:
                print(f"missed {mention!r} in {text[max(0, start - 30) : end + 30]!r}")
        others = {place for place, character in enumerate(text) if character.isalnum()}
        others -= {place for entity in gold for place in range(entity.start, entity.end)}
        wanted["O"] += len(others)
        gone["O"] += len(others & covered)
    cells = [f"{gone[key] / wanted[key]:.1%} of {wanted[key]:,}" if wanted[key] else "" for key in COLUMNS]
    return f"| {name} | {' | '.join(cells)} | {gone['O'] / wanted['O']:.1%} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--dev", action="store_true", help="score the text on which settings are chosen")
    parser.add_argument("--misses", action="store_true", help="print what is left")
    arguments = parser.parse_args()
    part = "dev" if arguments.dev else "test"
    print("| Text | Names | E-mail addresses | Phone numbers | Other text hidden |\n|---|--:|--:|--:|--:|")
    for kind in "chat", "forms":
        print(
            row(kind, list(marked(Path(__file__).parent / f"redaction/{kind}-{part}.txt")), arguments.misses)
        )
    for name in CORPORA[part]:
        print(row(name, list(labelled(arguments.corpora / name)), arguments.misses))
