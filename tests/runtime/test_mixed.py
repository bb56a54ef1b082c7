"""With no model named, each text and each stretch in another script goes to the model that reads it."""

import io
import pickle
import random
import subprocess
import sys
import warnings

import pytest

import nerkit
from nerkit.documents import Document, Sentence, sentences_of
from nerkit.errors import UnreadScriptWarning
from nerkit.runtime import parts

THAI = "นายกรัฐมนตรีเดินทางไปเชียงใหม่"
PIECES = [
    *[
        "Anna Berg flew to London.",
        "in",
        "Tom Reed",
        "王伟在北京工作。",
        "北京",
        "Иван Петров живёт в Москве.",
    ],
    *[
        "田中さんは東京に住んでいる。",
        "김민수는 서울에 산다.",
        "Google의",
        "Sie wohnt seit Jahren in Köln.",
        THAI,
    ],
    *["(", "&amp;", "😀", "é", "3.", "。"],
]


def names(text, **options):
    return {entity.text: entity.label for entity in nerkit.load(**options)(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We met 王伟 in 北京 last week.", {"王伟": "PER", "北京": "LOC"}),
        ("We met Иван Петров in Oslo last week.", {"Иван Петров": "PER", "Oslo": "LOC"}),
        ("Please ask Anna Berg in London. 请尽快回复这封邮件，谢谢。", {"Anna Berg": "PER", "London": "LOC"}),
        ("Thanks, Tom Reed 谢谢大家", {"Tom Reed": "PER"}),
        (
            "Tom Reed works at Microsoft in Seattle. 汤姆在西雅图的微软工作。",
            {
                "Tom Reed": "PER",
                "Microsoft": "ORG",
                "Seattle": "LOC",
                "汤姆": "PER",
                "西雅图": "LOC",
                "微软": "ORG",
            },
        ),
        (
            "Иван Петров уже много лет живёт и работает в Москве. He speaks French with his wife.",
            {"Иван Петров": "PER", "Москве": "LOC", "French": "MISC"},
        ),
    ],
)
def test_names_are_found_in_every_script_of_a_text(text, expected):
    assert names(text) == expected


def test_given_tokens_are_read_by_the_model_of_their_script():
    document = Document(
        [Sentence(["We", "met", "王伟", "in", "Oslo", "last", "week", "."]), Sentence(list("他住在北京。"))]
    )
    found = [[span[:3] for span in each.spans] for each in sentences_of(nerkit.load().predict([document]))]
    assert found == [[(2, 3, "PER"), (4, 5, "LOC")], [(3, 5, "LOC")]]


def test_a_rule_may_span_scripts_and_match_in_one_that_no_model_reads(tmp_path):
    (rules := tmp_path / "rules.tsv").write_text("Project 长城\tCODE\nเชียงใหม่\tCITY\n", "utf-8")
    with pytest.warns(UnreadScriptWarning):
        found = names(f"We sent Project 长城 to 北京 and then on to {THAI}", rules=rules)
    assert found == {"Project 长城": "CODE", "北京": "LOC", "เชียงใหม่": "CITY"}


@pytest.mark.filterwarnings("ignore::nerkit.errors.UnreadScriptWarning")
def test_any_mixture_keeps_every_character_once_and_does_not_depend_on_its_batch():
    rng, tagger = random.Random(0), nerkit.load()
    texts = [rng.choice(["", " ", "\n"]).join(rng.choices(PIECES, k=rng.randrange(6))) for _ in range(150)]
    for text, document in zip(texts, tagger.analyse(texts, scores=False), strict=True):
        assert "".join(t for each in document.sentences for t in each.tokens if t != " ") == "".join(
            text.split()
        )
        assert tagger.analyse([text], scores=False) == [document]


def test_a_text_of_several_parts_keeps_its_other_scripts():
    line = "Anna Berg flew to London on the first of May. 王伟在北京工作。\n"
    copies = 2 * parts.PART_CHARACTERS // len(line)
    found = [entity.text for entity in nerkit.load()(line * copies)]
    assert found == ["Anna Berg", "London", "王伟", "北京"] * copies


@pytest.mark.parametrize("text", [THAI, "შოთა რუსთაველი თბილისში დაიბადა", "রবীন্দ্রনাথ ঠাকুর কলকাতায়"])
def test_a_script_that_no_model_reads_has_no_entities_and_a_warning(text):
    with pytest.warns(UnreadScriptWarning, match="no bundled model reads the .* script"):
        assert names(text) == {}


def test_the_command_says_so_in_one_line(run_nerkit):
    result = run_nerkit("tag", "--format", "pretty", stdin=f"{THAI}\nWe met in Oslo.\n" * 3)
    assert (result.returncode, result.stdout) == (0, f"{THAI}\nWe met in [Oslo|LOC].\n" * 3)
    (line,) = result.stderr.splitlines()
    assert "Thai" in line


def test_symbols_and_faces_are_no_script():
    with warnings.catch_warnings(action="error"):
        assert names("The 𝐁𝐄𝐒𝐓 day in Oslo ಠ_ಠ at 5 µm, nº 3").keys() >= {"Oslo"}


def test_english_loads_no_other_model():
    program = (
        "import nerkit; t = nerkit.load(); t('Zoë paid €5 for α-tocopherol in Oslo.'); print(*t._bundled)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert printed.count("Bundled") == 1


def test_only_the_labels_that_are_asked_for_come_out(tmp_path):
    assert names("Anna Berg flew to London.", labels=["LOC"]) == {"London": "LOC"}
    with pytest.raises(nerkit.NerkitError, match="no label CITY"):
        nerkit.load(labels=["CITY"])
    (path := tmp_path / "chat.txt").write_text("Anna Berg flew to London.")
    with pytest.raises(nerkit.NerkitError, match="--labels"):
        nerkit.tag(nerkit.load(labels=["LOC"]), path, io.BytesIO(), format="redacted")


def test_a_pickled_tagger_chooses_as_the_first_does():
    texts, tagger = (
        ["Zoë met Anna Berg and 王伟 in Oslo.", "Sie wohnt mit Jürgen in Köln.", "他住在北京。"],
        nerkit.load(),
    )
    expected = tagger.analyse(texts)
    assert pickle.loads(pickle.dumps(tagger)).analyse(texts) == expected
