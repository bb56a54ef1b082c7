import re
import subprocess
import sys

from nerkit.documents import Document, Sentence, Span
from nerkit.views.page import paragraph


def test_an_inner_entity_is_a_mark_inside_a_mark():
    sentence = Sentence(list("北京大学"), [Span(0, 4, "ORG", 0.876), Span(0, 2, "LOC")])
    plain = re.sub(r' style="[^"]*"', "", paragraph(Document([sentence])))
    assert (
        '<mark title="score 0.88"><mark>北京<small>LOC</small></mark>大学<small>ORG</small></mark>' in plain
    )


def test_markup_in_text_labels_and_ids_stays_text():
    page = paragraph(Document([Sentence(["<script>", "&amp;"], [Span(0, 1, '"><img>', None, "<b>")])]))
    assert set(re.findall(r"<(\w+)", page)) == {"p", "mark", "small"}
    assert "&lt;script&gt;" in page
    assert "&amp;amp;" in page


def test_a_blank_document_leaves_no_paragraph():
    assert paragraph(Document([], " \n")) == ""


def test_plain_tagging_waits_for_neither_the_templates_nor_the_tables():
    command = [sys.executable, "-X", "importtime", "-m", "nerkit", "tag", "--format", "pretty"]
    done = subprocess.run(command, input="We met in Oslo.", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"jinja2", "rich", "numpy"} == {"numpy"}
