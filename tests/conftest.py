import os
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

os.environ["MVSUB_OFFLINE"] = "1"
DATA_DIR = Path(os.environ.get("MVSUB_DATA_DIR", Path(__file__).parents[1] / "data")).resolve()
os.environ["MVSUB_DATA_DIR"] = str(DATA_DIR)  # Some tests change the working folder.
SAMPLES_DIR = Path(os.environ.get("MVSUB_SAMPLES_DIR", DATA_DIR.parent / "samples")).resolve()


@pytest.fixture(scope="session", autouse=True)
def _one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["MVSUB_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


def existing(path, variable):
    if not path.exists():
        pytest.skip(f"{path.name} is absent; set {variable} to a folder that has it")
    return path


@pytest.fixture(scope="session")
def data_dir_with():
    """`data_dir_with("hw")` is the data folder, or skips the test if that set is absent."""
    return lambda name: existing(DATA_DIR / name, "MVSUB_DATA_DIR").parent


@pytest.fixture(scope="session")
def sample_file():
    """`sample_file("mat/x.mat")` is a third-party sample file, or skips the test."""
    return lambda name: existing(SAMPLES_DIR / name, "MVSUB_SAMPLES_DIR")
