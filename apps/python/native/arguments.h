/* From Python's objects to an operation's arguments. */
#ifndef SPG_PYTHON_ARGUMENTS_H
#define SPG_PYTHON_ARGUMENTS_H

#include "operation.h"

/* The arguments, and what had to be made for them. A signature has at most one 'z' and one 'L'. */
typedef struct argument_list {
    argument items[MAX_ARGUMENTS];
    int64_t sizes[SPG_MAX_DIMS];
    spg_tensor *numbers[MAX_ARGUMENTS];
    int number_count;
    PyObject *tuple; /* keeps `tensors` alive, whatever other threads do to the caller's list */
    const spg_tensor **tensors;
} argument_list;

/* Raises on failure. Either way, `release_arguments` must follow. */
bool read_arguments(const operation *op, PyObject *const *objects, Py_ssize_t count,
                    argument_list *list);
void release_arguments(argument_list *list);

#endif
