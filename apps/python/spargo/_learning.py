"""From propagation to predictions."""

from __future__ import annotations

import functools
import math
import pathlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np

from . import _flags, _labels, _native, _node_tables
from ._flags import FeatureFlags, Flags, LabelFlags, NodeDataFlags
from ._frames import frame_of
from ._interop import as_tensor, detached
from ._jobs import (
    Method,
    Norm,
    _deliver,
    _Features,
    _inputs_from,
    _job,
    _kept_rows,
    _labels_from,
    _log,
    _propagation,
    _table_flags,
)
from ._views import cat

if TYPE_CHECKING:
    from ._tensor import Tensor

__all__ = ["Prediction", "classify", "correct_and_smooth", "impute", "label_propagate"]


class _Smoothing(TypedDict, total=False):
    correct_hops: int
    correct_damping: float
    correct_norm: Norm
    scale: float | None
    smooth_hops: int
    smooth_damping: float
    smooth_norm: Norm


class _ModelFlags(NodeDataFlags, _Smoothing, total=False):
    pass


@dataclass(frozen=True, kw_only=True, eq=False)
class Prediction:
    """What a job makes of each node, in node order."""

    classes: tuple[Hashable, ...]
    """Those of the training labels, in the order of the scores' columns."""
    scores: Tensor
    """A row for each node and a column for each class; from `classify`, probabilities."""
    indices: Tensor
    """Each node's class as a position among `classes`, or -1 for none."""
    accuracy: Mapping[str, float]
    """From 0 to 1, for each of "train", "valid" and "test" that has labelled nodes."""

    @functools.cached_property
    def labels(self) -> list[Hashable]:
        """Each node's class, or None."""
        choices = (*self.classes, None)
        return [choices[index] for index in self.indices.tolist()]


class _Task:
    """The labels that a job may see, and those that only judge it."""

    def __init__(self, given: _labels.Labels, valid: Any, test: Any, seed: int | None) -> None:
        self.given, self.graph = given, given.graph
        train = given.node_set(given.flags.get("train"), "train")
        valid, test = given.node_set(valid, "valid"), given.node_set(test, "test")
        held_out = [np.asarray(nodes) for nodes in (valid, test) if nodes is not None]
        if train is None and held_out:
            train = as_tensor(~np.logical_or.reduce(held_out))
        elif train is None and seed is not None:
            train, valid, test = _native.split_labels(given.values, seed)
        self.known, self.classes = given.keep(train)
        if held_out:
            valid, test = self._without_training(valid), self._without_training(test)
        self.parts = {"train": train, "valid": valid, "test": test}

    def _without_training(self, mask: Tensor | None) -> Tensor | None:
        """A node whose label the job sees is not held out, and would flatter the accuracy."""
        if mask is None:
            return None
        listed, seen = np.asarray(mask), np.asarray(self.known) >= 0
        if overlap := np.count_nonzero(listed & seen):
            _log.warning("held-out nodes also in train, and left out of the accuracy: %d", overlap)
        return as_tensor(listed & ~seen)

    @property
    def class_count(self) -> int:
        return len(_native.names_to_list(self.classes))

    def finish(self, scores: Tensor, graph: Any, writes_scores: bool) -> Prediction:
        given, indices = self.given, _native.decode_labels(scores)
        accuracy = {
            part: _native.accuracy(indices, self.classes, given.values, given.classes, nodes)
            for part, nodes in self.parts.items()
            if nodes is not None
        }
        rows = _kept_rows(self.graph, graph, given.flags)
        if given.flags.get("output") is not None:
            names = ["label", *(_native.names_to_list(self.classes) if writes_scores else [])]
            table = cat([indices.unsqueeze(1), scores], 1) if writes_scores else indices
            _deliver(table, self.graph, _native.names_from(names), rows, given.flags, self.classes)
        return Prediction(
            classes=given.objects_for(self.classes),
            scores=scores if rows is None else scores.index_select(0, rows),
            indices=indices if rows is None else indices.index_select(0, rows),
            accuracy={part: share for part, share in accuracy.items() if not math.isnan(share)},
        )


def _has_keys(data: Any) -> bool:
    return _flags.is_path(data) or frame_of(data) is not None


def _hold_the_labels(features: Any, labels: Any, column: object) -> bool:
    """Whether the labels' column is one of the features', which have to leave it out."""
    if _flags.is_path(features) and _flags.is_path(labels):
        return pathlib.Path(features).resolve() == pathlib.Path(labels).resolve()
    frame = frame_of(features)
    return frame is not None and (
        features is labels or any(each.is_headed(str(column).lower()) for each in frame.columns)
    )


def _features_and_labels(
    graph: Any, features: Any, labels: Any, flags: Flags, keep_sparse: bool
) -> tuple[_Features, _labels.Labels]:
    own = _flags.among(flags, FeatureFlags)
    if _has_keys(labels) and not _has_keys(features):
        own = {key: own[key] for key in own.keys() - {"index_base", "extra_rows"}}
    column = _flags.label_column(flags)
    column = column if column and _hold_the_labels(features, labels, column.decode()) else None
    beside = functools.partial(_node_tables.keyed_labels, labels, flags)
    inputs = _inputs_from(
        graph, features, own, label_column=column, keep_sparse=keep_sparse, beside=beside
    )
    flags = flags if _flags.is_path(labels) else _table_flags(graph, flags)
    return inputs, _labels.take(labels, inputs.bare_graph, inputs.graph, flags, inputs.keyed)


