"""The README and the manual do what they show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("nerkit/models/*/README.md"))]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def run(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")

    def in_a_copy(*command):
        environment = os.environ | {"PATH": PATH}
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return result.stdout

    return in_a_copy


@pytest.mark.skipif(not shutil.which("sh"), reason="the commands are written for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=name)
def test_commands_print_what_is_shown_apart_from_decimals(page, run):
    for command, shown in re.findall(
        r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    ):
        printed = run("sh", "-c", command)
        if shown:
            assert re.sub(r"\d+\.\d+", "", printed).split() == re.sub(r"\d+\.\d+", "", shown).split()


def test_the_python_example_runs(run):
    (program,) = blocks(ROOT / "docs/commands.md", "python")
    assert run(sys.executable, "-X", "utf8", "-c", program).startswith("0 11 PER Marie Curie")


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
