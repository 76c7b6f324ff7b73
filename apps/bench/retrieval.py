"""The top-k product, batches of queries, and the quality of embeddings and of classify.

SPARGO_DATA may name a folder of real data sets, for the last two. It holds blogcatalog/, with
edges.txt.gz and groups.tsv; tolokers/tolokers.npz; and cora-planetoid/, as learning.py describes.
"""

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from events import skewed
from graphs import four_graphs, python_package, spargo
from measure import Comparison, Settings, race, require_agreement, timed
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sparse_dot_topn import sp_matmul_topn

TOP, QUERIES, SEEDS = 20, 64, 5


def top_product(settings: Settings) -> Comparison:
    random, entries = np.random.default_rng(1), 2**settings.scale
    shape = entries // 25, entries // 50
    ends = tuple(skewed(random, side, entries, 2).astype(np.int32) for side in shape)
    ratings = scipy.sparse.csr_array(
        (random.uniform(1, 5, entries).astype(np.float32), ends), shape
    )
    turned = ratings.T.tocsr()
    ours = functools.partial(python_package(settings).sparse.mm, turned, ratings, top=TOP)
    theirs = functools.partial(
        sp_matmul_topn,
        scipy.sparse.csr_matrix(turned),
        scipy.sparse.csr_matrix(ratings),
        TOP,
        n_threads=settings.threads,
    )
    require_agreement("sparse_dot_topn", np.sort(ours().values()), np.sort(theirs().data), 1e-5)
    return race(
        settings,
        f"top {TOP} of a product",
        f"{ratings.nnz:,} ratings",
        timed(ours),
        {"sparse_dot_topn": timed(theirs)},
    )


def call_each(package: Any, graph: Any, queries: Any) -> None:
    for row in range(QUERIES):
        package.pagerank(graph, personalize=queries[[row]].toarray()[0], top=TOP)


def batches(settings: Settings) -> Iterator[Comparison]:
    package, random = python_package(settings), np.random.default_rng(0)
    for graph in four_graphs(settings):
        loaded = package.read_graph(graph.stored, unweighted=True)
        seeds = (
            np.arange(QUERIES).repeat(SEEDS),
            random.choice(np.unique(graph.in_edges.indices), QUERIES * SEEDS),
        )
        queries = scipy.sparse.csr_array(
            (random.random(QUERIES * SEEDS), seeds), (QUERIES, loaded.num_nodes)
        )
        batch = functools.partial(package.personalized_pagerank, loaded, queries, top=TOP)
        calls = {"separate calls": timed(functools.partial(call_each, package, loaded, queries))}
        yield race(settings, f"{QUERIES} queries of {SEEDS} seeds", graph.name, timed(batch), calls)


def micro_f1(x: Any, groups: Any, seed: int) -> float:
    """As in the literature, each node is given as many groups as it truly has."""
    train, test = np.split(np.random.default_rng(seed).permutation(len(x)), [len(x) // 10])
    model = OneVsRestClassifier(LogisticRegression()).fit(x[train], groups[train])
    places = (-model.predict_proba(x[test])).argsort(1).argsort(1)
    return float(
        ((places < groups[test].sum(1, keepdims=True)) & groups[test]).sum() / groups[test].sum()
    )


def quality(settings: Settings, data: Path) -> Iterator[str]:
    package = python_package(settings)
    x = np.asarray(package.embed(data / "blogcatalog/edges.txt.gz", dimensions=512))
    members = np.loadtxt(data / "blogcatalog/groups.tsv", int, skiprows=1).T
    groups = scipy.sparse.coo_array((np.ones(members.shape[1], bool), members)).toarray()
    f1 = np.mean([micro_f1(x, groups, seed) for seed in range(5)])
    yield f"embed on BlogCatalog: micro-F1 {f1:.3f}"

    cora = data / "cora-planetoid"
    job: list[object] = [
        "classify",
        cora / "graph.mtx",
        "--features",
        cora / "features.mtx",
        "--labels",
        cora / "labels.tsv",
    ]
    job += [
        word for part in ("train", "valid", "test") for word in (f"--{part}", cora / f"{part}.txt")
    ]
    job += ["-o", settings.scratch / "labels.tsv"]
    chosen, plain = (
        min(timed(functools.partial(spargo, settings, *job, *flags))() for _ in range(5))
        for flags in ([], ["--hops", 2])
    )
    accuracy = spargo(settings, *job)["accuracy"]["test"]
    yield f"classify on Cora: {accuracy:.1%}, in {chosen / plain:.1f} times the time of one model"

    tolokers = np.load(data / "tolokers/tolokers.npz")
    inputs = tolokers["edges"].T, tolokers["node_features"], tolokers["node_labels"]
    splits = zip(
        tolokers["train_masks"], tolokers["val_masks"], tolokers["test_masks"], strict=True
    )
    areas = [
        package.classify(*inputs, undirected=True, train=train, valid=valid, test=test).auc["test"]
        for train, valid, test in splits
    ]
    yield f"classify on Tolokers: AUC {np.mean(areas):.3f}, and at least {min(areas):.3f}"


def run(settings: Settings) -> Iterator[Comparison | str]:
    yield top_product(settings)
    yield from batches(settings)
    if data := os.environ.get("SPARGO_DATA"):
        yield from quality(settings, Path(data))
