"""From a DataFrame or a Parquet file to an adjacency matrix with its repeats merged."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import polars
from graphs import four_graphs, python_package
from loading import as_matrix
from measure import Comparison, Settings, race, require_agreement, timed

PAIRS = 5_000_000


def factorize(frame: Any) -> Any:
    codes, _ = pandas.factorize(pandas.concat([frame["u"], frame["v"]], ignore_index=True))
    return as_matrix(*codes.astype(np.int32).reshape(2, -1))


def read_with_polars(path: Path) -> Any:
    edges = polars.read_parquet(path)
    if edges["u"].dtype == polars.String:
        names = polars.Categorical(polars.Categories.random())
        edges = edges.select(polars.all().cast(names).to_physical())
    return as_matrix(*(edges[end].cast(polars.Int32).to_numpy() for end in "uv"))


def require_same_degrees(package: Any, graph: Any, peer: str, matrix: Any) -> None:
    """The contestants number the nodes differently, so their sorted out-degrees are compared."""
    degrees = np.asarray(package.degree(graph))[:, 1], np.diff(matrix.indptr)
    ours, theirs = (np.sort(each[each > 0]) for each in degrees)
    require_agreement(peer, ours, theirs, 0)


def run(settings: Settings) -> Iterator[Comparison]:
    package, folder = python_package(settings), settings.scratch
    for graph in four_graphs(settings):
        entries = graph.in_edges.tocoo()
        edges = polars.DataFrame({"u": entries.col, "v": entries.row}).cast(polars.Int64)
        edges = edges.sample(fraction=1, shuffle=True, seed=1)
        names = edges.head(PAIRS).select(polars.format("user_{}", end).alias(end) for end in "uv")
        edges.write_parquet(folder / "integers.parquet")
        names.write_parquet(folder / "strings.parquet")
        from_pandas = package.Graph, "factorize + SciPy", factorize
        from_file = package.read_graph, "Polars + SciPy", read_with_polars
        for work, source, (ours, peer, theirs) in [
            ("strings from pandas", names.to_pandas(), from_pandas),
            ("Parquet of integers", folder / "integers.parquet", from_file),
            ("Parquet of strings", folder / "strings.parquet", from_file),
        ]:
            require_same_degrees(package, ours(source), peer, theirs(source))
            timers = {peer: timed(functools.partial(theirs, source))}
            yield race(settings, work, graph.name, timed(functools.partial(ours, source)), timers)
