"""brat, PubTator and WebAnno TSV."""

from pathlib import Path

import pytest

import nerkit
from nerkit.corpus.file_names import training_files
from nerkit.documents import sentences_of
from nerkit.errors import NerkitError
from nerkit.formats.reading import read_corpus

FILES = Path(__file__).parent.parent / "fixtures" / "labelled"


def entities(corpus):
    return [(one.text, one.label) for document in corpus.documents for one in document.entities()]


def unknown(corpus):
    return [one.tokens[token] for one in sentences_of(corpus.documents) for token in one.unknown]


@pytest.fixture
def brat(tmp_path):
    def save(text, annotations, name="a"):
        path = tmp_path / f"{name}.ann"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(annotations.encode())
        path.with_suffix(".txt").write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize("name", ["brat.ann", "brat.txt"])
def test_either_of_brats_two_files_gives_its_entities(name):
    assert entities(read_corpus(FILES / name)) == [("Dana Reyes", "PER"), ("Oslo", "LOC")]


def test_an_entity_with_gaps_is_reported_but_a_line_break_is_no_gap(brat):
    lines = [
        "T1\tPER 0 4;5 10\tDana Reyes",
        "R1\tSaw Arg1:T1 Arg2:T2",
        "T2\tLOC 15 20;31 37\tNorth Dakota",
        "#1\tNote T1\tx",
    ]
    corpus = read_corpus(brat("Dana\nReyes saw North and South Dakota", "\n".join(lines)))
    assert (entities(corpus), unknown(corpus)) == ([("Dana\nReyes", "PER")], ["North", "Dakota"])
    assert [(problem.kind, problem.line) for problem in corpus.problems] == [("entity with gaps", 3)]


@pytest.mark.parametrize("text", ["😀\n\nIn Oslo", "😀\r\n\r\nIn Oslo", "\ufeff😀\n\nIn Oslo"])
@pytest.mark.parametrize("start", [6, 7, 8])
def test_brats_quotations_settle_how_its_offsets_count(brat, text, start):
    assert entities(read_corpus(brat(text, f"T1\tLOC {start} {start + 4}\tOslo\r\n"))) == [("Oslo", "LOC")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tLOC 0 4\tOslo", "is 'In O', not 'Oslo'"),
        ("T2\tLOC 3 70", "not within"),
        ("T2\tLOC", "not a brat"),
    ],
)
def test_a_bad_brat_line_is_refused(brat, line, message):
    with pytest.raises(NerkitError, match=rf"a\.ann:2: .*{message}"):
        read_corpus(brat("In Oslo", f"T1\tLOC 3 7\tOslo\n{line}\n"))


@pytest.mark.parametrize(("name", "message"), [("lone.ann", "put lone.txt beside it"), ("a.tsv", "brat's")])
def test_annotations_without_their_text_are_refused(saved, name, message):
    with pytest.raises(NerkitError, match=message):
        read_corpus(saved("T1\tLOC 3 7\tOslo\n", name))


def test_a_folder_of_brat_files_is_one_corpus(brat, tmp_path):
    paths = [brat("In Oslo", "T1\tLOC 3 7\tOslo", name) for name in ("blood-test", "more/b", "c")]
    (tmp_path / "later.txt").write_text("In Leeds")
    assert training_files([tmp_path]) == ([tmp_path], None)
    report = nerkit.preprocess(tmp_path)
    assert (report.total.entities, report.problems[0].kind) == (3, "skipped record")
    assert nerkit.preprocess([*paths, paths[0].with_suffix(".txt")]).total.entities == 3
    assert nerkit.evaluate(tmp_path, pred=tmp_path).f1 == 1


@pytest.mark.parametrize("ending", ["/a", ""])
def test_brat_files_and_folders_may_be_named_for_their_parts(brat, tmp_path, ending):
    paths = [brat("In Oslo", "T1\tLOC 3 7\tOslo", part + ending) for part in ("train", "dev")]
    train, dev = [path.parent for path in paths] if ending else paths
    assert training_files([tmp_path]) == ([train], dev)


ARTICLE = """\
7|t|Aspirin and gout.
7|a|Gout | fits  plus  were rare.
7\t0\t7\tAspirin\tChemical\tD1
7\t25\t35\tfits "plus\tDisease
7\tCID\tD1\tD2

"""


def test_pubtator_gives_the_mentions_of_each_article(read):
    corpus = read(ARTICLE + "8|t|Gout\n8|a|\n8\t0\t4\tGout\tDisease\t\n")
    assert entities(corpus) == [("Aspirin", "Chemical"), ("fits  plus", "Disease"), ("Gout", "Disease")]


@pytest.mark.parametrize(
    ("line", "message"), [("7\t1\t8\tAspirin\tX", "span says"), ("8\t0\t7\tAspirin\tX", "no part")]
)
def test_a_bad_pubtator_line_is_refused(read, line, message):
    with pytest.raises(NerkitError, match=f":7: .*{message}"):
        read(ARTICLE + line)


WEBANNO = r"""#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value
#T_SP=webanno.custom.Team|
#T_RL=webanno.custom.Link|kind|BT_webanno.custom.Team

#Text=...
1-1 0-2 😀 SYM _ _ _ _ _
1-2 3-10 ex-Oslo X _ _ _ _ _
1-2.1 6-10 Oslo _ * LOC _ _ _
1-3 11-13 FC X *[1] SPORTS\_CLUB[1] TEAM near 1-2
1-4 14-18 Köln X *[1]|Q365 SPORTS\_CLUB[1]|LOC TEAM _ _

2-1 20-23 a\_b X * * _ _ _
""".replace(" ", "\t").replace("WebAnno\tTSV\t", "WebAnno TSV ")


def test_webanno_gives_its_named_entities(read):
    assert entities(read_corpus(FILES / "webanno.tsv"))[:3] == [
        ("Dana Reyes", "PER"),
        ("Oslo", "LOC"),
        ("Tom Reed", "PER"),
    ]
    corpus = read(WEBANNO.replace("TEAM", "_"))
    assert corpus.documents[0].text == "😀 ex-Oslo FC Köln\n\na_b"
    assert entities(corpus) == [("Oslo", "LOC"), ("FC Köln", "SPORTS_CLUB"), ("Köln", "LOC")]
    assert "".join(unknown(corpus)) == "a_b"


def test_of_several_webanno_layers_one_must_be_named(read):
    text = WEBANNO.replace("TEAM", "*[2]")
    with pytest.raises(NerkitError, match=r"NamedEntity\.value, Team\); .*--tag-column"):
        read(text)
    assert entities(read(text * 2, tag_columns=("team",))) == [("FC Köln", "Team")] * 2


@pytest.mark.parametrize(
    ("row", "message"), [("2-2\t24-25\tx", "not a row"), ("2-2\t4-5\tx" + "\t_" * 6, "does not fit")]
)
def test_a_bad_webanno_row_is_refused(read, row, message):
    with pytest.raises(NerkitError, match=f":15: .*{message}"):
        read(WEBANNO + row)
