import csv
import io

import pytest

from nerkit.errors import NerkitError

ROWS = [
    (1, "Dana", "B-PER"),
    (1, ",", "O"),
    (1, '"', "O"),
    (1, ";", "O"),
    (2, "New York", "B-LOC"),
    (2, "7", "O"),
]
SHOWN = ['[Dana:PER] , " ;', "[New York:LOC] 7"]


def sheet(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "header",
    [("sentence_id", "words", "labels"), ("Sentence #", "Word", "Tag"), ("id", "Token", "NER tag"), None],
)
def test_sentence_ids_part_sentences(read, shown, delimiter, quoting, header):
    assert (
        shown(read(sheet([header, *ROWS] if header else ROWS, delimiter=delimiter, quoting=quoting))) == SHOWN
    )


@pytest.mark.parametrize(
    "text",
    [
        "s1,Al,B-PER\ns1,ran,O\ns1,.,O\ns2,so,O\n".replace(",", "\t"),
        "word,tag,id\nAl,B-PER,1\nran,O,1\n.,O,1\nso,O,2\n",
        ",tweet_id,word,tag\n0,1,Al,B-PER\n1,1,ran,O\n2,1,.,O\n3,2,so,O\n",
        "file,word,tag\na,Al,B-PER\na,ran,O\na,.,O\n,,\na,so,O\n",
        "word,tag,wiki_id\nAl,B-PER,Q7\nran,O,\n.,O,\n\nso,O,\n",
        "id,text,token,tag\n1,Al ran.,Al,B-PER\n1,Al ran.,ran,O\n1,Al ran.,.,O\n2,so,so,O\n",
    ],
)
def test_sentences_are_found_without_a_column_called_sentence(read, shown, text):
    assert shown(read(text)) == ["[Al:PER] ran .", "so"]


@pytest.mark.parametrize("last", ["pred,B-LOC,O", "chunk,B-NP,B-VP"])
def test_predictions_and_chunks_are_not_taken_for_the_annotation(read, shown, last):
    assert shown(read("word,ner,{}\nAl,B-PER,{}\nran,O,{}\n".format(*last.split(",")))) == ["[Al:PER] ran"]


def test_a_header_that_is_not_recognised_is_refused_with_what_to_do(read, shown):
    text = "Ord\tKlasse\nAl\tB-PER\nran\tO\n"
    with pytest.raises(NerkitError, match=r":1: .*if this is a header.*--tag-column"):
        read(text)
    assert shown(read(text, tag_columns=("Klasse",))) == ["[Al:PER] ran"]


@pytest.mark.parametrize(
    "row",
    [
        (["Al", "ran"], ["B-PER", "O"]),
        (["Al", "ran"], [1, 0]),
        ("王明来了", [[0, 2, "PER"]]),
        ("Al ran", "S-PER O"),
        ("Al ran", "B-PER,O"),
        ("Al ran", "PER O"),
        ("Al ran", "sport"),
    ],
)
def test_a_sentence_to_a_row_is_not_read_as_parts_of_speech(read, row):
    with pytest.raises(NerkitError, match=r":2: .*one token on each line"):
        read(sheet([("text", "labels"), row]))


def test_an_id_may_stand_only_on_a_sentences_first_row(read, shown):
    text = (
        "Sentence #,Word,POS,Tag\r\nSentence: 1,Troms\xf8,NNP,B-geo\r\n,won,VBD,O\r\nSentence: 2,NA,NN,O\r\n"
    )
    corpus = read(text.encode("cp1252"), encoding="cp1252", extra_columns=("pos",))
    assert shown(corpus) == ["[Tromsø:geo] won", "NA"]
    assert corpus.documents[0].sentences[0].columns == [["NNP", "VBD"]]


@pytest.mark.parametrize("delimiter", ",\t ")
def test_without_ids_empty_rows_part_sentences(read, shown, delimiter):
    assert shown(read("word,tag\nAl,B-PER\n,\nleft,O\n".replace(",", delimiter))) == ["[Al:PER]", "left"]


def test_columns_may_be_in_any_order_and_hold_document_ids(read, shown):
    corpus = read(",tag,note,doc_id,token,sent\n0,B-PER,,a,Al,1\n1,O,odd,a,so,2\n2,O,,b,no,2\n")
    assert shown(corpus) == ["[Al:PER]", "so", "no"]
    assert [len(document.sentences) for document in corpus.documents] == [2, 1]


def test_titles_empty_rows_and_repeated_headers_are_not_tokens(read, shown):
    header = ("sentence", "word", "tag")
    corpus = read(sheet([("My corpus", "", ""), (), header, *ROWS[:2], ("", "", ""), header, *ROWS[2:]]))
    assert shown(corpus) == SHOWN
    assert [(problem.kind, problem.line) for problem in corpus.problems] == [("line above the header", 1)]


def test_columns_with_any_names_can_be_named(read, shown):
    text = sheet([("Nr", "Ord", "Klasse"), *ROWS])
    assert shown(read(text)) == shown(read(text, token_column="ord", tag_columns=("Klasse",))) == SHOWN


def test_a_sheet_can_declare_its_labels(read):
    assert read("# annotates = PER,\nword,tag\nAl,B-PER\n").documents[0].annotates == {"PER"}


@pytest.mark.parametrize(
    ("row", "message"),
    [("1,1,000,O", "4 cells"), ("1,Oslo,", "no tag"), ('1,",O', "quote")],
)
def test_a_broken_row_is_refused_with_its_line(read, row, message):
    with pytest.raises(NerkitError, match=f":3: .*{message}"):
        read(f"sentence,word,tag\n1,Al,B-PER\n{row}\n1,left,O\n1,.,O\n")
