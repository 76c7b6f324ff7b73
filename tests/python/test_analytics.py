"""The Graphalytics set beside NetworkX, on seeded random graphs."""

import math
import random
from collections import Counter

import networkx as nx
import pytest
import spargo

NODES = 60


@pytest.fixture(
    params=[
        (kind, edges)
        for kind in (nx.DiGraph, nx.Graph, nx.MultiDiGraph, nx.MultiGraph)
        for edges in (50, 120, 600)
    ]
)
def graph(request):
    """With self-loops, isolated nodes, and names that are in no order."""
    kind, edges = request.param
    draw, graph = random.Random(edges), kind()
    names = [("n", node) for node in range(NODES)]
    graph.add_nodes_from(draw.sample(names, NODES))
    for _ in range(edges):
        graph.add_edge(*draw.choices(names[:-3], k=2), weight=draw.choice([0, draw.random()]))
    return graph


def by_name(graph, positions):
    nodes = list(graph)
    return {node: nodes[at] for node, at in zip(nodes, positions.tolist(), strict=True)}


def test_distances(graph):
    sources = [("n", 0), ("n", 1)]
    depths = nx.single_source_shortest_path_length(graph, sources[0])
    assert spargo.bfs(graph, sources[0]).tolist() == [depths.get(v, math.inf) for v in graph]
    lengths = nx.multi_source_dijkstra_path_length(graph, sources)
    assert spargo.sssp(graph, sources).tolist() == [lengths.get(v, math.inf) for v in graph]


@pytest.mark.parametrize("strong", [False, True])
def test_components(graph, strong):
    find = nx.strongly_connected_components if strong else nx.weakly_connected_components
    first = list(graph).index
    expected = {v: min(group, key=first) for group in find(graph.to_directed()) for v in group}
    assert by_name(graph, spargo.components(graph, strong=strong)) == expected


def test_clustering(graph):
    simple = nx.Graph(graph)
    coefficients = spargo.clustering_coefficient(graph, undirected=True)
    assert coefficients.tolist() == pytest.approx(list(nx.clustering(simple).values()))
    assert 3 * spargo.triangle_count(graph) == sum(nx.triangles(simple).values())


def test_communities(graph):
    both_ways, first = nx.DiGraph(graph), list(graph).index
    labels = {node: node for node in graph}
    for _ in range(3):
        votes = {v: Counter(labels[u] for u in nx.all_neighbors(both_ways, v)) for v in graph}
        labels = {
            v: min(tally, key=lambda label: (-tally[label], first(label)), default=labels[v])
            for v, tally in votes.items()
        }
    assert by_name(graph, spargo.communities(graph, iterations=3)) == labels


def test_files_in_and_out(tmp_path):
    edges, written = tmp_path / "g.txt", tmp_path / "out.csv"
    edges.write_text("a b 5\na b 3\nb a 2\nc d 1\n")
    assert spargo.sssp(edges, "a", only=["b"]).tolist() == [3]
    assert spargo.sssp(edges, "a", only=["b"], undirected=True).tolist() == [2]
    assert spargo.sssp(edges, "a", only=["b"], duplicates="sum").tolist() == [8]
    assert spargo.components(edges, only=["d", "b"], output=written).tolist() == [2, 0]
    assert written.read_text() == "node,component\nd,c\nb,a\n"


def test_refusals():
    graph = spargo.Graph(["a"], ["b"], [-1.0])
    assert spargo.bfs(graph, "a").tolist() == [0, 1]
    with pytest.raises(ValueError, match="negative"):
        spargo.sssp(graph, "a")
    with pytest.raises(KeyError, match="no node 'c'"):
        spargo.bfs(graph, "c")
    with pytest.raises(ValueError, match="source"):
        spargo.bfs(graph, [])
    with pytest.raises(ValueError, match="iterations"):
        spargo.communities(graph, iterations=-1)
    with pytest.raises(TypeError, match="output"):
        spargo.triangle_count(graph, output="count.csv")
