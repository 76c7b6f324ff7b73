"""Repeated edges count as they do in PyTorch Geometric and NetworkX."""

import pickle

import networkx as nx
import numpy as np
import pytest
import spargo
import torch
from torch_geometric.nn import SimpleConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import remove_self_loops, scatter, softmax, subgraph

NODES = 15


@pytest.fixture
def data():
    torch.manual_seed(0)
    edge_index = remove_self_loops(torch.randint(NODES, (2, 200)))[0]
    return edge_index, torch.randn(NODES, 3, dtype=torch.float64)


@pytest.mark.parametrize("op", ["sum", "mean", "max", "median"])
@pytest.mark.parametrize("weighted", [False, True])
def test_each_repeat_is_a_message(data, op, weighted):
    edge_index, x = data
    weights = torch.rand(edge_index.shape[1], dtype=torch.float64) if weighted else None
    graph = pickle.loads(pickle.dumps(spargo.Graph(edge_index, weights=weights)))
    expected = SimpleConv(aggr=op)(x, edge_index, weights)
    assert torch.allclose(spargo.aggregate(graph, x, op=op).to_torch(), expected)


def test_propagation_counts_repeats(data):
    edge_index, x = data
    expected = SimpleConv()(x, *gcn_norm(edge_index, dtype=x.dtype))
    assert torch.allclose(spargo.propagate(edge_index, x, hops=1).to_torch(), expected)


def test_attention_counts_repeats(data):
    (sources, targets), x = data
    alpha = softmax((x[targets] * x[sources]).sum(1), targets)
    found = spargo.attention(spargo.Graph(data[0]), x, x, x, scale=1)
    assert torch.allclose(found.to_torch(), scatter(alpha[:, None] * x[sources], targets))


def test_a_subgraph_keeps_its_repeats(data):
    edge_index, x = data
    kept = [9, 2, 4, 11, 7]
    part = spargo.subgraph(spargo.Graph(edge_index), kept)
    expected = SimpleConv(aggr="mean")(x[kept], subgraph(kept, edge_index, relabel_nodes=True)[0])
    assert torch.allclose(spargo.aggregate(part, x[kept]).to_torch(), expected)


def test_both_directions_of_an_edge_index_are_no_repeat():
    graph = spargo.Graph(np.array([[0, 1, 1, 1], [1, 0, 2, 2]]), undirected=True)
    assert graph.adjacency.to_dense().tolist() == [[0, 1, 0], [1, 0, 2], [0, 2, 0]]


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_multigraph_has_the_distances_and_ranks_of_networkx(data, kind, weighted):
    peer = kind()
    peer.add_nodes_from(range(NODES))
    for number, (u, v) in enumerate(data[0].t().tolist()):
        peer.add_edge(u, v, **({"weight": 1 + number * 37 % 101} if weighted else {}))
    graph = spargo.Graph(peer)
    lengths = nx.single_source_dijkstra_path_length(peer, 0)
    assert spargo.sssp(graph, 0).tolist() == [lengths[node] for node in range(NODES)]
    ranks = nx.pagerank(peer, tol=1e-12)
    assert spargo.pagerank(graph).tolist() == pytest.approx(list(ranks.values()), abs=1e-6)


def test_columns_keep_the_shortest_of_parallel_edges():
    assert spargo.sssp(spargo.Graph(["a", "a"], ["b", "b"], [5.0, 7.0]), "a").tolist() == [0, 5]


def test_a_multigraph_s_edge_view_counts_its_repeats():
    multigraph = nx.MultiDiGraph([(0, 1), (0, 1), (0, 2)])
    expected = spargo.pagerank(multigraph).tolist()
    assert spargo.pagerank(spargo.Graph(multigraph.edges)).tolist() == expected
