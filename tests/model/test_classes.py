"""Models saved by any release still open, and give the answers that they gave then."""

import json

import numpy as np
import pytest

import model_fixtures
import mvsub
from mvsub.model.classes import Classes, held_classes, stable_name
from mvsub.model.file import FORMAT_VERSION

CURE = "Run `python scripts/model_fixtures.py`, and commit what it writes."
FIXTURES = [
    path
    for version in range(1, FORMAT_VERSION + 1)
    for path in sorted(model_fixtures.folder(version).glob("*.mvsub"))
]


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_model_gives_the_answers_that_it_gave(path):
    found = model_fixtures.answers(mvsub.load_model(path))
    for name, expected in json.loads(path.with_suffix(".json").read_text()).items():
        np.testing.assert_allclose(found[name], expected, rtol=1e-4, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("cls", model_fixtures.estimators(), ids=lambda cls: cls.__name__)
def test_an_estimator_and_what_it_holds_have_stable_names_and_a_fixture(cls, tmp_path):
    lacking = model_fixtures.lacking(cls, tmp_path)
    assert not lacking, f"No saved {cls.__name__} has {', '.join(sorted(lacking))}. {CURE}"


def test_no_fixture_of_this_format_names_a_module():
    names = set().union(*map(model_fixtures.class_names, model_fixtures.folder().glob("*.mvsub")))
    assert [name for name in names if ":" in name] == []


def test_every_class_of_format_1_has_a_stable_name():
    paths = set().union(*map(model_fixtures.class_names, model_fixtures.folder(1).glob("*.mvsub")))
    assert len(paths) == 48
    assert [path for path in paths if not stable_name(Classes().find(path))] == []


@pytest.mark.parametrize("name", held_classes())
def test_a_stable_name_leads_to_its_class_and_back(name):
    assert stable_name(Classes().find(name)) == name
