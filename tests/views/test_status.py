import io

import pytest

import nerkit
from nerkit.views import status
from nerkit.views.status import Reached, StatusLine


def screen(written):
    """The lines that a terminal would show."""
    lines = []
    for line in written.split("\n"):
        shown = ""
        for part in line.split("\r"):
            shown = part + shown[len(part) :]
        lines.append(shown.rstrip())
    return lines


@pytest.mark.parametrize("is_shown", [True, False])
def test_only_a_long_run_shows_its_progress_and_it_leaves_nothing_behind(monkeypatch, is_shown):
    now, stream = 0, io.StringIO()
    monkeypatch.setattr(status.time, "monotonic", lambda: now)
    with StatusLine(stream, is_shown) as line:
        line.update(Reached(1, 9, 100))
        assert stream.getvalue() == ""
        now = 65
        line.update(Reached(2, 9, 3_500_000))
        assert screen(stream.getvalue()) == ["file 2 of 9, 3.5M characters in 1:05" * is_shown]
        line.notify("a\x1b notice")
        now = 70
        line.update(Reached(3, 9, 4_000_000))
    assert screen(stream.getvalue()) == ["a\\x1b notice", ""]


def test_tag_tells_how_far_it_has_come(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("Oslo\n")
    told = []
    nerkit.tag(nerkit.load(), tmp_path, io.BytesIO(), progress=told.append)
    assert told == [(1, 2, 4), (2, 2, 8)]
