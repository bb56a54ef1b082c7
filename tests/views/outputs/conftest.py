import io

import pytest

import nerkit

TAGGER = nerkit.load(threads=2)


@pytest.fixture
def tagged(tmp_path, monkeypatch):
    """Write `files`, by name, and give what `nerkit.tag` makes of them. Notices go to `.notices`."""
    monkeypatch.chdir(tmp_path)

    def run(files, format, paths=None, tagger=TAGGER, **settings):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        output, run.notices = io.BytesIO(), []
        nerkit.tag(tagger, paths or list(files), output, format=format, notify=run.notices.append, **settings)
        return output.getvalue().decode()

    return run
