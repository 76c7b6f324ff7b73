#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(spg_error *error, const char *text)
{
    size_t used = strlen(error->message);
    size_t length = strnlen(text, sizeof error->message - 1 - used);
    memcpy(error->message + used, text, length);
    error->message[used + length] = '\0';
}

void spg_error_set(spg_error *error, spg_status status, const char *format, ...)
{
    if (!error)
        return;
    spg_error raised = {.status = status}; /* the arguments may lie in `error` itself */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raised.message, sizeof raised.message, format, arguments);
    va_end(arguments);
    *error = raised;
}

void spg_error_set_system(spg_error *error, const char *format, ...)
{
    if (!error)
        return;
    error->status = SPG_ERROR_SYSTEM;
    error->system_code = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append(error, ": ");
    append(error, strerror(error->system_code));
}

void spg_error_prefix(spg_error *error, const char *format, ...)
{
    if (!error)
        return;
    const spg_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append(error, cause.message);
}

spg_status spg_read_options(const void *given, void *options, size_t size, spg_error *error)
{
    if (!given)
        return SPG_OK;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the options have no size; start them from their _INIT macro");
    if (given_size > size)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the options are those of a newer spargo than this one, %s", spg_version());
    memcpy(options, given, given_size);
    return SPG_OK;
}
