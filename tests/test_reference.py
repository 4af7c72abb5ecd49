"""The API reference has every public name, and its examples run."""

import doctest
import inspect
import re
import sys
from pathlib import Path

import pytest

import mvsub

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"


def test_every_public_name_is_on_one_page():
    exported = re.findall(r" as (\w+)$", Path(mvsub.__file__ + "i").read_text(), re.MULTILINE)
    pages = "".join(page.read_text() for page in REFERENCE.glob("*.md"))
    assert sorted(re.findall(r"^::: mvsub\.(\w+)$", pages, re.MULTILINE)) == sorted(exported)


@pytest.mark.slow
@pytest.mark.parametrize("name", mvsub.__all__)
def test_the_examples_of_a_public_name_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = getattr(mvsub, name)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for docstring in doctest.DocTestFinder().find(public, module=sys.modules[public.__module__]):
        runner.run(docstring)
    assert runner.failures == 0
    assert runner.tries or (inspect.isclass(public) and issubclass(public, Exception))
