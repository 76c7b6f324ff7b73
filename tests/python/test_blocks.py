"""Personalised PageRank and the building blocks, beside NetworkX and PyTorch Geometric."""

import concurrent.futures
import math
import os
import subprocess

import networkx as nx
import numpy as np
import pytest
import spargo
import torch
from torch_geometric import utils
from torch_geometric.nn import APPNP, TransformerConv

NODES = 40
seeds = pytest.mark.parametrize("seed", range(3))


def random_graph(seed):
    torch.manual_seed(seed)
    edge_index = torch.randint(NODES - 3, (2, 120)).unique(dim=1).contiguous()
    return edge_index, spargo.Graph(edge_index, nodes=NODES)


def pairs_of(graph):
    ends = graph.adjacency.to_sparse().indices().t().tolist()
    return {(graph.nodes[u], graph.nodes[v]) for u, v in ends}


def assert_close(ours, theirs):
    np.testing.assert_allclose(np.asarray(ours), theirs.detach().numpy(), atol=1e-12)


@seeds
@pytest.mark.parametrize("approximate", [None, 1e-4])
def test_personalized_pagerank_is_networkx(seed, approximate):
    theirs = nx.relabel_nodes(nx.gnm_random_graph(400, 1200, seed, seed > 0), lambda n: ("n", n))
    if seed == 2:
        nx.set_edge_attributes(theirs, {(u, v): 1 + u[1] % 7 for u, v in theirs.edges}, "weight")
    graph, sources = spargo.Graph(theirs), [("n", 9), ("n", 0), ("n", 9)]
    found = spargo.personalized_pagerank(graph, sources, top=400, approximate=approximate)
    assert approximate or found.error_bound <= 1e-6
    for source, nodes, ranks in zip(sources, found.nodes, found.ranks, strict=True):
        exact = nx.pagerank(theirs, personalization={source: 1}, tol=1e-15, max_iter=1000)
        errors = np.asarray(ranks) - [exact[graph.nodes[node]] for node in nodes.tolist()]
        assert np.abs(errors).sum() <= found.error_bound + 1e-11
        assert not approximate or errors.max() <= 1e-11


def test_personalized_pagerank_writes_what_the_command_does(tmp_path):
    edges, sources, output = (tmp_path / name for name in ("g.txt", "s.txt", "out.tsv"))
    edges.write_text("a b\nb c\nc a\nc d\n")
    sources.write_text("c\na\n")
    spargo.personalized_pagerank(edges, sources, top=2, output=output)
    line = [os.environ["SPARGO"], "pagerank", edges, "--each-source", sources, "--top", "2"]
    assert output.read_bytes() == subprocess.run(line, capture_output=True, check=True).stdout
    only = spargo.personalized_pagerank(edges, ["a"], top=5, only=["d", "b"])
    assert only.nodes.tolist() == [[1, 3]]
    with pytest.raises(KeyError, match="no node 'x'"):
        spargo.personalized_pagerank(edges, ["x"], top=1)


@seeds
@pytest.mark.parametrize("heads", [(), (3,)])
def test_edge_softmax_is_pyg(seed, heads):
    by_target = random_graph(seed)[0].flip(0).unique(dim=1)
    scores = 500 * torch.randn(by_target.shape[1], *heads, dtype=torch.float64)
    matrix = spargo.sparse_coo_tensor(by_target, scores, (NODES, NODES, *heads))
    assert_close(spargo.edge_softmax(matrix).values(), utils.softmax(scores, by_target[0]))


def test_edge_softmax_of_scores_that_are_not_finite():
    scores = [-math.inf, 2.0, -math.inf, math.nan, 1.0]
    matrix = spargo.sparse_csr_tensor([0, 2, 3, 5], [0, 1, 0, 0, 1], scores, (3, 2))
    np.testing.assert_equal(spargo.edge_softmax(matrix).values().tolist(), [0, 1, 0] + [np.nan] * 2)


