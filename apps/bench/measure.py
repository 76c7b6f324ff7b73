"""What every suite shares: its settings, timing, and checking that answers agree."""

import gc
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

WARM_BYTES = 3 * 2**30

Timer = Callable[[], float]
"""Does some work once, and returns the seconds that count."""


@dataclass(frozen=True)
class Settings:
    build: Path  # holds spargo and libspargo.so
    scratch: Path
    threads: int
    repeats: int
    scale: int  # the graphs have about 2**scale nodes
    graphs: tuple[str, ...] = ()
    small_graph: Path | None = None


@dataclass(frozen=True)
class Comparison:
    """One piece of work on one input. Rows with the same `work` share a geometric mean."""

    work: str
    subject: str
    seconds: float
    peer_seconds: Mapping[str, float]
    bytes_moved: int = 0  # the fewest that the work must read and write, where that is known

    @property
    def fastest_peer(self) -> str:
        return min(self.peer_seconds, key=self.peer_seconds.__getitem__)

    @property
    def ratio(self) -> float:
        return self.peer_seconds[self.fastest_peer] / self.seconds


def timed(work: Callable[[], Any], inspect: Callable[[Any], None] = lambda _: None) -> Timer:
    """Times a call. Its result is inspected and freed after the clock has stopped."""

    def timer() -> float:
        gc.collect()
        start = time.perf_counter()
        result = work()
        seconds = time.perf_counter() - start
        inspect(result)
        return seconds

    return timer


def warm_memory() -> None:
    """A virtual machine's host may take back pages that lie free for a second or two. Touching such
    a page costs ten times what another does, whoever meets it, so each turn starts with none."""
    np.empty(WARM_BYTES, np.uint8)[::4096] = 0


def race(
    settings: Settings, work: str, subject: str, spargo: Timer, peers: Mapping[str, Timer]
) -> Comparison:
    """Runs the contestants in turn, so that a slow spell hits them all, and keeps each one's best.

    A peer that took over twice the time of the fastest in the first round sits out the others.
    """
    timers = {"spargo": spargo, **peers}
    best = dict.fromkeys(timers, float("inf"))
    for _ in range(settings.repeats):
        for name, timer in timers.items():
            warm_memory()
            best[name] = min(best[name], timer())
        limit = 2 * min(best[name] for name in peers)
        timers = {name: timers[name] for name in timers if name == "spargo" or best[name] <= limit}
    return Comparison(work, subject, best.pop("spargo"), best)


def require_agreement(peer: str, ours: Any, theirs: Any, tolerance: float) -> None:
    """Stops the benchmark unless the L1 distance is within `tolerance` of the peer's L1 norm."""
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if ours.shape != theirs.shape:
        raise SystemExit(f"spargo's result is {ours.shape}, but {peer}'s is {theirs.shape}")
    distance = np.abs(ours - theirs).sum(dtype=np.float64)
    if not distance <= tolerance * np.abs(theirs).sum(dtype=np.float64):
        raise SystemExit(f"spargo and {peer} disagree: their L1 distance is {distance:g}")


def checked(peer: str, work: Callable[[], Any], ours: Any, tolerance: float) -> Timer:
    """Times a peer, and requires its first result to agree with ours."""
    unchecked = [ours]

    def inspect(theirs: Any) -> None:
        if unchecked:
            require_agreement(peer, unchecked.pop(), theirs, tolerance)

    return timed(work, inspect)


def bandwidth(settings: Settings) -> float:
    """Bytes a second, read plus written, when all threads copy far more than the cache holds."""
    source = np.ones((settings.threads, 2**29 // settings.threads), np.uint8)
    target = source.copy()
    with ThreadPoolExecutor(settings.threads) as pool:
        copy = timed(lambda: list(pool.map(np.copyto, target, source)))
        return 2 * source.nbytes / min(copy() for _ in range(5))
