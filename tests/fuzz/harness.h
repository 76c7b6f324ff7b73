/* What the libFuzzer targets share. Each feeds its bytes to readers as a file, and the first two
 * bytes choose the options. A finding is a crash, a leak, or a failure that blames the caller. */
#ifndef SPG_TESTS_FUZZ_HARNESS_H
#define SPG_TESTS_FUZZ_HARNESS_H

#include <spargo/spargo.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each target defines this. */
void exercise(unsigned switches, const uint8_t *bytes, size_t size);

/* The path of a file that holds the bytes until the next call. */
const char *as_file(const void *bytes, size_t size);

/* Returns whether the call succeeded, and aborts where its failure is not one that a file may
 * cause. */
bool accepted(spg_status status, const spg_error *error);

/* Reads the file as a graph and as whatever it holds, and uses what comes back. */
void read_as_graph(const char *path, spg_file_format format, unsigned switches);

/* Reads it as the features of a small graph. */
void read_as_features(const char *path, unsigned switches);

#endif
