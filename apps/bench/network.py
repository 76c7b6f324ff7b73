"""The network measures, against igraph and NetworKit. Each contestant gets a ready graph.

The peers take minutes on the full graphs, so communities and the spectral centralities run on
graphs a quarter of the size, and the exact path centralities on 4,000 to 8,000 nodes.
"""

import dataclasses
import functools
import random
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import igraph
import networkit
import numpy as np
import scipy.sparse
from graphs import Graph, four_graphs, generate, python_package
from measure import Comparison, Settings, checked, race, timed


@dataclasses.dataclass
class Network:
    """One graph in each library's form."""

    ours: Any
    igraph: Any
    networkit: Any
    lengths: list[float] | None


def prepare(
    settings: Settings, graph: Graph, directed: bool = False, lengths: bool = False
) -> Network:
    matrix = graph.in_edges.T
    edges = scipy.sparse.coo_array(matrix if directed else scipy.sparse.triu(matrix + matrix.T, 1))
    ends, nodes = np.array([edges.row, edges.col], np.int64), edges.shape[0]
    weights = 1 - np.random.default_rng(1).random(edges.nnz) if lengths else None
    networkit.setNumberOfThreads(settings.threads)
    in_networkit = networkit.Graph(nodes, weighted=lengths, directed=directed)
    in_networkit.addEdges((weights, tuple(ends)) if lengths else tuple(ends))
    ours = python_package(settings).Graph(
        ends, nodes=nodes, weights=weights, undirected=not directed
    )
    in_igraph = igraph.Graph(nodes, ends.T, directed=directed)
    return Network(ours, in_igraph, in_networkit, None if weights is None else weights.tolist())


def smaller(settings: Settings, by: int) -> Settings:
    return dataclasses.replace(settings, scale=settings.scale - by)


def run_plm(graph: Any) -> Any:
    return networkit.community.PLM(graph).run().getPartition()


def communities(settings: Settings) -> Iterator[Comparison | str]:
    package = python_package(settings)
    random.seed(0)  # igraph draws from it
    for graph in four_graphs(smaller(settings, 2)):
        network = prepare(settings, graph)
        ours, plm = (
            functools.partial(package.communities, network.ours),
            functools.partial(run_plm, network.networkit),
        )
        found = {
            "spargo": np.unique(ours(), return_inverse=True)[1].tolist(),
            "igraph": network.igraph.community_leiden("modularity").membership,
            "PLM": np.unique(plm().getVector(), return_inverse=True)[1].tolist(),
        }
        scores = (f"{name} {network.igraph.modularity(each):.4f}" for name, each in found.items())
        yield f"modularity on {graph.name}: {', '.join(scores)}"
        yield race(settings, "Leiden", graph.name, timed(ours), {"PLM": timed(plm)})


def scores_of(algorithm: Any, *arguments: Any) -> Any:
    return np.array(algorithm(*arguments).run().scores())


def path_peers(network: Network, kind: str) -> dict[str, Callable[[], Any]]:
    """Their results are scaled to ours."""
    others, graph, kit = network.igraph.vcount() - 1, network.igraph, networkit.centrality
    if kind == "betweenness":
        return {
            "igraph": lambda: (
                np.array(graph.betweenness(weights=network.lengths)) * 2 / (others * (others - 1))
            ),
            "NetworKit": lambda: scores_of(kit.Betweenness, network.networkit, True),
        }
    if kind == "harmonic":
        return {
            "igraph": lambda: graph.harmonic_centrality(normalized=False),
            "NetworKit": lambda: scores_of(kit.HarmonicCloseness, network.networkit, False),
        }
    components = graph.connected_components()
    reach = (np.array(components.sizes())[components.membership] - 1) / others
    return {
        "igraph": lambda: np.nan_to_num(graph.closeness()) * reach,
        "NetworKit": lambda: scores_of(
            kit.Closeness, network.networkit, True, kit.ClosenessVariant.GENERALIZED
        ),
    }


def path_centralities(settings: Settings) -> Iterator[Comparison]:
    package, once = python_package(settings), dataclasses.replace(settings, repeats=1)
    for name, kind, lengths in [
        ("social", "betweenness", False),
        ("roads", "betweenness", False),
        ("social", "betweenness", True),
        ("roads", "betweenness", True),
        ("social", "closeness", False),
        ("social", "harmonic", False),
    ]:
        graph = generate(smaller(settings, 8 if lengths or name == "roads" else 7), name)
        network = prepare(settings, graph, lengths=lengths)
        ours = functools.partial(package.centrality, network.ours, kind, lengths=lengths)
        expected = np.asarray(ours())
        peers = {
            peer: checked(peer, work, expected, 1e-6)
            for peer, work in path_peers(network, kind).items()
        }
        yield race(
            once, f"{kind} by {'lengths' if lengths else 'hops'}, {name}", name, timed(ours), peers
        )


def decompose(graph: Any) -> Any:
    return networkit.centrality.CoreDecomposition(graph).run()


def cores(settings: Settings) -> Iterator[Comparison]:
    package = python_package(settings)
    for graph in four_graphs(settings):
        network = prepare(settings, graph)
        ours = functools.partial(package.cores, network.ours)
        theirs = functools.partial(decompose, network.networkit)
        if not np.array_equal(ours(), theirs().scores()):
            raise SystemExit("spargo and NetworKit disagree")
        yield race(settings, "cores", graph.name, timed(ours), {"NetworKit": timed(theirs)})


def scaled(norm: int, work: Callable[[], Any]) -> Any:
    values = np.abs(work())
    return values / np.linalg.norm(values, norm)


def katz_by_products(in_edges: Any, alpha: float) -> Any:
    """igraph has no Katz centrality, so this is the same series in SciPy."""
    total = term = np.ones(in_edges.shape[0])
    while term @ term > 1e-16 * len(term):
        term = alpha * (in_edges @ term)
        total = total + term
    return total


def spectral(settings: Settings) -> Iterator[Comparison]:
    warnings.filterwarnings("ignore", message=".*zero")  # igraph's, of a graph's small components
    package = python_package(settings)
    for graph in four_graphs(smaller(settings, 2)):
        undirected, directed = prepare(settings, graph), prepare(settings, graph, directed=True)
        in_edges = graph.in_edges.astype(np.float64)
        alpha = 0.5 / np.sqrt(in_edges.sum(0).max() * in_edges.sum(1).max())
        for work, kind, network, peer, norm, theirs in [
            (
                "eigenvector",
                "eigenvector",
                undirected,
                "igraph",
                2,
                undirected.igraph.eigenvector_centrality,
            ),
            (
                "eigenvector, directed",
                "eigenvector",
                directed,
                "igraph",
                2,
                directed.igraph.eigenvector_centrality,
            ),
            ("HITS", "hits", directed, "igraph", 1, directed.igraph.hub_score),
            (
                "Katz",
                "katz",
                directed,
                "SciPy",
                2,
                functools.partial(katz_by_products, in_edges, alpha),
            ),
        ]:
            ours = functools.partial(package.centrality, network.ours, kind, alpha=alpha)
            expected = np.asarray(ours()).reshape(in_edges.shape[0], -1)[:, 0]
            timer = checked(peer, functools.partial(scaled, norm, theirs), expected, 1e-3)
            yield race(settings, work, graph.name, timed(ours), {peer: timer})
