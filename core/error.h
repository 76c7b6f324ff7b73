/* Raising and passing on errors. */
#ifndef SPG_CORE_ERROR_H
#define SPG_CORE_ERROR_H

#include "core/base.h"

/* Returns a failing status to the caller. For functions that own nothing. */
#define SPG_TRY(call)              \
    do {                           \
        spg_status tried = (call); \
        if (tried != SPG_OK)       \
            return tried;          \
    } while (0)

/* Keeps the outcome in the function's `status`, and on failure leaves through its `cleanup`. */
#define SPG_TRY_OR_CLEANUP(call) \
    do {                         \
        status = (call);         \
        if (status != SPG_OK)    \
            goto cleanup;        \
    } while (0)

/* Fills `error` from a printf format and has the value `status`. It is a macro so that static
 * analysis sees that value at the call site. */
#define SPG_FAIL(error, status, ...) (spg_error_set((error), (status), __VA_ARGS__), (status))

/* The same for a failed system call: ": " and the text of errno follow the message. */
#define SPG_FAIL_SYSTEM(error, ...) (spg_error_set_system((error), __VA_ARGS__), SPG_ERROR_SYSTEM)

void spg_error_set(spg_error *error, spg_status status, const char *format, ...) SPG_PRINTF(3, 4);
void spg_error_set_system(spg_error *error, const char *format, ...) SPG_PRINTF(2, 3);

/* Puts a place, such as "g.txt, line 3: ", before the message of an error being passed on. */
void spg_error_prefix(spg_error *error, const char *format, ...) SPG_PRINTF(2, 3);

/* Says "out of memory", and names any limit that the process is under. */
void spg_error_set_memory(spg_error *error);

static inline spg_status spg_out_of_memory(spg_error *error)
{
    spg_error_set_memory(error);
    return SPG_ERROR_MEMORY;
}

/* Hands an error that was raised apart, as on another thread, to the caller. */
static inline spg_status spg_pass_on(const spg_error *raised, spg_error *error)
{
    if (error)
        *error = *raised;
    return raised->status;
}

/* Lays a caller's options over `options`, which holds the defaults. A caller built against an older
 * header passes a shorter struct, and gets the default of each later field. */
SPG_MUST_USE spg_status spg_read_options(const void *given, void *options, size_t size,
                                         spg_error *error);

#endif
