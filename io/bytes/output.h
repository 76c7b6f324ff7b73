/* A file being written, which appears whole or not at all.
 *
 * The bytes go to a file with no name in the same folder, so that even a killed process leaves
 * nothing behind. Only a complete one is given a name, and then replaces the old in one step. */
#ifndef SPG_IO_BYTES_OUTPUT_H
#define SPG_IO_BYTES_OUTPUT_H

#include "core/text.h"

#include <limits.h>

/* Starts zeroed. */
typedef struct spg_output {
    const char *path;
    int descriptor;
    bool open;
    bool direct;              /* standard output, a pipe or a device: there is nothing to replace */
    char target[PATH_MAX];    /* the path, past any symbolic link */
    char temporary[PATH_MAX]; /* its name until it is committed, or "" */
} spg_output;

/* Close the output whatever the outcome. */
SPG_MUST_USE spg_status spg_output_open(const char *path, spg_output *output, spg_error *error);

/* The same, where a file that replaces none takes the permissions of `model`, if that exists. */
SPG_MUST_USE spg_status spg_output_open_like(const char *path, const char *model,
                                             spg_output *output, spg_error *error);

SPG_MUST_USE spg_status spg_output_write(spg_output *output, const void *bytes, size_t size,
                                         spg_error *error);
SPG_MUST_USE spg_status spg_output_print(spg_output *output, spg_error *error, const char *format,
                                         ...) SPG_PRINTF(3, 4);

/* These put the file in place, or remove any file at `path`: at once, or with the rest of an output
 * set that has been begun. */
SPG_MUST_USE spg_status spg_output_commit(spg_output *output, spg_error *error);
SPG_MUST_USE spg_status spg_remove_output(const char *path, spg_error *error);

/* Discards what was not committed. */
void spg_output_close(spg_output *output);

/* Whether the path is "-", or something other than a file or a folder. */
bool spg_is_stream(const char *path);

/* The steps of a commit. Each fails with errno, which `spg_cannot_write` makes an error of. */
bool spg_sync(int descriptor);
bool spg_output_name_hidden(spg_output *output);
bool spg_output_close_descriptor(spg_output *output);
bool spg_output_name_target(spg_output *output);
SPG_MUST_USE spg_status spg_cannot_write(const spg_output *output, spg_error *error);

#endif
