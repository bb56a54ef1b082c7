"""What can be learnt, from each kind of data."""

import json
import random

import numpy as np
import pytest
import safetensors.numpy
from tokenizers import Tokenizer, models, pre_tokenizers

import nerkit
from nerkit import NerkitError, ReadOptions
from nerkit.crf.lattice import Lattice
from nerkit.documents import layers, sentences_of
from nerkit.models.catalogue import BUNDLED
from nerkit.training.continuation import starting_folder
from nerkit.training.data import read_data
from nerkit.training.events import Epoch, Problems

SMALL = {"hidden": 32, "input_width": 32, "epochs": 15, "batch_tokens": 50}


def names(model, text):
    return [(entity.text, entity.label) for entity in nerkit.load(model)(text)]


def test_a_model_learns_from_nothing(english, sample):
    assert nerkit.evaluate(sample / "en-dev.conll", english).f1 > 0.7


def test_the_same_seed_gives_the_same_model(sample, tmp_path):
    def weights(name, seed):
        nerkit.train(sample / "en-dev.conll", tmp_path / name, start="scratch", epochs=2, seed=seed)
        return next((tmp_path / name).glob("weights*")).read_bytes()

    assert weights("a", 1) == weights("b", 1) != weights("c", 2)


def test_after_one_step_on_noise_no_transition_is_illegal(conll, tmp_path):
    rng = random.Random(0)
    words = [[f"w{rng.randrange(50)}" for _ in range(rng.randint(1, 9))] for _ in range(200)]
    path = conll(*(" ".join(f"{w}/{rng.choice(['O', 'B-X', 'B-Y'])}" for w in line) for line in words))
    nerkit.train(path, tmp_path / "m", path, start="scratch", epochs=1, batch_tokens=10_000)
    crf, lengths = nerkit.load(tmp_path / "m").source.crf, np.array(list(map(len, words)))
    emissions = np.random.default_rng(0).normal(0, 9, (lengths.sum(), 9))  # at their worst
    best = Lattice(emissions, crf.transitions[0], lengths).best_path()
    tags = np.insert(best, np.cumsum([0, *lengths]), -1)
    assert crf.tagset.legal_transitions()[tags[:-1], tags[1:]].all()


def test_a_label_that_only_dev_has_is_reported_before_training(conll, tmp_path):
    events, dev = [], conll("Acme/B-ORG left/O Oslo/B-LOC", name="dev.conll")
    nerkit.train(conll("in/O Oslo/B-LOC"), tmp_path / "m", dev, start="scratch", epochs=1, tell=events.append)
    problems, _ = (event for event in events if isinstance(event, Problems | Epoch))
    assert "dev.conll:1: ORG is in the dev data but not" in str(problems.found[0])
    assert nerkit.evaluate(dev, tmp_path / "m").labels["ORG"].recall == 0


def test_a_saved_model_keeps_the_vectors_of_words_that_training_never_saw(conll, tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), 6)) for _ in range(200)]
    rows = [f"{word} {number % 2 * 4} {rng.random()} {rng.random()}" for number, word in enumerate(words)]
    (tmp_path / "v.txt").write_text("\n".join(rows))
    path = conll(*(f"a/O {word}/{'B-X' if number % 2 else 'O'}" for number, word in enumerate(words[:150])))
    remarks = []
    nerkit.train(path, tmp_path / "m", path, vectors=tmp_path / "v.txt", tell=remarks.append, **SMALL)
    (tmp_path / "v.txt").unlink()
    assert any("vectors; 99.3% of the words" in str(remark) for remark in remarks)
    found = nerkit.load(tmp_path / "m").stream(f"a {word}" for word in words[150:])
    assert np.mean([len(entities) == number % 2 for number, entities in enumerate(found)]) > 0.9


def test_a_subword_table_covers_any_word(conll, tmp_path):
    letters = "abcdefgh"
    pieces = ["[UNK]", *letters, *(f"##{letter}" for letter in letters)]
    splitter = Tokenizer(
        models.WordPiece({piece: number for number, piece in enumerate(pieces)}, unk_token="[UNK]")
    )
    splitter.pre_tokenizer = pre_tokenizers.Whitespace()
    splitter.save(str(tmp_path / "tokenizer.json"))
    table = {"bert.embeddings.word_embeddings.weight": np.eye(len(pieces), dtype=np.float32)}
    safetensors.numpy.save_file(table, tmp_path / "model.safetensors")
    rng = random.Random(0)
    words = ["".join(rng.choices(letters, k=4)) for _ in range(250)]
    path = conll(*(f"a/O {word}/{'B-X' if word[-1] in 'abcd' else 'O'}" for word in words[:200]))
    nerkit.train(path, tmp_path / "m", path, vectors=f"hf:{tmp_path}", cnn=False, shapes=False, **SMALL)
    found = nerkit.load(tmp_path / "m").stream(f"a {word}" for word in words[200:])
    assert [bool(entities) for entities in found] == [word[-1] in "abcd" for word in words[200:]]


