"""Sparse conversions and products, beside SciPy and PyTorch; and GraphBLAS beside itself."""

import ctypes
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import graphblas
import numpy as np
import scipy.sparse
import torch
from library import Handle, Library, Tensor
from measure import Comparison, Settings, race, require_agreement, timed
from numpy.typing import NDArray

DEGREE = 16
SPARSE_PRODUCT_DEGREE = 4  # its square has as many entries as the other matrices
COLUMNS = 64
BLOCK = 4
HOPS = 4
TOLERANCE = 1e-5

# Values of the library's enums.
COO, CSR, CSC, BSR = 0, 1, 2, 3
AUTO, NATIVE, GRAPHBLAS = 0, 1, 2
PLUS_TIMES = 0
SGC, NO_NORMALIZATION, NO_LOOPS = 0, 3, 3


class Target(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("layout", ctypes.c_int),
        ("dense_dims", ctypes.c_int),
        ("block", ctypes.c_int64 * 2),
        ("index_dtype", ctypes.c_int),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("dims", ctypes.c_int),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("copy", ctypes.c_bool),
        ("skip_checks", ctypes.c_bool),
        ("coalesced", ctypes.c_bool),
    )


class Propagation(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("method", ctypes.c_int),
        ("norm", ctypes.c_int),
        ("add_loops", ctypes.c_int),
        ("row_normalize", ctypes.c_bool),
        ("hops", ctypes.c_int64),
        ("restart", ctypes.c_double),
    )


class Scalar(ctypes.Structure):
    _fields_ = (
        ("dtype", ctypes.c_int),
        ("integer", ctypes.c_int64),
        ("real", ctypes.c_double),
        ("imaginary", ctypes.c_double),
    )


def integer(value: int) -> Scalar:
    return Scalar(dtype=6, integer=value)


class Sparse(Handle):
    """The result of calling a function of the library."""

    def __init__(self, library: Library, name: str, *arguments: object) -> None:
        super().__init__(library, "spg_sparse_release")
        self._library = library
        library.call(name, *arguments, self.result)

    def to(self, layout: int) -> "Sparse":
        target = Target(ctypes.sizeof(Target), layout, dense_dims=-1)
        return Sparse(self._library, "spg_sparse_convert", self, ctypes.byref(target))

    def times(self, dense: Tensor) -> Tensor:
        return self._library.tensor("spg_sparse_matmul", self, dense)


class Bench:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.library = Library(settings.build, settings.threads)
        self.random = np.random.default_rng(1)
        self.nodes = 1 << settings.scale

    def scattered(self, side: int, degree: int) -> Any:
        """A square COO matrix with entries in random places and order, and a few repeats."""
        places = self.random.integers(side, size=(2, side * degree), dtype=np.int32)
        values = self.random.random(side * degree, dtype=np.float32)
        return scipy.sparse.coo_array((values, tuple(places)), shape=(side, side))

    def features(self) -> NDArray[np.float32]:
        return self.random.random((self.nodes, COLUMNS), dtype=np.float32)

    def ours(self, matrix: Any) -> Sparse:
        shape = (ctypes.c_int64 * 2)(*matrix.shape)
        options = ctypes.byref(Options(ctypes.sizeof(Options), 2, shape, copy=True))
        if matrix.format == "coo":
            arrays = map(self.library.borrow, (np.stack(matrix.coords), matrix.data))
            return Sparse(self.library, "spg_sparse_coo", *arrays, options)
        arrays = map(self.library.borrow, (matrix.indptr, matrix.indices, matrix.data))
        layout = BSR if matrix.format == "bsr" else CSR
        return Sparse(self.library, "spg_sparse_compressed", layout, *arrays, options)

    def digest(self, result: Any) -> Any:
        """A dense result itself, and a sparse one times a fixed vector."""
        probe = np.linspace(1, 2, self.nodes, dtype=np.float32) % 0.1
        if isinstance(result, Sparse):
            return result.times(self.library.borrow(probe)).numpy()
        if isinstance(result, torch.Tensor) and result.layout != torch.strided:
            return result @ torch.from_numpy(probe)
        if isinstance(result, graphblas.Matrix):
            return result.to_dense(fill_value=0)
        return result @ probe if scipy.sparse.issparse(result) else result

    def compare(
        self,
        work: str,
        subject: str,
        ours: Callable[[], object],
        peers: Mapping[str, Callable[[], object]],
    ) -> Comparison:
        found = self.digest(ours())
        for name, peer in peers.items():
            require_agreement(name, found, self.digest(peer()), TOLERANCE)
        timers = {name: timed(peer) for name, peer in peers.items()}
        return race(self.settings, work, subject, timed(ours), timers)


def in_torch(matrix: Any) -> Any:
    values = torch.from_numpy(matrix.data)
    if matrix.format == "coo":
        return torch.sparse_coo_tensor(torch.tensor(np.stack(matrix.coords)), values, matrix.shape)
    build = torch.sparse_bsr_tensor if matrix.format == "bsr" else torch.sparse_csr_tensor
    offsets, indices = torch.from_numpy(matrix.indptr), torch.from_numpy(matrix.indices)
    return build(offsets, indices, values, matrix.shape)


