"""Memory crosses to and from PyTorch and SciPy without a copy, and outlives its first owner."""

import gc

import numpy as np
import pytest
import scipy.sparse
import spargo
import torch

MATRIX = np.array([[0, 1, 0, 2], [3, 0, 0, 0], [0, 0, 0, 0], [0, 4, 5, 0]], np.float32)
LAYOUTS = [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc, torch.sparse_bsr, torch.sparse_bsc]
DTYPES = [
    "bool",
    "uint8",
    "int8",
    "int16",
    "int32",
    "int64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]


def index_address(tensor):
    name = {"o": "indices", "r": "col_indices", "c": "row_indices"}[str(tensor.layout)[-1]]
    return getattr(tensor, name)().data_ptr()


@pytest.mark.parametrize("dtype", DTYPES)
def test_dense_torch_tensors(dtype):
    theirs = torch.tensor(MATRIX).to(getattr(torch, dtype)).t()[1:]
    ours = spargo.from_dlpack(theirs)
    assert ours.dtype is getattr(spargo, dtype)
    assert ours.tolist() == theirs.tolist()
    for back in torch.from_dlpack(ours), ours.to_torch():
        assert (back.data_ptr(), back.stride(), back.dtype) == (
            theirs.data_ptr(),
            theirs.stride(),
            theirs.dtype,
        )


def test_lazy_and_tracked_torch_tensors():
    assert spargo.as_tensor(torch.tensor([1j]).conj()).tolist() == [-1j]
    assert spargo.as_tensor(torch.ones(1, requires_grad=True)).tolist() == [1]
    assert spargo.as_tensor(torch.empty(0, 3)).shape == (0, 3)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sparse_torch_tensors(layout):
    theirs = torch.tensor(MATRIX).to_sparse(
        layout=layout, blocksize=(2, 2) if "_b" in str(layout) else None
    )
    theirs = theirs.coalesce() if theirs.is_sparse else theirs
    addresses = theirs.values().data_ptr(), index_address(theirs)
    back = spargo.as_tensor(theirs).to_torch()
    shared = theirs.values().is_contiguous()
    del theirs
    gc.collect()
    assert back.layout == layout
    assert (back.values().data_ptr(), index_address(back)) == addresses or not shared
    assert back.to_dense().tolist() == MATRIX.tolist()


@pytest.mark.parametrize("name", ["csr", "csc", "bsr", "coo"])
def test_scipy_matrices(name):
    theirs = getattr(scipy.sparse, f"{name}_array")(MATRIX)
    theirs.sum_duplicates()
    back = spargo.from_scipy(theirs).to_scipy()
    assert back.format == name
    assert np.shares_memory(back.data, theirs.data)
    assert name == "coo" or np.shares_memory(back.indices, theirs.indices)
    del theirs
    gc.collect()
    assert (back @ np.eye(4)).tolist() == (back + back - back).toarray().tolist() == MATRIX.tolist()


def test_scipy_matrices_that_need_tidying():
    untidy = scipy.sparse.csr_matrix(([1.0, 2, 4], [1, 0, 1], [0, 3]), (1, 2))
    assert spargo.from_scipy(untidy).to_dense().tolist() == [[2, 5]]
    assert untidy.indices.tolist() == [1, 0, 1]
    assert spargo.from_scipy(scipy.sparse.lil_array(MATRIX)).to_dense().tolist() == MATRIX.tolist()
    assert (
        spargo.tensor(MATRIX).to_sparse_bsc((2, 1)).to_scipy().toarray().tolist() == MATRIX.tolist()
    )


def test_a_graph_lends_no_way_to_change_it():
    graph = spargo.Graph(scipy.sparse.csr_array(MATRIX))
    graph.adjacency.to_torch().values().zero_()
    assert not graph.adjacency.to_scipy().data.flags.writeable
    assert graph.adjacency.to_dense().tolist() == MATRIX.tolist()


def test_scipy_reads_and_writes_our_files(tmp_path):
    spargo.save(scipy.sparse.csc_array(MATRIX), tmp_path / "ours.npz")
    scipy.sparse.save_npz(tmp_path / "theirs.npz", scipy.sparse.load_npz(tmp_path / "ours.npz"))
    assert spargo.load(tmp_path / "theirs.npz").to_dense().tolist() == MATRIX.tolist()
