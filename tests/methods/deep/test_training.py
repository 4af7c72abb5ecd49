import logging

import numpy as np
import pytest
import torch
from threadpoolctl import threadpool_limits

from mvsub import Trainer
from mvsub.methods.deep.minibatches import ScaledViews, fit_scaling
from mvsub.methods.deep.training import choose_device, torch_state
from mvsub.views.checking import check_views

CPU = torch.device("cpu")


@pytest.fixture
def trainer():
    """For 11 samples, and a network that is one weight of 0."""
    X = np.arange(11.0)[:, None]
    data = ScaledViews(check_views([X]), [fit_scaling(X, "none")], CPU)
    nets = torch.nn.ParameterList([torch.zeros(())])
    return Trainer("Mine", nets, data, np.random.RandomState(0), 3, lambda epoch: None)


def run(trainer, epochs, loss, batch_size=11, **options):
    trainer.run(epochs, loss, torch.optim.SGD(trainer.nets.parameters(), 1), batch_size, **options)


@pytest.mark.parametrize(
    ("batch_size", "options", "sizes"),
    [
        (4, {}, [4, 4, 3]),
        (4, {"smallest_batch": 0.75}, [4, 4, 3]),
        (4, {"smallest_batch": 1}, [4, 4]),
        (5, {}, [5, 5]),
        (256, {"smallest_batch": 1}, [11]),
        (256, {"samples": np.arange(11) < 6}, [6]),
    ],
)
def test_an_epoch_takes_each_sample_once_in_a_new_order(trainer, batch_size, options, sizes):
    seen = []

    def loss(nets, batch, epoch):
        assert batch.views[0][:, 0].tolist() == batch.rows.tolist()
        seen.append(batch.rows.tolist())
        return nets[0] * 1

    run(trainer, 2, loss, batch_size, **options)
    assert list(map(len, seen)) == 2 * sizes
    assert len(set(np.concatenate(seen[: len(sizes)]))) == sum(sizes)
    assert seen[0] != seen[len(sizes)]


def test_the_schedule_scales_the_first_rate_step_by_step(trainer):
    run(trainer, 2, lambda nets, *_: nets[0] * 1, batch_size=6, schedule=lambda epoch: epoch)
    assert trainer.nets[0].item() == -(0 + 0.5 + 1 + 1.5)


def test_the_history_and_the_progress_go_on_through_the_phases(trainer, caplog):
    with caplog.at_level(logging.INFO, "mvsub.progress"):
        run(trainer, 2, lambda nets, *_: {"a": nets[0] + 5})
        run(trainer, 1, lambda nets, _, epoch: {"b": nets[0] + 9, "c": torch.tensor(epoch)})
    assert trainer.history == {"loss": [5, 4, 9], "a": [5, 4, 0], "b": [0, 0, 7], "c": [0, 0, 2]}
    assert caplog.messages[1:] == ["epoch 2/3, loss 4", "epoch 3/3, loss 9"]


def test_a_term_called_loss_is_the_whole_and_the_others_are_only_recorded(trainer):
    run(trainer, 2, lambda nets, *_: {"loss": nets[0] + 5, "part": 3 * nets[0], "count": 7})
    assert trainer.history == {"loss": [5, 4], "part": [0, -3], "count": [7, 7]}


def test_the_networks_are_in_training_mode_during_a_run_alone(trainer):
    run(trainer, 2, lambda nets, *_: {"loss": nets[0] * 1, "training": nets.training})
    assert (trainer.history["training"], trainer.nets.training) == ([1, 1], False)


def test_a_loss_that_is_not_finite_ends_the_fit(trainer):
    with pytest.raises(FloatingPointError, match=r"Mine .* epoch 2\. .* learning_rate"):
        run(trainer, 3, lambda nets, _, epoch: nets[0] / (1 - epoch))


def test_pytorch_follows_the_limit_on_threads_and_gets_its_state_back():
    def state():
        denormal = (torch.tensor(1e-38) / 4).item()
        return torch.get_rng_state().tolist(), torch.get_num_threads(), denormal

    with threadpool_limits(2):
        torch.set_num_threads(2)
        before = state()
        with threadpool_limits(1, "blas"), torch_state(5, CPU):
            assert torch.get_num_threads() == 1
            assert torch.equal(
                torch.rand(3), torch.rand(3, generator=torch.Generator().manual_seed(5))
            )
        assert state() == before
    torch.set_num_threads(1)


def test_a_library_that_does_not_tell_its_threads_sets_no_limit(monkeypatch):
    pools = [{"num_threads": count} for count in (None, 0, -1, 2)]
    monkeypatch.setattr("mvsub.methods.deep.training.threadpool_info", lambda: pools)
    with torch_state(0, CPU):
        assert torch.get_num_threads() == 2


def test_without_a_gpu_auto_is_the_cpu_and_cuda_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto") == CPU
    with pytest.raises(ValueError, match=r"finds no GPU\. Set device"):
        choose_device("cuda")
