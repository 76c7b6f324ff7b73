"""Personalised PageRank from many sources, against spargo's own solves from one.

Both run in this process on a loaded graph, so that what a graph caches is timed apart.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from graphs import Graph, four_graphs, python_package
from measure import Comparison, Settings, race, timed

SOURCES, TOP, TOLERANCE, EPSILON = 64, 10, 1e-6, 1e-4


class Contest:
    """One graph, and sources that each have an edge to leave by."""

    def __init__(self, settings: Settings, graph: Graph) -> None:
        self.spargo = python_package(settings)
        self.graph = self.spargo.read_graph(graph.stored, unweighted=True)
        senders = np.unique(graph.in_edges.indices)
        self.sources = np.random.default_rng(0).choice(senders, SOURCES, replace=False).tolist()

    def solves(self) -> None:
        for source in self.sources:
            self.spargo.pagerank(self.graph, source=source, top=TOP)

    def batch(self) -> Any:
        return self.spargo.personalized_pagerank(self.graph, self.sources, top=TOP)

    def push(self, source: int) -> Any:
        return self.spargo.personalized_pagerank(self.graph, [source], top=TOP, approximate=EPSILON)

    def pushes(self) -> None:
        for source in self.sources:
            self.push(source)

    def require_agreement(self) -> None:
        exact = self.batch()
        for row in range(0, SOURCES, 16):
            ranks = np.asarray(self.spargo.pagerank(self.graph, source=self.sources[row]))
            pushed = self.push(self.sources[row])
            for found, at in ((exact, row), (pushed, 0)):
                listed = np.asarray(found.ranks[at])
                for theirs in (ranks[np.asarray(found.nodes[at])], np.sort(ranks)[::-1][:TOP]):
                    if not np.abs(listed - theirs).sum() <= found.error_bound + TOLERANCE:
                        raise SystemExit(f"source {self.sources[row]} is outside its bound")


def compare(settings: Settings, graph: Graph) -> Iterator[Comparison | str]:
    contest = Contest(settings, graph)
    once = timed(lambda: contest.push(contest.sources[0]))()
    yield f"{graph.name}: the first push, which sorts a directed graph by source, took {once:.4f} s"
    contest.require_agreement()
    peers = {"separate solves": timed(contest.solves)}
    exact = race(settings, f"{SOURCES} exact sources", graph.name, timed(contest.batch), peers)
    yield exact
    pushes = min(timed(contest.pushes)() for _ in range(settings.repeats))
    solve = {"one solve": exact.peer_seconds["separate solves"] / SOURCES}
    yield Comparison(f"one push at {EPSILON:g}", graph.name, pushes / SOURCES, solve)


def run(settings: Settings) -> Iterator[Comparison | str]:
    for graph in four_graphs(settings):
        yield from compare(settings, graph)
