#include "text.h"

#include "events.h"
#include "handles.h"

#include <string.h>

static spg_status format(const tensor_object *self, char *text, size_t capacity, size_t *length,
                         spg_error *error)
{
    return self->dense ? spg_tensor_format(self->dense, text, capacity, length, error)
                       : spg_sparse_format(self->sparse, text, capacity, length, error);
}

PyObject *format_tensor(PyObject *Py_UNUSED(module), PyObject *object)
{
    const tensor_object *self = as_tensor(object);
    size_t length;
    spg_error error;
    if (!self)
        return wrong_type("a Tensor", object);
    if (format(self, NULL, 0, &length, &error))
        return raise_error(&error);
    char *text = PyMem_Malloc(length + 1);
    if (!text)
        return PyErr_NoMemory();
    PyObject *string = format(self, text, length + 1, NULL, &error) ? raise_error(&error)
                                                                    : PyUnicode_FromString(text);
    PyMem_Free(text);
    return string;
}

static PyObject *names_from_tuple(PyObject *strings, const char **texts)
{
    const Py_ssize_t count = PyTuple_Size(strings);
    for (Py_ssize_t i = 0; i < count; i++) {
        Py_ssize_t length;
        if (!(texts[i] = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(strings, i), &length)))
            return NULL;
        if (strlen(texts[i]) != (size_t)length)
            return refuse("a name cannot hold a null character");
    }
    spg_names *names;
    spg_error error;
    return spg_names_create(texts, count, &names, &error) ? raise_error(&error) : wrap_names(names);
}

PyObject *names_from(PyObject *Py_UNUSED(module), PyObject *strings)
{
    PyObject *tuple = PySequence_Tuple(strings);
    if (!tuple)
        return NULL;
    const char **texts = PyMem_Calloc(PyTuple_Size(tuple), sizeof *texts);
    PyObject *names = texts ? names_from_tuple(tuple, texts) : PyErr_NoMemory();
    PyMem_Free(texts);
    Py_DECREF(tuple);
    return names;
}

PyObject *names_to_list(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const spg_names *names = unwrap_names(capsule);
    PyObject *list = names ? PyList_New(spg_names_count(names)) : NULL;
    for (int64_t i = 0; list && i < spg_names_count(names); i++) {
        spg_name_buffer buffer;
        PyObject *name = PyUnicode_FromString(spg_names_at(names, i, &buffer));
        if (!name || PyList_SetItem(list, i, name) < 0)
            Py_CLEAR(list);
    }
    return list;
}