def test_a_word_is_remembered_within_its_document_and_no_further(conll, tmp_path):
    rng = random.Random(0)
    lines = []
    for _ in range(150):
        name, (cue, tag) = "".join(rng.choices("abcdefgh", k=5)), rng.choice([("mr", "PER"), ("in", "LOC")])
        lines += ["-DOCSTART-/O", f"{cue}/O {name}/B-{tag}", f"so/O {name}/B-{tag}"]
    nerkit.train(conll(*lines), tmp_path / "m", **SMALL)
    texts = ["mr hggfa\n\nso hggfa", "in hggfa\n\nso hggfa"]
    assert [entities[-1].label for entities in nerkit.load(tmp_path / "m").stream(texts)] == ["PER", "LOC"]


def test_chinese_labelled_by_word_gives_a_model_for_unsegmented_text(conll, tmp_path):
    path = conll(*["王明/B-PER 住在/O 北京/B-LOC 大学/I-LOC 附近/O", "我们/O 认识/O 李华/B-PER"] * 20)
    (tmp_path / "words.txt").write_text("北京 34488 ns\n王明 20 nr\n", "utf-8")
    nerkit.train(path, tmp_path / "m", path, lexicon=tmp_path / "words.txt", **SMALL)
    assert names(tmp_path / "m", "李华住在北京大学附近") == [("李华", "PER"), ("北京大学", "LOC")]
    assert nerkit.evaluate(path, tmp_path / "m").f1 == 1


@pytest.mark.parametrize("line", ["dogs/NOUN chase/VERB cats/NOUN", "小狗/NOUN 追/VERB 小花猫/NOUN"])
def test_parts_of_speech_give_each_token_one_label(conll, tmp_path, line):
    path = conll(*[line] * 30)
    assert nerkit.train(path, tmp_path / "m", path, **SMALL) == 1
    expected = [tuple(word.split("/")) for word in line.split()]
    assert names(tmp_path / "m", (" " * line.isascii()).join(word for word, _ in expected)) == expected


def test_an_extra_column_can_decide_the_tag(conll, tmp_path):
    path = conll(*["dogs/-/B-A0 chase/Y/O cats/-/O hiss/-/O", "dogs/-/O chase/-/O cats/-/B-A0 hiss/Y/O"] * 20)
    nerkit.train(
        path, tmp_path / "m", path, options=ReadOptions(extra_columns=(2,)), **SMALL | {"epochs": 40}
    )
    assert nerkit.evaluate(path, tmp_path / "m").f1 == 1
    with pytest.raises(NerkitError, match=r"reads extra columns \(2\)"):
        nerkit.load(tmp_path / "m")("dogs chase cats")


def test_files_that_annotate_different_labels_train_one_model(conll, tmp_path):
    files = []
    for label, line in [("PER", "Dana/B-PER saw/O Oslo/O"), ("LOC", "Dana/O saw/O Oslo/B-LOC")]:
        files.append(conll(*[line] * 30, name=f"{label}.conll"))
        files[-1].write_text(f"# annotates = {label}\n{files[-1].read_text()}")
    nerkit.train(files, tmp_path / "m", **SMALL)
    entities = nerkit.load(tmp_path / "m")("Dana saw Oslo")
    assert [(entity.label, entity.score > 0.9) for entity in entities] == [("PER", True), ("LOC", True)]


def test_an_unknown_tag_is_not_learnt_as_outside(conll, tmp_path):
    path = conll(*["we/O saw/O Oslo/?"] * 40, *["we/O saw/O Oslo/B-LOC"] * 5)
    nerkit.train(path, tmp_path / "m", path, **SMALL)
    assert names(tmp_path / "m", "we saw Oslo") == [("Oslo", "LOC")]


