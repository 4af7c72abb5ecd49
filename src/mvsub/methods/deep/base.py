"""The base class of clustering methods that train neural networks."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np
import torch
from pydantic import Field
from sklearn.metrics import pairwise_distances_argmin
from torch import Tensor, nn

from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.deep.minibatches import Minibatch, ScaledViews, ScalingRule, fit_scaling
from mvsub.methods.deep.training import Device, Loss, Trainer, adam, choose_device, torch_state
from mvsub.methods.parameters import AUTO, Count, CountOrZero, Positive, Seed, estimator
from mvsub.numerics.arrays import Array, Indices, Mask
from mvsub.numerics.iteration import Stage, Trace
from mvsub.numerics.kmeans import best_kmeans
from mvsub.views.views import Views

BatchSize: TypeAlias = Annotated[int, Field(ge=2)]

_STAGES_WITH_EMBEDDING = 4


@estimator
class DeepClusterer(Clusterer):
    """Clusters paired views with PyTorch networks, which it trains, reads out and stores.

    A subclass writes three methods. `_build` makes the networks, `_loss` scores a minibatch, and
    `_embed` gives the vectors that k-means clusters after the last epoch. It may also replace
    `_train`, to train in several phases, and `_memberships`, to do without k-means.

    The same seed and number of threads give the same clusters on a CPU. PyTorch's own random
    state is left as it was.

    Args:
        n_clusters: The number of clusters, or "auto" to choose it.
        epochs: How often the training goes through the samples.
        batch_size: The samples in a minibatch.
        learning_rate: Adam's learning rate.
        scaling: Each feature gets mean 0 and variance 1 ("zscore") or the range 0 to 1 ("minmax")
            over the samples that have its view, or stays as it is ("none"). "if_extreme" is
            "minmax" for a view whose largest value is below 0.1 or above 100 in size, else "none".
        n_init: The starts of k-means.
        n_stages: At how many evenly spaced epochs, from 0 to the last, the clusters are kept in
            `stages_`. This does not change the result.
        device: "cpu", "cuda", or "auto" for a GPU if there is one.
        random_state: Seeds the weights, the minibatches and k-means.

    Attributes:
        embedding_: (n_samples, d); the vectors that `_embed` gave after the last epoch.
        history_: The mean `loss` of each epoch, and of each of its named terms.
        stages_: The clusters during training, as `Stage` objects. Four have an embedding.
        weights_: The state of the networks, as NumPy arrays by name.
        cluster_centers_: (n_clusters, d); the centres of k-means, or None if it was not used.
        device_: Where the fit ran, "cpu" or "cuda".

    Examples:
        >>> class Autoencoder(DeepClusterer):
        ...     def _build(self, widths, n_clusters):
        ...         return nn.Sequential(nn.Linear(sum(widths), 4), nn.Linear(4, sum(widths)))
        ...
        ...     def _loss(self, nets, batch, epoch):
        ...         x = torch.hstack(batch.views)
        ...         return (nets(x) - x).square().mean()
        ...
        ...     def _embed(self, nets, batch):
        ...         return nets[0](torch.hstack(batch.views))
        >>> X = np.random.default_rng(0).normal(size=(40, 6)) + np.repeat([[0], [9]], 20, axis=0)
        >>> method = Autoencoder(n_clusters=2, epochs=20, learning_rate=0.05, random_state=0)
        >>> np.bincount(method.fit_predict([X[:, :4], X[:, 4:]])).tolist()
        [20, 20]
    """

    step_name = "epoch"

    n_clusters: Count = AUTO
    epochs: Count = 100
    batch_size: BatchSize = 256
    learning_rate: Positive = 1e-3
    scaling: ScalingRule = "zscore"
    n_init: Count = 10
    n_stages: CountOrZero = 11
    device: Device = "auto"
    random_state: Seed = None

    def predict(self, Xs: Any, present: Any = None) -> Indices:
        """The cluster of each new sample. Each row's views are taken to be of one sample."""
        views = self._new_views(Xs, present)
        data = ScaledViews(views, self.scalings_, choose_device(self.device))
        assert self.n_clusters_ is not None
        with torch_state(0, data.device):
            nets = self._build(views.widths, self.n_clusters_)
            nets.load_state_dict({name: torch.tensor(it) for name, it in self.weights_.items()})
            nets.to(data.device).eval()
            if self.cluster_centers_ is None:
                return data.apply(partial(self._memberships, nets)).argmax(axis=1)
            embedding = data.apply(partial(self._embed, nets))
        return pairwise_distances_argmin(embedding, self.cluster_centers_)

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        """Of the weights, their gradients and Adam's two averages, which wide views make large."""
        with torch.device("meta"):  # Nothing is allocated there.
            parameters = self._build(widths, n_clusters=2).parameters()
        return sum(4 * it.nbytes for it in parameters if not nn.parameter.is_lazy(it))

    def _build(self, widths: Sequence[int], n_clusters: int) -> nn.Module:
        """All the networks as one module, untrained, for views with these numbers of features."""
        raise NotImplementedError(f"{type(self).__name__} must define _build(widths, n_clusters).")

    def _loss(self, nets: Any, batch: Minibatch, epoch: int) -> Loss:
        """The loss of a minibatch after `epoch` finished epochs, or a dict of its terms."""
        raise NotImplementedError(f"{type(self).__name__} must define _loss(nets, batch, epoch).")

    def _embed(self, nets: Any, batch: Minibatch) -> Tensor:
        """(B, d); a vector for each sample. The networks are in evaluation mode."""
        raise NotImplementedError(f"{type(self).__name__} must define _embed(nets, batch).")

    def _memberships(self, nets: Any, batch: Minibatch) -> Tensor:
        """(B, n_clusters); if a method defines this, each sample goes where it is largest."""
        raise NotImplementedError

    def _train(self, nets: Any, trainer: Trainer) -> None:
        """Train the networks for `_total_epochs()` epochs."""
        optimiser = adam(nets.parameters(), self.learning_rate)
        trainer.run(self.epochs, self._loss, optimiser, self.batch_size)

    def _total_epochs(self) -> int:
        """The epochs of all phases of the training."""
        return self.epochs

    def _realign(self, nets: Any, data: ScaledViews, rng: np.random.RandomState) -> ScaledViews:
        """The samples to cluster. A method for wrongly paired views pairs them anew here."""
        return data

    def _fit(self, views: Views, rng: np.random.RandomState) -> Indices:
        self.scalings_ = [
            fit_scaling(X[rows], self.scaling)
            for X, rows in zip(views.matrices, views.present.T, strict=True)
        ]
        data = ScaledViews(views, self.scalings_, choose_device(self.device))
        torch_seed, cluster_seed = rng.randint(2**31, size=2).tolist()
        last = self._total_epochs()
        staged, embedded = _stage_epochs(last, self.n_stages)
        self.stages_: list[Stage] = []

        def after_epoch(epoch: int) -> None:
            if epoch == last or epoch in staged:
                # A generator of its own, so that the stages have no effect on the result.
                self._read_out(nets, data, np.random.RandomState(cluster_seed))
            if epoch in staged:
                embedding = self.embedding_ if epoch in embedded else None
                self.stages_.append(Stage(epoch, self.labels_, embedding))

        with torch_state(torch_seed, data.device):
            nets = self._build(views.widths, self.n_clusters).to(data.device).eval()
            trainer = Trainer(type(self).__name__, nets, data, rng, last, after_epoch)
            after_epoch(0)
            self._train(nets, trainer)
        if trainer.epoch != last:
            raise RuntimeError(
                f"{type(self).__name__} trained for {trainer.epoch} epochs, but its "
                f"_total_epochs() is {last}. Let it return the sum of the epochs in _train."
            )
        self._keep_trace(Trace(trainer.history, last, "max_iter"))
        self.weights_ = {name: it.numpy(force=True) for name, it in nets.state_dict().items()}
        self.device_ = data.device.type
        return self.labels_

    def _read_out(self, nets: nn.Module, data: ScaledViews, rng: np.random.RandomState) -> None:
        """Set the embedding, the labels and the centres that the networks give at present."""
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            data = self._realign(nets, data, rng)
            self.embedding_: Array = data.apply(partial(self._embed, nets))
            if not np.isfinite(self.embedding_).all():
                raise FloatingPointError(
                    f"{type(self).__name__} gave a non-finite embedding. "
                    "Scale the data, with scaling=zscore or minmax, or lower learning_rate."
                )
            if type(self)._memberships is DeepClusterer._memberships:
                kmeans = best_kmeans(self.embedding_, self.n_clusters, rng, n_init=self.n_init)
                self.labels_ = kmeans.labels_.astype(np.intp)
                self.cluster_centers_: Array | None = kmeans.cluster_centers_
            else:
                self.labels_ = data.apply(partial(self._memberships, nets)).argmax(axis=1)
                self.cluster_centers_ = None

    def _complete_samples(self, views: Views) -> Mask:
        """The samples that have every view, for a method that needs one per cluster."""
        complete = np.asarray(views.present.all(axis=1))
        if complete.sum() < self.n_clusters:
            raise ValueError(
                f"{type(self).__name__} learns from the samples that have every view, and needs "
                f"{self.n_clusters}, but there are {complete.sum()}. Fill the missing views "
                "first, with impute=mean or mvsub.ViewImputer."
            )
        return complete


def _stage_epochs(last: int, n_stages: int) -> tuple[list[int], list[int]]:
    """The epochs that get a stage, and those of them that keep their embedding."""
    staged = _evenly_spaced(range(last + 1), n_stages)
    return staged, _evenly_spaced(staged, _STAGES_WITH_EMBEDDING)


def _evenly_spaced(values: Sequence[int], count: int) -> list[int]:
    """Up to `count` of the values. The last is always among them, and then the first."""
    places = np.linspace(len(values) - 1, 0, min(count, len(values)))
    return [values[round(place)] for place in places[::-1]]
