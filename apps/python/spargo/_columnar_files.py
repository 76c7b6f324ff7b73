"""Parquet and Arrow IPC files as streams, through PyArrow. io/arrow/library.h is the interface.

native/arrow.c imports this on first use, so the rest of the package has no need of PyArrow.
"""

from __future__ import annotations

import _thread
import os
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_PARQUET, _IPC_FILE, _IPC_STREAM = range(3)
_BUFFER_BYTES = 1 << 20  # so that a large row group is never held whole


def _validated(batches: Iterable[Any]) -> Iterator[Any]:
    try:
        for batch in batches:
            batch.validate(full=True)
            yield batch
    except KeyboardInterrupt:
        _thread.interrupt_main()  # the stream would make a mere message of it
        raise


def _open_parquet(file: Any, columns: list[int], rows: int, threads: bool) -> tuple[Any, Any]:
    source = pq.ParquetFile(
        file, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
    )
    schema = source.schema_arrow
    if not columns:
        return schema, ()
    schema = pa.schema(map(schema.field, columns))
    if len(set(schema.names)) < len(columns):
        raise ValueError("two columns have one name")
    return schema, source.iter_batches(rows, columns=schema.names, use_threads=threads)


def _open_ipc(file: Any, kind: int, columns: list[int], threads: bool) -> tuple[Any, Any]:
    options = pa.ipc.IpcReadOptions(included_fields=columns, use_threads=threads)
    if kind == _IPC_STREAM:
        stream = pa.ipc.open_stream(file, options=options)
        return stream.schema, stream
    source = pa.ipc.open_file(file, options=options)
    return source.schema, map(source.get_batch, range(source.num_record_batches))


def read(path: bytes, kind: int, packed_columns: bytes, rows: int, threads: bool) -> object:
    file, columns = pa.OSFile(path), list(memoryview(packed_columns).cast("i"))
    schema, batches = (
        _open_parquet(file, columns, rows, bool(threads))
        if kind == _PARQUET
        else _open_ipc(file, kind, columns, bool(threads))
    )
    return pa.RecordBatchReader.from_batches(schema, _validated(batches)).__arrow_c_stream__()


def write(descriptor: int, kind: int, stream: object) -> None:
    holder = SimpleNamespace(__arrow_c_stream__=lambda requested_schema=None: stream)
    batches = pa.RecordBatchReader.from_stream(holder)
    with os.fdopen(descriptor, "wb", closefd=False) as file:
        writer = (
            pq.ParquetWriter(file, batches.schema, write_page_checksum=True)
            if kind == _PARQUET
            else pa.ipc.new_file(file, batches.schema)
        )
        with writer:
            for batch in batches:
                writer.write_batch(batch)