def test_nested_entities_are_learnt_and_an_inner_one_is_no_surer_than_its_holder(sample, tmp_path):
    path = sample / "zh-nested.jsonl"
    nerkit.train(path, tmp_path / "m", path, start="scratch", epochs=30)
    assert nerkit.evaluate(path, tmp_path / "m").as_dict()["nesting"]["inner"]["f1"] > 0.8
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
    for sentence in sentences_of(nerkit.load(tmp_path / "m").analyse(texts)):
        assert layers(sentence.spans)[1] == []
        for inner in [span for layer in layers(sentence.spans)[0][1:] for span in layer]:
            assert any(
                s.start <= inner.start < s.end and s.score >= inner.score
                for s in layers(sentence.spans)[0][0]
            )


def test_by_default_training_starts_from_the_bundled_model_and_keeps_only_the_datas_labels(sample, tmp_path):
    remarks = []
    nerkit.train(sample / "drugs.conll", tmp_path / "m", tell=remarks.append)
    assert any("Starting from the bundled model en" in str(remark) for remark in remarks)
    assert names(tmp_path / "m", "Dana Reyes took ibuprofen in Oslo.") == [("ibuprofen", "DRUG")]
    assert names(tmp_path / "m", "Barack Obama met NASA and IBM in Boston.") == []
    assert nerkit.info(tmp_path / "m")["licences"] == ["CC BY-SA 4.0"]


@pytest.mark.parametrize(
    ("sentence", "start"),
    [
        ("Dana/B-PER lives/O here/O", "en"),
        ("Иван/B-PER живёт/O здесь/O", "xx"),
        ("Juma/B-PER anaishi/O katika/O mji/O huu/O", "xx"),  # Swahili, which it never saw
        ("გიორგი/B-PER აქ/O ცხოვრობს/O", "xx"),  # Georgian, which its subwords can spell
        ("አበበ/B-PER እዚህ/O ይኖራል/O", None),  # Amharic, which they cannot
        (" ".join(f"{each}/O" for each in "私はここに住んでいます") + " 林/B-PER", "jk"),
        (" ".join(f"{each}/O" for each in "住在这里的是我们的朋友") + " 林/B-PER", "zh"),
    ],
)
def test_training_starts_from_the_bundled_model_that_can_read_the_data(conll, sentence, start):
    data = read_data([conll(sentence)], None, nerkit.ReadOptions(), 1, lambda event: None)
    assert starting_folder(None, data, lambda event: None) == (start and BUNDLED[start].folder)


@pytest.mark.parametrize("token_loss", [0.0, 1.0])
def test_a_label_is_added_without_forgetting_the_others(sample, conll, tmp_path, token_loss):
    english, files = tmp_path / "english", (sample / "en-train.conll", sample / "en-dev.conll")
    nerkit.train(files[0], english, files[1], start="scratch", epochs=25, token_loss=token_loss)
    verbs, drugs = ["took", "needs", "bought"], ["Zorbex", "Calmol", "Lunexa", "Vitrix", "Dozan"]
    path = conll(
        *(f"{who}/O {verb}/O {drug}/B-DRUG" for who in ("Dana", "Al") for verb in verbs for drug in drugs)
    )
    remarks = []
    nerkit.train(path, tmp_path / "m", start=english, keep_labels=True, tell=remarks.append)
    assert names(tmp_path / "m", "Dana took Zorbex") == [("Dana", "PER"), ("Zorbex", "DRUG")]
    assert names(tmp_path / "m", "Dana Reyes lives in Oslo.") == [("Dana Reyes", "PER"), ("Oslo", "LOC")]
    assert any("old labels" in str(remark) for remark in remarks)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": "en", "hidden": 9}, "hidden shapes the network"),
        ({"start": "scratch", "keep_labels": True}, "--keep-labels needs a model"),
        ({"lexicon": "words.txt"}, "--lexicon is for text that is read by character"),
        ({"device": "abacus"}, "cannot use the device"),
    ],
)
def test_options_that_cannot_work_are_refused_before_training(sample, tmp_path, arguments, message):
    with pytest.raises(NerkitError, match=message):
        nerkit.train(sample / "en-dev.conll", tmp_path / "m", **arguments)
    assert not (tmp_path / "m").exists()


def test_memory_is_kept_when_asked_for_on_data_without_documents(conll, tmp_path):
    path = conll(*["in/O Oslo/B-LOC"] * 5)
    for asked in ({}, {"memory": True}):
        nerkit.train(path, tmp_path / "m", start="scratch", epochs=1, **asked)
        assert nerkit.load(tmp_path / "m").source.model.settings.memory == bool(asked)
