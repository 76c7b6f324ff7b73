"""spargo.torch.spmm beside the same product, written out densely for autograd."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import spargo
import torch
from spargo.torch import spmm

LAYOUTS = [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc, torch.sparse_bsr, torch.sparse_bsc]


def written_out(a, stored, x, reduce):
    terms, stored = a[:, :, None] * x, stored[:, :, None]
    if reduce in ("sum", "mean"):
        return (terms * stored).sum(1) / (stored.sum(1).clamp(min=1) if reduce == "mean" else 1)
    worst = -torch.inf if reduce == "amax" else torch.inf
    return getattr(terms.where(stored, worst), reduce)(1).where(stored.any(1), 0)


@pytest.mark.parametrize("reduce", ["sum", "mean", "amax", "amin"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_gradients_for_both_operands(layout, reduce):
    torch.manual_seed(0)
    stored = torch.tensor([[1, 0, 1], [0, 0, 0], [1, 1, 0]]).kron(torch.ones(2, 2)).bool()
    whole = (torch.randn(6, 6, dtype=torch.float64) * stored).requires_grad_()
    a = whole.detach().to_sparse(layout=layout, blocksize=(2, 2) if "_b" in str(layout) else None)
    x = torch.randn(3, 6, dtype=torch.float64).t().requires_grad_()
    weights = torch.randn(6, 3, dtype=torch.float64)
    ours, theirs = spmm(a.requires_grad_(), x, reduce), written_out(whole, stored, x, reduce)
    for_a, for_x = torch.autograd.grad(ours, (a, x), weights)
    assert for_a.layout == layout
    torch.testing.assert_close(
        (ours, for_a.to_dense(), for_x), (theirs, *torch.autograd.grad(theirs, (whole, x), weights))
    )


@pytest.mark.parametrize("reduce", ["sum", "mean", "max"])
def test_edge_weights_that_repeat(reduce):
    torch.manual_seed(0)
    indices = torch.tensor([[2, 0, 2, 0], [1, 0, 1, 2]])
    inputs = [
        torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in [(4,), (3, 2)]
    ]
    assert torch.autograd.gradcheck(
        lambda w, x: spmm(torch.sparse_coo_tensor(indices, w, (3, 3)), x, reduce), inputs
    )


def test_a_spargo_matrix_is_a_constant():
    x = torch.ones(2, requires_grad=True)
    spmm(spargo.tensor([[1.0, 2], [0, 4]]).to_sparse_csc(), x).sum().backward()
    assert x.grad.tolist() == [1, 6]


def test_the_module_comes_on_first_use():
    code = "import spargo; print(spargo.torch.spmm.__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "spmm\n"


def test_the_example_learns():
    example = runpy.run_path(str(Path(__file__).parents[2] / "apps/examples/gcn.py"))
    assert example["train"]() > 0.9


RING = spargo.Graph([(0, 1), (1, 2), (2, 0)])


def assign(x):
    spargo.zeros(3, 3)[:] = x


@pytest.mark.parametrize(
    "call",
    [
        lambda x: spargo.propagate(RING, x),
        lambda x: spargo.propagate(RING, x.detach(), method="appnp", restart=x[0, 0]),
        lambda x: spargo.aggregate(RING, x),
        lambda x: spargo.impute(RING, x),
        lambda x: spargo.correct_and_smooth(RING, x, [0, 1, 2]),
        lambda x: spargo.pagerank(RING, personalize=x[0]),
        lambda x: spargo.Propagator(RING) @ x,
        lambda x: spargo.attention(RING, x.detach(), x.detach(), x),
        lambda x: spargo.attention(RING, *[x.detach()] * 3, scale=x[0, 0]),
        lambda x: spargo.edge_softmax(x.to_sparse()),
        lambda x: spargo.Graph(x.to_sparse()),
        lambda x: spargo.Graph([0, 1, 2], [1, 2, 0], x[0]),
        lambda x: spargo.sparse_coo_tensor([[0, 1, 2]], x[0]),
        lambda x: RING.adjacency.float() @ x,
        lambda x: x * spargo.ones(3),
        assign,
    ],
)
def test_nothing_is_detached_silently(call):
    x = torch.full((3, 3), 1 / 3, requires_grad=True)
    with pytest.raises(RuntimeError, match=r"detach\(\)"):
        call(x)
    call(x.detach())
    for gradients_off in torch.no_grad, torch.inference_mode:
        with gradients_off():
            call(x)
