/* The one path that every operation takes: read the arguments, let go of the GIL, run, and wrap the
 * results. */
#include "arguments.h"
#include "events.h"

#include <string.h>

/* Lives as long as the function that it defines. */
typedef struct binding {
    PyMethodDef method;
    const operation *op;
} binding;

static PyObject *wrap_scalar(spg_scalar scalar)
{
    switch (scalar.dtype) {
    case SPG_BOOL:
        return PyBool_FromLong(scalar.integer);
    case SPG_INT64:
        return PyLong_FromLongLong(scalar.integer);
    case SPG_FLOAT64:
        return PyFloat_FromDouble(scalar.real);
    default:
        return PyComplex_FromDoubles(scalar.real, scalar.imaginary);
    }
}

static PyObject *wrap_text(char *text)
{
    PyObject *string = decode_message(text);
    free(text);
    return string;
}

static PyObject *wrap_result(char letter, const result *value)
{
    switch (letter) {
    case 't':
        return value->tensor ? wrap_dense(value->tensor) : Py_NewRef(Py_None);
    case 's':
        return value->sparse ? wrap_sparse(value->sparse) : Py_NewRef(Py_None);
    case 'g':
        return value->graph ? wrap_graph(value->graph) : Py_NewRef(Py_None);
    case 'G':
        return wrap_typed(value->typed);
    case 'n':
        return value->names ? wrap_names(value->names) : Py_NewRef(Py_None);
    case 'T':
        return value->table ? wrap_table(value->table) : Py_NewRef(Py_None);
    case 'j':
        return wrap_job(value->job);
    case 'u':
        return value->text ? wrap_text(value->text) : Py_NewRef(Py_None);
    case 'p':
        return wrap_propagator(value->propagator);
    case 'k':
        return wrap_scalar(value->scalar);
    case 'b':
        return PyBool_FromLong(value->flag);
    case 'l':
        return PyLong_FromLongLong(value->integer);
    case 'r':
        return PyFloat_FromDouble(value->real);
    default:
        return PyErr_Format(PyExc_SystemError, "no result is spelled %c", letter);
    }
}

/* None, the result, or a tuple of them. Each is wrapped come what may, since that is what frees it.
 */
static PyObject *wrap_results(const char *letters, const result *values)
{
    const Py_ssize_t count = (Py_ssize_t)strlen(letters);
    if (count <= 1)
        return count == 0 ? Py_NewRef(Py_None) : wrap_result(letters[0], values);
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = wrap_result(letters[i], &values[i]);
        if (!tuple)
            Py_XDECREF(item);
        else if (!item || PyTuple_SetItem(tuple, i, item) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *run_without_gil(const operation *op, const argument *in)
{
    call self;
    self.function = op->function;
    memset(self.out, 0, sizeof self.out);
    spg_job *job = *op->signature == 'j' ? in[0].job : NULL;
    listen_to_library();
    if (job)
        spg_listen_to_library(&job->log);
    PyThreadState *thread = PyEval_SaveThread();
    const spg_status status = op->run(in, &self);
    PyEval_RestoreThread(thread);
    stop_listening();

    /* An exception from a callback, such as KeyboardInterrupt, outranks the status. */
    if (status != SPG_OK)
        return PyErr_Occurred() ? NULL : raise_error(job ? &job->error : &self.error);
    PyObject *results = wrap_results(strchr(op->signature, '>') + 1, self.out);
    if (PyErr_Occurred())
        Py_CLEAR(results);
    return results;
}

static PyObject *dispatch(PyObject *capsule, PyObject *const *objects, Py_ssize_t count)
{
    const operation *op = ((binding *)PyCapsule_GetPointer(capsule, NULL))->op;
    argument_list list;
    PyObject *results =
        read_arguments(op, objects, count, &list) ? run_without_gil(op, list.items) : NULL;
    release_arguments(&list);
    return results;
}

const int *dims_from(sizes list, int dims[SPG_MAX_DIMS])
{
    for (int i = 0; i < list.count; i++)
        dims[i] = list.items[i] == (int)list.items[i] ? (int)list.items[i] : INT32_MAX;
    return dims;
}

static void free_binding(PyObject *capsule)
{
    PyMem_Free(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *function_for(const operation *op)
{
    binding *self = PyMem_Malloc(sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    const PyCFunction entry = (PyCFunction)(void (*)(void))dispatch;
    *self = (binding){{op->name, entry, METH_FASTCALL, op->signature}, op};
    PyObject *capsule = PyCapsule_New(self, NULL, free_binding);
    if (!capsule) {
        PyMem_Free(self);
        return NULL;
    }
    PyObject *callable = PyCFunction_NewEx(&self->method, capsule, NULL);
    Py_DECREF(capsule);
    return callable;
}

bool add_operations(PyObject *module, const operation *table)
{
    for (const operation *op = table; op->name; op++) {
        PyObject *callable = function_for(op);
        const int outcome = PyModule_AddObjectRef(module, op->name, callable);
        Py_XDECREF(callable);
        if (outcome < 0)
            return false;
    }
    return true;
}
