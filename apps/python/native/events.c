#include "events.h"

#include <spargo/context.h>

#include <string.h>
#include <time.h>

/* Taking the GIL from a busy thread costs milliseconds, so it is not done at every step. */
static const double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05;

/* A message may quote a file's bytes, UTF-8 or not. */
static PyObject *decode_message(const char *message)
{
    return PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
}

static bool should_go_on(const char *Py_UNUSED(task), double Py_UNUSED(fraction),
                         void *Py_UNUSED(listener))
{
    static _Thread_local double next_check;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now < next_check)
        return true;
    next_check = now + SECONDS_BETWEEN_SIGNAL_CHECKS;

    const PyGILState_STATE state = PyGILState_Ensure();
    const bool undisturbed = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    PyGILState_Release(state);
    return undisturbed;
}

static void log_note(const char *note, void *Py_UNUSED(listener))
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *logging = PyErr_Occurred() ? NULL : PyImport_ImportModule("logging");
    PyObject *logger = logging ? PyObject_CallMethod(logging, "getLogger", "s", "spargo") : NULL;
    if (logger)
        Py_XDECREF(PyObject_CallMethod(logger, "info", "N", decode_message(note)));
    Py_XDECREF(logger);
    Py_XDECREF(logging);
    PyGILState_Release(state);
}

void listen_to_library(void)
{
    spg_set_progress_callback(should_go_on, NULL);
    spg_set_note_callback(log_note, NULL);
}

static PyObject *exception_for(spg_status status)
{
    switch (status) {
    case SPG_ERROR_ARGUMENT:
    case SPG_ERROR_INPUT:
        return PyExc_ValueError;
    case SPG_ERROR_INDEX:
        return PyExc_IndexError;
    case SPG_ERROR_SYSTEM:
        return PyExc_OSError;
    case SPG_ERROR_MEMORY:
        return PyExc_MemoryError;
    default:
        return PyExc_RuntimeError;
    }
}

void *raise_error(const spg_error *error)
{
    /* Given an errno, OSError becomes FileNotFoundError or the like. */
    PyObject *message = decode_message(error->message);
    PyObject *arguments = error->system_code ? Py_BuildValue("(iN)", error->system_code, message)
                                             : Py_BuildValue("(N)", message);
    if (arguments)
        PyErr_SetObject(exception_for(error->status), arguments);
    Py_XDECREF(arguments);
    return NULL;
}

void *refuse(const char *message)
{
    PyErr_SetString(PyExc_ValueError, message);
    return NULL;
}
