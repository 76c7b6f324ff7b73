"""A job of the library's runner, with keywords for its settings."""

from __future__ import annotations

import os
from collections.abc import MutableMapping
from typing import Any, Self

from . import _messages, _native
from ._descriptors import ALGORITHMS
from ._flags import Flags, is_path
from ._frames import is_a
from ._interop import as_tensor, require_no_gradient
from ._streams import is_table, stream_of

GRAPH = "the graph"  # in place of its path


class Job:
    """An input that is no path gets its keyword in place of one, and must then be given to the job.

    As a context manager, it logs its summary at the end.
    """

    def __init__(self, name: str, graph: Any, flags: Flags) -> None:
        self.algorithm, self._flags = ALGORITHMS[name], flags
        title = os.fsencode(graph if is_path(graph) else GRAPH)
        self._borrowed: list[object] = [title]  # by the library
        self.handle = _native.job_create(self.algorithm.name.encode(), title)
        for keyword, value in flags.items():
            if value is not None:
                self.set(keyword, value)

    def set(self, keyword: str, value: Any) -> None:
        if keyword == "header":
            keyword, value = "header" if value and value != "no" else "no_header", True
        option = self.algorithm.options[keyword]
        if not is_path(value) and (
            keyword == "nodes" or (keyword == "stats" and isinstance(value, MutableMapping))
        ):
            return
        if not is_path(value) and keyword in ("output", "plot", "stats"):
            raise TypeError(f"{keyword} is a path, not {type(value).__name__}")
        if keyword in ("names", "at") and not (is_path(value) or is_table(value)):
            raise TypeError(f"{keyword} is a path or a table, not {type(value).__name__}")
        if keyword in ("source", "target") or (option.kind == "input" and not is_path(value)):
            value = keyword
        require_no_gradient(value)
        for text in option.texts_for(value):
            self._borrowed.append(text)
            _native.job_set(self.handle, option.name.encode(), text)

    def lend(self, name: str, data: Any) -> bytes:
        """Has the runner read a table in place of a file, and gives the name or the path to open.

        Lend a table just before it is read, since DuckDB ends a stream when it starts another.
        """
        title = os.fsencode(data if is_path(data) else name)
        if not is_path(data):
            graph = data._handle if is_a(data, "spargo", "Graph") else None
            stream = stream_of(data, self._flags) if is_table(data) else None
            lent = (stream, None if stream or graph else as_tensor(data).to_dense(), graph)
            self._borrowed += [title, lent]
            _native.job_lend(self.handle, title, *lent)
        return title

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for line in filter(None, _native.job_messages(self.handle)[:2]):
            _messages.note(line)


def reading(path: Any, flags: Flags) -> Job:
    """A job that only reads or builds a graph. `aggregate` has all options for that."""
    return Job("aggregate", path, flags)
