"""`tag` knows what it is given, and never takes prose for anything else."""

import gzip
import json
import textwrap
from itertools import chain

import pytest

from nerkit.errors import NerkitError
from nerkit.formats import lines
from nerkit.formats.folders import walk
from nerkit.formats.json import records
from nerkit.formats.options import ReadOptions
from nerkit.formats.reading import read_stream

STORY = [
    "The harbour board met on Tuesday to hear Dana Reyes, who runs the ferry company, explain why the winter "
    "service to Bergen had been cut. She blamed the price of fuel and a shortage of engineers, and said that "
    "Norvex Marine had offered to lend a ship until the spring.",
    "Tom Reed, speaking for the islanders, was not persuaded. He told the board that three shops had closed "
    "since November, and that the school in Leka could no longer count on its teachers arriving before noon.",
]
CHINESE = (
    "港务局星期二开会，听取渡轮公司负责人王明说明冬季航班减少的原因。他说燃料价格上涨，工程师也不够，"
    "另一家公司愿意在春天以前借出一艘船。岛上居民的代表李娜并不同意，她说去年十一月以来已经有三家商店关门。"
)
ROWS = [("Dana", "B-PER"), ("left", "O"), ("Oslo", "B-LOC")]


@pytest.fixture
def inputs(saved):
    def read(content, name="in.txt", format=None, unit=None, **options):
        stream = read_stream(saved(content, name), ReadOptions(**options), format, unit)
        return list(chain.from_iterable(stream.batches))

    return read


@pytest.fixture
def texts(inputs):
    return lambda *arguments, **options: [one.content for one in inputs(*arguments, **options)]


@pytest.mark.parametrize("name", ["in.csv", "in.txt"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_table_gives_a_document_for_each_row(inputs, name, end, delimiter):
    rows = ["id,text", f'1," Dana said ""no""{end}and left"', "2,", "", "3,500 dollars were taken", ""]
    found = inputs(end.join(rows).replace(",", delimiter), name)
    assert [(one.line, one.fields["id"], one.content) for one in found] == [
        (2, "1", f' Dana said "no"{end}and left'),
        (4, "2", ""),
        (6, "3", "500 dollars were taken"),
    ]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("nr,who,complaint\n1,Tom Reed,We left Oslo today\n", None),
        ("text,label\nWe left Oslo today,O\n", None),
        ("1,We left Oslo today\n", None),
        ("We left Oslo today\n", None),
        ("review\nWe left Oslo today\n", None),
        ("id, text\n1, We left Oslo today\n", None),
        ("sep=;\nid;text\n1;We left Oslo today\n", None),
        ("Exported on Monday,\n\nid,text\n1,We left Oslo today\n", None),
        ("id,text\n\ufeffid,text\n1,We left Oslo today\n", None),
        ("title,body\nA trip,We left Oslo today\n", None),
        ("q,a\nWhere did you go,We left Oslo today\n", "A"),
        ("Where did you go?,We left Oslo today\n", 2),
        ("text,text\nHello,We left Oslo today\n", 2),
    ],
)
def test_the_header_and_the_text_column_are_found(texts, content, column):
    assert texts(content, "in.csv", text_column=column) == ["We left Oslo today"]


@pytest.mark.parametrize("cell", ["Dana left. " * 2000, "Dana left Oslo.\n" * 400], ids=["line", "lines"])
@pytest.mark.parametrize("top", ["", "Exported on Monday,,\n", "# Exported on Monday\n"])
def test_a_table_of_long_texts_is_known_by_its_content(texts, top, cell):
    assert texts(f'{top}id,author,essay\n1,Tom,"{cell}"\n2,Mia,"{cell}"\n') == [cell] * 2


def test_a_first_row_that_names_a_person_is_no_header(texts):
    rows = "Dana Reyes,Good\nTom Reed,We left Oslo on Monday and came back\n"
    assert texts(rows, "in.csv") == ["Good", "We left Oslo on Monday and came back"]


def test_a_missing_text_is_an_empty_document(texts):
    assert texts([{"text": None}, {"text": "Oslo"}]) == ["", "Oslo"]


