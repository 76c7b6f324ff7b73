"""Neighbour features as of each event, from a DataFrame to a DataFrame."""

import functools
from collections.abc import Iterator
from typing import Any

import duckdb
import numpy as np
import polars
from graphs import python_package
from measure import Comparison, Settings, race, require_agreement, timed

WEEK, YEAR = 7 * 86_400, 365 * 86_400
FEATURES = ["out_count_7d", "out_sum_amount_7d", "out_max_amount_7d"]

WINDOW_QUERY = f"""
    select *, count(*) over w out_count_7d, coalesce(sum(amount) over w, 0) out_sum_amount_7d,
        coalesce(max(amount) over w, 0) out_max_amount_7d
    from events
    window w as (
        partition by source order by time range between {WEEK} preceding and 1 preceding)"""

JOIN_QUERY = f"""
    with walks as (
        select r.row, count(*) n, sum(f.amount) total, max(f.amount) most
        from events r
        join events n on n.source = r.source and n.time < r.time and n.time >= r.time - {WEEK}
        join events f on f.source = n.target and f.time < r.time and f.time >= r.time - {WEEK}
        group by r.row)
    select events.*, coalesce(n, 0) out_hop2_count_7d, coalesce(total, 0) out_hop2_sum_amount_7d,
        coalesce(most, 0) out_hop2_max_amount_7d
    from events left join walks using (row)"""


def skewed(random: np.random.Generator, nodes: int, count: int, power: float) -> Any:
    """Shuffled ids, of which the k-th most frequent has a share that falls as k^(1/power - 1)."""
    return random.permutation(nodes)[(nodes * random.random(count) ** power).astype(np.int64)]


def make_events(count: int) -> Any:
    """A year of payments in the order of their times, with 25 to an account on average."""
    random = np.random.default_rng(1)
    ends = skewed(random, count // 25, 2 * count, 3).reshape(2, -1)
    times, amounts = np.sort(random.integers(YEAR, size=count)), random.lognormal(3, 1, count)
    return polars.DataFrame(
        {
            "row": np.arange(count),
            "source": ends[0],
            "target": ends[1],
            "time": times,
            "amount": amounts,
        }
    )


def with_spargo(package: Any, events: Any, hops: int | None) -> Any:
    flags = {
        "time_column": "time",
        "edge_features": "amount",
        "at_edges": "source",
        "direction": "out",
    }
    return package.aggregate(
        events, op="count,sum,max", window="7d", hops=hops, **flags
    ).to_polars()


def with_polars(events: Any) -> Any:
    """This is the faster of Polars' two spellings; `rolling` with `group_by` is the other."""
    rules = {"by": "time", "window_size": f"{WEEK}i", "closed": "left"}
    amount = polars.col("amount")
    columns = [
        amount.is_not_null().cast(polars.Int64).rolling_sum_by(**rules),
        amount.rolling_sum_by(**rules),
        amount.rolling_max_by(**rules),
    ]
    return events.with_columns(
        each.over("source").fill_null(0).alias(name)
        for each, name in zip(columns, FEATURES, strict=True)
    )


def with_duckdb(settings: Settings, query: str, events: Any) -> Any:
    with duckdb.connect(config={"threads": settings.threads}) as connection:
        connection.register("events", events)
        return connection.sql(query).pl()


def features_of(result: Any) -> Any:
    return result.sort("row").to_numpy()[:, -3:]


def race_tables(
    settings: Settings, work: str, events: Any, hops: int | None, peers: dict[str, Any]
) -> Comparison:
    ours = functools.partial(with_spargo, python_package(settings), events, hops)
    expected = features_of(ours())

    def check(peer: str, found: Any) -> None:
        require_agreement(peer, expected, features_of(found), 1e-9)

    timers = {
        name: timed(functools.partial(peer, events), functools.partial(check, name))
        for name, peer in peers.items()
    }
    return race(settings, work, f"{len(events):,} events", timed(ours), timers)


def run(settings: Settings) -> Iterator[Comparison]:
    count = 5_000_000 * 2**settings.scale // 2**20
    peers = {
        "Polars": with_polars,
        "DuckDB": functools.partial(with_duckdb, settings, WINDOW_QUERY),
    }
    yield race_tables(settings, "one hop over 7 days", make_events(count), None, peers)
    # The joins' time grows with the cube of a hub's events, so they get a smaller table.
    peers = {"DuckDB": functools.partial(with_duckdb, settings, JOIN_QUERY)}
    yield race_tables(settings, "two hops over 7 days", make_events(count // 100), 2, peers)
