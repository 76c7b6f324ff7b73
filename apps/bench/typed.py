"""All paths of up to three steps to one type, in a graph with the proportions of a bibliography."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse
from events import skewed
from graphs import python_package
from measure import Comparison, Settings, race, require_agreement, timed

COLUMNS = 64
# Nodes and edges for each paper.
TYPES = {"paper": 1, "author": 1.5, "topic": 0.08}
RELATIONS = {
    ("author", "writes", "paper"): 10,
    ("paper", "cites", "paper"): 7,
    ("paper", "has", "topic"): 10,
}


def make_relation(random: np.random.Generator, shape: tuple[int, int], count: int) -> Any:
    ends = tuple(skewed(random, side, count, 2).astype(np.int32) for side in shape)
    return scipy.sparse.csr_array((np.ones(count, bool), ends), shape=shape)


def list_steps(matrices: dict[tuple[str, str, str], Any]) -> list[tuple[str, str, Any]]:
    """Each relation either way: its first type, its words in a path, and its matrix of means."""
    steps = []
    for (source, name, target), matrix in matrices.items():
        for start, end, mark, rows in (source, target, "", matrix.T), (target, source, "~", matrix):
            rows = rows.tocsr().astype(np.float32)
            degrees = np.diff(rows.indptr)
            rows.data /= degrees.repeat(degrees)
            steps.append((start, f"{mark}{name},{end}" if start == end else end, rows))
    return steps


def with_scipy(steps: list[tuple[str, str, Any]], path: str, x: Any, left: int) -> dict[str, Any]:
    """It shares products as spargo does, and makes none that leads nowhere."""
    found: dict[str, Any] = {}
    for start, words, matrix in steps:
        is_back = words.endswith("paper")
        if path.endswith(start) and left >= (1 if is_back else 2):
            product = matrix @ x
            found |= {f"{path},{words}": product} if is_back else {}
            found |= with_scipy(steps, f"{path},{words}", product, left - 1)
    return found


def run(settings: Settings) -> Iterator[Comparison]:
    package, random, papers = (
        python_package(settings),
        np.random.default_rng(1),
        2**settings.scale // 4,
    )
    sizes = {name: int(share * papers) for name, share in TYPES.items()}
    matrices = {
        key: make_relation(random, (sizes[key[0]], sizes[key[2]]), share * papers)
        for key, share in RELATIONS.items()
    }
    x = random.random((papers, COLUMNS), np.float32)
    tables: dict[Any, Any] = {
        "paper": x,
        **{key: {"file": matrix, "unweighted": True} for key, matrix in matrices.items()},
    }
    theirs = functools.partial(with_scipy, list_steps(matrices), "paper", x, 3)

    def ours() -> float:
        """A new graph has not yet made its matrices, so that counts."""
        return timed(
            functools.partial(package.propagate, package.TypedGraph(tables), to="paper", hops=3)
        )()

    found, expected = package.propagate(tables, to="paper", hops=3), theirs()
    for path in found.keys() | expected.keys():
        require_agreement("SciPy", found.pop(path), expected.pop(path), 1e-5)
    yield race(
        settings, "typed paths of three steps", f"{papers:,} papers", ours, {"SciPy": timed(theirs)}
    )
