"""A pretrained network's embedding of a picture. It needs the `dinov2` extra."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.data.download import is_offline
from mvsub.data.errors import DataError

MODEL = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"  # so that every fit and prediction agree
SIDE = 224
WIDTH = 384

_FILES = ("config.json", "model.safetensors")  # neither can hold code
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, as in its training


class Dinov2:
    """The class token of DINOv2 ViT-S/14. Pictures go one by one, so that none affects another."""

    def __init__(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise DataError(
                "The feature dinov2 needs PyTorch and Transformers. Install mvsub's extra, as in "
                "pip install '.[dinov2]' in its folder, or leave dinov2 out of dataset.features."
            )
        self._folder = _fetch(_FILES[0]).parent
        _fetch(_FILES[1])

    def __call__(self, picture: NDArray[np.float64]) -> NDArray[Any]:
        import torch

        channels = ((picture - _MEAN) / _DEVIATION).transpose(2, 0, 1).astype(np.float32)
        with torch.inference_mode():
            return self._network(torch.from_numpy(channels[None])).pooler_output[0].numpy()

    @cached_property
    def _network(self) -> Any:
        from transformers import Dinov2Model
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()  # It would draw over ours.
        return Dinov2Model.from_pretrained(self._folder, use_safetensors=True).eval()


def _fetch(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(found := try_to_load_from_cache(MODEL, name, revision=REVISION), str):
        return Path(found)
    by_hand = (
        f"Run `hf download {MODEL} --revision {REVISION}` where there is a network, and copy its "
        "HF_HOME here."
    )
    if is_offline():
        raise DataError(f"{MODEL} is absent, and MVSUB_OFFLINE forbids downloads. {by_hand}")
    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION))
    except Exception as error:  # the client's errors share no base class
        raise DataError(f"{MODEL} could not be downloaded ({error}). {by_hand}") from error
