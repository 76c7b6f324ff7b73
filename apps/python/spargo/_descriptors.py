"""The library's descriptions of its algorithms and their options."""

from __future__ import annotations

import json
import math
import operator
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from keyword import iskeyword
from typing import Any, NamedTuple

from . import _native
from ._flags import dtype_name

# The command prints in its own ways, and `header=False` stands for --no-header.
_NO_KEYWORD = ("json", "no_header")
# Of pagerank's options, these are the function personalized_pagerank.
PERSONALIZED = ("each_source", "approximate", "exclude", "side")


class Option(NamedTuple):
    name: str
    kind: str  # switch, text, input, words, integer, real or choice
    value: str | None  # what the command's help calls it; the words of a choice, with | between
    help: str
    group: str
    usual: str  # the default, or "" for none

    @property
    def choices(self) -> list[str]:
        return (self.value or "").split("|") if self.kind == "choice" else []

    @property
    def default(self) -> object:
        if self.kind == "switch":
            return None if self.name == "header" else False
        convert = {"integer": int, "real": float}.get(self.kind, str)
        return convert(self.usual) if self.usual else None

    def is_default(self, value: object) -> bool:
        if self.default is False:
            return not value
        return value is None or (type(value) is type(self.default) and value == self.default)

    def texts_for(self, value: Any) -> list[bytes]:
        """What would follow the flag, each time that it is given."""
        if self.kind == "switch":
            return [b""] if value else []
        if (
            isinstance(value, Iterable)
            and not isinstance(value, (str, bytes))
            and self.kind in ("text", "words")
        ):
            value = ",".join(map(_text, value))
        elif self.choices in (["no", "yes"], ["0", "1"]) and value in (False, True):
            value = self.choices[bool(value)]
        elif self.name == "dtype":
            value = dtype_name(value)
        elif self.kind in ("integer", "real") and not isinstance(value, str):
            value = _number(value)
        return [os.fsencode(value if isinstance(value, os.PathLike) else _text(value))]


def _text(value: object) -> str:
    """A timedelta is written as a window, in the largest unit that divides it."""
    if not isinstance(value, timedelta):
        return str(value)
    units = {"d": 86_400e6, "h": 3600e6, "m": 60e6, "s": 1e6, "ms": 1e3, "us": 1}
    counts = {unit: divmod(value, timedelta(microseconds=size)) for unit, size in units.items()}
    return next((f"{n}{unit}" for unit, (n, rest) in counts.items() if not rest), str(value))


def _number(value: Any) -> float:
    try:
        return operator.index(value)
    except TypeError:
        return -1e308 if value == -math.inf else float(value)  # min_weight may be unbounded


class Algorithm(NamedTuple):
    name: str
    summary: str
    details: str
    required: str | None
    returns: str | None
    ignores_weights: bool
    reads_its_own_file: bool
    features_have_gaps: bool
    features_may_be_sparse: bool
    options: Mapping[str, Option]  # by keyword

    @property
    def keywords(self) -> dict[str, Option]:
        hidden = _NO_KEYWORD + PERSONALIZED * (self.name == "pagerank")
        return {key: option for key, option in self.options.items() if key not in hidden}


def keyword_for(name: str) -> str:
    return name.replace("-", "_") + "_" * iskeyword(name)


def _algorithm_from(fields: list[Any]) -> Algorithm:
    options: dict[str, Option] = {}
    for option in map(Option._make, fields.pop()):
        options.setdefault(keyword_for(option.name), option)
    return Algorithm._make([*fields, options])


ALGORITHMS = {
    keyword_for(fields[0]): _algorithm_from(fields)
    for fields in json.loads(_native.describe_algorithms())
}
