#include "events.h"

#include "io/job/run_log.h"

#include <string.h>

static const char MESSAGES[] = "spargo._messages";

/* Taking the GIL from a busy thread costs milliseconds, so it is not done at every step. */
static const double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05;

/* Of the calling thread's operation. */
static _Thread_local struct {
    double started, next_check;
    spg_forecast forecast;
    bool has_bar;
} progress;

PyObject *decode_message(const char *message)
{
    return PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
}

PyObject *call_python(const char *module_name, const char *name, PyObject *arguments)
{
    PyObject *module = arguments ? PyImport_ImportModule(module_name) : NULL;
    PyObject *function = module ? PyObject_GetAttrString(module, name) : NULL;
    PyObject *answer = function ? PyObject_CallObject(function, arguments) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(module);
    Py_XDECREF(arguments);
    return answer;
}

bool report_progress(const char *task, double fraction, void *Py_UNUSED(listener))
{
    const double now = spg_seconds_now();
    progress.started = progress.started > 0 ? progress.started : now;
    if (now < progress.next_check)
        return true;
    progress.next_check = now + SECONDS_BETWEEN_SIGNAL_CHECKS;

    const PyGILState_STATE state = PyGILState_Ensure();
    const char *advice;
    const double seconds = now - progress.started,
                 left = spg_seconds_left(&progress.forecast, task, fraction, &advice);
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0 && seconds >= SPG_SECONDS_BEFORE_BAR) {
        Py_XDECREF(call_python(MESSAGES, "show_progress",
                               Py_BuildValue("(sddsz)", task, fraction, seconds,
                                             left >= 1 ? spg_duration(left).text : "", advice)));
        progress.has_bar = true;
    }
    const bool undisturbed = !PyErr_Occurred();
    PyGILState_Release(state);
    return undisturbed;
}

static void log_note(const char *note, void *Py_UNUSED(listener))
{
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred())
        Py_XDECREF(call_python(MESSAGES, "note", Py_BuildValue("(N)", decode_message(note))));
    PyGILState_Release(state);
}

void listen_to_library(void)
{
    spg_set_progress_callback(report_progress, NULL);
    spg_set_note_callback(log_note, NULL);
}

void stop_listening(void)
{
    listen_to_library(); /* in place of a job, which may not last */
    if (progress.has_bar && !PyErr_Occurred())
        Py_XDECREF(call_python(MESSAGES, "show_progress", Py_BuildValue("(sdd)", "", 0.0, 0.0)));
    progress.started = 0;
    progress.has_bar = false;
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
    PyObject *message =
        call_python(MESSAGES, "respell", Py_BuildValue("(N)", decode_message(error->message)));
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
