/* The Python objects that own spargo's handles. Each holds one handle for the whole of its life, so
 * a call may borrow it without the GIL. */
#ifndef SPG_PYTHON_HANDLES_H
#define SPG_PYTHON_HANDLES_H

#include <Python.h>

#include "io/job/job.h"

/* The base of spargo.Tensor. Exactly one of its handles is set. */
typedef struct tensor_object {
    PyObject base;
    spg_tensor *dense;
    spg_sparse *sparse;
} tensor_object;

bool add_tensor_type(PyObject *module);

/* Names the subclass whose instances `wrap_dense` and `wrap_sparse` make. */
PyObject *set_tensor_class(PyObject *module, PyObject *subclass);

/* NULL, with no exception, for any other object. */
const tensor_object *as_tensor(PyObject *object);

/* These take over the handle, and release it if they fail. */
PyObject *wrap_dense(spg_tensor *dense);
PyObject *wrap_sparse(spg_sparse *sparse);
PyObject *wrap_graph(spg_graph *graph);
PyObject *wrap_typed(spg_typed_graph *graph);
PyObject *wrap_names(spg_names *names);
PyObject *wrap_propagator(spg_propagator *propagator);
PyObject *wrap_job(spg_job *job);
PyObject *wrap_table(spg_table *table);

/* These lend the handle, or raise. */
const spg_tensor *unwrap_dense(PyObject *object);
const spg_sparse *unwrap_sparse(PyObject *object);
const spg_graph *unwrap_graph(PyObject *object);
const spg_typed_graph *unwrap_typed(PyObject *object);
const spg_names *unwrap_names(PyObject *object);
const spg_propagator *unwrap_propagator(PyObject *object);
const spg_table *unwrap_table(PyObject *object);
spg_job *unwrap_job(PyObject *object);

/* Raises "expected WANTED, not TYPE" and returns NULL. */
void *wrong_type(const char *wanted, PyObject *object);

#endif
