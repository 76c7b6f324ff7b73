/* The buffer protocol, in both directions. */
#ifndef SPG_PYTHON_BUFFER_H
#define SPG_PYTHON_BUFFER_H

#include <Python.h>

/* A tensor's bf_getbuffer and bf_releasebuffer. */
int lend_buffer(PyObject *tensor, Py_buffer *view, int flags);
void end_buffer_loan(PyObject *tensor, Py_buffer *view);

/* borrow_buffer(lender, dtype code): a tensor over the lender's memory. */
PyObject *borrow_buffer(PyObject *module, PyObject *arguments);

#endif
