"""Experiments and estimators for multi-view subspace learning.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that the commands
start without waiting for scikit-learn.
"""

import time
from importlib.util import find_spec

import lazy_loader

# A file of mvsub that is newer than this may differ from the code that this process holds.
_IMPORT_TIME = time.time()

__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Without PyTorch these raise an error with the install command, so `import *` and `help` skip them.
_DEEP_METHODS = {"CorreGen", "DCP", "DIVIDE", "DVIMC", "MFLVC", "VITAL"}
_DEEP = _DEEP_METHODS | {"DeepClusterer", "Minibatch", "Trainer"}
if find_spec("torch") is None:
    __all__ = [name for name in __all__ if name not in _DEEP]


def __dir__() -> list[str]:
    return list(__all__)
