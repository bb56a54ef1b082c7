from itertools import pairwise, product

import numpy as np

from nerkit.crf.lattice import EDGE
from nerkit.crf.tagset import TagSet

TAGS = TagSet(["A", "B"])


def legal_paths(length, tagset=TAGS):
    legal = tagset.legal_transitions()
    paths = product(range(len(tagset)), repeat=length)
    return [np.array(path) for path in paths if all(legal[step] for step in pairwise([EDGE, *path, EDGE]))]


def spans_of(path, tagset=TAGS):
    return [tuple(span) for span in np.transpose(tagset.decode(path, np.array([len(path)])))]


def fits(mask, path):
    return mask[range(len(path)), path].all()


def test_a_path_is_legal_just_when_it_is_the_encoding_of_its_spans():
    legal = {tuple(path) for path in legal_paths(3)}
    for path in product(range(len(TAGS)), repeat=3):
        again = TAGS.encode(TAGS.decode(np.array(path), np.array([3])), 3)
        assert (tuple(again) == path) == (path in legal)


def test_no_span_runs_from_one_sentence_into_the_next():
    begin, end = TAGS.names().index("B-A"), TAGS.names().index("E-A")
    assert TAGS.decode(np.array([begin, end]), np.array([1, 1])).ends.tolist() == [1, 2]


def test_an_inner_layer_allows_just_the_spans_inside_outer_ones():
    paths = legal_paths(3)
    for outer, inner in product(paths, paths):
        holders = spans_of(outer)
        is_inside = all(
            any(a <= start and end <= b for a, b, _ in holders) for start, end, _ in spans_of(inner)
        )
        assert fits(TAGS.within(outer), inner) == is_inside


def test_spans_of_characters_can_be_held_to_whole_words():
    mask = TAGS.on_words(np.array([1, 3]))
    for path in legal_paths(4):
        assert fits(mask, path) == all({start, end} <= {0, 1, 4} for start, end, _ in spans_of(path))


def test_with_a_label_for_each_word_the_spans_are_the_words():
    tagset = TagSet(["A"], "BIES")
    allowed = [path for path in legal_paths(4, tagset) if fits(tagset.on_words(np.array([1, 3])), path)]
    assert [spans_of(path, tagset) for path in allowed] == [[(0, 1, 0), (1, 4, 0)]]
