import pytest

import model_fixtures
from mvsub.model.classes import Classes, held_classes, stable_name

CURE = "Run `python scripts/model_fixtures.py`, and commit what it writes."


@pytest.mark.skipif(not model_fixtures.folder().exists(), reason="this format has no fixtures")
@pytest.mark.parametrize("cls", model_fixtures.estimators(), ids=lambda cls: cls.__name__)
def test_an_estimator_and_what_it_holds_have_stable_names_and_a_fixture(cls, tmp_path):
    lacking = model_fixtures.lacking(cls, tmp_path)
    assert not lacking, f"No saved {cls.__name__} has {', '.join(sorted(lacking))}. {CURE}"


def test_no_fixture_of_this_format_names_a_module():
    names = set().union(*map(model_fixtures.class_names, model_fixtures.folder().glob("*.mvsub")))
    assert [name for name in names if ":" in name] == []


@pytest.mark.parametrize("name", held_classes())
def test_a_stable_name_leads_to_its_class_and_back(name):
    assert stable_name(Classes().find(name)) == name
