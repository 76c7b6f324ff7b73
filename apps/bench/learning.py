"""From files to predictions: the whole `classify` run against SGC in PyTorch Geometric.

SPARGO_DATA may name a folder whose cora-planetoid/ has graph.mtx, features.mtx, labels.tsv (node
and label, under a header), train.txt, valid.txt and test.txt, with nodes counted from 1. Without
it, the data is generated in Cora's shape. spargo's time is that of its process; the peer's leaves
out its imports.
"""

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import torch
from graphs import spargo
from measure import Comparison, Settings, race, timed
from torch_geometric.nn import SGConv

NODES, EDGES, WORDS, WORDS_A_NODE, CLASSES, TRAINING_NODES = 2708, 5278, 1433, 18, 7, 140
EPOCHS, LEARNING_RATE, WEIGHT_DECAY = 100, 0.2, 1.3027e-5
LEAST_AGREEMENT = 0.995


def save_pattern(path: Path, rows: Any, columns: Any, shape: tuple[int, int]) -> None:
    matrix = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    scipy.io.mmwrite(path, matrix, field="pattern")


def generate(folder: Path) -> Path:
    """Most edges stay within a class, and some of a node's words belong to its class."""
    random = np.random.default_rng(0)

    def like(nodes: Any, count: int, share: float) -> Any:
        """Skewed draws below `count`, of which `share` have the class of their node."""
        drawn = (random.random(len(nodes)) ** 2 * (count - CLASSES)).astype(int)
        return drawn + (random.random(len(nodes)) < share) * ((nodes - drawn) % CLASSES)

    sources = random.integers(NODES, size=EDGES)
    ends = np.stack([sources, like(sources, NODES, 0.8)])
    ends = ends[:, ends[0] != ends[1]]
    save_pattern(folder / "graph.mtx", ends.ravel(), ends[::-1].ravel(), (NODES, NODES))
    writers = np.repeat(np.arange(NODES), WORDS_A_NODE)
    save_pattern(folder / "features.mtx", writers, like(writers, WORDS, 0.2), (NODES, WORDS))
    labels = "".join(f"{node + 1}\t{node % CLASSES}\n" for node in range(NODES))
    (folder / "labels.tsv").write_text(f"node\tlabel\n{labels}")
    order = random.permutation(NODES) + 1
    np.savetxt(folder / "train.txt", order[:TRAINING_NODES], "%d")
    np.savetxt(folder / "test.txt", order[-1000:], "%d")
    return folder


def with_pyg(data: Path, output: Path, only_training_rows: bool) -> float:
    """PyG's own example runs the layer on every node in each epoch, which is not needed."""
    graph = scipy.io.mmread(data / "graph.mtx", spmatrix=False)
    edge_index = torch.from_numpy(np.stack([graph.row, graph.col])).long()
    words = scipy.io.mmread(data / "features.mtx", spmatrix=False)
    x = torch.from_numpy(words.astype(np.float32).toarray())
    x /= x.sum(1, keepdim=True).clamp(min=1)
    nodes, classes = torch.from_numpy(np.loadtxt(data / "labels.tsv", int, skiprows=1)).T
    y = torch.empty_like(classes).index_copy_(0, nodes - 1, classes)
    train, test = (np.loadtxt(data / name, int) - 1 for name in ("train.txt", "test.txt"))

    model = SGConv(x.shape[1], int(y.max()) + 1, K=2, cached=True)
    for parameter in model.parameters():
        torch.nn.init.zeros_(parameter)
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    model(x, edge_index)
    rows, wanted = model._cached_x[train], y[train]
    for _ in range(EPOCHS):
        optimizer.zero_grad()
        logits = model.lin(rows) if only_training_rows else model(x, edge_index)[train]
        torch.nn.functional.cross_entropy(logits, wanted).backward()
        optimizer.step()
    predicted = model(x, edge_index).argmax(1)
    output.write_text("".join(f"{i}\t{label}\n" for i, label in enumerate(predicted.tolist(), 1)))
    return float((predicted == y)[test].double().mean())


def run(settings: Settings) -> Iterator[Comparison | str]:
    given = os.environ.get("SPARGO_DATA")
    data = Path(given, "cora-planetoid") if given else generate(settings.scratch)
    ours, theirs = settings.scratch / "ours.tsv", settings.scratch / "theirs.tsv"
    classify = functools.partial(
        spargo,
        settings,
        *("classify", data / "graph.mtx", "--features", data / "features.mtx", "--row-normalize"),
        *("--labels", data / "labels.tsv", "--train", data / "train.txt"),
        *("--test", data / "test.txt", "--weight-decay", WEIGHT_DECAY, "-o", ours),
    )

    def require_agreement(accuracy: float) -> None:
        same = np.mean(np.loadtxt(ours, skiprows=1)[:, 1] == np.loadtxt(theirs)[:, 1])
        if same < LEAST_AGREEMENT:
            raise SystemExit(f"only {same:.1%} of the labels are those of PyG, at {accuracy:.1%}")

    peers = {
        name: timed(functools.partial(with_pyg, data, theirs, only), require_agreement)
        for name, only in {"PyG": False, "PyG on the training rows": True}.items()
    }
    subject = "Cora" if given else "generated like Cora"
    yield race(settings, "classify", subject, timed(classify), peers)
    yield f"{'classify':24} {subject:30} test accuracy {classify()['accuracy']['test']:.1%}"
