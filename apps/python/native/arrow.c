#include "arrow.h"

#include "events.h"
#include "handles.h"

static const char STREAM[] = "arrow_array_stream", MODULE[] = "spargo._columnar_files";

struct ArrowArrayStream *unwrap_stream(PyObject *capsule)
{
    return PyCapsule_GetPointer(capsule, STREAM);
}

static void release_capsule(PyObject *capsule)
{
    struct ArrowArrayStream *stream = unwrap_stream(capsule);
    if (stream->release)
        stream->release(stream);
    PyMem_Free(stream);
}

/* Moves the stream into the capsule, unless that cannot be made. */
static PyObject *wrap_stream(struct ArrowArrayStream *stream)
{
    struct ArrowArrayStream *moved = PyMem_Malloc(sizeof *moved);
    if (!moved)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(moved, STREAM, release_capsule);
    if (!capsule) {
        PyMem_Free(moved);
        return NULL;
    }
    *moved = *stream;
    stream->release = NULL;
    return capsule;
}

PyObject *table_to_stream(PyObject *Py_UNUSED(module), PyObject *table)
{
    spg_error error;
    struct ArrowArrayStream stream;
    const spg_table *handle = unwrap_table(table);
    if (!handle)
        return NULL;
    if (spg_table_to_arrow(handle, &stream, &error) != SPG_OK)
        return raise_error(&error);
    PyObject *capsule = wrap_stream(&stream);
    if (stream.release)
        stream.release(&stream);
    return capsule;
}

/* Turns an ordinary exception into a complaint. Any other, such as KeyboardInterrupt, stays. */
static void complain(spg_arrow_complaint *complaint)
{
    PyObject *type, *value, *traceback;
    snprintf(complaint->text, sizeof complaint->text, "interrupted");
    if (!PyErr_ExceptionMatches(PyExc_Exception))
        return;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *words = PyObject_Str(value);
    const char *text = words ? PyUnicode_AsUTF8AndSize(words, NULL) : NULL;
    snprintf(complaint->text, sizeof complaint->text, "%s", text ? text : "no reason given");
    PyErr_Clear();
    Py_XDECREF(words);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
}

static bool read_file(const spg_arrow_request *request, struct ArrowArrayStream *batches,
                      spg_arrow_complaint *complaint)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *columns = PyBytes_FromStringAndSize((const char *)request->columns,
                                                  request->column_count * (Py_ssize_t)sizeof(int));
    PyObject *capsule =
        call_python(MODULE, "read",
                    Py_BuildValue("(yiNLi)", request->path, (int)request->format, columns,
                                  (long long)request->batch_rows, request->uses_threads));
    struct ArrowArrayStream *stream = capsule ? unwrap_stream(capsule) : NULL;
    if (stream) {
        *batches = *stream;
        stream->release = NULL;
    } else {
        complain(complaint);
    }
    Py_XDECREF(capsule);
    PyGILState_Release(state);
    return stream != NULL;
}

static bool write_file(int descriptor, spg_arrow_format format, struct ArrowArrayStream *batches,
                       spg_arrow_complaint *complaint)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *done = call_python(
        MODULE, "write", Py_BuildValue("(iiN)", descriptor, (int)format, wrap_stream(batches)));
    if (!done)
        complain(complaint);
    Py_XDECREF(done);
    PyGILState_Release(state);
    return done != NULL;
}

spg_status load_pyarrow(const spg_arrow_library **library, spg_error *error)
{
    static const spg_arrow_library PYARROW = {SPG_ARROW_INTERFACE, read_file, write_file};
    spg_arrow_complaint complaint;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *module = PyImport_ImportModule(MODULE);
    if (!module)
        complain(&complaint);
    Py_XDECREF(module);
    PyGILState_Release(state);
    *library = &PYARROW;
    return module ? SPG_OK
                  : SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                             "Parquet and Arrow files need PyArrow (%.200s); run `pip install "
                             "'spargo[parquet]'`",
                             complaint.text);
}
