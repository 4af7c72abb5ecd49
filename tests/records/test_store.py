import json
from datetime import timedelta
from pathlib import Path

import pytest

from mvsub.records.record import FORMAT_VERSION, Failure, Record
from mvsub.records.store import NewerFormatError, RecordStore, current

FIXTURES = Path(__file__).parents[1] / "formats"
FAILURE = Failure(message="broken", traceback="")


@pytest.fixture
def record():
    return Record.model_validate_json((FIXTURES / "record-v1.json").read_bytes())


def later(record, **changes):
    return record.model_copy(update={"finished": record.finished + timedelta(hours=1)} | changes)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_opens_whole(version):
    text = (FIXTURES / f"record-v{version}.json").read_text()
    opened = json.loads(Record.model_validate_json(text).model_dump_json())
    assert opened | json.loads(text) == opened


def test_no_prefix_of_a_record_is_read_as_whole(tmp_path, record):
    store = RecordStore(tmp_path)
    store.put(record)
    assert store.read_all() == ([record], [])
    (path,) = store.paths()
    content = path.read_bytes()
    for length in [*range(0, len(content), 97), len(content) - 1]:
        path.write_bytes(content[:length])
        assert store.read_all() == ([], [path])


def test_a_later_format_asks_for_an_upgrade_and_is_not_overwritten(tmp_path, record):
    store = RecordStore(tmp_path)
    store.put(record)
    store.paths()[0].write_text(json.dumps({"version": FORMAT_VERSION + 1}))
    with pytest.raises(NewerFormatError, match="Upgrade mvsub"):
        store.has_result(record.cell, record.repeat)


def test_a_failure_never_replaces_a_success(tmp_path, record):
    store = RecordStore(tmp_path)
    store.put(record)
    store.put(later(record, failure=FAILURE))
    assert store.get(record.cell, record.repeat) == record
    assert current([record, later(record, failure=FAILURE)]) == [record]


def test_versions_of_the_code_are_never_mixed(record):
    old = [record.model_copy(update={"repeat": repeat}) for repeat in range(3)]
    new = later(old[0], code_checksum="other")
    assert current([new, *old]) == [new]
    assert current([new, *old], in_use={record.cell}) == old


def with_method(record, changed=(), without=(), **parameters):
    method = {k: v for k, v in record.config["method"].items() if k not in without} | parameters
    config = record.config | {"method": method}
    return later(record, config=config, code_checksum="new", changed=[*record.changed, *changed])


@pytest.mark.parametrize(
    "change", [{"gamma": 2}, {"without": ["tol"]}, {"_target_": "mvsub.elsewhere.SMCC"}]
)
def test_a_changed_signature_does_not_make_a_second_method(record, change):
    new = with_method(record, **change)
    assert current([record, new]) == [new]


def test_a_new_parameter_that_was_set_makes_another_setting(record):
    varied = with_method(record, ["method.gamma"], gamma=3)
    assert current([record, varied]) == [record, varied]
    plain = with_method(record, gamma=2)
    assert current([record, plain, later(varied)]) == [plain, later(varied)]


def test_an_old_record_that_was_not_run_again_poses_the_same_problem(record):
    dataset = record.config["dataset"] | {"kinds": None}
    other = {"dataset": dataset, "method": {"name": "amgl"}, "order": "shuffled"}
    old, new = current([record, later(record, config=record.config | other)])
    assert old.config | {"method": None} == new.config | {"method": None}
    assert (old.cell, old.config["method"]) == (record.cell, record.config["method"])


def test_a_record_that_was_reused_is_the_newest_again(record):
    replaced = later(record, data_checksum="other")
    restored = record.model_copy(update={"reused": later(replaced).finished})
    assert current([restored, replaced]) == [restored]


def test_a_redesigned_method_does_not_inherit_the_records_of_its_first_design(record):
    first = record.model_copy(
        update={
            "config": with_method(record, name="auto_classify").config,
            "titles": record.titles | {"method": "Auto"},
        }
    )
    rerun = with_method(first, fuse_ranks=True)
    assert current([first, rerun]) == [rerun]
    elsewhere = rerun.model_copy(update={"config": rerun.config | {"seed": 99}})
    old, new = current(current([first, elsewhere]))
    assert (old.titles["method"], new.titles["method"]) == ("Auto (first design)", "Auto")
    assert old.config == first.config
