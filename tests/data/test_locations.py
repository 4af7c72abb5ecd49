from pathlib import Path

from mvsub.data import locations


def test_the_environment_names_the_data_folder(monkeypatch):
    monkeypatch.setenv("MVSUB_DATA_DIR", "~/数据 (a, b)")
    assert locations.default_data_dir() == Path.home() / "数据 (a, b)"


def test_data_is_in_a_checkout_and_otherwise_in_the_cache(tmp_path, monkeypatch, cache_folder):
    monkeypatch.delenv("MVSUB_DATA_DIR", raising=False)
    monkeypatch.setattr(locations, "_PROJECT_ROOT", tmp_path)
    (tmp_path / "pyproject.toml").touch()  # another project's, with mvsub installed below it
    assert locations.default_data_dir() == cache_folder / "data"
    (tmp_path / "src/mvsub").mkdir(parents=True)
    assert locations.default_data_dir() == tmp_path / "data"


def test_a_given_folder_is_made_absolute():
    assert locations.resolve_data_dir("sets") == Path.cwd() / "sets"
    assert locations.resolve_data_dir("~/sets") == Path.home() / "sets"
