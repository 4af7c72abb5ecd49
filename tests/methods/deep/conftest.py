import pytest

from commands import empty_folder, mvsub_run, write_mat  # noqa: F401
from tiny_networks import NO_TORCH


class TorchModule(pytest.Module):
    def collect(self):
        pytest.importorskip("torch", reason=NO_TORCH)
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    """The modules of this folder import PyTorch, so they are skipped whole without it."""
    return TorchModule.from_parent(parent, path=module_path)