def test_a_single_column_keeps_its_commas(texts):
    assert texts('text\nWell, no\n"Yes, ""Tom"""\n', "in.csv") == ["Well, no", 'Yes, "Tom"']


@pytest.mark.parametrize("above", [0, 300])
def test_quotes_in_a_tsv_may_be_part_of_the_text(texts, above):
    cells = ["Tom left"] * above + ['"No," said Dana', '"It rained', 'all day" in Oslo']
    assert texts("id\ttext\n" + "".join(f"1\t{cell}\n" for cell in cells), "in.tsv") == cells


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("title,body\nDana leaves for Oslo,She went by sea\n", None, "'title' or 'body'.*--text-column"),
        ("id,text\n1,Oslo\n", "body", "no column 'body'.*id, text"),
        ("id,text\n1,Oslo\n2,Dana left, sadly\n", None, r"in\.csv:3: this row has 3 cells"),
        ('id,text\n1,Oslo\n2,"Dana left\n3,Bergen\n', None, r"in\.csv:3: a quote opens"),
        ('id,text\n1,"Dana left\n2,"Bergen" is wet\n', None, r"in\.csv:2: .*closing quote"),
    ],
)
def test_an_unclear_table_is_refused(texts, content, column, message):
    with pytest.raises(NerkitError, match=message):
        texts(content, "in.csv", text_column=column)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("word\ttag\n" + "".join(f"{word}\t{tag}\n" for word, tag in ROWS), "in.tsv"),
        ("Sentence #,Word,Tag\n" + "".join(f"1,{word},{tag}\n" for word, tag in ROWS), "in.csv"),
        ("".join(f"{word} X {tag}\n" for word, tag in ROWS), "in.txt"),
        ("".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, (word, _) in enumerate(ROWS, 1)), "in.txt"),
        ("Dana NNP\nleft VBD\nOslo NNP\n. .\n", "in.txt"),
        ('{"tokens": ["Dana", "left", "Oslo"]}\n', "in.txt"),
    ],
)
def test_tokens_are_known_by_their_content(texts, content, name):
    document = texts(content, name)[-1]
    assert document.sentences[0].tokens[:3] == ["Dana", "left", "Oslo"]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"text": "王明"}, {"text": "Oslo"}]),
        json.dumps([{"id": 1, "text": "王明"}, {"id": 2, "text": "Oslo"}], indent=2),
        json.dumps(["王明", "Oslo"]),
        [{"text": "王明"}, {"text": "Oslo"}],
    ],
)
def test_json_is_known_by_its_content(texts, content):
    assert texts(content) == ["王明", "Oslo"]


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1} is a JSON object.\nDana wrote it.',
        '["Hello", she said] and left.\nTom stayed.',
        "[1] Reyes, D.\n[2] Reed, T.",
        "Form I-9\nVisa B-2\nForm S-1",
        "Dana O\nTom A\nMia B",
        "Dear user,\nThanks,\nDana",
        "Well, no comment\nYes, indeed",
        "Dana Reyes,Oslo\nTom Reed,Leeds",
        "Jane Porter\tTom Reed\nMia Wong\tRaj Patel",
        "<p> starts a paragraph.\n<b>Dana</b> said so.",
        "- Dana\n- Tom\n- Mia",
        "\n".join(sentence + "." for text in STORY for sentence in text[:-1].split(". ")),
        "\n".join(f"info user {n:03} signed in from the Oslo office. Session is open" for n in range(30)),
        "\n".join(f"10:{n:02}:07 the Oslo job is done. it was started by Dana and" for n in range(30)),
        "\n".join(f"{name}: i met them in Oslo. we will go on to Bergen and then" for name in "ABCDEF"),
        "\n".join(f"- {line}" for line in textwrap.wrap(STORY[0], 50)),
    ],
)
def test_anything_else_is_a_document_to_a_line(texts, text):
    assert texts(text + "\n") == text.split("\n")


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
@pytest.mark.parametrize("paragraphs", [STORY, [CHINESE * 2]])
def test_wrapped_prose_is_read_as_paragraphs(inputs, width, paragraphs):
    wrapped = [textwrap.fill(text, width if text.isascii() else width // 2) for text in paragraphs]
    found = inputs("Harbour news\n" + "\n\n".join(wrapped) + "\n\nTom Reed\nNorvex Ltd\n")
    assert [one.content for one in found] == ["Harbour news", *wrapped, "Tom Reed", "Norvex Ltd"]
    assert [found[1].line_finder()(offset) for offset in (0, wrapped[0].index("\n") + 1)] == [2, 3]


@pytest.mark.parametrize("settled", [{"unit": "line"}, {"format": "text", "unit": "line"}])
@pytest.mark.parametrize("text", [textwrap.fill(STORY[0]), "id,text\n1,Oslo", "Dana B-PER\nleft O"])
def test_the_options_settle_it(texts, settled, text):
    assert texts(text, "in.csv", **settled) == texts(text, **settled) == text.split("\n")


def test_a_carriage_return_ends_lines_where_the_file_has_no_other_end(texts):
    assert texts("Dana\rTom\r\rMia\r") == ["Dana", "Tom", "", "Mia"]
    assert texts("id,text\r1,Dana\r2,Tom", "in.csv") == ["Dana", "Tom"]


PAGE = """<!DOCTYPE html><html><head><title>News</title><style>p { color: red }</style>
<script>var who = "<p>Mia Wong</p>";</script><body><!-- Raj Patel --><![unknown[ ]]>
<p hidden>Ana Costa<p>Dana <b>Re</b>yes joined
   Johnson&nbsp;&amp; Sons.<div style="display: none"><div>Leeds</div>York</div>
<table><tr><td>Tom Reed<td>Oslo<br>Norway</table><pre>a
b</pre>"""


@pytest.mark.parametrize("name", ["in.html", "in.txt"])
def test_a_web_page_gives_its_visible_text(inputs, name):
    (page,) = inputs(PAGE, name)
    assert page.content == "News\n\nDana Reyes joined Johnson\xa0& Sons.\n\nTom Reed\n\nOslo\nNorway\n\na\nb"
    assert [page.line_finder()(page.content.index(word)) for word in ("Dana", "Sons", "Oslo")] == [3, 4, 5]


@pytest.mark.parametrize(
    "rest", ["<a " * 9, "<!-- Tom", "<script>Tom", "&#" + "9" * 5000 + ";"], ids=range(4)
)
def test_a_page_that_cannot_be_read_to_its_end_is_reported(texts, rest):
    assert texts("<p>R&D\n<p>AT&T", "in.html") == ["R&D\n\nAT&T"]
    with pytest.raises(NerkitError, match=r"in\.html:2: "):
        texts(f"<p>Dana\n<p>{rest}", "in.html")


@pytest.mark.parametrize(
    ("content", "format", "unit", "what"),
    [
        ("a\n" + "b" * 500_000, None, None, ":2: this line"),
        ("a\n" * 250_000, None, "paragraph", ":1: this paragraph"),
        ("a\n" * 250_000, None, "file", ": this file"),
        ('{"text": "a"}\n{"text": "' + "b" * 500_000, None, None, ":2: this record"),
        ('id,text\n1,"' + "b\n" * 250_000, "csv", None, ":2: this row"),
    ],
    ids=["line", "paragraph", "file", "record", "row"],
)
def test_a_text_past_the_limit_is_refused(texts, monkeypatch, content, format, unit, what):
    for module in (lines, records):
        monkeypatch.setattr(module, "LONGEST_TEXT", 200_000)
    with pytest.raises(NerkitError, match=f"{what}.* limit of 200,000 characters"):
        texts(gzip.compress(content.encode()), "in.gz", format, unit)


def test_a_folder_is_walked_in_the_order_of_its_paths(tmp_path):
    wanted, unwanted = ["a/2.txt.gz", "a/b/1.HTML", "b", "c.csv"], [".git/a.txt", "a/x.png"]
    for name in reversed(wanted + unwanted):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    files, skipped = walk(["-", tmp_path, "x.png"])
    assert files == ["-", *(tmp_path / name for name in wanted), "x.png"]
    assert skipped == [tmp_path / name for name in (".git", "a/x.png", "loop")]
