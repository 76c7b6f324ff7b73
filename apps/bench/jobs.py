"""The three jobs. spargo's time holds all of its preparation; the peers get a ready matrix."""

import functools
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import graphblas
import numpy as np
import scipy.sparse
import torch
from graphs import Graph, five_graphs, python_package, spargo, timed_phases
from measure import (
    Comparison,
    Settings,
    Timer,
    checked,
    race,
    require_agreement,
    timed,
    warm_memory,
)
from sparse_dot_mkl import dot_product_mkl

SHAPES = (10, 16), (2, 64), (3, 128)  # hops and columns
HALVES = {"float16": 2**-10, "bfloat16": 2**-7}  # with the relative error that they may have
DAMPING, TOLERANCE = 0.85, 1e-6

Work = Callable[[], Any]


def result_of(settings: Settings, job: list[object]) -> tuple[Any, Any]:
    """With the job's --stats."""
    path = settings.scratch / "result.npy"
    stats = spargo(settings, *job, "-o", path)
    result = np.load(path)
    path.unlink()
    return result, stats


def compute_timer(settings: Settings, job: list[object]) -> Timer:
    """One row of output, so that no writing back to the disk runs on into the peers' turn."""
    one_node = settings.scratch / "one.txt"
    one_node.write_text("0\n")
    return timed_phases(settings, ["compute"], *job, "--only", one_node, "-o", "/dev/null")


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
    ours, stats = result_of(settings, job)
    passes = stats.get("iterations", passes)
    timers: dict[str, Timer] = {
        name: checked(name, peer, ours, tolerance) for name, peer in peers.items()
    }
    subject = graph.name if columns == 1 else f"{graph.name}, {columns} columns"
    row = race(settings, work, subject, compute_timer(settings, job), timers)
    return replace(row, bytes_moved=passes * graph.bytes_per_pass(columns))


def make_features(settings: Settings, graph: Graph, columns: int) -> tuple[Any, list[object]]:
    path = settings.scratch / "x.npy"
    x = np.random.default_rng(columns).random((graph.in_edges.shape[0], columns), dtype=np.float32)
    np.save(path, x)
    os.sync()
    return x, [*graph.arguments, "--features", path]


def as_torch(matrix: Any) -> Any:
    parts = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
    return torch.sparse_csr_tensor(*parts, size=matrix.shape, check_invariants=False)


def normalised(in_edges: Any) -> Any:
    looped = in_edges + scipy.sparse.diags((in_edges.diagonal() == 0).astype(np.float32))
    scales = scipy.sparse.diags(np.asarray(looped.sum(axis=1)).ravel() ** -0.5)
    matrix = (scales @ looped @ scales).tocsr().astype(np.float32)
    matrix.sort_indices()
    return matrix


def take_hops(multiply: Callable[[Any], Any], x: Any, hops: int) -> Any:
    for _ in range(hops):
        x = multiply(x)
    return x


