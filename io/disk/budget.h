/* How much memory a call may plan for. */
#ifndef SPG_IO_DISK_BUDGET_H
#define SPG_IO_DISK_BUDGET_H

#include "core/base.h"

#include <spargo/bounded.h>

#define SPG_MIB (INT64_C(1) << 20)

/* Both sizes are of the whole process, so their difference is the room for more. */
typedef struct spg_budget {
    int64_t limit;
    int64_t unclaimed; /* what is resident, or soon may be, besides the library's claims */
    bool chosen;       /* by the user; else it is what was free */
} spg_budget;

spg_budget spg_current_budget(void);

/* What can still be claimed; it may be negative. */
int64_t spg_room_in(const spg_budget *budget);

/* For a message, and as --memory takes it. */
typedef struct spg_size_text {
    char text[64];
} spg_size_text;

/* "--memory 64M", or "the 64M that is free". */
spg_size_text spg_format_budget(const spg_budget *budget);

/* A budget that leaves `room` bytes free, even in another run, which starts a little differently.
 */
spg_size_text spg_format_budget_for(const spg_budget *budget, int64_t room);

/* The most that a list of names takes while it is built. */
static inline int64_t spg_estimate_names(int64_t count, int64_t text_bytes)
{
    return 128 * count + 3 * text_bytes;
}

/* The most that reading a text of this size takes, besides what is kept of it. */
int64_t spg_estimate_scan(int64_t text_bytes, int threads);

/* The sum of those two, for a file with a name on each line. It is 0 for no file, and for a pipe.
 */
int64_t spg_estimate_name_file(const char *path, int64_t *lines);

/* For any text file but the graph, whose header and delimiter are its own. */
SPG_MUST_USE spg_status spg_bounded_text_options(const spg_text_options *of_graph,
                                                 spg_text_options *options, spg_error *error);

/* Whether the path can be opened and read from, and then opened again. */
bool spg_is_regular_file(const char *path);

#endif
