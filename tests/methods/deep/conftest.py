import pytest

from tiny_networks import NO_TORCH


class TorchModule(pytest.Module):
    def collect(self):
        pytest.importorskip("torch", reason=NO_TORCH)
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    """The modules of this folder import PyTorch, so they are skipped whole without it."""
    return TorchModule.from_parent(parent, path=module_path)
