"""Whole runs of the command: from a text file to a PageRank file, small work, and large."""

import functools
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars
import scipy.io
import torch
from graphs import spargo, three_graphs, timed_phases
from jobs import HOPS, TOLERANCE, power_iteration
from loading import as_matrix, read_columns, write_files
from measure import Comparison, Settings, Timer, race, require_agreement, timed


def process(settings: Settings, *arguments: object) -> Timer:
    """From before the process starts until it has ended."""
    words = [settings.build / "spargo", *arguments, "--quiet", "--threads", settings.threads]
    return timed(lambda: subprocess.run([str(word) for word in words], check=True))


def inflow_by_polars(path: Path) -> Any:
    edges = read_columns(path, polars.Int32)
    return as_matrix(edges["v"].to_numpy(), edges["u"].to_numpy())


def inflow_by_scipy(path: Path) -> Any:
    return scipy.io.mmread(path).T.tocsr()


def pipeline(read: Callable[[Path], Any], source: Path, target: Path) -> None:
    """Neither its imports nor its start count."""
    ranks = power_iteration(read(source))()
    table = polars.DataFrame({"node": np.arange(len(ranks)), "pagerank": ranks})
    table.write_csv(target, separator="\t")


def require_same_ranks(peer: str, ours: Path, theirs: Path) -> None:
    """An id with no edge is a node only to the peers, which scales all of their other ranks."""
    mine, other = (polars.read_csv(path, separator="\t") for path in (ours, theirs))
    shared = other["pagerank"].to_numpy()[mine["node"].to_numpy()]
    require_agreement(peer, mine["pagerank"].to_numpy(), shared / shared.sum(), 4 * TOLERANCE)


def text_to_ranks(settings: Settings) -> Iterator[Comparison]:
    ours, theirs = settings.scratch / "ours.tsv", settings.scratch / "theirs.tsv"
    for graph in three_graphs(settings):
        for order in ("sorted", "shuffled"):
            listed, market, _ = write_files(settings, graph, order == "shuffled")
            peers = {
                "Polars + SciPy + MKL": functools.partial(
                    pipeline, inflow_by_polars, listed, theirs
                ),
                "mmread + MKL": functools.partial(pipeline, inflow_by_scipy, market, theirs),
            }
            passes = spargo(settings, "pagerank", listed, "-o", ours)["iterations"]
            for name, peer in peers.items():
                peer()
                require_same_ranks(name, ours, theirs)
            timer = process(settings, "pagerank", listed, "-o", ours)
            timers = {name: timed(peer) for name, peer in peers.items()}
            row = race(settings, "text to PageRank", f"{graph.name}, {order}", timer, timers)
            files = listed.stat().st_size + ours.stat().st_size
            yield replace(row, bytes_moved=files + (1 + passes) * graph.bytes_per_pass(1))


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
    graph = list(three_graphs(settings))[1]
    edges, table, features = (settings.scratch / name for name in ("g.txt", "x.tsv", "x.npy"))
    np.save(features, np.random.default_rng(1).random((graph.inflow.shape[0], 16), np.float32))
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


def random_reads(length: int, count: int) -> float:
    """Seconds that PyTorch takes to gather so many float32 at random: what the cache explains."""
    vector, places = torch.ones(length), torch.randint(length, (count,))
    gathered = torch.zeros(count)
    return min(timed(lambda: torch.take(vector, places, out=gathered))() for _ in range(3))


def ten_times(settings: Settings) -> Iterator[str]:
    """Nanoseconds an edge as the graph outgrows the cache tenfold."""
    listed, features = settings.scratch / "large.txt", settings.scratch / "x.npy"
    result = settings.scratch / "result.npy"
    for nodes in (2**settings.scale, 10 * 2**settings.scale):
        spargo(settings, "generate", "communities", "--nodes", nodes, "-o", listed)
        np.save(features, np.ones((nodes, 32), np.float32))
        ranking = spargo(settings, "pagerank", listed, "-o", result)
        job = ["propagate", listed, "--features", features, "--hops", HOPS, "-o", result]
        costs = {
            "loading": ranking["seconds"]["read"] + ranking["seconds"]["build"],
            "a PageRank pass": ranking["seconds"]["compute"] / ranking["iterations"],
            "a plain random read from a vector of ranks": random_reads(nodes, 16 * nodes),
            "a hop at 32 columns": spargo(settings, *job)["seconds"]["compute"] / HOPS,
        }
        listing = ", ".join(
            f"{name} {1e9 * cost / (16 * nodes):.2f}" for name, cost in costs.items()
        )
        yield f"Nanoseconds an edge, at {16 * nodes / 1e6:.0f} million: {listing}"
    for path in (listed, features, result):
        path.unlink()
