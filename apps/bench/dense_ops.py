"""Dense operations on 10 million float32 elements, beside PyTorch on the same arrays."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from library import ALL_DIMS, Library, Tensor
from measure import Comparison, Settings, race, require_agreement, timed
from numpy.typing import NDArray

ELEMENTS = 10_000_000
COLUMNS = 64
ROWS = ELEMENTS // COLUMNS
EXACT, ROUNDED = 0.0, 1e-6


def compare(
    settings: Settings,
    work: str,
    subject: str,
    ours: Callable[[], Sequence[Tensor]],
    theirs: Callable[[], Sequence[Any]],
    tolerance: float,
) -> Comparison:
    for our_result, their_result in zip(ours(), theirs(), strict=True):
        require_agreement("PyTorch", our_result.numpy(), their_result.numpy(), tolerance)
    return race(settings, work, subject, timed(ours), {"PyTorch": timed(theirs)})


def run(settings: Settings) -> Iterator[Comparison]:
    library = Library(settings.build, settings.threads)
    torch.set_num_threads(settings.threads)
    random = np.random.default_rng(1)
    arrays: dict[str, NDArray[Any]] = {
        "normal": random.standard_normal(ELEMENTS, dtype=np.float32),
        "uniform": random.random(ELEMENTS, dtype=np.float32),
        "matrix": random.standard_normal((ROWS, COLUMNS), dtype=np.float32),
        "index": random.integers(ELEMENTS, size=ELEMENTS),
        "rows": random.integers(ROWS, size=ROWS),
    }
    ours = {name: library.borrow(array) for name, array in arrays.items()}
    theirs = {name: torch.from_numpy(array) for name, array in arrays.items()}

    def alike(work: str, subject: str, tolerance: float, *arguments: str | int) -> Comparison:
        """For an operation that both libraries call with the same arguments."""
        our_arguments = [ours[each] if isinstance(each, str) else each for each in arguments]
        their_arguments = [theirs[each] if isinstance(each, str) else each for each in arguments]
        return compare(
            settings,
            work,
            subject,
            lambda: [library.tensor(f"spg_{work}", *our_arguments)],
            lambda: [getattr(torch, work)(*their_arguments)],
            tolerance,
        )

    def sort() -> list[Tensor]:
        values, indices = Tensor(library), Tensor(library)
        library.call("spg_sort", ours["normal"], 0, False, values.result, indices.result)
        return [values, indices]

    yield alike("index_select", f"{ROWS:,} random rows of {COLUMNS}", EXACT, "matrix", 0, "rows")
    yield alike("gather", "10M random indices", EXACT, "normal", 0, "index")
    yield alike("scatter_add", "10M random indices", ROUNDED, "uniform", 0, "index", "normal")
    yield compare(
        settings,
        "sort",
        "10M normal values",
        sort,
        lambda: torch.sort(theirs["normal"], stable=True),
        EXACT,
    )
    yield alike("add", "10M elements", EXACT, "normal", "uniform")
    yield compare(
        settings,
        "sum",
        "10M elements",
        lambda: [library.tensor("spg_sum", ours["uniform"], ALL_DIMS, False)],
        lambda: [theirs["uniform"].sum()],
        ROUNDED,
    )
