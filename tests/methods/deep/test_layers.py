import pytest
import torch
from torch.nn import functional as F

from mvsub.methods.deep.layers import Dropout, linear, mlp


@pytest.mark.parametrize("has_bias", [True, False])
@pytest.mark.parametrize("transposed", [True, False])
def test_a_large_product_has_the_usual_values_and_gradients(has_bias, transposed):
    torch.manual_seed(0)
    x, weight = torch.randn(9, 300), torch.randn(200, 300)
    if transposed:
        x, weight = x.T.contiguous().T, weight.T.contiguous().T
    inputs = [it.requires_grad_() for it in [x, weight, torch.randn(200)][: 2 + has_bias]]

    def results(function):
        output = function(*inputs)
        return output, *torch.autograd.grad(output.sin().sum(), inputs)

    torch.testing.assert_close(results(linear), results(F.linear), rtol=1e-3, atol=1e-3)


def test_dropout_drops_its_share_in_training_alone_and_keeps_the_mean():
    torch.manual_seed(0)
    x, dropout = torch.ones(300, 300), Dropout(0.2)
    assert dropout(x).unique().tolist() == [0, 1.25]
    assert dropout(x).mean().item() == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(x), x)


def test_only_hidden_layers_get_normalisation_relu_and_dropout():
    names = [type(it).__name__ for it in mlp([5, 4, 3, 2], batch_norm=True, dropout=[0.2])]
    hidden = ["Linear", "BatchNorm1d", "ReLU"]
    assert names == [*hidden, "Dropout", *hidden, "Linear"]