@seeds
def test_attention_is_a_transformer_layer(seed):
    edge_index, graph = random_graph(seed)
    layer = TransformerConv(5, 4, heads=2, root_weight=False).double()
    x = torch.randn(NODES, 5, dtype=torch.float64)
    parts = (layer.lin_query, layer.lin_key, layer.lin_value)
    operands = [part(x).detach().view(NODES, 2, 4) for part in parts]
    ours, weights = spargo.attention(graph, *operands, return_weights=True)
    theirs, (_, alpha) = layer(x, edge_index, return_attention_weights=True)
    assert_close(ours.reshape(NODES, 8), theirs)
    assert_close(np.asarray(weights.to_dense())[edge_index[1], edge_index[0]], alpha)
    assert_close(spargo.attention(graph, *(each[:, 0] for each in operands)), theirs[:, :4])


@seeds
def test_a_propagator_and_its_transpose_are_pyg_and_its_gradient(seed):
    edge_index, graph = random_graph(seed)
    x, gradient = torch.randn(2, NODES, 5, dtype=torch.float64)
    theirs = APPNP(2, 0)(x.requires_grad_(), edge_index)
    theirs.backward(gradient)
    hop = spargo.Propagator(graph, dtype=spargo.float64)
    back = spargo.Propagator(graph, dtype=spargo.float64, transpose=True)
    del graph
    out = spargo.empty(NODES, 5, dtype=spargo.float64)
    assert hop(x.detach(), 2, out=out) is out
    assert_close(out, theirs)
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        for result in pool.map(lambda each: back @ (back @ each), [gradient] * 6):
            assert_close(result, x.grad)
    with pytest.raises(ValueError, match="39 rows"):
        hop(gradient[1:])


@seeds
@pytest.mark.parametrize(("way", "flow"), [("in", "source_to_target"), ("out", "target_to_source")])
def test_k_hop_subgraph_is_pyg(seed, way, flow):
    edge_index, graph = random_graph(seed)
    nodes, edges, _, _ = utils.k_hop_subgraph([5, 1], 2, edge_index, num_nodes=NODES, flow=flow)
    part, positions = spargo.k_hop_subgraph(graph, [5, 1], 2, direction=way)
    assert sorted(positions.tolist()) == nodes.tolist()
    assert list(part.nodes) == positions.tolist()
    assert pairs_of(part) == set(map(tuple, edges.t().tolist()))


def test_subgraphs_keep_networkx_nodes():
    theirs = nx.grid_2d_graph(6, 6)
    graph = spargo.Graph(theirs)
    ego = spargo.k_hop_subgraph(graph, (2, 2), 2, direction="both").graph
    assert pairs_of(ego) == set(nx.ego_graph(theirs, (2, 2), 2).to_directed().edges)
    picked = spargo.subgraph(graph, np.arange(36) < 8)
    assert pairs_of(picked) == set(theirs.subgraph(graph.nodes[:8]).to_directed().edges)
    assert spargo.subgraph(graph, graph.nodes[:8]).nodes == picked.nodes


@seeds
def test_blocks_that_hold_every_edge_give_the_whole_graphs_result(seed):
    graph = random_graph(seed)[1]
    x = spargo.randn(NODES, 3, dtype=spargo.float64)
    nodes, blocks = spargo.sample_neighbors(graph, [7, 2], [-1, 99], seed=0)
    h = x[nodes]
    for block in reversed(blocks):
        h = block @ h
    assert spargo.allclose(h, spargo.propagate(graph, x, norm="none", add_loops="none")[[7, 2]])


def test_a_sample_follows_its_seed():
    graph = spargo.Graph(nx.complete_graph(200))
    first, again, other = (
        spargo.sample_neighbors(graph, [0], [3, 3], seed=seed).nodes.tolist()
        for seed in (1, np.int64(1), 2**64 - 1)
    )
    assert first == again != other
    assert len(first) > 1 + 3 + 3 * 3  # the seed drew afresh at the second hop
