"""Whole runs of the command: from a text file to a PageRank file, small work, and large."""

import functools
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import generators
import numpy as np
import polars
import scipy.sparse
from graphs import four_graphs, from_edges, generate, spargo, timed_phases
from jobs import TOLERANCE, make_features, normalised, power_iteration, take_hops
from loading import as_matrix, read_columns, write_files
from measure import Comparison, Settings, Timer, race, require_agreement, timed, warm_memory
from sparse_dot_mkl import dot_product_mkl


def process(settings: Settings, *arguments: object) -> Timer:
    """From before the process starts until it has ended."""
    words = [settings.build / "spargo", *arguments, "--quiet", "--threads", settings.threads]
    return timed(lambda: subprocess.run([str(word) for word in words], check=True))


def in_edges_by_polars(path: Path) -> Any:
    edges = read_columns(path, polars.Int32)
    return as_matrix(edges["v"].to_numpy(), edges["u"].to_numpy())


def pipeline(source: Path, target: Path) -> None:
    """Neither its imports nor its start count."""
    ranks = power_iteration(in_edges_by_polars(source))()
    table = polars.DataFrame({"node": np.arange(len(ranks)), "pagerank": ranks})
    table.write_csv(target, separator="\t")


def require_same_ranks(peer: str, ours: Path, theirs: Path) -> None:
    """An id with no edge is a node only to the peers, which scales all of their other ranks."""
    mine, other = (polars.read_csv(path, separator="\t") for path in (ours, theirs))
    shared = other["pagerank"].to_numpy()[mine["node"].to_numpy()]
    require_agreement(peer, mine["pagerank"].to_numpy(), shared / shared.sum(), 4 * TOLERANCE)


def text_to_ranks(settings: Settings) -> Iterator[Comparison]:
    ours, theirs = settings.scratch / "ours.tsv", settings.scratch / "theirs.tsv"
    for graph in four_graphs(settings):
        for order in ("sorted", "shuffled"):
            listed = write_files(settings, graph, order == "shuffled")[0]
            passes = spargo(settings, "pagerank", listed, "-o", ours)["iterations"]
            peer, name = functools.partial(pipeline, listed, theirs), "Polars + SciPy + MKL"
            peer()
            require_same_ranks(name, ours, theirs)
            timer = process(settings, "pagerank", listed, "-o", ours)
            timers = {name: timed(peer)}
            row = race(settings, "text to PageRank", f"{graph.name}, {order}", timer, timers)
            files = listed.stat().st_size + ours.stat().st_size
            yield replace(row, bytes_moved=files + (1 + passes) * graph.bytes_per_pass(1))


def files_to_features(settings: Settings) -> Iterator[Comparison]:
    """Two hops at 128 columns, from a text file and a .npy to a new .npy."""
    graph = generate(settings, "web")
    listed = write_files(settings, graph, False)[0]
    features, result = make_features(settings, graph, 128)[1][-1], settings.scratch / "y.npy"

    def peer() -> None:
        multiply = functools.partial(dot_product_mkl, normalised(in_edges_by_polars(listed)))
        np.save(result, take_hops(multiply, np.load(str(features)), 2))

    def anew(timer: Timer) -> Timer:
        def run() -> float:
            result.unlink(missing_ok=True)
            return timer()

        return run

    ours = anew(process(settings, "propagate", listed, "--features", features, "-o", result))
    name, theirs = "Polars + SciPy + MKL + NumPy", anew(timed(peer))
    ours()
    found = np.load(result)
    theirs()
    require_agreement(name, found, np.load(result), 1e-5)
    yield race(settings, "files to features", "web, 2 x 128", ours, {name: theirs})


def small_work(settings: Settings) -> Iterator[str]:
    """On the file that --small-graph names, or else on one of the size of SNAP's wiki-Vote."""
    path = settings.small_graph or settings.scratch / "small.txt"
    if not settings.small_graph:
        spargo(settings, "generate", "kronecker", "--scale", 13, "-o", path)
    timer = process(settings, "pagerank", path, "-o", settings.scratch / "ranks.tsv")
    median = np.median([timer() for _ in range(21)])
    yield f"PageRank on {path.name}, the whole process: {1000 * median:.1f} ms, the median of 21"


def text_speeds(settings: Settings) -> Iterator[str]:
    """Writing a new file, and reading the same one."""
    graph = generate(settings, "social")
    edges, table, features = (settings.scratch / name for name in ("g.txt", "x.tsv", "x.npy"))
    np.save(features, np.random.default_rng(1).random((graph.in_edges.shape[0], 16), np.float32))
    copy = ["propagate", *graph.arguments, "--hops", 0, "--features"]

    def best(phases: list[str], *job: object, new: Path | None = None) -> float:
        timer = timed_phases(settings, phases, *job)
        times = []
        for _ in range(settings.repeats):
            if new:  # replacing a file would add the file system's time for flushing and freeing
                new.unlink(missing_ok=True)
            times.append(timer())
        return min(times)

    def report(name: str, path: Path, writing: float, reading: float) -> str:
        megabytes = path.stat().st_size / 1e6
        return (
            f"{name}: written at {megabytes / writing:.0f} MB/s, read at {megabytes / reading:.0f}"
        )

    writing = best(["write"], "convert", *graph.arguments, edges, new=edges)
    reading = best(["read", "build"], "degree", edges, "--top", 1, "-o", "/dev/null")
    yield report("An edge list", edges, writing, reading)
    writing = best(["write"], *copy, features, "-o", table, new=table)
    with_table, without = (
        best(["read"], *copy, path, "-o", settings.scratch / "y.npy") for path in (table, features)
    )
    yield report("16 columns of float32", table, writing, with_table - without)


def ten_times(settings: Settings) -> Iterator[str]:
    """PageRank's time for each edge, as a graph outgrows the cache tenfold."""
    costs = []
    for nodes in (2**settings.scale, 10 * 2**settings.scale):
        stored = settings.build / "bench-graphs" / f"social-{nodes}-nodes.npz"
        if not stored.exists():
            stored.parent.mkdir(exist_ok=True)
            matrix = from_edges(nodes, *generators.social(nodes))
            scipy.sparse.save_npz(stored, matrix, compressed=False)
        job = ["pagerank", stored, "--unweighted", "--top", 1, "-o", "/dev/null"]
        warm_memory()
        runs = [spargo(settings, *job) for _ in range(settings.repeats)]
        edges = np.load(stored)["indptr"][-1]
        costs.append(1e9 * min(run["seconds"]["compute"] for run in runs) / edges)
        yield (
            f"PageRank on social at {edges / 1e6:.0f} million edges: {costs[-1]:.1f} ns an edge, "
            f"in {runs[0]['iterations']} passes"
        )
    yield f"Ten times the edges take {costs[1] / costs[0]:.2f} times as long for each"
