"""PyTorch is optional. Each test starts an interpreter, since this one may have imported it."""

import subprocess
import sys

import pytest

HIDE_TORCH = """
import sys
from importlib.machinery import PathFinder

class WithoutTorch(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name == "torch" else super().find_spec(name, path, target)

sys.meta_path[sys.meta_path.index(PathFinder)] = WithoutTorch
"""


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_importing_mvsub_does_not_import_pytorch(tmp_path):
    done = python("import sys, mvsub; print('torch' in sys.modules)", tmp_path)
    assert done.stdout == "False\n"


@pytest.mark.slow
def test_without_pytorch_all_else_imports_and_a_deep_method_gives_the_install_command(tmp_path):
    code = """
from mvsub import *
from mvsub.cli.run import main
sys.exit(main(["dataset=digits", "method=vital"]))
"""
    done = python(HIDE_TORCH + code, tmp_path)
    assert done.returncode != 0
    assert 'pip install ".[deep]"' in done.stderr
    assert "Traceback" not in done.stderr
    assert "_target_" not in done.stderr
