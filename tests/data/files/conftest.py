import pytest


@pytest.fixture
def folder(tmp_path):
    """`folder({name: text})` writes these files and gives their folder."""

    def save(files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return save
