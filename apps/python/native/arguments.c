#include "arguments.h"

#include "arrow.h"
#include "events.h"

#include <string.h>

static bool read_integer(PyObject *object, int64_t *value)
{
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred();
}

/* SPG_ALL_DIMS is left out, so that no number means it. */
static bool read_int(PyObject *object, int *value)
{
    int64_t wide;
    if (!read_integer(object, &wide))
        return false;
    if (wide <= SPG_ALL_DIMS || wide > INT32_MAX) {
        PyErr_Format(PyExc_IndexError, "%S is out of range", object);
        return false;
    }
    *value = (int)wide;
    return true;
}

static bool is_number(PyObject *object)
{
    return PyLong_Check(object) || PyFloat_Check(object) || PyComplex_Check(object);
}

static bool read_number(PyObject *number, spg_scalar *value)
{
    if (PyBool_Check(number))
        *value = spg_boolean(number == Py_True);
    else if (PyLong_Check(number))
        *value = spg_integer(PyLong_AsLongLong(number));
    else if (PyFloat_Check(number))
        *value = spg_real(PyFloat_AsDouble(number));
    else
        *value = spg_complex(PyComplex_RealAsDouble(number), PyComplex_ImagAsDouble(number));
    return !PyErr_Occurred();
}

/* NumPy's scalars, and any library's tensors of one element, give their number through item(). */
static bool read_scalar(PyObject *object, const char *wanted, spg_scalar *value)
{
    if (is_number(object))
        return read_number(object, value);
    if (!PyObject_HasAttrString(object, "item"))
        return wrong_type(wanted, object);
    PyObject *item = PyObject_CallMethod(object, "item", NULL);
    if (!item)
        return false;
    const bool done = is_number(item) ? read_number(item, value) : wrong_type(wanted, item) != NULL;
    Py_DECREF(item);
    return done;
}

static bool read_operand(PyObject *object, argument_list *list, const spg_tensor **tensor)
{
    static const char WANTED[] = "a Tensor or a number";
    if (as_tensor(object))
        return (*tensor = unwrap_dense(object)) != NULL;
    if (PySequence_Check(object))
        return wrong_type(WANTED, object);
    spg_scalar value = {0};
    spg_tensor *number;
    spg_error error;
    if (!read_scalar(object, WANTED, &value))
        return false;
    if (spg_number(value, &number, &error))
        return raise_error(&error);
    *tensor = list->numbers[list->number_count++] = number;
    return true;
}

static bool read_dtype(PyObject *object, spg_dtype *dtype)
{
    PyObject *code = PyObject_GetAttrString(object, "_code");
    if (!code) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "expected a dtype such as spargo.float32, not %R", object);
        return false;
    }
    *dtype = PyLong_AsLong(code);
    Py_DECREF(code);
    return !PyErr_Occurred();
}

static bool read_sizes(PyObject *object, int64_t items[SPG_MAX_DIMS], sizes *shape)
{
    PyObject *tuple = PySequence_Tuple(object);
    if (!tuple)
        return false;
    const Py_ssize_t count = PyTuple_Size(tuple);
    if (count > SPG_MAX_DIMS)
        PyErr_Format(PyExc_ValueError, "a tensor has at most %d dims", SPG_MAX_DIMS);
    bool done = count <= SPG_MAX_DIMS;
    for (Py_ssize_t i = 0; done && i < count; i++)
        done = read_integer(PyTuple_GetItem(tuple, i), &items[i]);
    Py_DECREF(tuple);
    *shape = (sizes){(int)count, items};
    return done;
}

static bool read_tensors(PyObject *object, argument_list *list, tensor_list *tensors)
{
    if (!(list->tuple = PySequence_Tuple(object)))
        return false;
    const Py_ssize_t count = PyTuple_Size(list->tuple);
    if (!(list->tensors = PyMem_Calloc(count, sizeof *list->tensors)))
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        if (!(list->tensors[i] = unwrap_dense(PyTuple_GetItem(list->tuple, i))))
            return false;
    *tensors = (tensor_list){count, list->tensors};
    return true;
}

static bool read_flag(PyObject *object, bool *flag)
{
    const int truth = PyObject_IsTrue(object);
    *flag = truth > 0;
    return truth >= 0;
}

static bool read_argument(char letter, PyObject *object, argument_list *list, argument *value)
{
    switch (letter) {
    case 't':
        return (value->tensor = unwrap_dense(object)) != NULL;
    case 'x':
        return read_operand(object, list, &value->tensor);
    case 's':
        return (value->sparse = unwrap_sparse(object)) != NULL;
    case 'L':
        return read_tensors(object, list, &value->tensors);
    case 'k':
        return read_scalar(object, "a number", &value->scalar);
    case 'b':
        return read_flag(object, &value->flag);
    case 'i':
        return read_int(object, &value->dim);
    case 'l':
        return read_integer(object, &value->integer);
    case 'r':
        value->real = PyFloat_AsDouble(object);
        return !PyErr_Occurred();
    case 'd':
        value->dtype = SPG_DTYPE_AUTO;
        return object == Py_None || read_dtype(object, &value->dtype);
    case 'D':
        value->dim = SPG_ALL_DIMS;
        return object == Py_None || read_int(object, &value->dim);
    case 'z':
        return read_sizes(object, list->sizes, &value->shape);
    case 'u':
        return PyBytes_AsStringAndSize(object, (char **)&value->text, NULL) == 0;
    case 'g':
        return (value->graph = unwrap_graph(object)) != NULL;
    case 'G':
        return (value->typed = unwrap_typed(object)) != NULL;
    case 'n':
        return (value->names = unwrap_names(object)) != NULL;
    case 'p':
        return (value->propagator = unwrap_propagator(object)) != NULL;
    case 'T':
        return (value->table = unwrap_table(object)) != NULL;
    case 'a':
        return (value->stream = unwrap_stream(object)) != NULL;
    case 'j':
        return (value->job = unwrap_job(object)) != NULL;
    default:
        PyErr_Format(PyExc_SystemError, "no argument is spelled %c", letter);
        return false;
    }
}

bool read_arguments(const operation *op, PyObject *const *objects, Py_ssize_t count,
                    argument_list *list)
{
    list->number_count = 0;
    list->tuple = NULL;
    list->tensors = NULL;
    const char *letter = op->signature;
    Py_ssize_t i = 0;
    for (; i < count && *letter != '>'; i++) {
        const bool optional = letter[1] == '?';
        if (optional && objects[i] == Py_None)
            memset(&list->items[i], 0, sizeof list->items[i]);
        else if (!read_argument(*letter, objects[i], list, &list->items[i]))
            return false;
        letter += 1 + optional;
    }
    if (i == count && *letter == '>')
        return true;
    PyErr_Format(PyExc_TypeError, "%s(%s) got %zd arguments", op->name, op->signature, count);
    return false;
}

void release_arguments(argument_list *list)
{
    for (int i = 0; i < list->number_count; i++)
        spg_tensor_release(list->numbers[i]);
    Py_XDECREF(list->tuple);
    PyMem_Free(list->tensors);
}
