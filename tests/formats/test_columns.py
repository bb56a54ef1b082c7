import pytest

from nerkit.documents import sentences_of
from nerkit.errors import NerkitError

ROWS = [("Dana", "B-PER"), ("Reyes", "I-PER"), ("saw", "O"), ("#", "O"), (), ("Oslo", "B-LOC"), ("1", "O")]
SHOWN = ["[Dana Reyes:PER] saw #", "[Oslo:LOC] 1"]


def rows(template, end="\n"):
    return "".join((template.format(*row, i=i) if row else "") + end for i, row in enumerate(ROWS, 1))


def kinds(corpus):
    return [(problem.kind, problem.line) for problem in corpus.problems]


@pytest.mark.parametrize(
    "template",
    [
        "{0} {1}",
        "{0}\t{1}",
        "{0:8}  {1}",
        "{0:8}\t{1}",
        "{0} \t {1} ",
        "{0}\t\t{1}",
        "{0}\t{1}\t",
        "  {0} {1}",
        "{1}\t{0}",
        "{1} {0}",
        "{i}\t{0}\t{1}",
        "{i}\t{0}\t{1}\t-\tann",
        "{0} NN B-NP {1}",
        "{0} NN\t{1}",
        "{0}\t{1}\tNN",
        "{0} -X- _ {1}",
        "{0}\t{1}\t0.93",
        "{0},{1}",
        "{0}|{1}",
        '"{0}";"{1}"',
        '"{0}"\t"{1}"',
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_layout_is_read_without_options(read, shown, template, end):
    corpus = read(rows(template, end))
    assert shown(corpus) == SHOWN
    assert corpus.problems == []


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_a_hash_starts_a_comment_only_where_it_is_not_a_token(read, shown, gap):
    text = "# sent_id = 7\n" + "#Oslo B-LOC\nrocks O\n# O\n1 O\n".replace(" ", gap)
    assert shown(read(text)) == ["[#Oslo:LOC] rocks # 1"]


@pytest.mark.parametrize(
    "comment", ["# sent_id = 7", "# text = O", "# made by hand", "#note", "#", "# newpar"]
)
def test_comments_may_be_as_wide_as_rows(read, shown, comment):
    assert shown(read(f"{comment}\n" + rows("{0} NN B-NP {1}"))) == SHOWN


@pytest.mark.parametrize("marker", ["-DOCSTART- -X- -X- O\n\n", "-DOCSTART-\n", "# newdoc id = a\n"])
def test_markers_start_documents(read, marker):
    corpus = read(f"{marker}Oslo NNP B-NP B-LOC\n{marker}a DT B-NP O\n\nb NN I-NP O\n")
    assert [[one.tokens for one in document.sentences] for document in corpus.documents] == [
        [["Oslo"]],
        [["a"], ["b"]],
    ]


def test_without_markers_each_sentence_is_a_document(read):
    assert [len(document.sentences) for document in read(rows("{0} {1}")).documents] == [1, 1]


def test_a_file_saved_on_windows_has_clean_tags(read, shown):
    assert shown(read("\ufeffOslo\tB-LOC\r\n\r\nhi\tO")) == ["[Oslo:LOC]", "hi"]


def test_tokens_may_be_or_hold_spaces(read):
    corpus = read("王\tB-PER\n\u3000\tO\nNew York\tB-LOC\n \tO\n")
    assert corpus.documents[0].sentences[0].tokens == ["王", "\u3000", "New York", " "]


def test_spaces_in_a_space_separated_token_are_reported(read):
    corpus = read("in O\nNew York B-LOC\n  O\n\u3000 O\n")
    assert corpus.documents[0].sentences[0].tokens == ["in", "New York", " ", "\u3000"]
    assert kinds(corpus) == [("token with spaces", 2)]


def test_rows_typed_with_the_other_separator_are_read(read, shown):
    assert shown(read("a\tO\nOslo B-LOC\n#x B-MISC\nb\tO\nc\tO\n")) == ["a [Oslo:LOC] [#x:MISC] b c"]


def test_ragged_rows_are_read_and_reported(read, shown):
    corpus = read("1\tAl\tB-PER\t-\tann\n2\tsaw\tO\n3\tit\tO\n")
    assert shown(corpus) == ["[Al:PER] saw it"]
    assert kinds(corpus) == [("ragged row", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("王\tB-PER\n\u3000\tO\nNew York\tB-LOC\nOslo\n", ":4: 'Oslo' has no tag"),
        ("a\tO\nb\tB-X\nNew York\n", ":3: 'New York' has no tag"),
        ("a\tO\nb\t\nc\tB-X\n", ":2: 'b' has no tag"),
        ("a\tO\n#tag\nc\tB-X\n", ":2: '#tag' has no tag"),
        ("a DT B-NP O\nb NN I-NP\nc NN O B-X\n", ":2: 'b' has no tag"),
        ("a O\nNew York\nb B-X\nc B-X\n", ":2: 'York', on 'New', is not a tag"),
        ("a O\nb B-X O\nc O\n", ":2: this row has 3 columns"),
        ("one\ntwo\n", ":1: only one column"),
        ("Dana lives in Oslo .\nShe likes it .\nIt is cold there , too .\n", "not a table of tags"),
        ("Al left\tB-PER O\n", ":1: .*one token on each line"),
        ("Al/B-PER left/O\n", ":1: .*one token on each line"),
        ("a 0\nb 1\n", "--tag-names"),
        ("\n# nothing\n\n", "no labelled sentences"),
        ("", "no labelled sentences"),
        ("a\tO\n".encode("utf-16-le"), "--encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(read, text, message):
    with pytest.raises(NerkitError, match=rf"data\.txt.*{message}"):
        read(text)


def test_iob1_is_recognised(read, shown):
    corpus = read("Dana I-PER\nReyes I-PER\nsaw O\nOslo I-LOC\nBergen B-LOC\n")
    assert (corpus.scheme, corpus.problems) == ("iob1", [])
    assert shown(corpus) == ["[Dana Reyes:PER] saw [Oslo:LOC] [Bergen:LOC]"]


def test_an_illegal_sequence_is_repaired_and_located(read, shown):
    corpus = read("Al B-PER\n\nin O\nOslo I-LOC\n")
    assert shown(corpus) == ["[Al:PER]", "in [Oslo:LOC]"]
    assert str(corpus.problems[0]).endswith("data.txt:4: I-LOC cannot follow O in BIO, at 'Oslo'")


def test_a_space_after_a_prefix_is_not_part_of_the_label(read, shown):
    assert shown(read("Dana\tB- PER\nReyes\tI-PER\nleft\tO\n")) == ["[Dana Reyes:PER] left"]


def test_a_prefix_on_o_is_not_an_entity(read, shown):
    corpus = read("Al B-PER\nleft B-O\n")
    assert (shown(corpus), kinds(corpus)) == (["[Al:PER] left"], [("stray tag", 2)])


def test_a_column_of_document_names_is_not_taken_for_the_tokens(read, shown):
    assert shown(read(rows("news/17 {i} {0} {1}") + "\n" + rows("news/18 {i} {0} {1}"))) == SHOWN * 2


def test_parts_of_speech_label_single_tokens(read, shown):
    corpus = read("# note = x\nBig ADJ\ndogs NOUN\n# #\ncats NOUN\n? ?\n")
    assert corpus.task == "tokens"
    assert shown(corpus) == ["[Big:ADJ] [dogs:NOUN] [#:#] [cats:NOUN] [?:?]"]


def test_the_task_can_be_given_for_a_tag_set_with_o(read, shown):
    assert shown(read("we O\nrun V\nfly V\n", task="tokens")) == ["[we:O] [run:V] [fly:V]"]


@pytest.mark.parametrize("tags", [("B-PER", "O"), ("PROPN", "VERB")])
def test_a_question_mark_is_an_unknown_tag(read, tags):
    (sentence,) = sentences_of(read("Al {}\nsaw {}\nAcme ?\n".format(*tags)).documents)
    assert list(sentence.unknown) == [2]
    assert all(span.end <= 2 for span in sentence.spans)


def test_a_declaration_holds_until_the_next(read):
    corpus = read(
        "# annotates = PER LOC\na O\n\nb O\n\n#annotates: Job Title, ORG\nc O\n\n# annotates = *\nd B-X\n"
    )
    declared = [document.annotates for document in corpus.documents]
    assert declared == [{"PER", "LOC"}, {"PER", "LOC"}, {"Job Title", "ORG"}, None]


def test_layers_are_read_together(read, shown):
    corpus = read(
        "#\thttp://example.org\t[2010]\t\n1\tFC\tB-ORG\tO\n2\tKöln\tI-ORG\tB-LOC\n3\tBonn\tB-LOC\tO\n"
    )
    assert shown(corpus) == ["[FC [Köln:LOC]:ORG] [Bonn:LOC]"]
    assert "nested tags in columns 3 and 4" in corpus.layout


def test_of_gold_and_predicted_columns_the_last_counts(read, shown):
    assert shown(read("Al B-PER B-PER\nin O O\nOslo B-LOC B-PER\n")) == ["[Al:PER] in [Oslo:PER]"]


def test_an_empty_layer_does_not_hide_the_entities(read, shown):
    assert shown(read("Al B-PER O\nleft O O\n")) == ["[Al:PER] left"]
    assert shown(read("it PRP B-NP O\nrains VBZ B-VP O\n")) == ["it rains"]


def test_options_name_the_columns(read, shown):
    corpus = read("x Al NNP B-PER B-ORG\n", token_column=2, tag_columns=(4,), extra_columns=(3,))
    assert shown(corpus) == ["[Al:PER]"]
    assert corpus.documents[0].sentences[0].columns == [["NNP"]]
    with pytest.raises(NerkitError, match="no column 7; the columns are 1 to 2"):
        read("Al B-PER\n", tag_columns=(7,))


CONLLU = """\
# newdoc id = a
# text = Al's here
1-2 Al's _ _ _ _ _ _ _ _
1 Al Al PROPN NNP _ 3 nsubj _ name=B-PER|SpaceAfter=No
2 's be AUX VBZ _ 3 cop _ _
2.1 is be AUX VBZ _ _ _ _ _
3 here here ADV RB _ 0 root _ name=O
"""


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ((), "[Al:PROPN] ['s:AUX] [here:ADV]"),
        (("XPOS",), "[Al:NNP] ['s:VBZ] [here:RB]"),
        ((8,), "[Al:nsubj] ['s:cop] [here:root]"),
        (("name",), "[Al:PER] 's here"),
    ],
)
def test_conllu_gives_words_and_any_column(read, shown, columns, expected):
    text = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(True))
    corpus = read(text, tag_columns=columns)
    assert shown(corpus) == [expected]
    assert list(corpus.documents[0].sentences[0].lines) == [4, 5, 7]
