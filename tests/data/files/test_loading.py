import inspect
from pathlib import Path

import pytest
from omegaconf import OmegaConf

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

ROOT = Path(__file__).parents[3]
DEFAULTS = {name: each.default for name, each in inspect.signature(load).parameters.items()}


def test_the_config_has_every_option_with_its_default():
    config = OmegaConf.to_container(OmegaConf.load(ROOT / "conf/dataset/file.yaml"))
    assert config == DEFAULTS | {"_target_": "mvsub.load", "path": "???"}


def test_the_page_explains_every_option():
    page = (ROOT / "docs/files.md").read_text(encoding="utf-8")
    assert [name for name in DEFAULTS if f"`{name}`" not in page.partition("## Keys")[2]] == []


def test_paths_work_as_typed(tmp_path, monkeypatch):
    folder = tmp_path / "我的 数据 [1], (copy)"
    folder.mkdir()
    (folder / "~a, b.csv").write_text("p,q\n1,2\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(folder)
    for path in (f"~/{folder.name}", folder, ".", "~a, b.csv"):
        assert load(path).view_names == ("~a, b",)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("absent.mat", {}, "no file or folder"),
        ("book.xls", {}, "save it as an Excel workbook"),
        ("t.csv", {"labels": "absent.csv"}, "no file or folder"),
        ("t.csv", {"orientation": "row"}, "dataset.orientation .*'rows' or 'columns'"),
        ("t.csv", {"encoding": "chinese-ish"}, "not an encoding"),
        ("t.csv", {"encoding": "hex"}, "not an encoding"),
        ("t.csv", {"max_gb": 0}, "dataset.max_gb should be greater"),
        ("t.csv", {"presence": "mask"}, "dataset.presence does not apply to tables"),
    ],
)
def test_wrong_arguments(tmp_path, name, options, cause):
    (tmp_path / "book.xls").touch()
    (tmp_path / "t.csv").write_text("p,q\n1,2\n")
    with pytest.raises(DataError, match=cause):
        load(tmp_path / name, **options)
