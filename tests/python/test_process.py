"""What the package does to the process that it runs in, and what other programs can do to it."""

import ctypes.util
import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spargo


def run(program, **options):
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=100, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_graph_outlives_changes_to_its_file(tmp_path):
    path = tmp_path / "g.spg"
    spargo.save(spargo.Graph(np.random.default_rng(0).integers(5000, size=(2, 50000))), path)
    graph = spargo.read_graph(path)
    ranks = spargo.pagerank(graph).tolist()
    assert spargo.pagerank(path, mmap=True).tolist() == ranks
    path.write_bytes(b"\xff" * 100)
    assert spargo.pagerank(graph).tolist() == ranks


def test_a_file_is_mapped_only_on_request(tmp_path):
    path = tmp_path / "g.spg"
    spargo.save(spargo.Graph(["a"], ["b"]), path)
    for mmap in (False, True):
        graph = spargo.read_graph(path, mmap=mmap)
        assert (str(path) in Path("/proc/self/maps").read_text()) == mmap
        del graph


@pytest.mark.parametrize("as_scikit_learn_sets", [{}, {"KMP_INIT_AT_FORK": "FALSE"}])
def test_forked_workers_run_after_the_parent_has(as_scikit_learn_sets):
    program = """
import multiprocessing, spargo
def work(_):
    spargo.set_num_threads(2)
    return spargo.ones(1 << 22).sum().item()
work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map_async(work, range(2)).get(60), work(0))
"""
    assert run(program, env=os.environ | as_scikit_learn_sets) == ["4194304.0"] * 3


@pytest.mark.skipif(not ctypes.util.find_library("openblas"), reason="OpenBLAS is not installed")
def test_a_dense_product_leaves_openblas_its_threads():
    program = """
import ctypes, spargo
blas = ctypes.CDLL("libopenblas.so.0")
blas.openblas_set_num_threads(2)
print(blas.openblas_get_num_threads())
spargo.ones(300, 300) @ spargo.ones(300, 300)
print(blas.openblas_get_num_threads())
"""
    before, after = run(program)
    assert before == after


def test_a_dense_product_ends_where_openblas_has_no_address_space():
    program = f"""
import resource, spargo
x = spargo.ones(300, 300)
mapped = int(open("/proc/self/statm").read().split()[0]) * {resource.getpagesize()}
resource.setrlimit(resource.RLIMIT_AS, (mapped + (100 << 20),) * 2)
print((x @ x).sum().item())
"""
    assert run(program, env={**os.environ, "OMP_NUM_THREADS": "2"}) == ["27000000.0"]


def test_importing_leaves_the_environment_as_it_was():
    program = "import os; old = dict(os.environ); import spargo; print(old == dict(os.environ))"
    assert run(program) == ["True"]
