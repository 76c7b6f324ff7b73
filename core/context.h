/* The library's side of the calling thread's context. Call these outside parallel regions. */
#ifndef SPG_CORE_CONTEXT_H
#define SPG_CORE_CONTEXT_H

#include "core/base.h"

#include <spargo/context.h>

/* The number of threads for `work` simple operations: every parallel region takes its size from
 * here. Small work gets one thread, since waking another would cost more than it saves. */
int spg_threads_for(int64_t work);

/* The first item of range `part`, when `count` items are cut into `parts` equal ranges. */
static inline int64_t spg_share_start(int64_t count, int64_t part, int64_t parts)
{
    return count / parts * part + spg_min_i64(part, count % parts);
}

/* Reports progress, and fails when the listener cancels. */
SPG_MUST_USE spg_status spg_progress(const char *task, double fraction, spg_error *error);

/* Reports a choice made for the user. */
void spg_note(const char *format, ...) SPG_PRINTF(1, 2);

#endif
