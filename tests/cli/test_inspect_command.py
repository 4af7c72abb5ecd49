import argparse

import pytest

from mvsub.cli import inspect_command
from mvsub.data.errors import DataError


@pytest.fixture
def inspect(capsys):
    def run(*arguments):
        parser = argparse.ArgumentParser()
        inspect_command.add_arguments(parser)
        assert inspect_command.run(parser.parse_args(list(map(str, arguments)))) == 0
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "[bold]a.csv").write_text("id,p,q\ns1,1,2\ns2,3,4\ns3,5,6\ns4,7,8\n")
    (tmp_path / "b.csv").write_text("id,r,kind\ns1,1,[/red]\ns2,3,:cat:\ns4,1,\x1b[1m\n")
    return tmp_path


def test_paired_data_with_the_users_text_as_it_is(inspect, folder):
    lines = inspect(folder, "dataset.labels=kind")
    assert {
        "Samples: 4",
        "Views: 2",
        "Incomplete samples: 1 (25.0%)",
        "Missing rows over all views: 1 (12.5%)",
        "Classes: 3",
        r"Class sizes: \x1b[1m (1), :cat: (1), [/red] (1)",
        "Unlabelled samples: 1 (25.0%)",
        "[bold]a features 2 dense 0 (0.0%)",
        "b features 1 dense 1 (25.0%)",
    } <= set(lines)
    assert any("matched by id" in line for line in lines)


def test_keys_need_no_prefix(inspect, folder):
    assert {"Samples: 3", "Classes: none, as there are no labels"} <= {
        *inspect(folder, "views=[b]")
    }


def test_unpaired_data(inspect, tmp_path):
    (tmp_path / "t.csv").write_text("label,view,f\na,left,1\nb,left,2\na,right,4\n")
    lines = inspect(tmp_path / "t.csv")
    assert {"Features: 1", "left 2 2 0 (0.0%)", "right 1 1 1 (50.0%)"} <= set(lines)


@pytest.mark.parametrize(
    ("setting", "cause"), [("lables=y", "Did you mean labels"), ("data.mat", "not KEY=VALUE")]
)
def test_wrong_settings(inspect, folder, setting, cause):
    with pytest.raises(DataError, match=cause):
        inspect(folder, setting)
