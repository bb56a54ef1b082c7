import html
import json
import os
import re
import shutil
import subprocess

import pytest

from nerkit.api.evaluate import evaluate
from nerkit.views import report
from nerkit.views.charts import learning_curve
from nerkit.views.report import report_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync --dump-dom"
MARKUP = "\n<img/src=x> B-</option><i> O\n</script><script>document.title='run'</script> O O\n"

# Uses the menus and the button, and leaves the places of the sentences on show at each step in the page.
VISITOR = """<script>
const seen = [];
function look() {
  const shown = [...document.querySelectorAll("article")].filter((article) => article.offsetHeight);
  seen.push(shown.map((article) => Number(article.querySelector("span").innerText.split(":")[1])));
}
function choose(id, text) {
  const menu = document.getElementById(id);
  menu.value = [...menu.options].find((option) => option.text === text).value;
  menu.dispatchEvent(new Event("change"));
  look();
}
look();
choose("label", "LOC");
choose("kind", "missed");
choose("kind", "wrong boundary");
choose("kind", "correct");
document.getElementById("more").click();
look();
document.body.dataset.seen = JSON.stringify([seen, document.title]);
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")
def test_the_filters_work_in_a_browser(evaluated, tmp_path):
    page = tmp_path / "report.html"
    page.write_text(report_page(evaluated(MARKUP + "\nOslo B-LOC B-LOC\n" * 150)) + VISITOR, "utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen, title = json.loads(html.unescape(re.search('data-seen="([^"]*)"', dom)[1]))
    assert seen[:4] == [[1, 4, 7, 12], [1, 7], [7], []]
    assert [len(lines) for lines in seen[4:]] == [100, 150]
    assert title == "predictions on both.txt"


def test_markup_in_tokens_and_labels_stays_text(evaluated):
    def elements(more):
        return set(re.findall(r"<(\w+)", report_page(evaluated(more))))

    assert elements(MARKUP) == elements("")
    assert report_page(evaluated(MARKUP)).count("<script") == 1


def test_the_page_fetches_nothing(evaluated):
    assert not re.search(r"https?:|src=|href=|url\(|@import", report_page(evaluated()))


def test_gold_stands_above_the_prediction(evaluated):
    first = re.search("<article.*?</article>", report_page(evaluated()))[0]
    words = " ".join(re.sub("<[^>]*>", " ", first).split())
    assert words == "wrong label both.txt:1 gold Jordan PER scored predicted Jordan LOC scored"


def test_a_full_page_keeps_the_mistakes_and_says_what_it_leaves_out(evaluated, monkeypatch):
    monkeypatch.setattr(report, "MOST_MATCHES", 4)
    page = report_page(evaluated("\nOslo B-LOC B-LOC\n" * 10 + "\nLast B-PER O\n"))
    assert (page.count("<article"), "correct:" in page) == (4, False)
    assert "holds 4 of 15 sentences" in page


@pytest.mark.parametrize("scores", [[0], [1], [0.5, 0.5], [0.1, 0.93, 0.9], [0.951] * 150 + [0.953]])
def test_the_learning_curve_keeps_every_epoch_inside_its_frame(scores):
    history = [{"epoch": epoch, "dev": dev, "loss": 1.0} for epoch, dev in enumerate(scores, 1)]
    points = re.findall(r'cx="(.*?)" cy="(.*?)"', learning_curve(history, "F1"))
    assert len(points) == len(scores)
    assert all(48 <= float(x) <= 426 and 12 <= float(y) <= 182 for x, y in points)


def test_only_the_wrong_parts_of_speech_are_highlighted(tmp_path):
    (tmp_path / "pos").write_text("They PRON PRON\ncan AUX AUX\nfish VERB NOUN\n\nNo INTJ INTJ\n")
    (article,) = re.findall("<article.*?</article>", report_page(evaluate(tmp_path / "pos")))
    assert re.findall("<small>(.*?)</small>", article) == ["VERB", "NOUN"]
