"""Time nerkit beside its peers, as whole processes on the same text, and print a Markdown table.

python benchmarks/speed.py CORPORA [--model MODEL] [--only headline spacy ...] [--keep FOLDER]

Each time is the best of --repeats runs. A peer too slow for the whole text gets evenly spaced lines of it:
its start-up is then counted once, and the rest of its time is scaled up to the whole. Memory is summed
over a command's processes, so pages that they share count more than once.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import scaling
import workloads
from bench import BERT, NERKIT, SENTENCE, WORDS, Bench, Row, peer
from corpora import read_sentences
from timing import first_answer, on_one_core, run
from workloads import count_tokens, write_lines

import nerkit
from nerkit.formats.reading import read_corpus
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.network.export import network_of
from nerkit.models.bilstm.network.feed import Feeder
from nerkit.models.bilstm.source import BiLSTM
from nerkit.training.dev import evaluated

# Sizes at --scale 1
SPACY_WORDS = 150_000
BERT_WORDS = 10_000
PHRASES = 1_000_000
PAPER_SENTENCES = 2_000


def spacy(bench: Bench) -> Iterator[Row]:
    cores = len(os.sched_getaffinity(0))
    theirs, part = bench.projected(bench.spacy(cores), SPACY_WORDS)
    name = f"spaCy, {cores} processes, {part}"
    yield bench.compare(f"{bench.tokens:,} tokens of raw text to CoNLL", bench.plain, name, theirs)


def crfsuite(bench: Bench) -> Iterator[Row]:
    ours = bench.best(on_one_core([*bench.nerkit, "--threads", "1"]), bench.text)
    theirs = bench.best(on_one_core(bench.crfsuite), bench.text)
    yield bench.compare("Raw text to CoNLL on one core", ours, "CRFsuite", theirs)


def bert(bench: Bench) -> Iterator[Row]:
    theirs, part = bench.projected(bench.bert, BERT_WORDS)
    yield bench.compare("Raw text to CoNLL", bench.plain, f"{BERT} through `hf:`, {part}", theirs)


def startup(bench: Bench) -> Iterator[Row]:
    ours, theirs = (
        min(first_answer(command, f"{SENTENCE}\n") for _ in range(3 * bench.options.repeats))
        for command in (bench.nerkit, bench.spacy(1))
    )
    yield (
        "Start to first answer",
        f"{ours:.2f} s",
        f"spaCy: {theirs:.2f} s",
        f"{ours / theirs:.2f} of its time",
    )


def latency(bench: Bench) -> Iterator[Row]:
    sentences = write_lines(bench.folder / "short.txt", workloads.short_sentences(bench.lines, 25, 500))
    ours, theirs = (
        1000 * float(bench.printed(command, sentences))
        for command in (
            peer("latency", "nerkit", bench.options.model),
            peer("latency", "spacy", bench.options.spacy_model, python=bench.options.spacy_python),
        )
    )
    measure = "One new 25-token sentence from Python, median"
    yield measure, f"{ours:.2f} ms", f"spaCy: {theirs:.2f} ms", f"{theirs / ours:.1f}x"


def formats(bench: Bench) -> Iterator[Row]:
    to_jsonl = bench.best([*bench.nerkit, "--format", "jsonl"], bench.text)
    yield bench.against_plain("JSONL output with scores", to_jsonl, bench.tokens)
    from_conll = bench.best([*bench.nerkit, "--input-format", "conll"], bench.tagged)
    yield bench.against_plain("CoNLL input", from_conll, bench.tokens)


def chinese(bench: Bench) -> Iterator[Row]:
    paragraphs = workloads.paragraphs(bench.options.corpora / "raw/wikipedia-zh.jsonl.gz")
    text = write_lines(bench.folder / "chinese.txt", workloads.up_to(paragraphs, bench.tokens, len))
    measured = bench.best([NERKIT, "tag", "--model", bench.options.chinese_model], text)
    yield bench.against_plain("Chinese text", measured, count_tokens(bench.output))


def languages(bench: Bench) -> Iterator[Row]:
    """One core, since the choice of model costs little beside the drift of two."""
    command = on_one_core([NERKIT, "tag", "--threads", "1"])
    named = bench.best([*command, "--model", "en"], bench.text)
    chosen = bench.best(command, bench.text)
    yield bench.compare("English with no `--model`, on one core", chosen, "`--model en`", named)
    files = (bench.options.corpora / f"raw/languages/{name}.jsonl.gz" for name in ("de", "it", "nl", "pl"))
    paragraphs = chain.from_iterable(map(workloads.paragraphs, files))
    text = write_lines(bench.folder / "other.txt", workloads.up_to(paragraphs, bench.scaled(WORDS)))
    measured = bench.best([NERKIT, "tag"], text)
    yield bench.against_plain("German, Italian, Dutch and Polish", measured, count_tokens(bench.output))


def rules(bench: Bench) -> Iterator[Row]:
    count = bench.scaled(PHRASES)
    phrases = write_lines(bench.folder / "rules.tsv", workloads.phrase_rules(bench.lines, count))
    command = [*bench.nerkit, "--rules", phrases]
    whole = bench.best(command, bench.text)
    yield bench.against_plain(f"With {count:,} phrase rules", whole, bench.tokens)
    loading = first_answer(command, f"{SENTENCE}\n") - first_answer(bench.nerkit, f"{SENTENCE}\n")
    loaded = whole._replace(seconds=whole.seconds - loading)
    yield bench.against_plain(
        f"The same, less the {loading:.1f} s that loading them takes", loaded, bench.tokens
    )


def commands(bench: Bench) -> Iterator[Row]:
    prepared = bench.best([NERKIT, "preprocess", "-", "-o", "-"], bench.tagged)
    yield bench.against_plain("`preprocess`: check and rewrite a CoNLL file", prepared, bench.tokens)
    # A second tag column, from tagging the same tokens again.
    both = bench.folder / "both.conll"
    run([*bench.nerkit, "--input-format", "conll"], bench.tagged, both)
    ours, theirs = bench.best([NERKIT, "eval", "-"], both), bench.best(peer("seqeval_scorer"), both)
    yield bench.compare("`eval` on gold and predicted columns", ours, "seqeval", theirs)


def training(bench: Bench) -> Iterator[Row]:
    """nerkit's second epoch counts its dev scoring, and the peer's has none. Neither counts saving."""
    train, dev, model = bench.conll2003 / "train.txt", bench.conll2003 / "dev.txt", bench.folder / "model"
    vectors = [word for name in bench.options.vectors for word in ("--vectors", name)]
    command = [NERKIT, "train", train, "--dev", dev, "--from", "scratch", "--epochs", "2", "-o", model]
    megabytes = run([*command, *vectors], bench.text, bench.output).megabytes
    ours, sentences = nerkit.load(model).history[-1]["seconds"], bench.scaled(PAPER_SENTENCES)
    recipe = peer("paper_recipe", train, sentences)
    theirs = min(float(bench.printed(command, bench.text)) for command in (recipe, on_one_core(recipe)))
    name = f"the paper's recipe on pytorch-crf, timed on {sentences:,} sentences: {theirs:.1f} s"
    yield "A training epoch on CoNLL-2003", f"{ours:.1f} s, {megabytes:.0f} MB", name, f"{theirs / ours:.1f}x"

    exact = 100 * f1_in_torch(model, dev)
    quick = 100 * nerkit.evaluate(dev, model).f1
    yield (
        "That model's dev F1 as `tag` runs it",
        f"{quick:.2f}",
        f"torch: {exact:.2f}",
        f"{quick - exact:+.2f}",
    )


def f1_in_torch(path: Path, gold: Path) -> float:
    model = folder.load(path)
    network = network_of(model).eval().requires_grad_(False)
    decoder = BiLSTM(model, lambda batch: network(Feeder(model.featurizer, batch)[:]).numpy())
    return evaluated(decoder, read_corpus(gold).documents).f1


def accuracy(bench: Bench) -> Iterator[Row]:
    """The commands that are timed, given a sentence a line. spaCy was trained on other conventions."""
    taggers = {"nerkit": bench.nerkit, "spaCy": bench.spacy(1), "CRFsuite": bench.crfsuite, BERT: bench.bert}
    for path in ("conll2003/test.txt", "wikigold/all.txt"):
        gold = read_sentences(bench.options.corpora / path)
        gold = gold[: bench.scaled(len(gold))]
        text = write_lines(bench.folder / "test.txt", (" ".join(sentence.tokens) for sentence in gold))
        scores = {}
        for name, command in taggers.items():
            run(command, text, bench.output)
            scores[name] = f"{100 * workloads.raw_text_f1(gold, read_sentences(bench.output)):.1f}"
        ours = scores.pop("nerkit")
        theirs = ", ".join(f"{name}: {score}" for name, score in scores.items())
        yield f"F1 on {path} from raw text: PER, ORG and LOC", ours, theirs, "-"


HEADLINE = (spacy, crfsuite, scaling.cores, scaling.labels, scaling.epoch, startup, scaling.workers)
WIDTH = (
    bert,
    latency,
    formats,
    scaling.outputs,
    scaling.shapes,
    chinese,
    languages,
    rules,
    commands,
    training,
    accuracy,
)
GROUPS = (*HEADLINE, *WIDTH)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = [group.__name__ for group in GROUPS]
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    choices = ["headline", *names]
    parser.add_argument(
        "--only", nargs="+", choices=choices, default=names, metavar="ROWS", help=" ".join(choices)
    )
    parser.add_argument("--model", default="en", help="the English nerkit model")
    parser.add_argument("--chinese-model", default="zh", help="the Chinese nerkit model")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="its name or folder")
    parser.add_argument("--spacy-python", default=sys.executable, help="an interpreter that has spaCy")
    parser.add_argument("--keep", type=Path, help="a folder in which trained models are kept for later runs")
    parser.add_argument("--crfsuite-model", type=Path, help="one kept by baselines.py; else one is trained")
    parser.add_argument("--vectors", action="append", default=[], help="passed on to `nerkit train`")
    parser.add_argument("--repeats", type=int, default=2, help="runs of each timed command")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the sizes of the texts")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    print("| Measure | nerkit | Compared with | Ratio |\n|---|--:|---|--:|")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(options, Path(work))
        for group in GROUPS:
            if group.__name__ in options.only or (group in HEADLINE and "headline" in options.only):
                for row in group(bench):
                    print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
