import pickle
import random
import shutil
import sys

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from nerkit.documents import Document, Sentence, Span
from nerkit.errors import NerkitError
from nerkit.models.source import find_spans
from nerkit.models.transformer import source
from nerkit.models.transformer.source import Transformer
from nerkit.models.transformer.windows import Splitter
from nerkit.text.batch import Batch

transformers = pytest.importorskip("transformers", reason="the extra `hf` is not installed")

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "and", "Dana", "Reyes", "Os", "##lo", "##a"]
BIO = ["O", "B-PER", "I-PER", "B-LOC"]


def tiny_bert(tags, layers, kind="BertForTokenClassification"):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(PIECES),
        hidden_size=16,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=36,
        initializer_range=0.5,
        id2label=dict(enumerate(tags)),
    )
    return getattr(transformers, kind)(config).eval()


def save(model, folder):
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES), encoding="utf-8")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}', encoding="utf-8")
    return str(folder)


def lookup_teacher(folder, tag_of_piece):
    """A BERT with no layers, set up to give each piece a fixed tag."""
    tags = sorted(set(tag_of_piece.values()))
    model = tiny_bert(tags, layers=0)
    with torch.no_grad():
        model.bert.embeddings.position_embeddings.weight.zero_()
        model.bert.embeddings.token_type_embeddings.weight.zero_()
        model.bert.embeddings.word_embeddings.weight.copy_(torch.eye(len(PIECES), 16))
        model.classifier.weight.zero_()
        for piece, tag in tag_of_piece.items():
            model.classifier.weight[tags.index(tag), PIECES.index(piece)] = 1
    return Transformer.load(save(model, folder))


def documents(*texts):
    return [Document([Sentence(text.split())]) for text in texts]


def bounds(found):
    return [[span[:3] for span in spans] for spans in found]


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    known = {"Dana": "B-PER", "Reyes": "I-PER", "Os": "B-LOC", "##lo": "B-PER"}
    return lookup_teacher(tmp_path_factory.mktemp("names"), dict.fromkeys(PIECES, "O") | known)


def test_a_token_gets_the_tag_of_its_first_piece(names):
    assert (names.crf.tagset.task, names.crf.tagset.labels) == ("entities", ["LOC", "PER"])
    found = find_spans(names, documents("Dana Reyes and Oslo", "and"), scores=False)
    assert found == [[Span(0, 2, "PER"), Span(3, 4, "LOC")], []]


def test_tokens_without_pieces_or_wider_than_a_window_shift_nothing(names):
    found = find_spans(names, documents(f"\u200b Dana {'a' * 90} Oslo \u200b"), scores=False)
    assert bounds(found) == [[(1, 2, "PER"), (3, 4, "LOC")]]


def test_nothing_in_gives_nothing_out(names):
    assert find_spans(names, [], scores=True) == []
    assert find_spans(names, [Document([])], scores=True) == []


def test_a_name_is_found_anywhere_in_a_sentence_of_many_windows(names):
    texts = ["and " * before + "Dana Reyes" + " a" * (100 - before) for before in range(101)]
    assert bounds(find_spans(names, documents(*texts), scores=False)) == [
        [(i, i + 2, "PER")] for i in range(101)
    ]


@pytest.mark.parametrize("letters", ["BES", "BLU", "III"])
def test_other_schemes_give_the_same_spans(tmp_path, letters):
    first, last, only = letters
    known = {"Dana": f"{first}-PER", "Reyes": f"{last}-PER", "Os": f"{only}-LOC"}
    model = lookup_teacher(tmp_path, dict.fromkeys(PIECES, "O") | known)
    assert bounds(find_spans(model, documents("Dana Reyes Oslo"), scores=False)) == [
        [(0, 2, "PER"), (2, 3, "LOC")]
    ]


