"""The network measures, against NetworkX on seeded random graphs."""

import itertools
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import spargo

SEEDS = range(24)
PATHS = ["betweenness", "closeness", "harmonic"]


def random_graph(seed, most_nodes=60, multi=False):
    """Small whole weights give tied paths. Sparse draws fall into several components."""
    draw = random.Random(seed)
    kinds = (nx.MultiGraph, nx.MultiDiGraph) if multi else (nx.Graph, nx.DiGraph)
    graph, nodes = kinds[seed % 2](), draw.randint(1, most_nodes)
    graph.add_nodes_from(range(nodes))
    for _ in range(int(nodes * draw.choice([0.6, 1.5, 4]))):
        graph.add_edge(draw.randrange(nodes), draw.randrange(nodes), weight=draw.randint(1, 3))
    return graph


def assert_close(ours, theirs, graph, atol=1e-12):
    np.testing.assert_allclose(ours, [theirs[node] for node in graph], rtol=1e-9, atol=atol)


def undirected_sum(graph):
    result = nx.Graph()
    result.add_nodes_from(graph)
    for u, v, weight in graph.edges(data="weight", default=1):
        result.add_edge(u, v, weight=weight + result.get_edge_data(u, v, {"weight": 0})["weight"])
    return result


def groups_of(labels):
    return [set(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)]


def check_paths(graph, lengths):
    weight = "weight" if lengths else None
    ours = np.asarray(spargo.centrality(graph, PATHS, lengths=lengths))
    assert_close(ours[:, 0], nx.betweenness_centrality(graph, weight=weight), graph)
    assert_close(ours[:, 1], nx.closeness_centrality(graph, distance=weight), graph)
    assert_close(ours[:, 2], nx.harmonic_centrality(graph, distance=weight), graph)


