from dataclasses import fields
from pathlib import Path

import pytest

from nerkit import NerkitError
from nerkit.config import Settings, choices


def test_a_file_outranks_the_preset_and_an_option_outranks_both(tmp_path):
    (tmp_path / "c.toml").write_text("\ufeffhidden = 7\r\nepochs = 3\r\ndropout = 0\r\n", "utf-8")
    settings = Settings(**choices("paper", tmp_path / "c.toml", {"epochs": 2, "seed": None}))
    assert (settings.filters, settings.hidden, settings.epochs, settings.dropout) == (30, 7, 2, 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hiden = 7", "no setting 'hiden'"),
        ("hidden = 0", "a whole number from 1"),
        ("hidden = 1.5", "a whole number"),
        ("crf = 'no'", "true or false"),
        ("dropout = nan", "a number from 0"),
        ("hidden = ", "line 1"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(tmp_path, line, message):
    (tmp_path / "c.toml").write_text(line + "\n")
    with pytest.raises(NerkitError, match=f"c.toml: .*{message}"):
        choices(None, tmp_path / "c.toml", {})


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parent.parent / "docs/training.md").read_text("utf-8")
    for setting in fields(Settings):
        assert f"| `{setting.name}` | {str(setting.default).lower()} | {setting.metadata['help']}" in manual
