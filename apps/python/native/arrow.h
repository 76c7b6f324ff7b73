/* Arrow streams as Python's capsules, and PyArrow as the library for Parquet and Arrow IPC files.
 */
#ifndef SPG_PYTHON_ARROW_H
#define SPG_PYTHON_ARROW_H

#include <Python.h>

#include "io/arrow/library.h"

/* Lends the stream in a capsule of Arrow's PyCapsule interface, or raises. */
struct ArrowArrayStream *unwrap_stream(PyObject *capsule);

/* Takes a table's handle, and gives such a capsule. */
PyObject *table_to_stream(PyObject *module, PyObject *table);

spg_arrow_loader load_pyarrow;

#endif
