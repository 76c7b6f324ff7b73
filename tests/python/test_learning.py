"""How the learning jobs take Python's objects, and that they agree with the command."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import spargo

DATA = Path(__file__).resolve().parents[2] / "apps/examples/data"
PATH = spargo.Graph(list("abcde"), list("bcdef"), undirected=True)


@pytest.mark.parametrize(
    ("labels", "keywords"),
    [
        ({"a": "red", "f": "blue"}, {}),
        (["red", "", "", "", "", "blue"], {}),
        (["red", None, float("nan"), None, None, "blue"], {}),
        (np.array(["red", "?", "?", "?", "?", "blue"]), {"unlabeled": "?"}),
        (["red", "x", "x", "x", "x", "blue"], {"train": {"f", "a"}}),
        (["red", "x", "x", "x", "x", "blue"], {"train": np.array([1, 0, 0, 0, 0, 1], bool)}),
        (["red", "x", "x", "x", "x", "blue"], {"valid": ["b", "c"], "test": ["d", "e"]}),
    ],
)
def test_ways_to_give_labels(labels, keywords):
    result = spargo.label_propagate(PATH, labels, **keywords)
    assert result.classes == ("blue", "red")
    assert result.labels == ["red"] * 3 + ["blue"] * 3
    assert result.indices.tolist() == [1, 1, 1, 0, 0, 0]


def test_numbers_sort_as_numbers_and_come_back_as_given():
    labels = np.array([10, -1, -1, 9, -1, -1])
    assert spargo.label_propagate(PATH, labels, unlabeled=-1).classes == (9, 10)
    assert spargo.label_propagate(PATH, labels[:, None]).classes == (-1, 9, 10)
    assert spargo.label_propagate(PATH, {"a": True, "f": False}).labels[0] is True


def test_labels_as_features_hide_all_but_the_training_ones():
    counts = spargo.aggregate(PATH, labels=list("pqrqpz"), train=["a", "c"], op="sum")
    assert counts.tolist() == [[0, 0], [1, 1], [0, 0], [0, 1], [0, 0], [0, 0]]


def test_an_edge_index_gets_its_node_count_from_the_labels():
    result = spargo.label_propagate(np.array([[0, 1], [1, 0]]), [7, None, None])
    assert result.labels == [7, 7, None]


def test_a_file_of_labels_may_add_nodes_but_a_graph_gets_its_own_rows(tmp_path):
    (tmp_path / "y.csv").write_text("node,label\nlone,2\na,1\n")
    result = spargo.label_propagate(PATH, tmp_path / "y.csv", train=[True] * 6)
    assert (result.classes, result.labels) == ((1,), [1] * 6)


def test_a_mask_of_numbers_is_no_list_of_nodes(tmp_path):
    graph, mask = spargo.Graph([0, 1, 2], [1, 2, 3]), np.array([0, 0, 1, 1], np.uint8)
    np.savetxt(tmp_path / "mask.txt", mask, "%d")
    for train in [mask, mask.astype(float), tmp_path / "mask.txt"]:
        with pytest.raises(ValueError, match="0s and 1s"):
            spargo.label_propagate(graph, list("abcd"), train=train)
    assert spargo.label_propagate(graph, list("abcd"), train=[0, 1]).classes == ("a", "b")


@pytest.mark.filterwarnings("error")
def test_held_out_nodes_that_train_do_not_count():
    spargo.label_propagate(PATH, [0, 1] * 3, train=["a", "b"], test=["c"])
    with pytest.warns(UserWarning, match="test: 1 node also in train"):
        found = spargo.label_propagate(PATH, [0, 1] * 3, train=["a", "b"], test=["b", "c"])
    assert found.labels[1:3] == [1, 1]
    assert found.accuracy["test"] == 0


def test_mistakes_are_named():
    x = np.ones((6, 2))
    with pytest.raises(ValueError, match="5 labels for 6 nodes"):
        spargo.classify(PATH, x, [0] * 5)
    with pytest.raises(ValueError, match="one column"):
        spargo.classify(PATH, x, np.eye(6))
    with pytest.raises(ValueError, match="not finite"):
        spargo.classify(PATH, x * np.nan, [0, 1] * 3)
    with pytest.raises(ValueError, match="no probability"):
        spargo.correct_and_smooth(PATH, 3 * x, [0, 1] * 3)
    with pytest.raises(ValueError, match="none of the training nodes"):
        spargo.label_propagate(PATH, {"a": 1}, train=["b"])
    with pytest.raises(ValueError, match="correct_and_smooth=True"):
        spargo.classify(PATH, x, [0, 1] * 3, smooth_hops=3)
    with pytest.raises(ValueError, match="features or labels, but not both"):
        spargo.propagate(PATH, x, labels=[0] * 6)
    with pytest.raises(ValueError, match="train"):
        spargo.propagate(PATH, x, train=["a"])


@pytest.mark.parametrize(
    ("job", "keywords"),
    [
        ("impute", {"features": DATA / "habits.csv"}),
        ("label_propagate", {"labels": DATA / "clubs.csv", "hops": 7}),
        ("propagate", {"labels": DATA / "clubs.csv", "method": "heat", "time": 2}),
        (
            "classify",
            {"features": DATA / "habits.csv", "columns": "age", "labels": DATA / "clubs.csv"}
            | {"seed": 3, "probabilities": True, "correct_and_smooth": True, "smooth_hops": 3},
        ),
    ],
)
def test_the_command_writes_the_same_file(job, keywords, tmp_path):
    graph, written = DATA / "friends.csv", tmp_path / "result.tsv"
    getattr(spargo, job)(graph, undirected=True, output=written, **keywords)
    line = [os.environ["SPARGO"], job.replace("_", "-"), graph, "--undirected"]
    for keyword, value in keywords.items():
        line += ["--" + keyword.replace("_", "-"), *([] if value is True else [str(value)])]
    assert written.read_bytes() == subprocess.run(line, capture_output=True, check=True).stdout
