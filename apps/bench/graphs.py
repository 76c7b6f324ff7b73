"""The benchmark's graphs, and the command that works on them."""

import functools
import importlib
import json
import math
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from measure import Settings, Timer


@dataclass(frozen=True, eq=False)
class Graph:
    name: str
    stored: Path  # as .npz: a .spg would spare the jobs from counting degrees
    inflow: Any  # SciPy CSR of float32, with the edges into v in row v
    weighted: bool = False

    @property
    def arguments(self) -> list[object]:
        return [self.stored] if self.weighted else [self.stored, "--unweighted"]

    def bytes_per_pass(self, columns: int) -> int:
        """The adjacency matrix, an operand read and a result written, at 4 bytes a number."""
        nodes, edges = self.inflow.shape[0], self.inflow.nnz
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


@functools.cache
def generate(settings: Settings, name: str, *flags: object) -> Graph:
    stored = settings.scratch / f"{name}.npz"
    kind = name if name in ("kronecker", "grid") else "communities"
    spargo(settings, "generate", kind, *flags, "-o", stored)
    return Graph(name, stored, scipy.sparse.load_npz(stored).T.tocsr().astype(np.float32))


def three_graphs(settings: Settings) -> Iterator[Graph]:
    """At scale 20: about 16 million edges for the first two, and a grid of 1400 by 1400."""
    size = 2 ** (settings.scale - 20)
    yield generate(settings, "kronecker", "--scale", settings.scale)
    yield generate(settings, "communities", "--nodes", round(1_000_000 * size))
    yield generate(settings, "grid", "--rows", round(1400 * math.sqrt(size)))


def other_graphs(settings: Settings) -> Iterator[Graph]:
    """With traits that the three lack: no structure at all; and weights on small, loose groups."""
    nodes = round(1_000_000 * 2 ** (settings.scale - 20))
    yield generate(settings, "uniform", "--nodes", 2 * nodes, "--degree", 6, "--mixing", 1)
    flags = ["--nodes", nodes, "--degree", 12, "--community-size", 300, "--mixing", 0.3]
    yield with_weights(settings, generate(settings, "loose", *flags))


@functools.cache
def with_weights(settings: Settings, graph: Graph) -> Graph:
    """Weights from 0.05 to 20, spread evenly over their logarithms."""
    inflow = graph.inflow.copy()
    inflow.data = np.exp(np.random.default_rng(1).uniform(-3, 3, inflow.nnz)).astype(np.float32)
    stored = settings.scratch / "weighted.npz"
    scipy.sparse.save_npz(stored, inflow.T, compressed=False)
    return Graph("weighted", stored, inflow, weighted=True)
