"""A job of the library's runner, with keywords for its settings."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, MutableMapping
from typing import Any, Self

from . import _messages, _native
from ._descriptors import ALGORITHMS
from ._flags import Flags, is_path
from ._interop import require_no_gradient
from ._streams import is_table, stream_of


class Job:
    """An input that is no path gets its keyword in place of one, and must then be given to the job.

    As a context manager, it logs its summary at the end.
    """

    def __init__(self, name: str, graph: Any, flags: Flags) -> None:
        self.algorithm, self._flags = ALGORITHMS[name], flags
        # The library borrows these.
        self._texts = [os.fsencode(graph) if is_path(graph) else b"the graph"]
        self.handle = _native.job_create(self.algorithm.name.encode(), self._texts[0])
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
        if keyword == "names" and not (is_path(value) or is_table(value)):
            raise TypeError(f"names is a path or a table, not {type(value).__name__}")
        if keyword == "source" or (option.kind == "input" and not is_path(value)):
            value = keyword
        require_no_gradient(value)
        for text in option.texts_for(value):
            self._texts.append(text)
            _native.job_set(self.handle, option.name.encode(), text)

    @contextlib.contextmanager
    def lending(self, data: Any) -> Iterator[None]:
        """Where `data` is a table, the runner reads that in place of the next file."""
        stream = stream_of(data, self._flags) if is_table(data) else None
        _native.job_lend_table(self.handle, stream)
        try:
            yield
        finally:
            _native.job_lend_table(self.handle, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for line in filter(None, _native.job_messages(self.handle)[:2]):
            _messages.note(line)


def reading(path: Any, flags: Flags) -> Job:
    """A job that only reads or builds a graph. The options of `info` are just those."""
    return Job("info", path, flags)


def title_of(data: Any, keyword: str) -> bytes:
    """What the runner opens, or calls a table in its messages."""
    return os.fsencode(data if is_path(data) else keyword)
