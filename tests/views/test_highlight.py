import re

from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.documents import Document, Entity, Sentence, Span
from nerkit.views.highlight import pieces, pretty


def document(tokens, *spans):
    return Document([Sentence(list(tokens), [Span(*span) for span in spans])])


def test_nested_entities_are_bracketed_with_their_labels_and_ids():
    nested = document("复旦大学附属医院", (0, 8, "ORG"), (0, 4, "ORG", None, "fdu"))
    assert pretty(nested, colour=False) == "[[复旦大学|ORG=fdu]附属医院|ORG]\n"


def test_the_text_keeps_its_own_spacing():
    sentence = Sentence(["Dana", "Reyes", "left"], [Span(0, 2, "PER")], offsets=[1, 6, 13])
    assert pretty(Document([sentence], " Dana\nReyes  left"), colour=False) == " [Dana\nReyes|PER]  left\n"


def test_colour_adds_nothing_but_colour():
    nested = document(["Oslo", "University", "won"], (0, 2, "ORG"), (0, 1, "LOC"))
    coloured = pretty(nested, colour=True)
    assert "\x1b[1;34m University" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == pretty(nested, colour=False)


def test_escape_codes_in_text_and_labels_are_shown_not_obeyed():
    shown = pretty(document(["\x1b[2J", "a\rb\u202e\ud800"], (0, 1, "\x9bX")), colour=False)
    assert shown == "[\\x1b[2J|\\x9bX] a\\rb\\u202e\\ud800\n"


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 5)), max_size=5))
def test_edges_nest_and_each_entity_holds_just_its_text_even_if_entities_cross(places):
    text = "0123456789"
    entities = [Entity(at, at + size, str(n), text[at : at + size]) for n, (at, size) in enumerate(places)]
    whole, held, holders = "", dict.fromkeys(entities, ""), []
    for piece in pieces(text, entities):
        if isinstance(piece, str):
            whole += piece
            held.update({holder: held[holder] + piece for holder in holders})
        elif piece.opens:
            holders.append(piece.entity)
        else:
            assert holders.pop() == piece.entity
    assert (whole, holders, held) == (text, [], {entity: entity.text for entity in entities})
