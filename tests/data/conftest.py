import pytest


@pytest.fixture(autouse=True)
def _shared_cache(tmp_path_factory, monkeypatch):
    """One cache for the whole run, in place of the user's own."""
    monkeypatch.setenv("MVSUB_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shared-cache"))


@pytest.fixture
def cache_folder(_shared_cache, tmp_path_factory, monkeypatch):
    """An empty cache for this test alone."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MVSUB_CACHE_DIR", str(folder))
    return folder
