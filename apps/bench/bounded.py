"""Propagation with features four times its memory budget, against the same job with no budget."""

import dataclasses
import filecmp
from collections.abc import Iterator
from pathlib import Path

from graphs import four_graphs, spargo
from measure import Comparison, Settings, Timer, race

# A budget of a quarter gives the wide features panels of a cache line a row, and the others half.
COLUMNS = (512, 256)
LEAST_BUDGET = 24 * 2**20  # a small scale would leave no room for the program


def whole_run(settings: Settings, output: Path, peaks: list[int], *job: object) -> Timer:
    def timer() -> float:
        output.unlink(missing_ok=True)
        stats = spargo(settings, *job, "-o", output)
        peaks.append(stats["peak_bytes"])
        return float(sum(stats["seconds"].values()))

    return timer


def compare(settings: Settings, name: str, nodes: int, columns: int) -> Iterator[Comparison | str]:
    graph, features, in_panels, in_memory = (
        settings.scratch / each for each in ("g.spg", "x.npy", "panels.npy", "memory.npy")
    )
    spargo(settings, "generate", "features", "--nodes", nodes, "--columns", columns, "-o", features)
    size = features.stat().st_size
    budget = max(size // 4, LEAST_BUDGET)
    job = ["propagate", graph, "--features", features, "--backend", "native"]
    peaks: list[int] = []
    yield race(
        settings,
        f"in panels, {columns} columns",
        name,
        whole_run(settings, in_panels, peaks, *job, "--memory", budget),
        {"no budget": whole_run(settings, in_memory, [], *job)},
    )
    if not filecmp.cmp(in_panels, in_memory, shallow=False):
        raise SystemExit("the results with and without a budget differ")
    if max(peaks) > budget:
        raise SystemExit(f"the peak of {max(peaks)} bytes is over the budget of {budget}")
    yield (
        f"  features {size / 1e6:.0f} MB, budget {budget / 1e6:.0f} MB, "
        f"peak {max(peaks) / 1e6:.0f} MB"
    )
    for path in (features, in_panels, in_memory):
        path.unlink()


def run(settings: Settings) -> Iterator[Comparison | str]:
    """Times whole runs, files included. A ratio of 0.5 is twice the time that no budget takes."""
    smaller = dataclasses.replace(
        settings, scale=settings.scale - 2, scratch=settings.scratch / "bounded"
    )
    smaller.scratch.mkdir()
    for graph in four_graphs(smaller):
        spargo(smaller, "convert", graph.stored, smaller.scratch / "g.spg", "--unweighted")
        for columns in COLUMNS[:1] if graph.name == "roads" else COLUMNS:
            yield from compare(smaller, graph.name, graph.in_edges.shape[0], columns)
