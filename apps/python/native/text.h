/* Where strings cross the border. These keep the GIL, since their work is on Python's objects. */
#ifndef SPG_PYTHON_TEXT_H
#define SPG_PYTHON_TEXT_H

#include <Python.h>

/* format_tensor(tensor): its text, dense or sparse. */
PyObject *format_tensor(PyObject *module, PyObject *object);

/* names_from(strings) and names_to_list(names). */
PyObject *names_from(PyObject *module, PyObject *strings);
PyObject *names_to_list(PyObject *module, PyObject *capsule);

#endif
