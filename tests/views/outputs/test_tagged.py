from nerkit.formats.reading import read_corpus

FILES = {"in/a.txt": "\nWe love Oslo.\n", "in/<b>.txt": "We love Paris.\n"}


def test_results_from_a_folder_say_where_they_came_from(tagged, tmp_path):
    assert "in/a.txt:2: We love [Oslo|LOC].\n" in tagged(FILES, "pretty", ["in"])
    assert "in/&lt;b&gt;.txt:1</p>" in tagged(FILES, "html", ["in"])
    columns = tagged(FILES, "conll", ["in"])
    assert "# source = in/a.txt:2\nWe\tO\n" in columns
    (tmp_path / "out.conll").write_text(columns)
    assert [each.tokens[0] for one in read_corpus("out.conll").documents for each in one.sentences] == [
        "We"
    ] * 2
