"""What the rows of `speed.py` share."""

import argparse
import sys
from functools import cached_property
from pathlib import Path

import workloads
from baselines import examples
from corpora import read_sentences
from peers import crfsuite_tagger
from timing import Command, Run, run
from workloads import count_tokens, write_lines

NERKIT = Path(sys.executable).with_name("nerkit")
PEERS = Path(__file__).with_name("peers")
BERT = "dslim/bert-base-NER"
SENTENCE = "Marie Curie was born in Warsaw."
SPACY_BATCH = 16  # paragraphs: the fastest of 4, 16, 64 and 256, in one process or two

# At --scale 1. Words are counted by white space, so there are about a fifth more tokens.
WORDS = 1_000_000

Row = tuple[str, str, str, str]  # the measure, nerkit, what it is compared with, and the ratio


def peer(script: str, *arguments: object, python: str = sys.executable) -> Command:
    return [python, PEERS / f"{script}.py", *map(str, arguments)]


def rate(tokens: int, measured: Run) -> str:
    return f"{tokens / measured.seconds:,.0f} tokens/s, {measured.megabytes:.0f} MB"


class Bench:
    """The inputs, commands and measurements that rows share. Each is made when a row first needs it."""

    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options = options
        self.folder = work
        self.kept = options.keep or work
        self.kept.mkdir(parents=True, exist_ok=True)
        self.output = work / "output.txt"
        self.conll2003 = options.corpora / "conll2003"
        self.articles = options.corpora / "raw/wikipedia-en.jsonl.gz"
        self.lines = list(workloads.up_to(workloads.paragraphs(self.articles), self.scaled(WORDS)))
        self.text = write_lines(work / "text.txt", self.lines)
        self.nerkit = [NERKIT, "tag", "--model", options.model]
        self.bert = [NERKIT, "tag", "--model", f"hf:{BERT}"]

    def scaled(self, size: int) -> int:
        return max(round(size * self.options.scale), 1)

    def spacy(self, processes: int) -> Command:
        return peer(
            "spacy_tagger", self.options.spacy_model, SPACY_BATCH, processes, python=self.options.spacy_python
        )

    @cached_property
    def crfsuite(self) -> Command:
        model = self.options.crfsuite_model or self.kept / "conll2003.crfsuite"
        if not model.exists():
            crfsuite_tagger.train(examples(read_sentences(self.conll2003 / "train.txt"), "bio"), model)
        return peer("crfsuite_tagger", model)

    def best(self, command: Command, source: Path) -> Run:
        return min(run(command, source, self.output) for _ in range(self.options.repeats))

    def printed(self, command: Command, source: Path) -> str:
        run(command, source, self.output)
        return self.output.read_text(encoding="utf-8")

    def projected(self, command: Command, words: int) -> tuple[Run, str]:
        """How a command would do on the whole text, from a part large enough to outweigh its start-up."""
        start = self.best(command, write_lines(self.folder / "sentence.txt", [SENTENCE])).seconds
        while True:
            lines = workloads.spread(self.lines, self.scaled(words))
            part = write_lines(self.folder / "part.txt", lines)
            seconds, megabytes = self.best(command, part)
            if seconds > 1.5 * start or lines == self.lines:
                break
            words *= 4
        share = part.stat().st_size / self.text.stat().st_size
        return Run(start + (seconds - start) / share, megabytes), f"timed on {share:.1%} of the text"

    @cached_property
    def plain(self) -> Run:
        """Raw English text to CoNLL, on all cores."""
        return self.best(self.nerkit, self.text)

    @cached_property
    def tagged(self) -> Path:
        run(self.nerkit, self.text, self.folder / "tagged.conll")
        return self.folder / "tagged.conll"

    @cached_property
    def tokens(self) -> int:
        """Every tagger's rate is in nerkit's tokens, so a ratio of rates is a ratio of times."""
        return count_tokens(self.tagged)

    def compare(self, measure: str, ours: Run, name: str, theirs: Run) -> Row:
        ratio = theirs.seconds / ours.seconds
        return measure, rate(self.tokens, ours), f"{name}: {rate(self.tokens, theirs)}", f"{ratio:.1f}x"

    def against_plain(self, measure: str, measured: Run, tokens: int) -> Row:
        ratio = (tokens / measured.seconds) / (self.tokens / self.plain.seconds)
        return measure, rate(tokens, measured), "nerkit on raw English text", f"{ratio:.2f} of its speed"
