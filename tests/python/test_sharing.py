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
    back = spargo.from_dlpack(theirs, share_indices=True).to_torch(share_indices=True)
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
    back = spargo.from_scipy(theirs, share_indices=True).to_scipy(share_indices=True)
    assert back.format == name
    assert np.shares_memory(back.data, theirs.data)
    assert name == "coo" or np.shares_memory(back.indices, theirs.indices)
    del theirs
    gc.collect()
    assert (back @ np.eye(4)).tolist() == (back + back - back).toarray().tolist() == MATRIX.tolist()


@pytest.mark.parametrize("name", ["csr", "csc", "bsr"])
@pytest.mark.parametrize("convert", [spargo.from_scipy, spargo.as_tensor])
def test_scipy_cannot_change_a_tensors_indices(name, convert):
    theirs = getattr(scipy.sparse, f"{name}_array")(MATRIX)
    theirs.sum_duplicates()
    ours = convert(theirs)
    back = ours.to_scipy()
    for matrix in theirs, back:
        matrix.indices[:] = matrix.indptr[:] = 2**30
    assert (ours @ spargo.eye(4)).tolist() == MATRIX.tolist()
    assert np.shares_memory(back.data, theirs.data) == theirs.data.all()


def test_eliminating_zeros_changes_only_scipys_matrix():
    theirs = scipy.sparse.csr_array(([0.0, 2, 3], [0, 1, 1], [0, 2, 3]))
    ours, graph = spargo.from_scipy(theirs), spargo.Graph(theirs)
    for matrix in theirs, ours.to_scipy(), graph.adjacency.to_scipy():
        matrix.eliminate_zeros()
        assert matrix.nnz == 2
    assert ours.values().tolist() == [0, 2, 3]
    assert ours.to_dense().tolist() == graph.adjacency.to_dense().tolist() == [[0, 2], [0, 3]]


@pytest.mark.parametrize("layout", LAYOUTS[:3])
def test_torch_cannot_change_a_tensors_indices(layout):
    theirs = torch.tensor(MATRIX).to_sparse(layout=layout)
    ours = spargo.as_tensor(theirs)
    name = {"o": "indices", "r": "col_indices", "c": "row_indices"}[str(layout)[-1]]
    for tensor in theirs, ours.to_torch():
        getattr(tensor, name)().fill_(2**30)
    assert (ours @ spargo.eye(4)).tolist() == MATRIX.tolist()


@pytest.mark.parametrize("array", [np.array, torch.tensor, spargo.tensor])
def test_the_factories_copy_indices_unless_told_to_share(array):
    offsets, columns, coordinates = array([0, 1, 2]), array([1, 0]), array([[0, 1], [1, 0]])
    shared = spargo.sparse_csr_tensor(offsets, columns, [1.0, 2], share_indices=True)
    assert shared.col_indices().data_ptr() == spargo.as_tensor(columns).data_ptr()
    made = [
        spargo.sparse_csr_tensor(offsets, columns, [1.0, 2]),
        spargo.sparse_coo_tensor(coordinates, [1.0, 2]),
    ]
    offsets[:] = columns[:] = coordinates[:] = 2**30
    assert [each.to_dense().tolist() for each in made] == [[[0, 1], [2, 0]]] * 2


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