@pytest.mark.parametrize("lengths", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_path_centralities(seed, lengths):
    check_paths(random_graph(seed, 150, multi=seed % 3 == 0), lengths)


def test_path_centralities_where_only_some_searches_are_deep():
    graph = nx.DiGraph(nx.gnm_random_graph(560, 2500, seed=1, directed=True))
    nx.add_path(graph, [*range(560, 590), 0])
    check_paths(graph, False)
    check_paths(nx.grid_2d_graph(6, 40), False)


def test_betweenness_where_the_paths_outnumber_a_double():
    """Each of 1,100 squares in a row doubles the paths. A joint carries all that pass it."""
    squares = 1100
    edges = [
        (3 * i + end, 3 * i + side) for i in range(squares) for end in (0, 3) for side in (1, 2)
    ]
    values = spargo.centrality(
        spargo.Graph(edges, undirected=True, nodes=3 * squares + 1), "betweenness"
    )
    half, others = 3 * squares // 2, 3 * squares
    assert values[half].item() == pytest.approx((half**2 + 1) * 2 / (others * (others - 1)))


@pytest.mark.parametrize("kind", PATHS)
def test_a_sample_is_seeded_and_knows_its_error(kind):
    graph = spargo.Graph(nx.powerlaw_cluster_graph(1500, 3, 0.2, seed=1))
    exact, stats = np.asarray(spargo.centrality(graph, kind)), {}
    sampled = spargo.centrality(graph, kind, samples=200, seed=5, stats=stats)
    error = np.linalg.norm(sampled.numpy() - exact) / np.linalg.norm(exact)
    assert error / 4 < stats["sampling_error"][kind] < 4 * error < 1
    assert sampled.equal(spargo.centrality(graph, kind, samples=200, seed=5))
    assert not sampled.equal(spargo.centrality(graph, kind, samples=200, seed=6))


@pytest.mark.parametrize("backend", ["native", "graphblas"])
@pytest.mark.parametrize("seed", SEEDS)
def test_spectral_centralities(seed, backend):
    graph = random_graph(seed)
    nx.add_cycle(graph, list(graph), weight=1)
    alpha = 0.9 / max(abs(np.linalg.eigvals(nx.to_numpy_array(graph))))
    flags = {"alpha": alpha, "tol": 1e-12, "backend": backend}
    ours = np.asarray(spargo.centrality(graph, "eigenvector,katz,hits", **flags))
    settings = {"weight": "weight", "max_iter": 10**5, "tol": 1e-13}
    assert_close(ours[:, 0], nx.eigenvector_centrality(graph, **settings), graph, 1e-8)
    assert_close(ours[:, 1], nx.katz_centrality(graph, alpha, **settings), graph, 1e-8)
    if len(graph) > 4:
        for column, theirs in zip(ours.T[2:], nx.hits(graph, 10**4, 1e-13), strict=True):
            assert_close(column, theirs, graph, 1e-8)


@pytest.mark.parametrize(
    "graph",
    [
        nx.star_graph(9),
        nx.path_graph(300),
        nx.DiGraph([(0, 1), (1, 0), (0, 2), (2, 3), (3, 2), (3, 0)]),
    ],
)
def test_eigenvector_centrality_converges_on_a_bipartite_graph(graph):
    ours = spargo.centrality(graph, "eigenvector", tol=1e-12)
    assert_close(ours, nx.eigenvector_centrality_numpy(graph, max_iter=10**5), graph, 1e-7)


def test_katz_sums_a_series_that_grows_for_a_while_on_a_graph_with_no_cycle():
    graph = nx.DiGraph(itertools.combinations(range(40), 2))
    ours = spargo.centrality(graph, "katz", alpha=0.9)
    assert_close(ours, nx.katz_centrality_numpy(graph, 0.9), graph)


@pytest.mark.parametrize("seed", SEEDS)
def test_cores(seed):
    graph = random_graph(seed, 300)
    simple = nx.Graph(graph)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    assert_close(spargo.cores(graph), nx.core_number(simple), graph)


@pytest.mark.parametrize("seed", SEEDS)
def test_communities_are_connected_and_at_least_as_good_as_louvain(seed):
    graph, stats, resolution = random_graph(seed, 300), {}, [1, 0.5, 3][seed % 3]
    labels = np.asarray(spargo.communities(graph, resolution=resolution, stats=stats))
    summed, groups = undirected_sum(graph), groups_of(labels)
    assert all(nx.is_connected(summed.subgraph(group)) for group in groups)
    assert all(labels[min(group)] == min(group) for group in groups)
    score = nx.community.modularity(summed, groups, resolution=resolution)
    assert stats["modularity"] == pytest.approx(score)
    louvain = nx.community.louvain_communities(summed, resolution=resolution, seed=0)
    assert score >= nx.community.modularity(summed, louvain, resolution=resolution) - 1e-3


@pytest.mark.parametrize("seed", SEEDS)
def test_the_modularity_of_any_grouping(seed):
    graph = random_graph(seed)
    graph.add_edge(0, 0, weight=2)
    labels = np.random.default_rng(seed).integers(4, size=len(graph))
    expected = nx.community.modularity(undirected_sum(graph), groups_of(labels))
    assert spargo.modularity(graph, labels) == pytest.approx(expected)
    assert spargo.modularity(graph, groups_of(labels)) == pytest.approx(expected)
    assert spargo.modularity(graph, {u: "abcd"[labels[u]] for u in graph}) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_the_potts_model_keeps_a_clique_whose_weight_exceeds_the_resolution(kind):
    graph = kind(nx.complete_graph(5))
    nx.set_edge_attributes(graph, 3, "weight")
    weight = 6 if graph.is_directed() else 3
    for factor, count in (0.9, 1), (1.1, 5):
        found = spargo.communities(graph, objective="cpm", resolution=factor * weight)
        assert len(set(found.tolist())) == count


def test_leiden_keeps_a_best_initial_grouping_and_mends_a_poor_one():
    ring = nx.cycle_graph(16)
    for shift in range(4):
        start = (np.arange(16) + shift) % 16 // 4
        found = np.asarray(spargo.communities(ring, initial=start))
        assert sorted(map(sorted, groups_of(found))) == sorted(map(sorted, groups_of(start)))
    assert spargo.modularity(ring, spargo.communities(ring, initial=np.zeros(16, int))) == 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_and_predecessors(seed):
    graph = random_graph(seed)
    for u, v in list(graph.edges)[::3]:
        graph[u][v]["weight"] = 0
    distances = nx.single_source_dijkstra_path_length(graph, 0)
    for node, (distance, before) in enumerate(spargo.sssp(graph, 0, predecessors=True).tolist()):
        assert distance == distances.get(node, np.inf)
        assert (before < 0) == (node == 0 or node not in distances)
        assert before < 0 or distances[before] + graph[before][node]["weight"] == distance
    target = max(distances, key=distances.get)
    route = spargo.path(graph, 0, target)
    assert (next(iter(route)), list(route)[-1]) == (0, target)
    assert nx.path_weight(graph, list(route), "weight") == route[target] == distances[target]


def test_every_measure_has_the_same_bits_at_any_thread_count_and_in_any_order():
    random_ends = np.random.default_rng(0).random((2, 400_000)) ** 2
    graph = spargo.Graph((60_000 * random_ends).astype(np.int64))
    measures = "community,core,betweenness,closeness,harmonic,eigenvector,katz,hits"
    flags = {"samples": 150, "alpha": 0.01}
    expected = spargo.metrics(graph, measures, threads=1, **flags)
    for each, threads in (graph, 2), (graph, 5), (spargo.reorder(graph, "degree"), 3):
        assert spargo.metrics(each, measures, threads=threads, **flags).equal(expected)


def test_metrics_keeps_the_columns_of_a_table_of_nodes():
    edges = pd.DataFrame({"source": ["a", "b", "x"], "target": ["b", "c", "y"]})
    nodes = pd.DataFrame(
        {"id": list("xyabc"), "zip": ["01", "02", "03", None, "05"], "age": range(5)}
    )
    flags = {"nodes": nodes, "largest_component": True, "as_table": True}
    table = spargo.metrics(edges, ["core", "component"], **flags)
    expected = {
        "node": list("abc"),
        "zip": ["03", None, "05"],
        "age": [2, 3, 4],
        "core": [1] * 3,
        "component": ["a"] * 3,
    }
    assert table.to_dict() == table.to_polars().to_dict(as_series=False) == expected
    assert table.to_pandas()["core"].dtype == np.int64


def test_the_largest_component_takes_the_data_of_the_whole_graph():
    graph = spargo.Graph([("x", "y"), ("a", "b"), ("b", "c")])
    assert list(spargo.largest_component(graph).nodes) == list("abc")
    assert spargo.bfs(graph, "b", top=2, largest_component=True) == {"b": 0, "c": 1}
    sums = spargo.aggregate(graph, np.arange(5.0), op="sum", largest_component=True)
    assert sums.tolist() == [0, 2, 3]
