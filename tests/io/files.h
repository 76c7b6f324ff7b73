/* Files for the suites. Each test works in a folder of its own, which is removed when it ends. */
#ifndef SPG_TESTS_IO_FILES_H
#define SPG_TESTS_IO_FILES_H

#include "tests/support/support.h"

#include <spargo/spargo.h>

void work_in_scratch_folders(TCase *tests);

void put_file(const char *path, const char *text);

/* The contents, terminated, to be freed with free. `size` may be NULL. */
char *take_file(const char *path, size_t *size);

void assert_same_names(const spg_names *a, const spg_names *b);
void assert_same_tensor(const spg_tensor *a, const spg_tensor *b);
void assert_same_graph(const spg_graph *a, const spg_graph *b);

#endif
