import json
from datetime import timedelta
from pathlib import Path

import pytest

from mvsub.records.record import FORMAT_VERSION, Failure
from mvsub.records.staleness import current
from mvsub.records.store import NewerFormatError, RecordStore, read_record

FIXTURES = Path(__file__).parents[1] / "formats"
FAILURE = Failure(message="broken", traceback="")


@pytest.fixture
def record():
    return read_record(FIXTURES / "record-v1.json").model_copy(update={"stored_cell": None})


def later(record, **changes):
    return record.model_copy(update={"finished": record.finished + timedelta(hours=1)} | changes)


def test_a_record_that_lacks_any_field_or_group_is_damaged(tmp_path, record):
    store = RecordStore(tmp_path)
    store.put(record)
    (path,) = store.paths()
    whole = json.loads(path.read_text())

    def without(fields, key):
        return {name: value for name, value in fields.items() if name != key}

    config = whole["config"]
    damaged = [without(whole, key) for key in whole]
    damaged += [whole | {"config": without(config, key)} for key in config]
    damaged += [whole | {"config": config | {"mask": spec}} for spec in ({}, None)]
    for fields in [*damaged, whole | {"titles": {}}, whole | {"version": 0}, [], None, 3]:
        path.write_text(json.dumps(fields))
        assert store.read_all() == ([], [path])
    path.write_text(json.dumps(whole | {"config": config | {"method": {"name": "smcc"}}}))
    assert not store.has_result(record.cell, record.repeat)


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
    other = {"dataset": dataset, "method": {"name": "amgl"}}
    old, new = current([record, later(record, config=record.config | other)])
    assert old.config | {"method": None} == new.config | {"method": None}
    assert (old.cell, old.config["method"]) == (record.cell, record.config["method"])


def test_a_record_that_was_reused_is_the_newest_again(record):
    replaced = later(record, data_checksum="other")
    restored = record.model_copy(update={"reused": later(replaced).finished})
    assert current([restored, replaced]) == [restored]
