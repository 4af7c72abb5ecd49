"""The training loop that all deep methods share, and the state of PyTorch that it runs in."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import torch
from threadpoolctl import threadpool_info
from torch import Tensor, nn

from mvsub.methods.deep.minibatches import Minibatch, ScaledViews
from mvsub.numerics.arrays import Mask
from mvsub.numerics.iteration import History

Device: TypeAlias = Literal["auto", "cpu", "cuda"]
# One number, or named terms. Those are added up, unless one of them is called "loss".
Loss: TypeAlias = Tensor | Mapping[str, Tensor]
# Of the networks, a minibatch and the number of finished epochs.
LossFunction: TypeAlias = Callable[[Any, Minibatch, int], Loss]

_progress = logging.getLogger("mvsub.progress")


@dataclass
class Trainer:
    """Trains a method's networks, in one call of `run` or in several, and counts the epochs.

    Attributes:
        name: The method's name, for messages.
        nets: Its networks, which are in evaluation mode outside `run`.
        data: All the samples of the fit.
        rng: Shuffles the samples. A method may draw from it too.
        total_epochs: The epochs of all the calls together.
        after_epoch: Is called with the number of finished epochs.
        epoch: The number of finished epochs.
        history: Each epoch's mean `loss` and the mean of each named term, which counts as 0 in
            the epochs whose loss lacks it.

    Examples:
        A subclass whose `_train` uses another optimiser:

        >>> from mvsub import DIVIDE
        >>> class WithSGD(DIVIDE):
        ...     def _train(self, nets, trainer):
        ...         optimiser = torch.optim.SGD(nets.parameters(), self.learning_rate)
        ...         trainer.run(self.epochs, self._loss, optimiser, self.batch_size)
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> len(WithSGD(n_clusters=3, epochs=2, hidden_width=16).fit(views).history_["loss"])
        2
    """

    name: str
    nets: Any
    data: ScaledViews
    rng: np.random.RandomState
    total_epochs: int
    after_epoch: Callable[[int], None]
    epoch: int = 0
    history: History = field(default_factory=dict)

    def run(
        self,
        epochs: int,
        loss: LossFunction,
        optimiser: torch.optim.Optimizer,
        batch_size: int,
        *,
        samples: Mask | None = None,
        smallest_batch: float = 0.0,
        schedule: Callable[[float], float] = lambda epoch: 1.0,
    ) -> None:
        """Take a step on each minibatch, for some epochs.

        Args:
            epochs: How often to go through the samples, each time in a new order.
            loss: Gives the loss for the networks, a minibatch and the number of finished epochs.
            optimiser: Updates the networks.
            batch_size: The samples in a minibatch, or all of them if there are fewer.
            samples: (n_samples,); which samples train. None is all.
            smallest_batch: The last minibatch is left out if it is below this share of
                `batch_size`, or is one sample, which batch normalisation cannot take.
            schedule: Gives the factor on the learning rate for the number of finished epochs,
                with the fraction of the current one.
        """
        rows = np.arange(self.data.views.n_samples) if samples is None else np.flatnonzero(samples)
        size = min(batch_size, len(rows))
        n_steps, left_over = divmod(len(rows), size)
        if left_over >= max(smallest_batch * size, 2):
            n_steps += 1
        for _ in range(epochs):
            self.nets.train()
            steps = []
            batches = self.data.shuffled(rows, size, self.rng)
            for step, batch in zip(range(n_steps), batches, strict=False):
                _scale_learning_rates(optimiser, schedule(self.epoch + step / n_steps))
                steps.append(_take_step(optimiser, loss(self.nets, batch, self.epoch)))
            self.nets.eval()
            self._finish_epoch(steps)

    def _finish_epoch(self, steps: list[dict[str, Tensor]]) -> None:
        means: defaultdict[str, float] = defaultdict(float)
        for terms in steps:
            for name, value in terms.items():
                means[name] += value.item() / len(steps)
        if not math.isfinite(means["loss"]):
            raise FloatingPointError(
                f"{self.name} met a non-finite loss in epoch {self.epoch + 1}. "
                "Scale the data, with scaling=zscore or minmax, or lower learning_rate."
            )
        for name in means:
            self.history.setdefault(name, [0.0] * self.epoch)
        for name, values in self.history.items():
            values.append(means[name])
        self.epoch += 1
        _progress.info("epoch %d/%d, loss %.4g", self.epoch, self.total_epochs, means["loss"])
        self.after_epoch(self.epoch)


def _take_step(optimiser: torch.optim.Optimizer, loss: Loss) -> dict[str, Tensor]:
    """Descend on the loss. Returns it and its terms, still on the device."""
    terms = {"loss": loss} if isinstance(loss, Tensor) else dict(loss)
    if "loss" not in terms:
        terms = {"loss": sum(terms.values(), start=torch.zeros(()))} | terms
    terms["loss"].backward()
    optimiser.step()
    optimiser.zero_grad()
    return {name: torch.as_tensor(value).detach() for name, value in terms.items()}


def _scale_learning_rates(optimiser: torch.optim.Optimizer, factor: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = factor * group.setdefault("initial_lr", group["lr"])


def adam(parameters: Iterable[nn.Parameter], rate: float, **options: Any) -> torch.optim.Adam:
    """Adam in its fused form, which updates each parameter in one pass."""
    return torch.optim.Adam(parameters, lr=rate, fused=True, **options)


def choose_device(device: Device) -> torch.device:
    """The device of that name; for "auto", a GPU if PyTorch finds one."""
    if device != "cpu" and torch.cuda.is_available():
        return torch.device("cuda", torch.cuda.current_device())
    if device == "cuda":
        raise ValueError(
            f"device is 'cuda', but PyTorch {torch.__version__} finds no GPU. Set device to "
            "'cpu' or 'auto', or install a build of PyTorch with CUDA."
        )
    return torch.device("cpu")


@contextmanager
def torch_state(seed: int, device: torch.device) -> Iterator[None]:
    """Seed PyTorch and set it up for a fit. Whatever this changes is put back afterwards."""
    threads, was_flushing = torch.get_num_threads(), _flushes_denormals()
    # The runner and threadpoolctl limit only the libraries that were loaded before PyTorch.
    counts = [pool["num_threads"] or 0 for pool in threadpool_info()]
    # SciPy's reader of Matrix Market files reports 0 for no limit.
    limit = min((count for count in counts if count > 0), default=threads)
    gpus = [device] if device.type == "cuda" else []
    with torch.random.fork_rng(devices=gpus):
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.cuda.manual_seed(seed)
        torch.set_num_threads(limit)
        # Adam's averages decay into the denormal numbers, on which a CPU can be very slow.
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(was_flushing)
            torch.set_num_threads(threads)


def _flushes_denormals() -> bool:
    """PyTorch can set this mode, but has no way to ask for it."""
    return bool(torch.tensor(torch.finfo(torch.float32).tiny, dtype=torch.float32) / 2 == 0)