def test_scores_are_those_of_transformers_on_each_sentence_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "fast_precision", lambda device: torch.float32)
    tags = ["NOUN", "VERB", "ADJ"]
    oracle = tiny_bert(tags, layers=1)
    model = Transformer.load(save(oracle, tmp_path))
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    draw = random.Random(0)
    texts = [" ".join(draw.choices(["Dana", "Oslo", "and", "zz"], k=draw.randint(1, 14))) for _ in range(80)]

    assert (model.crf.tagset.task, model.crf.tagset.labels) == ("tokens", tags)
    for text, spans in zip(texts, find_spans(model, documents(*texts), scores=True), strict=True):
        encoded = tokenizer(text.split(), is_split_into_words=True, return_tensors="pt")
        firsts = [encoded.word_ids().index(token) for token in range(len(text.split()))]
        best = oracle(**encoded).logits[0, firsts].softmax(-1).max(-1)
        assert [span.label for span in spans] == [tags[i] for i in best.indices]
        assert [span.score for span in spans] == pytest.approx(best.values.tolist(), abs=1e-4)


def test_a_pickled_teacher_is_small_and_tags_the_same(names):
    pickled, text = pickle.dumps(names), documents("Dana Reyes and Oslo")
    assert len(pickled) < 1000
    assert find_spans(pickle.loads(pickled), text, scores=True) == find_spans(names, text, scores=True)


def test_an_encoder_without_a_trained_head_is_refused(tmp_path):
    with pytest.raises(NerkitError, match="not trained to label tokens"):
        Transformer.load(save(tiny_bert(BIO, layers=1, kind="BertModel"), tmp_path))


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "vocab.txt", "."])
def test_a_missing_or_incomplete_folder_gives_one_line(tmp_path, lost):
    folder = save(tiny_bert(BIO, layers=0), tmp_path / "model")
    if lost == ".":
        shutil.rmtree(folder)
    else:
        (tmp_path / "model" / lost).unlink()
    with pytest.raises(NerkitError, match=r"\Ahf:.*model: .*\Z"):
        Transformer.load(folder)


def test_code_that_comes_with_a_model_is_not_run(tmp_path):
    config = '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}'
    (tmp_path / "config.json").write_text(config, encoding="utf-8")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", encoding="utf-8")
    with pytest.raises(NerkitError, match="cannot load"):
        Transformer.load(str(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_without_transformers_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(NerkitError, match="extra `hf`"):
        Transformer.load(str(tmp_path))


@pytest.mark.parametrize(
    ("tags", "kind", "message"),
    [
        (BIO, "BertForSequenceClassification", "not trained to label tokens"),
        (["LABEL_0", "LABEL_1"], "BertForTokenClassification", "tags have no names"),
    ],
)
def test_a_model_whose_output_is_not_named_tags_is_refused(tmp_path, tags, kind, message):
    with pytest.raises(NerkitError, match=message):
        Transformer.load(save(tiny_bert(tags, layers=1, kind=kind), tmp_path))


def test_a_plain_label_among_prefixed_ones_is_kept(tmp_path):
    known = {"Dana": "B-PER", "Reyes": "I-PER", "and": "DATE"}
    model = lookup_teacher(tmp_path, dict.fromkeys(PIECES, "O") | known)
    assert bounds(find_spans(model, documents("Dana Reyes and and a"))) == [[(0, 2, "PER"), (2, 4, "DATE")]]


def test_the_model_tags_around_a_rules_span(names):
    (found,) = find_spans(names, documents("Dana Reyes Oslo"), given=[[Span(1, 2, "PRODUCT")]])
    assert found == [Span(0, 1, "PER"), Span(1, 2, "PRODUCT"), Span(2, 3, "LOC")]


def test_a_byte_level_tokeniser_gets_each_word_with_its_leading_space():
    backend = Tokenizer(models.BPE({"a": 0, "Ġ": 1, "Ġa": 2}, [("Ġ", "a")]))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    splitter = Splitter(transformers.PreTrainedTokenizerFast(tokenizer_object=backend), None)
    assert splitter.windows(Batch.of(documents("a aa"))) == [([2, 2, 0], [0, 1], 3)]
