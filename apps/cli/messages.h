/* Errors, and text that is safe to show. */
#ifndef SPARGO_CLI_MESSAGES_H
#define SPARGO_CLI_MESSAGES_H

#include <spargo/base.h>

#include <stdio.h>

#define TRY(call)                  \
    do {                           \
        spg_status tried = (call); \
        if (tried != SPG_OK)       \
            return tried;          \
    } while (0)

/* Fills `error` and has the value `status`. */
#define fail(error, status, ...) (set_error((error), (status), __VA_ARGS__), (status))
#define out_of_memory(error) fail(error, SPG_ERROR_MEMORY, "out of memory")

void set_error(spg_error *error, spg_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints as much as fits `room` columns, with "?" for whatever a terminal might act on, and returns
 * the columns taken. With no stream it only measures. */
int print_safely(FILE *stream, const char *text, int room);

/* Prints an error's message on standard error. Only the indented lines of a table start new lines.
 */
void print_message(const char *message);

/* "1,234 nodes" */
typedef struct phrase {
    char text[64];
} phrase;
phrase counted(int64_t count, const char *noun);

#endif
