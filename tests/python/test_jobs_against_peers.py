"""The jobs beside NetworkX and PyTorch Geometric, on seeded random graphs."""

import networkx as nx
import numpy as np
import pytest
import spargo
import torch
from torch_geometric.data import Data
from torch_geometric.nn import APPNP, SGConv, aggr
from torch_geometric.transforms import SIGN

NODES = 40
seeds = pytest.mark.parametrize("seed", range(4))


def random_edges(seed):
    """Distinct edges, with self-loops and isolated nodes among them; weighted for odd seeds."""
    torch.manual_seed(seed)
    edge_index = torch.randint(NODES - 3, (2, 120)).unique(dim=1).contiguous()
    weights = torch.rand(edge_index.shape[1], dtype=torch.float64) + 0.1 if seed % 2 else None
    return edge_index, weights, torch.randn(NODES, 5, dtype=torch.float64)


@seeds
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph, nx.MultiGraph])
@pytest.mark.parametrize("restart", [None, {("n", 1): 1, ("n", 5): 3}])
def test_pagerank_is_within_its_bound(seed, kind, restart):
    random = np.random.default_rng(seed)
    theirs = kind()
    theirs.add_nodes_from(("n", node) for node in random.permutation(NODES).tolist())
    for u, v in random.integers(0, NODES - 3, (150, 2)).tolist():
        theirs.add_edge(
            ("n", u), ("n", v), **({"weight": random.random()} if seed % 2 and u else {})
        )
    expected = nx.pagerank(theirs, 0.9, restart, max_iter=9999, tol=1e-14)
    ranks = spargo.pagerank(theirs, damping=0.9, personalize=restart, tol=1e-8, top=NODES)
    assert sum(abs(ranks[node] - expected[node]) for node in theirs) <= 1e-8


@seeds
def test_every_source_gives_the_same_graph(seed):
    edge_index, weights, _ = random_edges(seed)
    expected = spargo.Graph(edge_index, weights=weights, nodes=NODES).adjacency
    graphs = [
        spargo.Graph(*edge_index.numpy(), weights, nodes=range(NODES)),
        spargo.Graph(expected.to_sparse_bsr((1, 1))),
        spargo.Graph(expected.to_torch()),
        spargo.Graph(expected.to_scipy().tocoo()),
        spargo.Graph(nx.from_scipy_sparse_array(expected.to_scipy(), create_using=nx.DiGraph)),
    ]
    assert all(graph.adjacency.to_dense().equal(expected.to_dense()) for graph in graphs)


@seeds
@pytest.mark.parametrize("hops", [1, 3])
def test_propagation(seed, hops):
    edge_index, weights, x = random_edges(seed)
    graph = spargo.Graph(edge_index, weights=weights, nodes=NODES)
    sgc = SGConv(5, 5, K=hops)
    sgc.lin = torch.nn.Identity()
    signed = SIGN(hops)(
        Data(
            x=x.float(),
            edge_index=edge_index,
            edge_weight=None if weights is None else weights.float(),
        )
    )
    expected = {
        "sgc": sgc(x, edge_index, weights),
        "appnp": APPNP(hops, 0.2)(x, edge_index, weights),
        "sign": torch.cat([x, *(signed[f"x{hop + 1}"] for hop in range(hops))], 1),
    }
    for method, theirs in expected.items():
        ours = spargo.propagate(graph, x, method=method, hops=hops, restart=0.2)
        torch.testing.assert_close(ours.to_torch(), theirs, rtol=1e-5, atol=1e-5)


@seeds
@pytest.mark.parametrize("op", ["sum", "mean", "min", "max", "var", "std", "median"])
def test_aggregation(seed, op):
    edge_index, weights, x = random_edges(seed)
    messages = x[edge_index[0]] * (1 if weights is None else weights[:, None])
    theirs = getattr(aggr, f"{op.title()}Aggregation")()(messages, edge_index[1], dim_size=NODES)
    ours = spargo.aggregate(spargo.Graph(edge_index, weights=weights, nodes=NODES), x, op=op)
    # PyTorch Geometric rounds a variance below 1e-5 to zero before it takes the root.
    torch.testing.assert_close(
        ours.to_torch(), theirs, rtol=1e-7, atol=4e-3 if op == "std" else 1e-9
    )
