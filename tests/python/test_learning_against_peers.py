"""The learning jobs beside PyTorch Geometric and SciPy, on seeded random graphs."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import spargo
import torch
from torch_geometric.data import Data
from torch_geometric.nn import CorrectAndSmooth, LabelPropagation, SGConv, SSGConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.transforms import FeaturePropagation

NODES, CLASSES = 60, 3
seeds = pytest.mark.parametrize("seed", range(4))


@pytest.fixture(autouse=True, params=["native", "graphblas"])
def _backend(request):
    before = spargo.get_backend()
    try:
        spargo.set_backend(request.param)
    except RuntimeError as absent:
        pytest.skip(str(absent))
    yield
    spargo.set_backend(before)


class Sample:
    """Directed, with self-loops and isolated nodes; weighted for odd seeds."""

    def __init__(self, seed):
        torch.manual_seed(seed)
        self.edges = torch.randint(NODES - 3, (2, 240)).unique(dim=1).contiguous()
        count = self.edges.shape[1]
        self.weights = torch.rand(count).double() + 0.1 if seed % 2 else torch.ones(count).double()
        self.graph = spargo.Graph(
            self.edges, weights=self.weights if seed % 2 else None, nodes=NODES
        )
        self.x = torch.randn(NODES, 5).double()
        self.y = torch.arange(NODES) % CLASSES
        self.train = torch.rand(NODES) < 0.4

    @property
    def normalized(self):
        """PyG's label propagation takes given weights as they are."""
        return gcn_norm(self.edges, self.weights, NODES, add_self_loops=False)


def assert_close(ours, theirs, tolerance=1e-10):
    np.testing.assert_allclose(np.asarray(ours), np.asarray(theirs), tolerance, tolerance)


@seeds
def test_ssgc(seed):
    sample = Sample(seed)
    layer = SSGConv(5, 5, alpha=0.2, K=5).double()
    layer.lin = torch.nn.Identity()
    ours = spargo.propagate(sample.graph, sample.x, method="ssgc", hops=5, restart=0.2)
    assert_close(ours, layer(sample.x, sample.edges, sample.weights))


@seeds
@pytest.mark.parametrize("norm", ["sym", "mean", "walk", "none"])
@pytest.mark.parametrize("time", [0, 0.01, 5, 40, 1500])
def test_heat(seed, norm, time):
    sample = Sample(seed)
    time = min(time, 15) if norm == "none" else time
    s = np.asarray(spargo.propagate(sample.graph, np.eye(NODES), hops=1, norm=norm))
    expected = scipy.linalg.expm(time * (s - np.eye(NODES))) @ sample.x.numpy()
    size = max(1, np.abs(expected).max())
    for x, tolerance in (sample.x, 1e-11), (sample.x.float(), 2e-6):
        ours = spargo.propagate(sample.graph, x, method="heat", time=time, norm=norm)
        assert_close(np.asarray(ours) / size, expected / size, tolerance)


@seeds
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_impute(seed):
    sample = Sample(seed)
    missing = torch.rand(sample.x.shape) < 0.4
    data = Data(sample.x, sample.edges, edge_weight=sample.weights)
    gappy = sample.x.masked_fill(missing, np.nan)
    ours = spargo.impute(sample.graph, gappy, iterations=7 + seed, norm="sym")
    zeroed = spargo.as_tensor(np.nan_to_num(ours))  # PyG leaves 0 where nothing reaches
    assert_close(zeroed, FeaturePropagation(missing, 7 + seed)(data).x)


@seeds
def test_label_propagation(seed):
    sample = Sample(seed)
    edges, weights = sample.normalized
    one_hot = torch.eye(CLASSES).double()[sample.y]
    expected = LabelPropagation(50, 0.9)(one_hot, edges, sample.train, weights)
    ours = spargo.label_propagate(sample.graph, sample.y, train=sample.train, dtype="float64")
    assert_close(ours.scores, expected)
    assert ours.labels == [int(row.argmax()) if row.any() else None for row in expected]


@seeds
@pytest.mark.parametrize("scale", [None, 1.5])
def test_correct_and_smooth(seed, scale):
    sample = Sample(seed)
    soft = sample.x[:, :CLASSES].softmax(1)
    model = CorrectAndSmooth(9, 0.95, 12, 0.6, autoscale=scale is None, scale=scale or 1)
    expected = model(soft, sample.y[sample.train], sample.train, *sample.normalized)
    stages = {"correct_hops": 9, "correct_damping": 0.95, "smooth_hops": 12, "smooth_damping": 0.6}
    ours = spargo.correct_and_smooth(
        sample.graph, soft, sample.y, train=sample.train, scale=scale, **stages
    )
    assert_close(ours.scores, expected)


@seeds
@pytest.mark.parametrize("density", [1, 0.02, 0.002])
def test_classify(seed, density):
    sample = Sample(seed)
    x = torch.rand(NODES, 400).double() * (torch.rand(NODES, 400) < density)
    model = SGConv(400, CLASSES, K=2, cached=True).double()
    for parameter in model.parameters():
        torch.nn.init.zeros_(parameter)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.05, weight_decay=1e-3)
    for _ in range(20):
        optimizer.zero_grad()
        logits = model(x, sample.edges, sample.weights)
        torch.nn.functional.cross_entropy(logits[sample.train], sample.y[sample.train]).backward()
        optimizer.step()
    expected = model(x, sample.edges, sample.weights).softmax(1).detach()
    rules = {"epochs": 20, "learning_rate": 0.05, "weight_decay": 1e-3}
    for features in x, scipy.sparse.csr_array(x), x.to_sparse():
        ours = spargo.classify(
            sample.graph, features, sample.y, train=sample.train, test=~sample.train, **rules
        )
        assert_close(ours.scores, expected, 1e-6)
        right = (expected.argmax(1) == sample.y).double()
        assert ours.accuracy == pytest.approx(
            {"train": right[sample.train].mean().item(), "test": right[~sample.train].mean().item()}
        )
