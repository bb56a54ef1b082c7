import gzip
import json
import pickle
import random

import pytest

from nerkit.documents import Document, Sentence, Span
from nerkit.errors import NerkitError
from nerkit.rules import expressions
from nerkit.rules.matcher import Rules
from nerkit.runtime.views import as_entities
from nerkit.text.tokenizer import Tokenizer


@pytest.fixture
def load(tmp_path):
    def load(content, *others):
        path = tmp_path / "rules.txt"
        path.write_bytes(content.encode())
        return Rules.load([*others, path])

    return load


def entities(rules, text, unit="word"):
    return as_entities(*rules.cut_and_match(Tokenizer(unit).tokens([text])))[0]


def texts(rules, text, unit="word"):
    return [entity.text for entity in entities(rules, text, unit)]


def test_phrases_match_as_a_search_of_every_stretch_would(load):
    rng = random.Random(0)
    words = ["aa", "bb", "cc", "dd"]
    for _ in range(30):
        phrases = [rng.choices(words, k=rng.randint(1, 4)) for _ in range(12)]
        rules = load("".join(f"{' '.join(phrase)}\tL{number}\n" for number, phrase in enumerate(phrases)))
        sentences = [rng.choices([*words, "zz"], k=rng.randint(0, 12)) for _ in range(8)]
        matches = rules.match([Document([Sentence(tokens) for tokens in sentences])])
        for tokens, spans in zip(sentences, matches, strict=True):
            expected = []
            for size in range(4, 0, -1):
                for start in range(len(tokens) - size + 1):
                    phrase = tokens[start : start + size]
                    if phrase in phrases and all(s.end <= start or s.start >= start + size for s in expected):
                        expected.append(Span(start, start + size, f"L{phrases.index(phrase)}"))
            assert spans == sorted(expected)


@pytest.mark.parametrize("unit", ["word", "character"])
@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("Oslo", "Oslofjord, oslo, Oslo's", ["Oslo"]),
        ("Dana Reyes", "Dana\r\n Reyes, DanaReyes, Dana\n\nReyes", ["Dana\r\n Reyes"]),
        ("Brien", "O'Brien", []),
        ("360", "3600和1.360和360.5和360公司", ["360"]),
        ("ABC公司", "到ＡＢＣ公司和XABC公司", ["ＡＢＣ公司"]),
        ("华为（中国）", "在华为(中国)工作", ["华为(中国)"]),
        ("ガス", "ｶﾞｽ", ["ｶﾞｽ"]),
        ("Zoë's", "Zoe\u0308’s", ["Zoe\u0308’s"]),
        ("Acme Inc", "at Acme Inc. now", ["Acme Inc."]),
        (r"regex:[A-Z]{2}-\d+", "AB-12 XAB-12 AB-12x ＡＢ－７", ["AB-12", "ＡＢ－７"]),
        ("regex:Mon|Monday", "Monday", ["Monday"]),
        (r"regex:（\p{Han}+）", "(甲)和（乙）", ["(甲)", "（乙）"]),
        (r"regex:[\uff10-\uff19]+", "到５０了", ["５０"]),
        (r"regex:(?i)^go\s\w+", "GO on, go in. Go\n\nout", ["GO on"]),
        ("regex:(?=Oslo)", "in Oslo", []),
    ],
)
def test_matches_keep_to_words_and_ignore_width_and_spacing(load, rule, text, expected, unit):
    assert texts(load(f"{rule}\tX"), text, unit) == expected


@pytest.mark.parametrize(
    ("rule", "tokens", "spans"),
    [
        ("AT&T's", ["at", "AT", "&", "T", "'s"], [(1, 5)]),
        ("New York", ["in", "New York", "\u3000", "New", "York"], [(1, 2), (3, 5)]),
        ("London", ["London-based", "London"], [(1, 2)]),
        ("北京", ["北京大学", "在", "北京"], [(2, 3)]),
        ("regex:北京大学", ["在", "北京", "大学"], [(1, 3)]),
        ("IBM", list("在IBM和IBMX"), [(1, 4)]),
    ],
)
def test_documents_without_text_are_matched_by_their_tokens(load, rule, tokens, spans):
    matches = load(f"{rule}\tX").match([Document([]), Document([Sentence(tokens)])])
    assert matches == [[Span(*span, "X") for span in spans]]


@pytest.mark.parametrize("unit", ["word", "character"])
def test_a_regular_expression_may_end_inside_a_token(load, unit):
    rules = load("regex:\\d[\\d ().-]{7,}\\d\tPHONE")
    assert texts(rules, "Call 415-555-0132x12 or tel415-555-0199.", unit) == ["415-555-0132", "415-555-0199"]


def test_given_tokens_are_never_cut_so_a_match_takes_the_whole_of_one(load):
    rules = load("regex:\\d[\\d-]{7,}\\d\tPHONE")
    assert rules.match([Document([Sentence(["Call", "415-555-0132x12"])])]) == [[Span(1, 2, "PHONE")]]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["ca", "n't", "stop"], "Can't Stop"),
        (["5", "mg"], "5mg"),
        (["5", "mg"], "5 mg"),
        (["zed", "'s"], "Zed's"),
        (["can", "not"], "cannot"),
    ],
)
def test_spacy_patterns_match_the_words_that_spacy_cuts_in_two(load, words, text):
    rules = load(json.dumps({"label": "X", "pattern": [{"LOWER": word} for word in words]}))
    assert texts(rules, f"so {text} now") == [text]


