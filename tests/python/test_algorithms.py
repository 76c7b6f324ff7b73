"""Every algorithm that the library lists, through the command and through Python."""

import inspect
import io
import json
import os
import re
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
import spargo
import stub
from spargo import _flags
from spargo._descriptors import ALGORITHMS, PERSONALIZED, keyword_for
from spargo._messages import respell

ROOT = Path(__file__).parents[2]
DATA = ROOT / "apps/examples/data"
FRIENDS = DATA / "friends.csv"
EACH = pytest.mark.parametrize("name", ALGORITHMS)


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    """A value for each keyword that an algorithm may require."""
    monkeypatch.chdir(tmp_path)
    nodes = spargo.read_graph(FRIENDS).nodes
    rows = "".join(
        f"{node},{i % 2 / 2 + i % 3 / 8},{1 - i % 2 / 2 - i % 3 / 8}\n"
        for i, node in enumerate(nodes)
    )
    Path("x.csv").write_text(f"node,0,1\n{rows}")
    Path("y.csv").write_text(
        "node,label\n" + "".join(f"{n},{i % 2}\n" for i, n in enumerate(nodes))
    )
    files = {"features": "x.csv", "predictions": "x.csv", "labels": "y.csv", "groups": "y.csv"}
    measures = {"kind": "harmonic,hits", "with_": "core,community"}
    return {**files, **measures, "source": nodes[0], "target": nodes[1], "parts": 1}


def needed_by(name, inputs):
    parameters = list(inspect.signature(getattr(spargo, name)).parameters.values())[1:]
    return {each.name: inputs[each.name] for each in parameters if each.kind != each.KEYWORD_ONLY}


def by_command(name, graph, keywords, *extra):
    """The warnings, the refusal and the standard output."""
    flags = [
        f"--{keyword.rstrip('_').replace('_', '-')}" + ("" if value is True else f"={value}")
        for keyword, value in keywords.items()
    ]
    line = [os.environ.get("SPARGO", "spargo"), ALGORITHMS[name].name, graph, *flags, *extra]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    found = re.findall(r"^warning: (.*)", done.stderr, re.MULTILINE)
    failure = re.search(r"^spargo: (.*?)\n(See `.*)?\Z", done.stderr, re.MULTILINE | re.DOTALL)
    if done.returncode == 3:
        found, failure = [*found, failure[1]], None
    return list(map(respell, found)), failure and respell(failure[1]), done.stdout


def by_python(name, graph, keywords):
    """The warnings, the refusal and the result."""
    with warnings.catch_warnings(record=True) as found:
        warnings.simplefilter("always")
        try:
            result = getattr(spargo, name)(graph, **keywords)
        except (ValueError, OSError) as error:
            return [], error.args[-1], None
    assert {each.filename for each in found} <= {__file__}
    return [str(each.message) for each in found], None, result


def compare(name, graph, keywords):
    """Gives the warnings and the refusal, which both must agree on, as on the result."""
    if name == "info":
        *said, printed = by_command(name, graph, keywords, "--json")
        *expected, facts = by_python(name, graph, keywords)
        assert said == expected
        assert said[1] or json.loads(printed).keys() == facts.keys()
        assert said[1] or json.loads(printed)["edges"] == facts["edges"]
        return said
    *said, printed = by_command(name, graph, keywords)
    *expected, result = by_python(name, graph, {**keywords, "output": "out.tsv"})
    assert said == expected
    if not said[1]:
        assert Path("out.tsv").read_text() == printed
        rows = [result] if isinstance(result, float) else getattr(result, "labels", result)
        assert len(rows) == printed.count("\n") - 1
    return said


@EACH
def test_results_agree(name, inputs):
    keywords = needed_by(name, inputs)
    assert compare(name, FRIENDS, keywords) == [[], None]
    assert compare(name, FRIENDS, {**keywords, "undirected": True}) == [[], None]
    if "top" in ALGORITHMS[name].options:
        assert compare(name, FRIENDS, {**keywords, "top": 3}) == [[], None]


@EACH
def test_each_value_out_of_range_is_refused_alike(name, inputs):
    for keyword, option in ALGORITHMS[name].keywords.items():
        if option.kind in ("integer", "real", "choice"):
            value = {"integer": 0.5, "real": float("inf"), "choice": "neither"}[option.kind]
            refusal = compare(name, FRIENDS, {**needed_by(name, inputs), keyword: value})[1]
            assert refusal.startswith(f"{keyword} takes")


@EACH
def test_faults_in_files_are_refused_alike(name, inputs):
    keywords = needed_by(name, inputs)
    Path("short.txt").write_text("Ada Bea\nBea Cy\nCy\n")
    assert "short.txt, line 3" in compare(name, "short.txt", keywords)[1]
    assert "absent.txt" in compare(name, "absent.txt", keywords)[1]


@pytest.mark.parametrize("name", ["pagerank", "sssp"])
def test_a_negative_weight_is_refused_with_its_line(name, inputs):
    Path("g.csv").write_text("source,target,weight\nAda,Bea,1\nBea,Ada,-1\n")
    refusal = compare(name, "g.csv", needed_by(name, inputs))[1]
    assert "g.csv, line 3" in refusal
    assert "--" not in refusal