class Unpacked:
    """A GraphBLAS result, which becomes an array only when it is checked, off the clock."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        return self.matrix.to_dense()


def hop_peers(matrix: Any) -> Callable[[Any, int], dict[str, Work]]:
    in_torch, in_graphblas = as_torch(matrix), graphblas.io.from_scipy_sparse(matrix)

    def accumulate(x: Any) -> Any:
        y = graphblas.Matrix.from_scalar(0, *x.shape, dtype=np.float32)
        y(graphblas.binary.plus) << in_graphblas @ x
        y.wait()
        return y

    def for_features(x: Any, hops: int) -> dict[str, Work]:
        packed = graphblas.Matrix.from_dense(x)
        return {
            "MKL": lambda: take_hops(functools.partial(dot_product_mkl, matrix), x, hops),
            "PyTorch": lambda: take_hops(in_torch.matmul, torch.from_numpy(x), hops).numpy(),
            "GraphBLAS": lambda: Unpacked(take_hops(accumulate, packed, hops)),
        }

    return for_features


def from_python(settings: Settings, graph: Graph, x: Any, hops: int, dtype: str) -> Timer:
    """The first call on a graph, which must leave the features as they are."""
    package = python_package(settings)
    features = package.as_tensor(x).to(getattr(package, dtype))

    def timer() -> float:
        loaded = package.read_graph(graph.stored, unweighted=not graph.weighted)
        return timed(lambda: package.propagate(loaded, features, hops=hops, dtype=dtype))()

    return timer


def other_ways(
    settings: Settings, graph: Graph, x: Any, hops: int, job: list[object]
) -> dict[str, Timer]:
    """The command may write over its features, and Python may not. Wide ones may be halves."""
    timers = {"from Python": from_python(settings, graph, x, hops, "float32")}
    if x.shape[1] >= 64:
        some = settings.scratch / "some.txt"
        some.write_text("".join(f"{node}\n" for node in range(0, len(x), 101)))
        exact = result_of(settings, [*job, "--only", some])[0]
        for dtype, tolerance in HALVES.items():
            in_half = [*job, "--dtype", dtype]
            require_agreement(
                dtype, result_of(settings, [*in_half, "--only", some])[0], exact, tolerance
            )
            timers[f"in {dtype}"] = compute_timer(settings, in_half)
    return timers


def propagate(settings: Settings) -> Iterator[Comparison]:
    graphblas.ss.config["nthreads"] = settings.threads
    for graph, suffix in five_graphs(settings):
        peers_for = hop_peers(normalised(graph.in_edges))
        hopeless: set[str] = set()
        for hops, columns in SHAPES:
            x, inputs = make_features(settings, graph, columns)
            job = ["propagate", *inputs, "--hops", hops]
            peers = {
                name: peer for name, peer in peers_for(x, hops).items() if name not in hopeless
            }
            row = against(
                settings, f"hops{suffix}", graph, job, peers, 1e-5, columns=columns, passes=hops
            )
            row = replace(row, subject=f"{graph.name}, {hops} x {columns}")
            fastest = row.peer_seconds[row.fastest_peer]
            hopeless |= {name for name, time in row.peer_seconds.items() if time > 2 * fastest}
            yield row
            for way, timer in other_ways(settings, graph, x, hops, job).items():
                warm_memory()
                seconds = min(timer() for _ in range(settings.repeats))
                yield replace(row, work=f"hops {way}{suffix}", seconds=seconds, bytes_moved=0)


def aggregate(settings: Settings) -> Iterator[Comparison]:
    for graph, suffix in five_graphs(settings):
        x, inputs = make_features(settings, graph, 64)
        for op, reduce in (("mean", "mean"), ("max", "amax")):
            peer = functools.partial(
                torch.sparse.mm, as_torch(graph.in_edges), torch.from_numpy(x), reduce
            )
            job, work = ["aggregate", *inputs, "--op", op], f"aggregate{suffix}"
            row = against(settings, work, graph, job, {"PyTorch": peer}, 1e-5, columns=64)
            yield replace(row, subject=f"{graph.name}, {op}")


def power_iteration(in_edges: Any) -> Work:
    """Stops on the bound that spargo proves, and works in place."""
    nodes = in_edges.shape[0]
    out_degrees = np.bincount(in_edges.indices, in_edges.data, minlength=nodes)
    dangling = (out_degrees == 0).astype(np.float64) if 0 in out_degrees else None
    walk = in_edges.astype(np.float64)
    walk.data *= DAMPING / out_degrees[walk.indices]

    def solve() -> Any:
        ranks, following = np.full(nodes, 1 / nodes), np.empty(nodes)
        while True:
            dangling_mass = 0 if dangling is None else dangling @ ranks
            following.fill((DAMPING * dangling_mass + 1 - DAMPING) / nodes)
            dot_product_mkl(walk, ranks, out=following, out_scalar=1.0)
            gaps = torch.from_numpy(ranks).sub_(torch.from_numpy(following))
            if gaps.abs_().sum() * DAMPING / (1 - DAMPING) <= TOLERANCE:
                return following
            ranks, following = following, ranks

    return solve


def pagerank(settings: Settings) -> Iterator[Comparison]:
    for graph, suffix in five_graphs(settings):
        peers = {"MKL": power_iteration(graph.in_edges)}
        job = ["pagerank", *graph.arguments]
        yield against(settings, f"PageRank{suffix}", graph, job, peers, 2 * TOLERANCE)