def _smoothing(flags: Flags) -> tuple[object, ...]:
    scale = flags.get("scale")
    if scale is not None and scale < 0:
        raise ValueError(f"scale must be at least 0, or None to choose one, not {scale}")
    norms = ("correct_norm", "smooth_norm")
    return (
        *(flags.get(keyword, 50) for keyword in ("correct_hops", "smooth_hops")),
        *(flags.get(keyword, 0.8) for keyword in ("correct_damping", "smooth_damping")),
        *(_flags.norm_option(keyword, flags.get(keyword, "sym")) for keyword in norms),
        -1 if scale is None else scale,
    )


def impute(
    graph: Any,
    features: Any,
    *,
    iterations: int = 40,
    norm: Norm = "mean",
    **flags: Unpack[FeatureFlags],
) -> Tensor:
    """Fills in the features that are NaN with the mean of the neighbours that have a value.

    `graph`, `features` and the result's dtype are as for `propagate`. A cell that nothing reaches
    stays NaN. `norm="sym"` is PyTorch Geometric's FeaturePropagation.
    """
    options = (iterations, _flags.norm_option("norm", norm))
    with _job(flags, FeatureFlags):
        inputs = _inputs_from(graph, features, flags, allow_missing=True)
        rows = _kept_rows(inputs.graph, graph, flags)
        result = _native.impute(inputs.graph._handle, inputs.values, *options)
        return _deliver(result, inputs.graph, inputs.columns, rows, flags)


def label_propagate(
    graph: Any,
    labels: Any,
    *,
    hops: int = 50,
    damping: float = 0.9,
    norm: Norm = "sym",
    valid: Any = None,
    test: Any = None,
    **flags: Unpack[LabelFlags],
) -> Prediction:
    """From the one-hot labels Y, repeats H = clamp(damping S H + (1 - damping) Y, 0, 1).

    `labels` is a path, a dict, a Series or a table, all matched to the nodes by name; or a class
    for each node. None, NaN, "" and the value `unlabeled` mean no label. `train`, `valid` and
    `test` are each a path, a list of nodes or a bool mask, which goes by label if it is a Series.
    The job sees only the labels in `train`: by default, all that are not held out.
    """
    options = (hops, damping, _flags.norm_option("norm", norm), _flags.feature_dtype(flags))
    with _job(flags, LabelFlags):
        task = _Task(_labels_from(graph, labels, flags), valid, test, None)
        scores = _native.label_propagate(task.graph._handle, task.known, task.class_count, *options)
        return task.finish(scores, graph, True)


def correct_and_smooth(
    graph: Any,
    predictions: Any,
    labels: Any,
    *,
    valid: Any = None,
    test: Any = None,
    **flags: Unpack[_ModelFlags],
) -> Prediction:
    """Improves any model's class probabilities, as PyTorch Geometric's CorrectAndSmooth does.

    The stages take `correct_hops` and `smooth_hops` (50), `correct_damping` and `smooth_damping`
    (0.8), and `correct_norm` and `smooth_norm` ("sym"). With no `scale`, one is chosen for each
    node. `predictions` come as features do, with the classes in order or as a file's headings.
    The labels and the sets of nodes are as for `label_propagate`.
    """
    options = _smoothing(flags)
    with _job(flags, _ModelFlags):
        inputs, given = _features_and_labels(graph, predictions, labels, flags, False)
        task = _Task(given, valid, test, None)
        headings = inputs.columns or _native.names_range(math.prod(inputs.values.shape[1:]))
        task.known, task.classes = _native.align_labels(task.known, task.classes, headings)
        scores = _native.correct_and_smooth(task.graph._handle, inputs.values, task.known, *options)
        return task.finish(scores, graph, True)


def classify(
    graph: Any,
    features: Any,
    labels: Any,
    *,
    valid: Any = None,
    test: Any = None,
    seed: int = 0,
    epochs: int = 100,
    learning_rate: float = 0.2,
    weight_decay: float = 5e-6,
    correct_and_smooth: bool = False,
    probabilities: bool = False,
    method: Method = "sgc",
    hops: int = 2,
    restart: float = 0.1,
    time: float = 5,
    norm: Norm = "sym",
    add_loops: Literal["missing", "all", "none"] | None = None,
    row_normalize: bool = False,
    **flags: Unpack[_ModelFlags],
) -> Prediction:
    """Propagates features, dense or sparse, and fits logistic regression to the training nodes.

    The keywords are those of `propagate`, `label_propagate` and `correct_and_smooth`. Without
    `train`, `valid` or `test`, the labelled nodes are split 60/20/20 by `seed`. `probabilities`
    adds the scores to the file `output`; the result has them anyway.
    """
    propagation = _propagation(method, hops, restart, time, norm, add_loops, row_normalize)
    smoothing = _smoothing(flags)
    if not correct_and_smooth and smoothing != _smoothing({}):
        raise TypeError("scale and the keywords of each stage need correct_and_smooth=True")
    with _job(flags, _ModelFlags):
        inputs, given = _features_and_labels(graph, detached(features), labels, flags, True)
        task = _Task(given, valid, test, seed)
        handle, values = task.graph._handle, inputs.values
        scores = _native.classify(
            handle,
            *((values, None) if values._is_dense else (None, values)),
            *(task.known, task.class_count, epochs, learning_rate, weight_decay, *propagation),
        )
        if correct_and_smooth:
            scores = _native.correct_and_smooth(handle, scores, task.known, *smoothing)
        return task.finish(scores, graph, probabilities)
