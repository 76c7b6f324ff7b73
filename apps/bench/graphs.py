"""The benchmark's graphs, and the command that works on them."""

import functools
import importlib
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import generators
import numpy as np
import scipy.sparse
from measure import Settings, Timer


@dataclass(frozen=True, eq=False)
class Graph:
    name: str
    stored: Path  # as .npz: a .spg would spare the jobs from counting degrees
    in_edges: Any  # SciPy CSR of float32, with the edges into v in row v
    weighted: bool = False

    @property
    def arguments(self) -> list[object]:
        return [self.stored] if self.weighted else [self.stored, "--unweighted"]

    def bytes_per_pass(self, columns: int) -> int:
        """The adjacency matrix, an operand read and a result written, at 4 bytes a number."""
        nodes, edges = self.in_edges.shape[0], self.in_edges.nnz
        return int(4 * (edges * (1 + self.weighted) + nodes * (1 + 2 * columns)))


def spargo(settings: Settings, *arguments: object) -> Any:
    """Runs the command in a fresh process, and returns its --stats."""
    stats = settings.scratch / "stats.json"
    flags = ["--quiet", "--threads", settings.threads, "--stats", stats]
    subprocess.run(
        [str(each) for each in [settings.build / "spargo", *arguments, *flags]], check=True
    )
    return json.loads(stats.read_text())


def python_package(settings: Settings) -> Any:
    """The one in the build folder, set to the benchmark's threads."""
    sys.path.insert(0, str(settings.build / "python"))
    package = importlib.import_module("spargo")
    package.set_num_threads(settings.threads)
    return package


def timed_phases(settings: Settings, phases: list[str], *arguments: object) -> Timer:
    def timer() -> float:
        seconds = spargo(settings, *arguments)["seconds"]
        return float(sum(seconds[phase] for phase in phases))

    return timer


def from_edges(nodes: int, sources: Any, targets: Any) -> Any:
    """With no repeats and no self-loops."""
    apart = sources != targets
    ends = sources[apart].astype(np.int32), targets[apart].astype(np.int32)
    return scipy.sparse.csr_array((np.ones(len(ends[0]), bool), ends), (nodes, nodes))


def store(settings: Settings, name: str, stored: Path) -> None:
    nodes = round((2_000_000 if name == "roads" else 1_000_000) * 2 ** (settings.scale - 20))
    if name == "kronecker":
        spargo(settings, "generate", name, "--scale", settings.scale, "-o", stored)
        return
    if name == "weighted":  # from 0.05 to 20, spread evenly over their logarithms
        matrix = from_edges(nodes, *generators.social(nodes, seed=2)).astype(np.float32)
        matrix.data = np.exp(np.random.default_rng(1).uniform(-3, 3, matrix.nnz), dtype=np.float32)
    else:
        matrix = from_edges(nodes, *getattr(generators, name)(nodes))
    scipy.sparse.save_npz(stored, matrix, compressed=False)


@functools.cache
def generate(settings: Settings, name: str) -> Graph:
    """Graphs stay in the build folder, since a triangulation takes a minute."""
    stored = settings.build / "bench-graphs" / f"{name}-{settings.scale}.npz"
    if not stored.exists():
        stored.parent.mkdir(exist_ok=True)
        store(settings, name, stored)
    in_edges = scipy.sparse.load_npz(stored).T.tocsr().astype(np.float32)
    return Graph(name, stored, in_edges, weighted=name == "weighted")


def four_graphs(settings: Settings) -> Iterator[Graph]:
    yield from (generate(settings, name) for name in settings.graphs if name != "weighted")


def five_graphs(settings: Settings) -> Iterator[tuple[Graph, str]]:
    """Each with a suffix for its work, which keeps the weighted one out of the four's mean."""
    for name in settings.graphs:
        yield generate(settings, name), ", weighted" * (name == "weighted")
