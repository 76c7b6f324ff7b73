"""The three jobs. spargo's time holds all of its preparation; the peers get a ready matrix."""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import graphblas
import igraph
import numpy as np
import scipy.sparse
import torch
from graphs import Graph, other_graphs, python_package, spargo, three_graphs, timed_phases
from measure import Comparison, Settings, Timer, checked, race, timed
from sparse_dot_mkl import dot_product_mkl

HOPS = 4
DAMPING, TOLERANCE = 0.85, 1e-6

Work = Callable[[], Any]


def all_graphs(settings: Settings) -> Iterator[tuple[Graph, str]]:
    """Each with a suffix for its work, which keeps the others out of the three's mean."""
    yield from ((graph, "") for graph in three_graphs(settings))
    yield from ((graph, ", others") for graph in other_graphs(settings))


def against(
    settings: Settings,
    work: str,
    graph: Graph,
    job: list[object],
    peers: Mapping[str, Work],
    tolerance: float,
    *,
    columns: int = 1,
    passes: int = 1,
) -> Comparison:
    result = settings.scratch / "result.npy"
    passes = spargo(settings, *job, "-o", result).get("iterations", passes)
    ours = np.load(result)
    result.unlink()
    timers: dict[str, Timer] = {
        name: checked(name, peer, ours, tolerance) for name, peer in peers.items()
    }
    # One row of output, so that no writing back to the disk runs on into the peers' turn.
    one_node = settings.scratch / "one.txt"
    one_node.write_text("0\n")
    timer = timed_phases(settings, ["compute"], *job, "--only", one_node, "-o", result)
    subject = graph.name if columns == 1 else f"{graph.name}, {columns} columns"
    row = race(settings, work, subject, timer, timers)
    return replace(row, bytes_moved=passes * graph.bytes_per_pass(columns))


def make_features(settings: Settings, graph: Graph, columns: int) -> tuple[Any, list[object]]:
    path = settings.scratch / "x.npy"
    x = np.random.default_rng(columns).random((graph.inflow.shape[0], columns), dtype=np.float32)
    np.save(path, x)
    return x, [*graph.arguments, "--features", path]


def as_torch(matrix: Any) -> Any:
    parts = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
    return torch.sparse_csr_tensor(*parts, size=matrix.shape, check_invariants=False)


def normalised(inflow: Any) -> Any:
    looped = inflow + scipy.sparse.diags((inflow.diagonal() == 0).astype(np.float32))
    scales = scipy.sparse.diags(np.asarray(looped.sum(axis=1)).ravel() ** -0.5)
    matrix = (scales @ looped @ scales).tocsr().astype(np.float32)
    matrix.sort_indices()
    return matrix


def hops(multiply: Callable[[Any], Any], x: Any) -> Any:
    for _ in range(HOPS):
        x = multiply(x)
    return x


class Unpacked:
    """A GraphBLAS result, which becomes an array only when it is checked, off the clock."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        return self.matrix.to_dense()


def hop_peers(matrix: Any) -> Callable[[Any], dict[str, Work]]:
    in_torch, in_graphblas = as_torch(matrix), graphblas.io.from_scipy_sparse(matrix)

    def accumulate(x: Any) -> Any:
        y = graphblas.Matrix.from_scalar(0, *x.shape, dtype=np.float32)
        y(graphblas.binary.plus) << in_graphblas @ x
        y.wait()
        return y

    def for_features(x: Any) -> dict[str, Work]:
        packed = graphblas.Matrix.from_dense(x)
        return {
            "MKL": lambda: hops(functools.partial(dot_product_mkl, matrix), x),
            "PyTorch": lambda: hops(in_torch.matmul, torch.from_numpy(x)).numpy(),
            "GraphBLAS": lambda: Unpacked(hops(accumulate, packed)),
            "SciPy": lambda: hops(matrix.dot, x),
        }

    return for_features


def from_python(settings: Settings, graph: Graph, x: Any, row: Comparison) -> Comparison:
    """The command may write its result over the features. This call must leave them as they are."""
    package = python_package(settings)
    loaded = package.read_graph(graph.stored, unweighted=not graph.weighted)
    timer = timed(lambda: package.propagate(loaded, x, hops=HOPS))
    seconds = min(timer() for _ in range(settings.repeats))
    return replace(row, work=f"{row.work} from Python", seconds=seconds)


def propagate(settings: Settings) -> Iterator[Comparison]:
    graphblas.ss.config["nthreads"] = settings.threads
    for graph, suffix in all_graphs(settings):
        peers_for = hop_peers(normalised(graph.inflow))
        hopeless: set[str] = set()
        for columns in (16, 64) if suffix else (16, 64, 100, 128):
            x, inputs = make_features(settings, graph, columns)
            job = ["propagate", *inputs, "--hops", HOPS]
            peers = {name: peer for name, peer in peers_for(x).items() if name not in hopeless}
            work = f"{HOPS} hops{suffix}"
            row = against(settings, work, graph, job, peers, 1e-5, columns=columns, passes=HOPS)
            fastest = row.peer_seconds[row.fastest_peer]
            hopeless |= {name for name, time in row.peer_seconds.items() if time > 3 * fastest}
            yield row
            if not suffix:
                yield from_python(settings, graph, x, row)


def aggregate(settings: Settings) -> Iterator[Comparison]:
    for graph, suffix in all_graphs(settings):
        x, inputs = make_features(settings, graph, 64)
        for op, reduce in (("mean", "mean"), ("max", "amax")):
            peer = functools.partial(
                torch.sparse.mm, as_torch(graph.inflow), torch.from_numpy(x), reduce
            )
            job, work = ["aggregate", *inputs, "--op", op], f"aggregate{suffix}"
            row = against(settings, work, graph, job, {"PyTorch": peer}, 1e-5, columns=64)
            yield replace(row, subject=f"{graph.name}, {op}")


def power_iteration(inflow: Any) -> Work:
    """Stops on the bound that spargo proves, and works in place."""
    nodes = inflow.shape[0]
    out_degrees = np.bincount(inflow.indices, inflow.data, minlength=nodes)
    dangling = (out_degrees == 0).astype(np.float64) if 0 in out_degrees else None
    walk = inflow.astype(np.float64)
    walk.data *= DAMPING / out_degrees[walk.indices]

    def solve() -> Any:
        ranks, following = np.full(nodes, 1 / nodes), np.empty(nodes)
        while True:
            stranded = 0 if dangling is None else dangling @ ranks
            following.fill((DAMPING * stranded + 1 - DAMPING) / nodes)
            dot_product_mkl(walk, ranks, out=following, out_scalar=1.0)
            gaps = torch.from_numpy(ranks).sub_(torch.from_numpy(following))
            if gaps.abs_().sum() * DAMPING / (1 - DAMPING) <= TOLERANCE:
                return following
            ranks, following = following, ranks

    return solve


def in_igraph(graph: Graph) -> Work:
    edges = graph.inflow.tocoo()
    made = igraph.Graph(edges.shape[0], np.column_stack([edges.col, edges.row]), directed=True)
    if graph.weighted:
        made.es["weight"] = edges.data.tolist()
    return functools.partial(made.pagerank, weights="weight" if graph.weighted else None)


def pagerank(settings: Settings) -> Iterator[Comparison]:
    for graph, suffix in all_graphs(settings):
        peers = {"MKL": power_iteration(graph.inflow), "igraph": in_igraph(graph)}
        job = ["pagerank", *graph.arguments]
        yield against(settings, f"PageRank{suffix}", graph, job, peers, 2 * TOLERANCE)
