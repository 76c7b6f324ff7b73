"""Times calls on tiny tensors, where nearly all of the time is the binding's.

PYTHONPATH=build/python python apps/bench/binding.py

Each figure is a whole call, the library's work included, so the overhead is below it. The exit
status is 1 if any is over the budget.
"""

import sys
import timeit

import numpy as np
import spargo

BUDGET_IN_MICROSECONDS = 5.0
REPEATS, CALLS = 7, 20_000
STATEMENTS = [
    "x.shape", "x.t()", "x.view(-1)", "x[1]", "x[1, 1:]", "x[1] = 2.0", "x + x", "x * 2",
    "x.add_(0)", "x.sum()", "x.sum(1)", "x.max(1)", "x @ x", "x.double()", "x.tolist()",
    "spargo.zeros(2, 2)", "spargo.tensor([1.0, 2.0])", "spargo.from_numpy(array)",
    "np.asarray(x)", "a.t()", "a.values()", "a @ x",
]  # fmt: skip


def main() -> int:
    x = spargo.eye(2)
    names = {"spargo": spargo, "np": np, "x": x, "a": x.to_sparse_csr(), "array": np.eye(2)}
    slowest = 0.0
    for statement in STATEMENTS:
        seconds = min(timeit.repeat(statement, globals=names, repeat=REPEATS, number=CALLS))
        microseconds = seconds / CALLS * 1e6
        slowest = max(slowest, microseconds)
        print(f"{statement:28}{microseconds:6.2f} µs")
    return int(slowest > BUDGET_IN_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