def test_warnings_agree(inputs):
    Path("leak.csv").write_text(Path("y.csv").read_text().replace("label", "hint"))
    [warning], _ = compare("classify", FRIENDS, {"features": "leak.csv", "labels": "y.csv"})
    assert "column hint repeats the labels" in warning
    Path("some.txt").write_text("Ada\nBea\n")
    keywords = {"labels": "y.csv", "train": "some.txt", "test": "some.txt"}
    [warning], _ = compare("label_propagate", FRIENDS, keywords)
    assert "2 nodes also in train" in warning
    [warning], _ = compare("pagerank", FRIENDS, {"tol": 1e-12, "max_iterations": 1})
    assert "max_iterations" in warning


def test_labels_among_features_in_memory_are_warned_of():
    labels = np.arange(spargo.read_graph(FRIENDS).num_nodes) % 2
    with pytest.warns(UserWarning, match="column 2 repeats the labels"):
        spargo.classify(FRIENDS, np.column_stack([labels + 0.5, labels]), labels)


@EACH
def test_each_flag_is_a_keyword_with_its_help(name):
    function = getattr(spargo, name)
    flags = re.findall(r"^  (?:-\w, )?--([\w-]+)", by_command(name, "--help", {})[2], re.MULTILINE)
    keywords = set(map(keyword_for, flags)) - {"no_header", "json"}
    keywords -= set(PERSONALIZED) if name == "pagerank" else set()
    assert set(inspect.signature(function).parameters) == {"graph", "as_table", *keywords}
    assert keywords <= set(re.findall(r"^  (\w+)", function.__doc__, re.MULTILINE))
    assert "--" not in function.__doc__
    with pytest.raises(TypeError, match=f"{name}.* argument"):
        function(FRIENDS, colour="red")


def test_the_defaults_of_a_signature_change_nothing():
    parameters = list(inspect.signature(spargo.pagerank).parameters.values())[1:]
    defaults = {each.name: each.default for each in parameters}
    assert defaults["damping"] == 0.85
    for graph in FRIENDS, spargo.read_graph(FRIENDS):
        assert spargo.pagerank(graph, **defaults).equal(spargo.pagerank(graph))


def test_the_keywords_that_are_written_by_hand_are_the_descriptors():
    shared = ALGORITHMS["degree"].keywords.keys() - {"top"}
    of_events = {"time_column", "time_format", "edge_features"}
    assert _flags.JobFlags.__annotations__.keys() == shared | of_events


def test_the_stub_is_that_of_the_descriptors():
    record = ROOT / "apps/python/spargo/_algorithms.pyi"
    if os.environ.get("SPARGO_RECORD"):
        record.write_text(stub.text())
    assert record.read_text() == stub.text()


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("see --norm none and --unweighted", "see norm='none' and unweighted=True"),
        ("needs --features FILE or --labels FILE", "needs features or labels"),
        ("is --source-column 2 --target-column b", "is source_column=2, target_column='b'"),
        ("as in --weight-column price, or", "as in weight_column='price', or"),
        ("both --source-column and --target-column", "both source_column and target_column"),
        ("--label-column names no column", "label_column names no column"),
        ("pass --no-header, or use -o x.npy", "pass header=False, or use output='x.npy'"),
        ('no node "a --top" in b--top', 'no node "a --top" in b--top'),
        ("rows\n    a --top\n  try --top 3", "rows\n    a --top\n  try top=3"),
    ],
)
def test_flags_are_spelled_as_keywords(message, expected):
    assert respell(message) == expected


def test_top_and_stats_come_back_as_dicts():
    stats, graph = {}, spargo.Graph([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")])
    assert spargo.bfs(graph, "b", top=2, stats=stats) == {"b": 0, "c": 1}
    assert stats["reached"] == 3
    assert spargo.degree(graph, top=1) == {"c": [2, 1]}
    assert spargo.info(graph)["in_degree"]["max"] == 2
    spargo.propagate(graph, np.ones((4, 3)), stats=stats)
    assert stats["plan"]["block_columns"] == 3


class Terminal(io.StringIO):
    """Interrupts the work once it has been drawn on."""

    def isatty(self):
        return True

    def flush(self):
        raise KeyboardInterrupt


def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    ring = spargo.Graph(spargo.stack([spargo.arange(20000), spargo.randperm(20000)]))
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with pytest.raises(KeyboardInterrupt):
        spargo.pagerank(ring, iterations=10**7, backend="native")
    assert re.match(r"\r\w+ +\[#* *\] +\d+% +\d s", terminal.getvalue())


def test_shown_names_find_nodes_and_key_a_ranking(tmp_path):
    graph, names = spargo.Graph([(0, 1), (1, 2)]), tmp_path / "names.csv"
    names.write_text("id,name\n0,ann\n1,bo\n2,cy\n")
    assert spargo.bfs(graph, "bo", names=names, only=["cy", 1], top=2) == {"bo": 0, "cy": 1}
    with pytest.raises(TypeError, match="names is a path"):
        spargo.pagerank(graph, names={0: "ann"})


def test_keywords_take_what_python_programs_give():
    graph, x = spargo.Graph([(0, 1), (1, 2)]), np.ones((3, 1))
    assert spargo.aggregate(graph, x, op=np.array(["sum", "max"])).shape == (3, 2)
    assert len(spargo.pagerank(graph, top=2**63 - 1, max_iterations=2**63 - 1, reverse=0)) == 3
    with pytest.raises(ValueError, match="below 2.63"):
        spargo.pagerank(graph, top=2**63)
    with pytest.raises(TypeError, match="sources"):
        spargo.personalized_pagerank(graph, None, top=2)
    assert spargo.info(spargo.ones(3, 5).to_sparse())["shape"] == [3, 5]
