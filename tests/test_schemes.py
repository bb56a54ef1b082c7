from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.documents import Span
from nerkit.schemes import LETTERS, Illegal, decode, detect, encode, interpret

quick = settings(derandomize=True, max_examples=60, deadline=None)


def spans_of(tags, scheme=None, strict=False):
    meanings = interpret(Counter(tags))
    return [span[:3] for span in decode(tags, meanings, scheme or detect(tags, meanings), strict)[0]]


@pytest.mark.parametrize("scheme", [scheme for scheme in LETTERS if scheme != "io"])
@quick
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.sampled_from(["PER", "地名", "a-b"]))))
def test_spans_survive_each_scheme(scheme, pieces):
    spans, end = [], 0
    for gap, length, label in pieces:
        spans.append(Span(end + gap, end := end + gap + length, label))
    tags = encode(spans, end + 1, scheme)
    assert decode(tags, interpret(Counter(tags)), scheme, strict=True) == (spans, [])


@quick
@given(st.lists(st.sampled_from(["O", "B-A", "I-A", "E-A", "S-A", "B-B", "I-B", "E-B", "S-B"]), min_size=1))
def test_ill_formed_tags_give_the_entities_that_seqeval_finds(tags):
    from seqeval.metrics.sequence_labeling import get_entities
    from seqeval.scheme import IOBES, Entities

    assert spans_of(tags, "bioes") == [(start, last + 1, label) for label, start, last in get_entities(tags)]
    strict = Entities([tags], IOBES).entities[0]
    assert spans_of(tags, "bioes", strict=True) == [(one.start, one.end, one.tag) for one in strict]


@pytest.mark.parametrize(
    ("tags", "scheme"),
    [
        ("I-PER I-PER O I-LOC", "io"),
        ("I-PER I-PER O I-LOC B-LOC", "iob1"),
        ("B-PER I-PER O B-LOC B-LOC", "bio"),
        ("B-PER O I-LOC O B-LOC", "bio"),
        ("B-PER E-PER O S-LOC", "bioes"),
        ("B-PER L-PER O U-LOC", "bilou"),
        ("B-PER M-PER E-PER S-LOC", "bmes"),
        ("B M E S", "bmes"),
    ],
)
def test_the_scheme_is_recognised(tags, scheme):
    assert detect(tags.split(), interpret(Counter(tags.split()))) == scheme


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("U-LOC U-LOC O B-PER L-PER", [(0, 1, "LOC"), (1, 2, "LOC"), (3, 5, "PER")]),
        ("B-home-city B-work-city", [(0, 1, "home-city"), (1, 2, "work-city")]),
        ("ORG O PER PER", [(0, 1, "ORG"), (2, 4, "PER")]),
        ("B_PER I_PER", [(0, 2, "PER")]),
        ("b-per i-per o b-地名", [(0, 2, "per"), (3, 4, "地名")]),
        ("B-PER 0 _ - B-PER", [(0, 1, "PER"), (4, 5, "PER")]),
        ("E-MAIL O PER LOC", [(0, 1, "E-MAIL"), (2, 3, "PER"), (3, 4, "LOC")]),
        ("B E S", [(0, 2, "SPAN"), (2, 3, "SPAN")]),
        ("O B I B", [(1, 3, "SPAN"), (3, 4, "SPAN")]),
    ],
)
def test_tags_are_read_however_they_are_spelt(tags, spans):
    assert spans_of(tags.split()) == spans


@pytest.mark.parametrize("tags", ["NOUN VERB ADJ", "NN-TL BE-HL IN", "S-ADV NP VP PP"])
def test_parts_of_speech_are_not_entities(tags):
    assert interpret(Counter(tags.split())) is None


def test_illegal_transitions_are_found_at_both_ends_of_a_sentence():
    tags = ["I-PER", "E-PER", "B-LOC"]
    _, illegal = decode(tags, interpret(Counter(tags)), "bioes")
    assert illegal == [Illegal(0, "O", "I-PER"), Illegal(2, "B-LOC", "O")]
