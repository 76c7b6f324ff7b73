/* DLPack capsules, in both directions and in both the versioned and the older form. */
#ifndef SPG_PYTHON_DLPACK_H
#define SPG_PYTHON_DLPACK_H

#include <Python.h>

/* to_capsule(tensor, versioned, is_copy). The older form cannot say that memory is read-only. */
PyObject *to_capsule(PyObject *module, PyObject *arguments);

/* from_capsule(capsule): a tensor that takes over the capsule's memory. */
PyObject *from_capsule(PyObject *module, PyObject *capsule);

#endif
