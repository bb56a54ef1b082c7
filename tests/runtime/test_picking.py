import io
import json
from dataclasses import dataclass

import numpy as np
import pytest

import nerkit
from nerkit.crf.decoder import CRF, Emissions
from nerkit.crf.tagset import TagSet
from nerkit.documents import sentences_of
from nerkit.runtime import picking
from nerkit.runtime.marginals import marginals
from nerkit.runtime.tagger import Tagger
from nerkit.text.tokenizer import Tokenizer

TAGS = TagSet(["X"])


@dataclass
class Doubter:
    """It never predicts an entity, but gives one a chance of 0.4 at any word that starts with q."""

    crf = CRF(TAGS, np.where(TAGS.legal_transitions(), 0, -np.inf)[None])
    tokenizer = Tokenizer()

    def emissions(self, documents):
        sentences = [sentence.tokens for sentence in sentences_of(documents)]
        chances = np.array([0.4 if token[0] == "q" else 0.001 for tokens in sentences for token in tokens])
        scores = np.full((len(chances), len(TAGS)), -50.0)
        scores[:, 0], scores[:, -1] = np.log(1 - chances), np.log(chances)
        return Emissions(scores, np.array(list(map(len, sentences))))


def picked(texts, number, labelled=()):
    return picking.pick(Tagger(Doubter()), [[(text, text)] for text in texts], number, labelled)


def test_marginals_are_each_tokens_chances():
    blank, (_, _, chances) = marginals(Tagger(Doubter()), ["", "a qa. B qb"])
    assert not len(blank.chances)
    assert chances[:, -1] == pytest.approx([0.001, 0.4, 0.001, 0.001, 0.4], rel=1e-3)


def test_the_most_doubtful_texts_are_picked_in_their_own_order_though_they_have_no_entity():
    assert picked(["one qa", "a long and easy text", "", "qb or qc"], 2) == ["one qa", "qb or qc"]


def test_a_doubt_that_is_already_covered_counts_for_less():
    texts = ["qa qb qc", "we saw qc and then qb too", "here is qd, with qe"]
    assert picked(texts, 2) == [texts[0], texts[2]]


def test_a_doubtful_word_that_will_come_again_beats_one_that_will_not():
    assert picked(["qa once", "now qb", "and qb again"], 1) != ["qa once"]


def test_a_long_text_does_not_win_by_its_length():
    long = " ".join(f"q{'a' * number} {'easy ' * 60}" for number in range(5))
    assert picked([long, "qx and qy"], 1) == ["qx and qy"]


def test_near_copies_of_picked_and_of_labelled_texts_are_passed_over():
    texts = ["Case 12: qa and qb met qc at home", "case 907 - qa and qb met us at home!", "an easy one"]
    assert picked(texts, 3) == [texts[0], texts[2]]
    assert picked(texts, 3, labelled=texts[:1]) == [texts[2]]


def test_the_best_survive_when_there_are_too_many_to_hold(monkeypatch):
    monkeypatch.setattr(picking, "_HELD", 5)
    texts = ["qa qb", *["qc qd qe"] * 40, *[f"easy {'a' * number}" for number in range(40)], "qf"]
    assert picked(texts, 3) == ["qa qb", "qc qd qe", "qf"]


def test_tag_writes_the_picked_records_and_says_when_there_are_too_few(tmp_path):
    texts = ["We love Oslo.", "We love Oslo!", "Marie Curie left.", "It rains."]
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(texts)]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    (tmp_path / "done.conll").write_text("Marie B-PER\nCurie I-PER\nleft O\n. O\n\nHi O\n")
    output, notices, done = io.BytesIO(), [], [tmp_path / "done.conll"]
    nerkit.tag(
        nerkit.load(),
        tmp_path / "in.jsonl",
        output,
        format="jsonl",
        pick=3,
        labelled=done,
        notify=notices.append,
    )
    assert [json.loads(line)["id"] for line in output.getvalue().splitlines()] in ([0, 3], [1, 3])
    assert notices == ["picked 2, not 3: the rest are blank, labelled or near-copies"]
