"""Tensors on the device, as Python sees them."""

import numpy as np
import pytest
import spargo

X = spargo.tensor([[1.0, 0.0, 2.0], [0.0, 3.0, 0.0], [4.0, 0.0, 0.0]])


@pytest.mark.parametrize("tensor", [X, X.t(), X.to_sparse(), X.to_sparse_csr()])
def test_a_tensor_goes_there_and_back(tensor):
    moved = tensor.to("cuda")
    assert moved.is_cuda and not moved.cpu().is_cuda
    assert moved.to("cuda:0") is moved and tensor.to(moved).is_cuda
    assert moved.layout is tensor.layout and "device='cuda:0'" in repr(moved)
    assert spargo.equal(moved.cpu().to_dense(), tensor.to_dense())
    assert moved.double().is_cuda
    assert spargo.equal(moved.double().cpu().to_dense(), tensor.double().to_dense())


def test_products_and_jobs_leave_their_results_there():
    product = X.to_sparse_csr().to("cuda") @ X.to("cuda")
    assert product.is_cuda and spargo.equal(product.cpu(), X @ X)
    graph = spargo.Graph(X.to_sparse_csr())
    smoothed = spargo.propagate(graph, X.to("cuda"))
    assert smoothed.is_cuda and spargo.allclose(smoothed.cpu(), spargo.propagate(graph, X))


def test_dlpack_shares_the_device_memory():
    moved = X.to("cuda")[:, 1:]
    assert moved.__dlpack_device__() == (2, 0)
    for shared in spargo.from_dlpack(moved), spargo.from_dlpack(moved.__dlpack__(stream=2)):
        assert shared.is_cuda and shared._address == moved._address
        assert spargo.equal(shared.cpu(), X[:, 1:])


def test_the_host_does_not_read_it():
    moved = X.to("cuda")
    with pytest.raises(BufferError, match="cpu"):
        np.asarray(moved)
    with pytest.raises(RuntimeError, match="CPU"):
        moved + 1
