"""From a text file to an adjacency matrix with its repeats merged, and a job's memory."""

import functools
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars
import scipy.io
import scipy.sparse
from graphs import Graph, four_graphs, spargo, timed_phases
from measure import Comparison, Settings, race, require_agreement, timed


def as_matrix(sources: Any, targets: Any) -> Any:
    nodes = int(max(sources.max(), targets.max())) + 1
    ones = np.ones(len(sources), np.float32)
    return scipy.sparse.csr_array((ones, (sources, targets)), shape=(nodes, nodes))


def read_columns(path: Path, dtype: Any) -> Any:
    return polars.read_csv(path, separator=" ", has_header=False, schema={"u": dtype, "v": dtype})


def read_with_polars(path: Path) -> Any:
    edges = read_columns(path, polars.Int32)
    return as_matrix(edges["u"].to_numpy(), edges["v"].to_numpy())


def read_names_with_polars(path: Path) -> Any:
    edges = read_columns(path, polars.Categorical(polars.Categories.random()))
    return as_matrix(*(edges[end].to_physical().to_numpy().view(np.int32) for end in "uv"))


def read_with_scipy(path: Path) -> Any:
    return scipy.io.mmread(path).tocsr()


def write_files(settings: Settings, graph: Graph, shuffled: bool) -> tuple[Path, Path, Path]:
    """An edge list; the same with weights, in Matrix Market; and with names of 6 to 12 letters."""
    listed, market, named = (settings.scratch / name for name in ("g.txt", "g.mtx", "named.txt"))
    by_source = graph.in_edges.T.tocsr().tocoo()
    edges = polars.DataFrame({"u": by_source.row, "v": by_source.col})
    if shuffled:
        edges = edges.sample(fraction=1, shuffle=True, seed=1)
    edges.write_csv(listed, separator=" ", include_header=False)
    nodes = graph.in_edges.shape[0]
    with market.open("wb") as file:
        banner = "%%MatrixMarket matrix coordinate real general"
        file.write(f"{banner}\n{nodes} {nodes} {len(edges)}\n".encode())
        file.flush()
        weights = np.random.default_rng(1).uniform(0.1, 10, len(edges))
        entries = edges.select(polars.all() + 1).with_columns(weight=weights)
        entries.write_csv(file, separator=" ", include_header=False, float_precision=6)
    names = edges.select(polars.format("user_{}", end).alias(end) for end in "uv")
    names.write_csv(named, separator=" ", include_header=False)
    os.sync()
    return listed, market, named


def require_same_degrees(settings: Settings, path: Path, peer: str, matrix: Any) -> None:
    """The contestants number the nodes differently, so their sorted degrees are compared."""
    result = settings.scratch / "degrees.npy"
    spargo(settings, "degree", path, "--unweighted", "-o", result)
    theirs = np.column_stack(
        [np.bincount(matrix.indices, minlength=matrix.shape[0]), np.diff(matrix.indptr)]
    )
    ours, theirs = (each[each.any(axis=1)] for each in (np.load(result), theirs))
    require_agreement(peer, ours[np.lexsort(ours.T)], theirs[np.lexsort(theirs.T)], 0)


def load(settings: Settings) -> Iterator[Comparison]:
    for graph in four_graphs(settings):
        for order in ("sorted", "shuffled"):
            listed, market, named = write_files(settings, graph, order == "shuffled")
            for work, path, peer_name, read in [
                ("edge list", listed, "Polars + SciPy", read_with_polars),
                ("Matrix Market", market, "mmread", read_with_scipy),
                ("named edge list", named, "Polars + SciPy", read_names_with_polars),
            ]:
                require_same_degrees(settings, path, peer_name, read(path))
                ours = timed_phases(
                    settings, ["read", "build"], "degree", path, "--top", 1, "-o", "/dev/null"
                )
                timers = {peer_name: timed(functools.partial(read, path))}
                row = race(settings, f"load {work}", f"{graph.name}, {order}", ours, timers)
                yield replace(row, bytes_moved=path.stat().st_size + graph.bytes_per_pass(0))


def memory(settings: Settings) -> Iterator[str]:
    listed = settings.scratch / "g.txt"
    for graph in four_graphs(settings):
        spargo(settings, "convert", graph.stored, listed, "--unweighted")
        peak = spargo(settings, "pagerank", listed, "-o", settings.scratch / "ranks.tsv")[
            "peak_bytes"
        ]
        nodes = len(
            np.union1d(graph.in_edges.indices, np.flatnonzero(np.diff(graph.in_edges.indptr)))
        )
        allowed = 14 * graph.in_edges.nnz + 96 * nodes
        yield (
            f"PageRank on {graph.name} ({nodes:,} nodes, {graph.in_edges.nnz:,} edges) peaks at "
            f"{peak / 1e6:.0f} MB: {peak / allowed:.0%} of 14 bytes an edge plus 96 a node"
        )
        yield propagation_memory(settings, graph)


def propagation_memory(settings: Settings, graph: Graph) -> str:
    stored, features, result = (settings.scratch / name for name in ("g.spg", "x.npy", "y.npy"))
    spargo(settings, "convert", graph.stored, stored, "--unweighted")
    np.save(features, np.ones((graph.in_edges.shape[0], 64), np.float32))
    size, job = features.stat().st_size, ["propagate", stored, "--features", features, "-o", result]
    buffers = {
        method: (
            spargo(settings, *job, "--hops", 4, "--method", method)["peak_bytes"]
            - stored.stat().st_size
        )
        / size
        - 1
        for method in ("sgc", "appnp")
    }
    counts = ", ".join(f"{method} {count:.2f}" for method, count in buffers.items())
    return f"Feature-sized buffers on {graph.name} besides the graph and the result: {counts}"


def scaling(settings: Settings) -> Iterator[str]:
    """Ids that could make a sort or a hash table slow, at two sizes."""
    path = settings.scratch / "g.txt"
    shapes: dict[str, Callable[[Any], tuple[Any, Any]]] = {
        "sorted ids": lambda i: (i, i + 1),
        "ids that differ in their high bits": lambda i: (i << 36, (i * 7 % len(i)) << 36),
        "one hub": lambda i: (i[::-1], 0 * i),
    }
    for name, ends in shapes.items():
        costs = []
        for edges in (2**settings.scale // 2, 5 * 2**settings.scale):
            polars.DataFrame(list(ends(np.arange(edges)))).write_csv(path, include_header=False)
            job = ["degree", path, "--no-header", "--top", 1, "-o", "/dev/null"]
            runs = [spargo(settings, *job) for _ in range(settings.repeats)]
            costs.append((min(sum(run["seconds"].values()) for run in runs), runs[0]["peak_bytes"]))
        seconds, peak = np.divide(costs[1], costs[0])
        yield f"Ten times the edges, with {name}: {seconds:.1f}x the time, {peak:.1f}x the memory"