def test_aliases_share_an_id_and_rules_survive_pickling(load):
    rules = load("中科大\tORG\tustc\n中国科学技术大学\tORG\tustc\n中国\tLOC\nregex:\\d+号\tNO\t7")
    found = entities(pickle.loads(pickle.dumps(rules)), "中科大即中国科学技术大学，在中国96号")
    assert [(e.label, e.id) for e in found] == [("ORG", "ustc"), ("ORG", "ustc"), ("LOC", None), ("NO", "7")]


def test_a_file_beats_the_number_rules_only_in_a_tie(load):
    found = entities(load("1984\tBOOK", "numbers"), "I read 1984 in May 1984")
    assert [(entity.text, entity.label) for entity in found] == [("1984", "BOOK"), ("May 1984", "DATE")]


def test_no_rules_and_no_documents_match_nothing(load):
    assert texts(Rules.load([]), "Oslo") == []
    assert load("Oslo\tLOC\nregex:a\tX", "numbers").match([]) == []


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff# places\r\n\r\n New York \tLOC \tny\t\r\n",
        '"New York"\t"LOC"\t"ny"',
        "ID\tnote\tLabel\tPhrase\nny\tbig\tLOC\tNew York",
        '{"label": "LOC", "pattern": "New York", "id": "ny"}',
        '{"label": "LOC", "pattern": [{"LOWER": "new"}, {"lower": "york"}], "id": "ny"}',
        '{"label": "LOC", "pattern": [{"ORTH": "New"}, {"TEXT": "York"}], "id": "ny"}',
        '{"label": "LOC", "regex": "New Y\\\\w+", "id": "ny"}',
    ],
)
def test_each_way_of_writing_a_rule_gives_the_same_entity(load, content):
    assert entities(load(content), "in New York") == [(3, 11, "LOC", "New York", None, "ny")]


@pytest.mark.parametrize(
    "header",
    ["word\tlabel", "Keyword\tEntity type", "pattern\tentity", "entity\ttype", "entity_name\tlabels"],
)
def test_a_header_is_never_a_rule_even_where_files_were_joined(load, header):
    assert load(f"{header}\nOslo\tLOC\n{header}\nAl\tPER\n").labels == ["LOC", "PER"]


@pytest.mark.parametrize(
    "content",
    [
        '# firms, and tags\n"Acme, Inc",ORG\r\n,\r\n#oslo,TAG\r\n',
        "Acme, Inc;ORG\n#oslo;TAG\n",
        'label, phrase, note\nORG, "Acme, Inc", big\nTAG, #oslo\n',
        "Acme, Inc\tORG\n#oslo\tTAG\n",
    ],
)
def test_a_file_named_csv_may_have_commas_or_semicolons(tmp_path, content):
    (tmp_path / "rules.csv").write_bytes(content.encode())
    found = entities(Rules.load([tmp_path / "rules.csv"]), "Acme, Inc likes #oslo")
    assert [(entity.text, entity.label) for entity in found] == [("Acme, Inc", "ORG"), ("#oslo", "TAG")]


@pytest.mark.parametrize(("row", "cause"), [("Acme, Inc,ORG", "put quotes"), ('Acme,"ORG', "does not close")])
def test_a_csv_row_with_quotes_missing_is_refused(tmp_path, row, cause):
    (tmp_path / "rules.csv").write_text(f"Oslo,LOC\n{row}\n")
    with pytest.raises(NerkitError, match=rf"rules\.csv:2: .*{cause}"):
        Rules.load([tmp_path / "rules.csv"])


def test_a_phrase_may_start_with_a_hash(load):
    assert texts(load("#oslo\tTAG\n# oslo\tNO"), "see #oslo") == ["#oslo"]


def test_files_may_be_compressed_and_in_another_encoding(tmp_path):
    path = tmp_path / "rules.tsv.gz"
    path.write_bytes(gzip.compress("北京\tLOC".encode("gb18030")))
    assert texts(Rules.load([path], "gb18030"), "在北京") == ["北京"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Bergen,LOC", "no label after a tab"),
        ("a\tb\tc\td", "4 columns"),
        ("\tLOC", "no phrase"),
        ("Bergen\t\tid", "cannot be a label"),
        ("Bergen\tO", "cannot be a label"),
        ("Bergen\t\x1b[31m", "cannot be a label"),
        ("LOC\tBergen", "label seems to come first"),
        ("a" * 1001 + "\tLOC", "longer than"),
        ("regex:(a\tX", "not valid"),
        ("regex:a*\tX", "matches empty text"),
        ('{"label": "LOC", "pattern": "Bergen"', "not valid JSON"),
        ('{"pattern": "Bergen"}', '"label"'),
        ('{"label": "LOC", "pattern": 3}', '"pattern"'),
        (json.dumps({"label": "X", "pattern": [{"POS": "NOUN"}]}), "only words"),
        (json.dumps({"label": "X", "pattern": [{"LOWER": "a"}, {"ORTH": "B"}]}), "mixes"),
    ],
)
def test_a_bad_rule_is_an_error_with_its_line(load, line, cause):
    with pytest.raises(NerkitError, match=rf"rules\.txt:3: .*{cause}"):
        load(f"Oslo\tLOC\n\n{line}\n")


def test_a_file_without_rules_is_an_error(load):
    with pytest.raises(NerkitError, match="no rules"):
        load("phrase\tlabel\n")


def test_a_pattern_that_backtracks_without_end_is_stopped(load, monkeypatch):
    rules = load("regex:(a|aa)+\\1[bc]\tX")
    monkeypatch.setattr(expressions, "SECONDS_PER_SENTENCE", 0.05)
    with pytest.raises(NerkitError, match=r"rules\.txt:1: .*simplify"):
        texts(rules, "a" * 200)
