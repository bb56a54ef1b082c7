import pytest

spacy = pytest.importorskip("spacy")

import nerkit.api.spacy_component  # noqa: E402, F401

TEXT = "Marie Curie was born in Warsaw."


def entities(doc):
    return [(span.text, span.label_) for span in doc.ents]


def test_it_sets_entities_and_scores_one_by_one_in_batches_and_after_saving(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("nerkit", config={"rules": ["contacts"]})
    nlp.to_disk(tmp_path)
    found = [("Marie Curie", "PER"), ("Warsaw", "LOC")]
    assert entities(doc := nlp(TEXT)) == found
    assert min(doc.spans["nerkit"].attrs["scores"]) > 0.5
    docs = spacy.load(tmp_path).pipe([TEXT, "", "Use jo@example.com"], batch_size=2)
    assert list(map(entities, docs)) == [found, [], [("jo@example.com", "EMAIL")]]


def test_earlier_entities_are_kept():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "UNIT", "pattern": "Curie"}])
    nlp.add_pipe("nerkit")
    doc = nlp(TEXT)
    assert entities(doc) == [("Curie", "UNIT"), ("Warsaw", "LOC")]
    assert [span.text for span in doc.spans["nerkit"]] == ["Marie Curie", "Warsaw"]


def test_an_entity_grows_to_whole_tokens():
    nlp = spacy.blank("zh")
    nlp.add_pipe("nerkit")
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["王明", "在", "北京工作", "。"], [False] * 4))
    assert entities(doc) == [("王明", "PER"), ("北京工作", "LOC")]
