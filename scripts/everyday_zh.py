"""Chinese as people write it, made from labelled sentences: punctuation, and names of rarer shapes."""

import random
from collections.abc import Iterator
from math import log
from pathlib import Path

from distil import Name, filled, names_in, template_of

from nerkit.documents import Document, sentences_of

TRADES = "科技 投资管理 网络技术 贸易 电子 生物医药 咨询 文化传媒 物流 信息技术 置业 实业 食品"
FORMS = "有限公司 有限公司 股份有限公司 有限责任公司 集团"
TITLES = "CEO CEO CFO CTO COO VP HR 董事长 总裁 创始人"
AFTER_LETTERS = "两国 两国 关系 关系 双方 贸易 合作 边境 友好 两国元首 两地 三国 会谈 之间 经济 文化交流 和平"
AFTER_PLACES = "人 人民 总统 政府 领导人 学者 经济 文化 外长 市场 方面 选手 企业 游客"
# Only a firm fits these, so any words may be its name.
FIRM_FORMS = """_发布了财报。 _宣布裁员。 他在_工作了三年。 她从_离职了。 _的股价大涨。 _创始人接受了采访。
    我刚入职_ _和_都在招人。 _、_和_等公司参加了会议。 他从_跳槽到了_。 _收购了_。 _与_达成合作。
    _、_和_都发布了公告。 _旗下的产品很多。 _去年营收增长。 我拿到了_的offer _、_、_的员工都来了。
    _即将上市。"""
TABLE_CELLS = "晴 多云 小雨 阴 第一 ： 站 赛区"
SIZE = 14_000  # sentences


def punctuated(speech: list[Document]) -> Iterator[Document]:
    """AISHELL is clauses without punctuation, by which a model could tell its conventions from any text's."""
    rng, clauses = random.Random(0), map(template_of, sentences_of(speech))
    for clause in clauses:
        while rng.random() < 0.6 and (following := next(clauses, None)):
            clause += [rng.choice("，，，，，；："), *following]
        yield Document([filled([*clause, *rng.choice(["。"] * 6 + ["！", ""])])])


class Slots:
    def __init__(self, labelled: list[Document], latin: list[Document], jieba: Path) -> None:
        self._rng, self._names, self._latin = random.Random(0), names_in(labelled), names_in(latin)
        self._listed: dict[str, list[str]] = {"ns": [], "nt": []}
        self._words = []
        for word, uses, kind in map(str.split, jieba.read_text("utf-8").splitlines()):
            if len(word) == 2 and kind in ("n", "v", "a") and int(uses) >= 100:
                self._words.append(word)
            if kind in self._listed and int(uses) >= 5 and len(word) > 2:
                self._listed[kind] += [word] * round(log(int(uses)))
        places = list(map("".join, self._names["LOC"]))
        self._letters = [place for place in places if len(place) == 1]
        self._cities = [place for place in places if len(place) == 2]
        self._provinces, self._towns = (
            [place for place in places + self._listed["ns"] if len(place) in (3, 4) and place[-1] in ends]
            for ends in ("省市", "市县区镇")
        )
        self._brands = ["".join(name) for name in self._names["ORG"] if len(name) in (2, 3, 4)]
        self._colleges = [
            name for name in self._listed["nt"] if name.endswith(("大学", "学院")) and len(name) > 3
        ]

    def __call__(self, label: str) -> list[str | Name]:
        pick, own = self._rng.choice, Name(self._rng.choice(self._names[label]), label)
        latin = Name("".join(pick(self._latin[label])), label)
        if label == "PER":
            return pick([[latin], [*pick(TITLES.split()), pick([own, own, latin])]])
        if label == "LOC":
            pair = [Name(letter, label) for letter in self._rng.sample(self._letters, pick([2, 2, 2, 2, 3]))]
            several = [part for _ in range(pick([2, 3, 5])) for part in ("、", self._place())][1:]
            address = [Name(pick(self._provinces), label), Name(pick(self._towns), label)]
            pair += pick(AFTER_LETTERS.split())
            described = [self._place(), *pick(AFTER_PLACES.split())]
            side = [Name(pick(self._letters), label), pick("方军籍式商")]
            return pick([pair, pair, side, several, address, described, described, [latin]])
        # A brand is often new, and then only its context says what it is.
        brand = pick(self._brands)[:2] + pick(["", pick(self._brands)[-1], pick(self._brands)[-2:]])
        brand = pick([brand, pick(self._brands)[0] + brand[1:]])
        trade, form = pick(TRADES.split()), pick(FORMS.split())
        city = pick(["（{}）", "（{}）", "({})"]).format(
            pick([*self._rng.sample(self._cities, 5), "中国", "集团"])
        )
        shapes = [brand, brand, brand + city + trade + form, brand + trade + city + form]
        shapes += [pick(self._cities) + brand + trade + form, latin.tokens, pick(self._listed["nt"])]
        shapes += [
            f"{pick(self._colleges)}附属{pick([brand[:2], '第一', ''])}{pick(['医院', '医院', '中学'])}"
        ]
        return [Name(pick(shapes), label)]

    def form(self) -> list[str | Name]:
        """A sentence about firms, or the rows of a table of places."""
        pick = self._rng.choice
        if self._rng.random() < 0.15:
            rows = (
                [self._place(), *pick(TABLE_CELLS.split()), *str(pick(range(40))), pick("℃℃分%")]
                for _ in "123"
            )
            return [part for row in rows for part in row]
        return [self._firm() if part == "_" else part for part in pick(FIRM_FORMS.split())]

    def _firm(self) -> Name:
        one, other = self._rng.sample(self._words, 2)
        known = self._rng.choice(self._brands)
        return Name(
            self._rng.choice([known, known, one, one + other, one + other[0], one[0] + other[0] * 2]), "ORG"
        )

    def _place(self) -> Name:
        return Name(self._rng.choice(self._names["LOC"]), "LOC")


def everyday(
    news: list[Document], others: list[Document], latin: list[Document], jieba: Path
) -> Iterator[Document]:
    """Forms, and sentences in which one name gives way to another of its label. `others` give only names."""
    rng, slots = random.Random(0), Slots(news + others, latin, jieba)
    usable = (each for each in sentences_of(news) if each.spans and not each.unknown)
    sentences = [template_of(each) for each in usable if len(each.tokens) < 40]
    for template in map(list, rng.choices(sentences, k=SIZE)):
        place = rng.choice([number for number, part in enumerate(template) if isinstance(part, Name)])
        template[place : place + 1] = slots(template[place].label)
        yield Document([filled(template if rng.random() < 0.85 else slots.form())])
