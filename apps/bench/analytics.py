"""The Graphalytics set. spargo's time holds all of its preparation, turning the edges round too;
the peers get a ready matrix or graph, and what it takes to compare their answers is off the clock.

Clustering and communities run on graphs a quarter of the size, since the peers take
minutes on the full ones.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import numpy as np
import scipy.sparse
from graphs import Graph, four_graphs, spargo, timed_phases
from measure import Comparison, Settings, Timer, race, timed
from scipy.sparse import csgraph

ITERATIONS = 10


class Peer(NamedTuple):
    work: Callable[[], Any]
    # Turns its result into ours. None for another algorithm, whose answer has to differ.
    translate: Callable[[Any], Any] | None = np.asarray
    prepare: Callable[[], None] = lambda: None  # before each run, off the clock


def checked(name: str, peer: Peer, ours: Any) -> Timer:
    """Times a peer, and requires its first result to be ours, node for node."""
    pending = [peer.translate] if peer.translate else []

    def inspect(theirs: Any) -> None:
        if pending and not np.allclose(ours, pending.pop()(theirs), rtol=1e-12, atol=0):
            raise SystemExit(f"spargo and {name} disagree")

    def timer() -> float:
        peer.prepare()
        return timed(peer.work, inspect)()

    return timer


def against(
    settings: Settings, work: str, subject: str, job: list[object], peers: Mapping[str, Peer]
) -> Comparison:
    result, one_node = settings.scratch / "result.npy", settings.scratch / "one.txt"
    spargo(settings, *job, "-o", result)
    ours = np.load(result).ravel()
    result.unlink()
    # One row of output, so that no writing back to the disk runs on into the peers' turn.
    one_node.write_text("0\n")
    timer = timed_phases(settings, ["compute"], *job, "--only", one_node, "-o", result)
    timers = {name: checked(name, peer, ours) for name, peer in peers.items()}
    return race(settings, work, subject, timer, timers)


def out_edges_of(graph: Graph) -> Any:
    """In the dtype that csgraph works in, so that it converts nothing."""
    return graph.in_edges.T.tocsr().astype(np.float64)


def as_igraph(out_edges: Any, directed: bool = True) -> Any:
    edges = out_edges.tocoo()
    return igraph.Graph(edges.shape[0], np.column_stack([edges.row, edges.col]), directed=directed)


def typical_source(out_edges: Any) -> int:
    """A seeded choice among the nodes of the largest strong component."""
    labels = csgraph.connected_components(out_edges, connection="strong")[1]
    giant = np.flatnonzero(labels == np.bincount(labels).argmax())
    return int(np.random.default_rng(0).choice(giant))


def depths_in_tree(parents: Any, source: int) -> Any:
    """By pointer jumping. A negative parent marks a node that was not reached."""
    parents = np.array(parents)
    parents[source] = source
    depths = np.where(parents < 0, np.inf, 1.0)
    depths[source] = 0
    parents[parents < 0] = source
    while (parents != source).any():
        depths, parents = depths + depths[parents], parents[parents]
    return depths


def first_members(labels: Any) -> Any:
    _, firsts, groups = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[groups]


def with_lengths(settings: Settings, out_edges: Any) -> tuple[Any, Path]:
    """Each directed edge gets a length of its own, uniform on (0, 1]."""
    weighted, path = out_edges.copy(), settings.scratch / "weighted.npz"
    weighted.data = 1 - np.random.default_rng(1).random(out_edges.nnz)
    scipy.sparse.save_npz(path, weighted, compressed=False)
    return weighted, path


def traversals(settings: Settings, graph: Graph) -> Iterator[Comparison]:
    out_edges = out_edges_of(graph)
    in_igraph, source = as_igraph(out_edges), typical_source(out_edges)

    # SciPy's quickest search gives a tree, and no depths.
    peers = {
        "SciPy": Peer(
            lambda: csgraph.breadth_first_order(out_edges, source),
            lambda found: depths_in_tree(found[1], source),
        ),
        "igraph": Peer(lambda: in_igraph.distances(source)[0]),
    }
    yield against(settings, "bfs", graph.name, ["bfs", graph.stored, "--source", source], peers)

    weighted, path = with_lengths(settings, out_edges)
    lengths = weighted.data.tolist()
    peers = {
        "SciPy": Peer(lambda: csgraph.dijkstra(weighted, indices=source)),
        "igraph": Peer(lambda: in_igraph.distances(source, weights=lengths)[0]),
    }
    yield against(settings, "sssp", graph.name, ["sssp", path, "--source", source], peers)

    for kind, flags in (("weak", []), ("strong", ["--strong"])):
        job: list[object] = ["components", graph.stored, *flags]
        peers = component_peers(out_edges, in_igraph, kind)
        yield against(settings, f"components, {kind}", graph.name, job, peers)


def component_peers(out_edges: Any, in_igraph: Any, kind: str) -> dict[str, Peer]:
    """igraph remembers that a graph is connected, so each of its runs gets a fresh copy."""
    fresh: dict[str, Any] = {}
    return {
        "SciPy": Peer(
            lambda: csgraph.connected_components(out_edges, connection=kind)[1], first_members
        ),
        "igraph": Peer(
            lambda: igraph.GraphBase.connected_components(fresh["graph"], kind),
            first_members,
            lambda: fresh.update(graph=in_igraph.copy()),
        ),
    }


def clustering(settings: Settings, graph: Graph) -> Comparison:
    """On the undirected graph, where igraph's definition is the same. csgraph has none."""
    simple = as_igraph(scipy.sparse.triu(graph.in_edges + graph.in_edges.T, 1), directed=False)
    peer = Peer(lambda: simple.transitivity_local_undirected(mode="zero"))
    job: list[object] = ["clustering-coefficient", graph.stored, "--undirected"]
    subject = f"{graph.name}, scale {settings.scale}"
    return against(settings, "clustering-coefficient", subject, job, {"igraph": peer})