def conversions(bench: Bench) -> Iterator[Comparison]:
    coo = bench.scattered(bench.nodes, DEGREE)
    ours, theirs = bench.ours(coo), in_torch(coo)
    subject = f"{coo.nnz:,} random entries"
    # SciPy's own sum_duplicates is far slower than its way through CSR.
    yield bench.compare(
        "coalesce",
        subject,
        lambda: Sparse(bench.library, "spg_sparse_coalesce", ours),
        {"SciPy": lambda: coo.tocsr().tocoo(copy=False), "PyTorch": theirs.coalesce},
    )
    peers = {"SciPy": coo.tocsr, "PyTorch": theirs.to_sparse_csr}
    yield bench.compare("COO to CSR", subject, lambda: ours.to(CSR), peers)
    csr = coo.tocsr()
    rows = bench.ours(csr)
    peers = {"SciPy": csr.tocsc, "PyTorch": in_torch(csr).to_sparse_csc}
    yield bench.compare("CSR to CSC", subject, lambda: rows.to(CSC), peers)


def block_product(bench: Bench) -> Comparison:
    places = bench.scattered(bench.nodes // BLOCK, DEGREE // BLOCK).tocsr()
    blocks = bench.random.random((places.nnz, BLOCK, BLOCK), dtype=np.float32)
    bsr = scipy.sparse.bsr_array((blocks, places.indices, places.indptr), (bench.nodes,) * 2)
    x = bench.features()
    ours, our_x = bench.ours(bsr), bench.library.borrow(x)
    theirs, their_x = in_torch(bsr), torch.from_numpy(x)
    return bench.compare(
        "BSR SpMM",
        f"{places.nnz:,} blocks of {BLOCK} x {BLOCK}, {COLUMNS} columns",
        lambda: ours.times(our_x),
        {"SciPy": lambda: bsr @ x, "PyTorch": lambda: theirs @ their_x},
    )


def sampled_product(bench: Bench) -> Comparison:
    """SciPy has no such operation."""
    csr = bench.scattered(bench.nodes, DEGREE).tocsr()
    x, y = bench.features(), bench.features()
    our_x, our_y = bench.library.borrow(x), bench.library.borrow(y)
    ours = (bench.ours(csr), our_x, bench.library.tensor("spg_transpose", our_y, 0, 1))
    theirs = (in_torch(csr), torch.from_numpy(x), torch.from_numpy(y).T)
    return bench.compare(
        "SDDMM",
        f"{csr.nnz:,} random entries, {COLUMNS} columns",
        lambda: Sparse(bench.library, "spg_sparse_sampled_addmm", *ours, integer(0), integer(1)),
        {"PyTorch": lambda: torch.sparse.sampled_addmm(*theirs, beta=0)},
    )


def sparse_product(bench: Bench, work: str) -> Comparison:
    """The peers are not made to sort their rows, which spargo does."""
    csr = bench.scattered(bench.nodes, SPARSE_PRODUCT_DEGREE).tocsr()
    ours, theirs = bench.ours(csr), in_torch(csr)
    return bench.compare(
        work,
        f"the square of {csr.nnz:,} random entries",
        lambda: Sparse(bench.library, "spg_sparse_matmul_sparse", ours, ours, PLUS_TIMES),
        {"SciPy": lambda: csr @ csr, "PyTorch": lambda: theirs @ theirs},
    )


def graphblas_hops(bench: Bench) -> Comparison:
    """The peer starts with its operands already in GraphBLAS, and leaves its result there."""
    csr, x = bench.scattered(bench.nodes, DEGREE).tocsr(), bench.features()
    theirs, their_x = graphblas.io.from_scipy_sparse(csr), graphblas.Matrix.from_dense(x)
    graph, our_x = Handle(bench.library, "spg_graph_release"), bench.library.borrow(x)
    adjacency = bench.ours(csr.T.tocsr())
    bench.library.call("spg_graph_from_adjacency", adjacency, None, None, graph.result)
    options = Propagation(ctypes.sizeof(Propagation), SGC, NO_NORMALIZATION, NO_LOOPS, hops=HOPS)

    def through_spargo() -> Tensor:
        return bench.library.tensor("spg_propagate", graph, our_x, ctypes.byref(options))

    def directly() -> Any:
        y = their_x
        for _ in range(HOPS):
            source, y = y, graphblas.Matrix.from_scalar(0, *x.shape, dtype=x.dtype)
            y(graphblas.binary.plus) << theirs @ source
        return y.wait()

    subject = f"{HOPS} hops, {csr.nnz:,} random entries, {COLUMNS} columns"
    return bench.compare("SpMM on GraphBLAS", subject, through_spargo, {"GraphBLAS": directly})


def run(settings: Settings) -> Iterator[Comparison]:
    warnings.filterwarnings("ignore", message="Sparse (CSR|CSC|BSR|invariant)")
    torch.set_num_threads(settings.threads)
    graphblas.ss.config["nthreads"] = settings.threads
    bench = Bench(settings)
    yield from conversions(bench)
    yield block_product(bench)
    yield sampled_product(bench)
    yield sparse_product(bench, "sparse x sparse")
    try:
        bench.library.call("spg_set_backend", NATIVE)
        yield sparse_product(bench, "sparse x sparse, native")
        bench.library.call("spg_set_backend", GRAPHBLAS)
        yield sparse_product(bench, "sparse x sparse on GraphBLAS")
        yield graphblas_hops(bench)
    finally:
        bench.library.call("spg_set_backend", AUTO)
