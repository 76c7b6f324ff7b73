"""The benchmark's graphs, and the command that works on them."""

import functools
import json
import math
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from measure import Settings, Timer


@dataclass(frozen=True)
class Graph:
    name: str
    stored: Path  # as .npz: a .spg would spare the jobs from counting degrees
    inflow: Any  # SciPy CSR of float32 ones, with the edges into v in row v


def spargo(settings: Settings, *arguments: object) -> Any:
    """Runs the command in a fresh process, and returns its --stats."""
    stats = settings.scratch / "stats.json"
    flags = ["--quiet", "--threads", settings.threads, "--stats", stats]
    subprocess.run(
        [str(each) for each in [settings.build / "spargo", *arguments, *flags]], check=True
    )
    return json.loads(stats.read_text())


def timed_phases(settings: Settings, phases: list[str], *arguments: object) -> Timer:
    def timer() -> float:
        seconds = spargo(settings, *arguments)["seconds"]
        return float(sum(seconds[phase] for phase in phases))

    return timer


@functools.cache
def generate(settings: Settings, name: str, *flags: object) -> Graph:
    stored = settings.scratch / f"{name}.npz"
    spargo(settings, "generate", name, *flags, "-o", stored)
    return Graph(name, stored, scipy.sparse.load_npz(stored).T.tocsr().astype(np.float32))


def three_graphs(settings: Settings) -> Iterator[Graph]:
    """At scale 20: about 16 million edges for the first two, and a grid of 1400 by 1400."""
    size = 2 ** (settings.scale - 20)
    yield generate(settings, "kronecker", "--scale", settings.scale)
    yield generate(settings, "communities", "--nodes", round(1_000_000 * size))
    yield generate(settings, "grid", "--rows", round(1400 * math.sqrt(size)))
