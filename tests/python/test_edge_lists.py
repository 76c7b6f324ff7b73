"""A list of edges is never taken for an edge_index, nor an edge_index for a list of edges."""

import networkx as nx
import numpy as np
import pytest
import spargo


def edges_of(graph):
    matrix = graph.adjacency.to_dense().numpy()
    return {(graph.nodes[u], graph.nodes[v]): matrix[u, v] for u, v in np.argwhere(matrix)}


@pytest.mark.parametrize("collection", [list, tuple, set, iter])
@pytest.mark.parametrize("count", range(5))
def test_pairs_and_triples_are_edges(collection, count):
    pairs = [(2 * i, 2 * i + 1) for i in range(count)]
    assert edges_of(spargo.Graph(collection(pairs))) == dict.fromkeys(pairs, 1)
    triples = [(u, v, v + 4) for u, v in pairs]
    assert edges_of(spargo.Graph(collection(triples))) == {(u, v): w for u, v, w in triples}


@pytest.mark.parametrize(
    ("given", "keywords", "edges"),
    [
        ([["a", "b"], ["c", "d"]], {}, {("a", "b"): 1, ("c", "d"): 1}),
        ([[0, 1, 0.1], [2, 3, 4]], {}, {(0, 1): 0.1, (2, 3): 4}),
        ([[0, 1], [2, 3], [5, 4]], {}, {(0, 1): 1, (2, 3): 1, (5, 4): 1}),
        ([(0, 1), (2, 3)], {"weights": [5, 6]}, {(0, 1): 5, (2, 3): 6}),
        ([((0, 0), (0, 1))], {}, {((0, 0), (0, 1)): 1}),
        (np.array([[0, 1], [2, 3]]), {}, {(0, 2): 1, (1, 3): 1}),
        ([[0, 1], [1, 0]], {}, {(0, 1): 1, (1, 0): 1}),
        ([[0], [3]], {}, {(0, 3): 1}),
        ([[0, 0, 0, 0], [1, 2, 3, 4]], {}, {(0, v): 1 for v in (1, 2, 3, 4)}),
        ([[0, 1, 2], [1, 2, 0]], {}, {(0, 1): 1, (1, 2): 1, (2, 0): 1}),
        ([[0, 0, 0], [1, 2, 3]], {"weights": [1, 2, 3]}, {(0, v): v for v in (1, 2, 3)}),
    ],
)
def test_what_has_one_reading(given, keywords, edges):
    assert edges_of(spargo.Graph(given, **keywords)) == edges


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ([[0, 1], [2, 3]], "two edges or an edge_index"),
        ([(0, 1), (1, 2, 3)], "edge 1 is"),
        ([list("abcd"), list("bcde")], "sources, targets"),
        (["ab", "cd"], "edge 0 is"),
        ([("a", None)], "missing"),
        ({(0, 1): 2.0}, "a dict"),
    ],
)
def test_refusals(given, words):
    with pytest.raises((TypeError, ValueError), match=words):
        spargo.Graph(given)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph, nx.Graph, nx.MultiGraph])
def test_networkx_views(kind):
    graph = kind([(0, 1, {"weight": 5, "cost": 7}), (2, 3, {})])
    for view in graph.edges, graph.edges():
        assert edges_of(spargo.Graph(view)) == {(0, 1): 1, (2, 3): 1}
    keys = {"keys": True} if graph.is_multigraph() else {}
    for view in graph.edges(data=True), graph.edges(data="weight", **keys):
        assert edges_of(spargo.Graph(view)) == {(0, 1): 5, (2, 3): 1}
    assert edges_of(spargo.Graph(graph.edges(data=True), weights="cost"))[0, 1] == 7


@pytest.mark.parametrize("array", [np.array, spargo.tensor])
def test_zipped_arrays_give_integer_nodes(array):
    assert spargo.Graph(zip(array([5, 2]), array([2, 1]), strict=True)).nodes == (1, 2, 5)


def test_jobs_and_plots_take_a_list_of_edges(tmp_path):
    assert spargo.aggregate([(0, 1), (2, 3)], np.arange(1, 5)).tolist() == [0, 1, 0, 3]
    spargo.plot([(0, 1), (2, 3)], tmp_path / "list.svg")
    spargo.plot(spargo.Graph([0, 2], [1, 3]), tmp_path / "graph.svg")
    assert (tmp_path / "list.svg").read_text() == (tmp_path / "graph.svg").read_text()
