"""Trains a two-layer graph convolutional network, with spargo doing the sparse products.

The graph has planted communities, and each node's features are a noisy hint at its own. One node
in ten is labelled. Run it as `python gcn.py`, with PyTorch installed.
"""

import spargo
import torch
from spargo.torch import spmm

NODES, CLASSES, DEGREE, HIDDEN = 2000, 4, 8, 16


def planted_graph() -> tuple[spargo.Graph, torch.Tensor, torch.Tensor]:
    """The graph, the features and the labels. Four edges in five are drawn within a class."""
    labels = torch.arange(NODES) % CLASSES
    sources = torch.arange(NODES).repeat(DEGREE)
    anywhere = torch.randint(NODES, sources.shape)
    in_class = anywhere - labels[anywhere] + labels[sources]
    targets = torch.where(torch.rand(sources.shape) < 0.8, in_class, anywhere)
    features = torch.eye(CLASSES)[labels] + torch.randn(NODES, CLASSES)
    return spargo.Graph(torch.stack([sources, targets]), undirected=True), features, labels


def normalized_adjacency(graph: spargo.Graph) -> spargo.Tensor:
    """Adds self-loops, and divides each weight by the square roots of its two ends' degrees."""
    looped = spargo.sparse.with_diagonal(graph.adjacency.t().float(), 1)
    scale = looped.sum(1).to_dense() ** -0.5
    return looped * scale[:, None] * scale


def train(epochs: int = 100) -> float:
    """Gives the accuracy on the nodes whose labels were hidden."""
    torch.manual_seed(0)
    graph, features, labels = planted_graph()
    adjacency = normalized_adjacency(graph)
    known = torch.rand(NODES) < 0.1
    first, second = torch.nn.Linear(CLASSES, HIDDEN), torch.nn.Linear(HIDDEN, CLASSES)

    def predict() -> torch.Tensor:
        hidden = spmm(adjacency, first(features)).relu()
        return spmm(adjacency, second(hidden))

    optimizer = torch.optim.Adam([*first.parameters(), *second.parameters()], lr=0.02)
    for _ in range(epochs):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(predict()[known], labels[known])
        loss.backward()
        optimizer.step()
    return float((predict().argmax(1) == labels)[~known].float().mean())


if __name__ == "__main__":
    print(f"accuracy on unlabelled nodes: {train():.3f}")
