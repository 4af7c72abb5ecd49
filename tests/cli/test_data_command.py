import argparse
from unittest.mock import Mock

import pytest

from mvsub.cli import data_command
from mvsub.data import catalogue
from mvsub.data.errors import DataError


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MVSUB_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "80")


def mvsub_data(*words):
    parser = argparse.ArgumentParser()
    data_command.add_arguments(parser)
    return data_command.run(parser.parse_args(map(str, words)))


@pytest.mark.parametrize("action", [(), ("list",)])
def test_the_list_shows_what_is_present_and_paths_as_typed(tmp_path, capsys, action):
    folder = tmp_path / "[red]数据 :smile: (a, b)"
    (folder / "hw").mkdir(parents=True)
    (folder / "hw/handwritten.mat").touch()
    assert mvsub_data(*action, "--data-dir", folder) == 0
    shown = capsys.readouterr().out
    assert str(folder) in shown
    rows = {words[0]: words[1:] for words in map(str.split, shown.splitlines()) if words}
    assert rows["hw"] == ["HW", "paired", "2000", "10", "6", "present"]
    assert (rows["orl"][-1], rows["digit_poses"][-1]) == ("absent", "bundled")


def test_the_data_folder_may_stand_before_or_after_the_action(data_dir_with, monkeypatch, capsys):
    folder = data_dir_with("msrcv1")
    monkeypatch.setenv("MVSUB_DATA_DIR", "nowhere")
    assert mvsub_data("--data-dir", folder, "verify", "msrcv1") == 0
    assert mvsub_data("download", "msrcv1", "--data-dir", folder) == 0
    shown = capsys.readouterr().out
    assert shown.count("msrcv1: OK, 210 samples in 7 classes") == 2
    assert "Microsoft Research Cambridge" in shown


def test_verify_goes_through_every_set_before_failing(tmp_path, capsys):
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw/handwritten.mat").touch()
    with pytest.raises(DataError, match=r"handwritten\.mat is damaged.*\nORL is absent"):
        mvsub_data("verify", "hw", "digits", "orl", "--data-dir", tmp_path)
    assert "digits: OK" in capsys.readouterr().out


def test_only_download_fetches_and_only_once_every_name_is_known(tmp_path, monkeypatch):
    load = Mock(side_effect=DataError("fetching"))
    monkeypatch.setattr(catalogue.NamedSet, "load", load)
    with pytest.raises(DataError, match="mvsub data download hw"):
        mvsub_data("verify", "hw", "--data-dir", tmp_path)
    with pytest.raises(DataError, match="no data set 'typo'"):
        mvsub_data("download", "hw", "typo", "--data-dir", tmp_path)
    with pytest.raises(DataError, match="fetching"):
        mvsub_data("download", "hw", "--data-dir", tmp_path)
    load.assert_called_once_with(tmp_path)
