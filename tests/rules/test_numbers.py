import re

import pytest

from nerkit.documents import Document, Sentence, Span, sentences_of
from nerkit.rules.matcher import Rules
from nerkit.text.tokenizer import Tokenizer

RULES = Rules.load(["numbers"])
TOKENIZERS = [Tokenizer(), Tokenizer("character"), Tokenizer("word", True, False, False, False)]
ENGLISH = {
    "MONEY": """$5; $1,200.50; US$3.2 billion; €5m; £20k; 5€; USD 100; 100 USD; RMB24,000; Rs. 500; 50 cents;
        $10-15 million; Two Hundred Fifty Thousand Dollars; 3.5 million Swiss francs; a million bucks; ＄５;
        20 million pounds; $.50; HK$8 bn; five dollars and ten cents; $(1,200); 99p;
        $5 to 7 million; 400 million US$""",
    "PERCENT": """5%; 3.5 percent; twenty-five per cent; 10-15%; 2 percentage points; -0.4%; 8 3/4 %; ５０％;
        10 to 15 percent""",
    "TIME": """3pm; 9 a.m.; 9a.m.; 10:30 PM EST; 23:59:59; 1400 GMT; five o'clock; noon; 7-9pm; tonight;
        9.30am; half past six; 5 P.M.""",
    "DATE": """March 3, 2021; Monday, 3 March 2021; Sept. 30; Jan. 5, 2020; 3rd of May; fourth of July;
        May 2020; 2021-03-03; 3/14/21; 14.03.2021; 03-Mar-2021; 1987; 1990s; 19th century; 44 BC;
        Q3 2021; fiscal 2019; FY21; Friday; next week; yesterday; two years ago;
        2019-20; 1914–1918; Tue Mar 3; June 5-7, 2019; Wed. Jan. 8; 3Q21; 12/2020; 10,000 years ago""",
}
CHINESE = {
    "MONEY": """100元; ３０００万美元; 一百二十万元人民币; 人民币5,000元; 3.5亿港元; 1000多万元; 五块钱; ￥99;
        壹佰万圆; 三点八亿元; 5元3角; 數十億歐元; 200块; 10至20万元""",
    "PERCENT": "５０％; 3.5%; 百分之二十五; 百分之三点五; 两个百分点; 三成; １３·１％; 9.75‰; -3%",
    "TIME": "下午3点; 上午９时３０分; 八点半; 晚上10:30; 凌晨两点一刻; 今晚8点; 昨晚; 14:30; 十点",
    "DATE": """2021年3月3日; １９９８年; 二〇二一年三月三日; 3月5号; 今年5月; 20世纪80年代;
        公元前221年; 康熙三年; 星期五; 下周一; 昨天; 三年前;
        2020年第一季度; 正月初一; 2021 年 3 月; 上个月; 2021-03-03; 1月5日星期日; 九八年""",
}
EXAMPLES = [
    (frame, label, expression.strip())
    for frame, table in [("It was {} then", ENGLISH), ("It was ({}), then", ENGLISH), ("那是{}的事", CHINESE)]
    for label, expressions in table.items()
    for expression in expressions.split(";")
]


def found(text, tokenizer=TOKENIZERS[0]):
    documents = tokenizer.split([text])
    for sentence, spans in zip(sentences_of(documents), RULES.match(documents), strict=True):
        sentence.spans = spans
    return [(entity.text, entity.label) for entity in documents[0].entities()]


@pytest.mark.parametrize(("frame", "label", "expression"), EXAMPLES)
def test_a_span_holds_the_whole_expression_with_any_tokeniser(frame, label, expression):
    for tokenizer in TOKENIZERS:
        assert found(frame.format(expression), tokenizer) == [(expression, label)]


@pytest.mark.parametrize("after", ["哈", "呀", "给他", "左右", "吗？"])
def test_an_amount_of_kuai_may_have_a_particle_after_it(after):
    assert found(f"我转你两百块{after}", TOKENIZERS[-1]) == [("两百块", "MONEY")]


@pytest.mark.parametrize(
    "text",
    [
        "You may march 2000 miles with 1984 men",
        "It weighs 5 pounds and won 3-1 in 2:03:59.5",
        "call 555-2019 about version 1.2.3 or room 1200",
        "May I sat 5 of the 3 amigos",
        "有一点道理，十分好，这三点意见",
        "一块石头用了三年，如今天下有2000人，成为一成不变的二元论",
    ],
)
def test_numbers_that_are_something_else_are_left_alone(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "marked",
    [
        "Open [9am]-[5pm] on [Friday], from [$5]-[$10].",
        "Up [5%] in mid-[May], to [$3 million] by [2030].",
        "[1990年]至[1995年]增长[5%]，[3月1日][下午2点]开会",
        "定于[2020-01-05]，[15:30]，[１，２００元]，[50元]",
    ],
)
def test_neighbouring_expressions_stay_apart(marked):
    for tokenizer in TOKENIZERS:
        spans = found(re.sub(r"[][]", "", marked), tokenizer)
        assert [text for text, _ in spans] == re.findall(r"\[(.*?)]", marked)


@pytest.mark.parametrize(
    ("line", "span"),
    [
        ("on Aug. 22 , 1996 .", Span(1, 5, "DATE")),
        ("paid $ 250 , 000 . 00 .", Span(1, 7, "MONEY")),
        ("于 2008 年 8 月 开幕", Span(1, 5, "DATE")),
        ("花 ３ ０ ０ 元 买", Span(1, 5, "MONEY")),
    ],
)
def test_column_tokens_are_matched_too(line, span):
    assert RULES.match([Document([Sentence(line.split())])]) == [[span]]


@pytest.mark.parametrize("piece", ["1", "1,", ",000", "1 , 000 ", "one ", "一", "万1", "1.", "$"])
def test_long_runs_of_numbers_hide_nothing_after_them(piece):
    assert found(piece * 5000 + "，到 Friday")[-1] == ("Friday", "DATE")
