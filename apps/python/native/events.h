/* What the library has to tell Python: errors, notes, and its readiness to be interrupted. */
#ifndef SPG_PYTHON_EVENTS_H
#define SPG_PYTHON_EVENTS_H

#include <Python.h>

#include <spargo/base.h>

/* Has the calling thread's notes logged, and its long calls cancelled by a signal handler's
 * exception. The callbacks take the GIL themselves, and leave any exception pending. */
void listen_to_library(void);

/* Erases any progress bar. Call it with the GIL. */
void stop_listening(void);

/* The progress callback that `listen_to_library` sets. */
bool report_progress(const char *task, double fraction, void *listener);

/* A message may quote a file's bytes, UTF-8 or not. */
PyObject *decode_message(const char *message);

/* These raise and return NULL: the usual exception for a status, and ValueError. */
void *raise_error(const spg_error *error);
void *refuse(const char *message);

/* Calls a function of a module, with a tuple of arguments that it takes over, and that may be NULL
 * for a failure to make one. */
PyObject *call_python(const char *module_name, const char *name, PyObject *arguments);

#endif
