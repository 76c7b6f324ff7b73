/* What all C suites share. */
#ifndef SPG_TESTS_SUPPORT_H
#define SPG_TESTS_SUPPORT_H

#include "core/base.h"

#include <spargo/graph.h>

#include <check.h>
#include <stdlib.h>

/* Each test_*.c defines this. Every test runs in its own process, and fails if it ends with any of
 * the library's allocations still live. */
void add_tests(TCase *tests);

/* Pass `&test_error` to the call inside these assertions. */
extern spg_error test_error;

#define ASSERT_OK(call) assert_succeeded((call), __FILE__, __LINE__)
#define ASSERT_FAILS(call, status, words) assert_failed((call), status, words, __FILE__, __LINE__)

_Noreturn void fail_with_error(const char *what, const char *file, int line);

static inline void assert_succeeded(spg_status status, const char *file, int line)
{
    if (status != SPG_OK)
        fail_with_error("the call failed", file, line);
}

/* The call gave `expected`, with `words` in its message. */
void assert_failed(spg_status status, spg_status expected, const char *words, const char *file,
                   int line);

/* `spg_graph_adjacency`, borrowed from the graph. */
const spg_sparse *adjacency_of(const spg_graph *graph);

/* Runs `job` once for each allocation that it makes, failing that one. Each run must report
 * SPG_ERROR_MEMORY and leak nothing; the job releases what it makes. */
void assert_survives_allocation_failures(spg_status (*job)(void *argument), void *argument);

#endif