def vote_by_products(votes: Any) -> Any:
    """spargo's algorithm in SciPy: row v of votes @ one_hot(labels) tallies v's neighbours."""
    nodes = votes.shape[0]
    labels, voters = np.arange(nodes), np.diff(votes.indptr) > 0
    for _ in range(ITERATIONS):
        one_hot = (np.ones(nodes, np.int64), labels, np.arange(nodes + 1))
        tallies = votes @ scipy.sparse.csr_array(one_hot, shape=votes.shape)
        ranks = tallies.data * nodes + (nodes - 1 - tallies.indices)
        best = np.maximum.reduceat(ranks, tallies.indptr[:-1][voters])
        labels[voters] = nodes - 1 - best % nodes
    return labels


def communities(settings: Settings, graph: Graph) -> Comparison:
    """igraph's label propagation is another algorithm: nodes vote in turn, ties fall at random, and
    it runs until nothing changes. It races in its quickest variant, unchecked, beside the very same
    algorithm in SciPy, which is checked."""
    votes = scipy.sparse.csr_array(graph.in_edges + graph.in_edges.T).astype(np.int64)
    simple = as_igraph(scipy.sparse.triu(votes), directed=False)
    peers = {
        "SciPy": Peer(lambda: vote_by_products(votes)),
        "igraph": Peer(
            lambda: igraph.GraphBase.community_label_propagation(simple, variant="fast"), None
        ),
    }
    job: list[object] = ["communities", graph.stored, "--iterations", ITERATIONS]
    return against(settings, "communities", f"{graph.name}, scale {settings.scale}", job, peers)


def run(settings: Settings) -> Iterator[Comparison]:
    for graph in four_graphs(settings):
        yield from traversals(settings, graph)
    scratch = settings.scratch / "smaller"
    scratch.mkdir(exist_ok=True)
    smaller = dataclasses.replace(settings, scale=settings.scale - 2, scratch=scratch)
    for compare in (clustering, communities):
        for graph in four_graphs(smaller):
            yield compare(smaller, graph)
