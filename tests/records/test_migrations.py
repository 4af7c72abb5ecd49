import json
from datetime import timedelta
from pathlib import Path

import pytest

from mvsub.records.record import FORMAT_VERSION, cell_id
from mvsub.records.staleness import current
from mvsub.records.store import parse_record

FIXTURES = Path(__file__).parents[1] / "formats"
VERSIONS = range(1, FORMAT_VERSION + 1)


def stored(version):
    return json.loads((FIXTURES / f"record-v{version}.json").read_text())


@pytest.mark.parametrize("version", VERSIONS)
def test_every_format_opens_whole_under_its_own_cell(version):
    fields = stored(version)
    record = parse_record(stored(version), FIXTURES)
    opened = json.loads(record.model_dump_json())
    assert opened["version"] == FORMAT_VERSION
    for name in fields.keys() - {"version", "config"}:
        assert opened[name] == fields[name]
    for key, value in fields["config"].items():
        if isinstance(value, dict):
            assert (opened["config"][key] | {"_target_": ""}).items() >= (
                value | {"_target_": ""}
            ).items()
        else:
            assert opened["config"][key] == value
    assert record.cell == cell_id(fields["config"], record.data_checksum, record.code_checksum)


def test_an_old_record_names_public_classes():
    config = parse_record(stored(1), FIXTURES).config
    assert config["method"]["_target_"] == "mvsub.SMCC"
    assert config["tune"]["_target_"] == "mvsub.GridSearch"


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("lost", ["scores", "config", "titles", "history", "version"])
def test_a_migration_does_not_hide_damage(version, lost):
    fields = stored(version)
    del fields[lost]
    assert parse_record(fields, FIXTURES) is None


def test_an_earlier_algorithm_of_the_same_name_is_titled_apart_until_it_is_run_again():
    def auto(**parameters):
        fields = stored(1)
        method = {"name": "auto_classify", "_target_": "mvsub.old.AutoClassifier", **parameters}
        fields["config"]["method"], fields["titles"]["method"] = method, "Auto"
        return parse_record(fields, FIXTURES)

    first, rerun = auto(), auto(fuse_ranks=True)
    rerun = rerun.model_copy(update={"finished": first.finished + timedelta(hours=1)})
    assert current([first, rerun]) == [rerun]
    elsewhere = rerun.model_copy(update={"config": rerun.config | {"seed": 99}})
    old, new = current([first, elsewhere])
    assert (old.titles["method"], new.titles["method"]) == ("Auto (first design)", "Auto")
    assert old.config == first.config
