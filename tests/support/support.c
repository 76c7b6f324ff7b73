#include "tests/support/support.h"

#include "core/memory.h"

#include <string.h>

spg_error test_error;

void fail_with_error(const char *what, const char *file, int line)
{
    ck_abort_msg("%s:%d: %s: %s", file, line, what, test_error.message);
    abort();
}

void assert_failed(spg_status status, spg_status expected, const char *words, const char *file,
                   int line)
{
    ck_assert_msg(status != SPG_OK, "%s:%d: the call succeeded", file, line);
    if (status != expected || test_error.status != expected)
        fail_with_error("the call failed with another status", file, line);
    if (!strstr(test_error.message, words))
        fail_with_error("the message is another", file, line);
}

void assert_survives_allocation_failures(spg_status (*job)(void *argument), void *argument)
{
    const int64_t live = spg_live_allocations();
    for (int64_t successes = 0;; successes++) {
        spg_plan_allocation_failure(successes);
        const spg_status status = job(argument);
        const bool failed = spg_plan_allocation_failure(-1);
        ck_assert_msg(spg_live_allocations() == live, "failing allocation %" PRId64 " leaks",
                      successes);
        if (!failed) {
            ASSERT_OK(status);
            ck_assert_msg(successes > 0, "the job allocates nothing");
            return;
        }
        ck_assert_msg(status == SPG_ERROR_MEMORY, "failing allocation %" PRId64 " gave status %d",
                      successes, (int)status);
    }
}

const spg_sparse *adjacency_of(const spg_graph *graph)
{
    spg_sparse *adjacency;
    ASSERT_OK(spg_graph_adjacency(graph, &adjacency, &test_error));
    spg_sparse_release(adjacency);
    return adjacency;
}
