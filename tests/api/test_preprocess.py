import csv
import json

import pytest
import typer
from typer.testing import CliRunner

import nerkit
from nerkit.api.preprocess import preprocess
from nerkit.cli.preprocess import command
from nerkit.corpus.file_names import training_files
from nerkit.errors import NerkitError
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_corpus

IOB1 = "Dana I-PER\nReyes I-PER\nsaw O\nOslo I-LOC\nBergen B-LOC\n"
DOCUMENTS = "".join(f"-DOCSTART- O\n\nAl B-PER\n{n} O\n\nOslo B-LOC\n{n} O\n\n" for n in range(10))


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save(tmp_path):
    def write(text, name="data.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        return name

    return write


def run(*arguments, stdin=None):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(arguments), input=stdin, catch_exceptions=False)


def listing(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_no_cell_of_a_vocabulary_can_be_a_formula(conll, tmp_path):
    nerkit.preprocess(conll('=1+1/B-@X "=2/O +/O'), tmp_path / "out")
    for name, expected in [("words", ["'=1+1", '"=2', "'+"]), ("labels", ["'@X"])]:
        lines = (tmp_path / "out" / f"vocab-{name}.tsv").read_text("utf-8").splitlines()
        assert [row[0] for row in csv.reader(lines, delimiter="\t")] == expected


def test_schemes_are_converted():
    result = run("-", "-o", "-", "--scheme", "BIOES", stdin=IOB1)
    assert result.stdout.split()[1::2] == ["B-PER", "E-PER", "O", "S-LOC", "S-LOC"]
    assert "IOB1" in result.stderr


def test_a_marker_is_counted_as_a_document_and_written_back(save):
    name = save("-DOCSTART- -X- -X- O\n\nOslo NNP B-NP B-LOC\n")
    report = json.loads(run(name, "--json").stdout)
    assert [report[key] for key in ("documents", "sentences", "tokens", "entities")] == [1, 1, 1, 1]
    assert run(name, "-o", "-").stdout == "-DOCSTART-\tO\n\nOslo\tB-LOC\n\n"


def test_a_span_off_token_edges_is_reported_and_never_written_as_outside(save):
    result = run(save('{"text": "Oslo is cold", "entities": [[0, 3, "LOC"]]}'), "-o", "-")
    assert result.stdout == "Osl\tB-LOC\no\t?\nis\tO\ncold\tO\n\n"
    assert "data.txt:1: LOC 'Osl' at 0:3" in result.stderr


def test_files_go_to_the_parts_in_their_names(save, tmp_path):
    report = preprocess([save("Oslo B-LOC\nis O\n", "a.txt"), save("Acme B-ORG\n", "valid.txt")], "out")
    assert training_files([tmp_path / "out"]) == ([tmp_path / "out/train.conll"], tmp_path / "out/dev.conll")
    assert (tmp_path / "out/vocab-labels.tsv").read_text() == "LOC\t1\n"
    assert str(report.problems[0]).startswith("valid.txt:1: ORG is in the dev data but not")


@pytest.mark.parametrize("format", ["conll", "jsonl"])
def test_a_split_keeps_documents_whole(save, format):
    preprocess(save(DOCUMENTS), "out", split="80,10,10", format=format)
    parts = [read_corpus(f"out/{name}.{format}").documents for name in ("train", "dev", "test")]
    assert list(map(len, parts)) == [8, 1, 1]
    numbers = sorted([one.tokens[1] for one in document.sentences] for part in parts for document in part)
    assert numbers == [[str(n)] * 2 for n in range(10)]


def test_labels_are_renamed_and_dropped_in_declarations_too(save):
    result = run(save("# annotates = PER LOC\n" + IOB1), "-o", "-", "--rename", "LOC=GPE", "--drop", "PER")
    assert result.stdout == "# annotates = GPE\nDana\tO\nReyes\tO\nsaw\tO\nOslo\tB-GPE\nBergen\tB-GPE\n\n"


@pytest.mark.parametrize("settings", [{"rename": {"PER": "O"}}, {"drop": "PER"}, {"drop": ["PER"]}])
def test_a_label_renamed_to_o_is_dropped(save, capsys, settings):
    preprocess(save("Al B-PER\nOslo B-LOC\n"), "-", **settings)
    assert capsys.readouterr().out == "Al\tO\nOslo\tB-LOC\n\n"


@pytest.mark.parametrize("format", ["conll", "jsonl"])
def test_parts_of_speech_stay_parts_of_speech(save, format):
    preprocess(save("Big ADJ\ndogs NOUN\ncats NOUN\n"), "out", format=format, drop=["ADJ"])
    corpus = read_corpus(f"out/train.{format}")
    (sentence,) = corpus.documents[0].sentences
    assert (corpus.task, list(sentence.unknown)) == ("tokens", [0])
    assert [span[:3] for span in sentence.spans] == [(1, 2, "NOUN"), (2, 3, "NOUN")]


def test_extra_columns_are_kept(save, capsys):
    preprocess(save("Oslo NNP B-NP B-LOC\n"), "-", options=ReadOptions(extra_columns=(2,)))
    assert capsys.readouterr().out == "Oslo\tNNP\tB-LOC\n\n"


def test_entities_that_io_tags_would_join_are_reported(save):
    problems = preprocess(save(IOB1), "out", scheme="io").problems
    assert [problem.line for problem in problems if problem.kind == "merged entities"] == [5]


def test_a_second_run_replaces_its_own_files_and_names_those_left(save, tmp_path):
    preprocess(save(DOCUMENTS), "out", split="90,10")
    save("mine", "out/notes.txt")
    report = preprocess(save(IOB1), "out", format="jsonl")
    assert {"train.jsonl", "dev.conll", "notes.txt"} <= listing(tmp_path / "out").keys()
    assert not (tmp_path / "out/train.conll").exists()
    assert (report.problems[-1].kind, report.problems[-1].source) == (
        "other file in the folder",
        "out/dev.conll",
    )


@pytest.mark.parametrize("case", ["input", "input in the other format", "edited", "never ours"])
def test_the_users_files_are_never_overwritten(save, tmp_path, case):
    if case != "never ours":
        preprocess(save(IOB1), "out")
    if "input" not in case:
        save("Mine B-ORG\n", "out/train.conll")
    before = listing(tmp_path / "out")
    with pytest.raises(NerkitError, match="would be overwritten"):
        source = "out/train.conll" if "input" in case else save(DOCUMENTS)
        preprocess(source, tmp_path / "out", format="jsonl" if "other" in case else "conll")
    assert listing(tmp_path / "out") == before


def test_a_run_that_fails_leaves_the_folder_as_it_was(save, tmp_path, monkeypatch):
    def full_disk(*arguments):
        yield "Al\tB-PER\n"
        raise OSError("No space left on device")

    preprocess(save(IOB1), "out")
    before = listing(tmp_path / "out")
    monkeypatch.setattr("nerkit.api.preprocess.conll_file", full_disk)
    with pytest.raises(OSError, match="No space"):
        preprocess(save(DOCUMENTS), "out")
    assert listing(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scheme", "xyz"], "no scheme"),
        (["--format", "xml"], "cannot write"),
        (["--drop", "per"], "the labels are LOC, PER"),
        (["--rename", "PER"], "OLD=NEW"),
        (["--split", "80,20", "-o", "-"], "give -o a folder"),
        (["--split", "80,20"], "too few sentences"),
        (["-o", "data.txt"], "takes a folder"),
        (["-o", "new.csv"], "takes a folder"),
        (["pos.txt"], "a label for every token"),
        (["missing.txt"], "missing.txt: cannot read"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(save, arguments, message):
    save("dogs NOUN\n", "pos.txt")
    with pytest.raises(NerkitError, match=message):
        run(save(IOB1), *arguments)


def test_the_report_shows_markup_and_escape_codes_as_text(save):
    output = run(save("a\x1b[2J\tB-[red]X\x1b[0m\nb\tI-Y\n")).stdout
    assert "\x1b" not in output
    assert "[red]X\\x1b[0m" in output
    assert "data.txt:2: I-Y cannot follow" in output
