/* Work that is larger than memory, from files to a file. docs/memory.md has the rules.
 *
 * Results have the same bytes as those of the calls that hold everything. Scratch files have no
 * names, so they vanish however the process ends. A budget that is too small is SPG_ERROR_MEMORY,
 * and the message gives a size that would do. */
#ifndef SPARGO_BOUNDED_H
#define SPARGO_BOUNDED_H

#include <spargo/jobs.h>
#include <spargo/read.h>

SPG_BEGIN_DECLARATIONS

/* Bounds the resident size of the whole process, mapped files and what it holds now included. The
 * calls below plan for it, and any other fails with SPG_ERROR_MEMORY rather than pass it; what the
 * program or a back end other than the native one allocates later is not seen. Set the threads
 * first, and call it while no other thread is in the library.
 *
 * Zero or less restores the default: nothing is refused, and the calls below plan for what the
 * machine and the process's control group have free. */
SPG_API void spg_set_memory_budget(int64_t bytes);

/* NULL stands for the defaults, or for no file. */
typedef struct spg_bounded_options {
    size_t size;
    const spg_read_graph_options *graph;
    const spg_read_features_options *features;
    const char *nodes; /* a list of the graph's nodes, in order; for converting */
    const char *only;  /* a list of the nodes whose rows are kept, in order */
    const char *names; /* as `spg_read_display_names` takes them */
    bool raw_names;    /* as in `spg_write_options` */
} spg_bounded_options;

#define SPG_BOUNDED_OPTIONS_INIT                                         \
    {                                                                    \
        sizeof(spg_bounded_options), NULL, NULL, NULL, NULL, NULL, false \
    }

/* In all three, `left` may be NULL. If it is not, work that may well fit in memory is left to the
 * caller and the ordinary calls: `*left` becomes true, and nothing is written. */

/* `spg_propagate` on a .spg and a .npy, a panel of columns at a time, on the native back end. The
 * output is as for `spg_write_table`; with "{hop}" in its path, SIGN writes a file for each hop.
 * Memory holds the graph and at least a few columns. With NULL `output`, a job can only be left. */
SPG_API SPG_MUST_USE spg_status spg_propagate_bounded(const char *graph, const char *features,
                                                      const char *output,
                                                      const spg_propagate_options *job,
                                                      const spg_bounded_options *options,
                                                      bool *left, spg_error *error);

/* The same for `spg_aggregate`. */
SPG_API SPG_MUST_USE spg_status spg_aggregate_bounded(const char *graph, const char *features,
                                                      const char *output,
                                                      const spg_aggregation *ops, int op_count,
                                                      const spg_bounded_options *options,
                                                      bool *left, spg_error *error);

/* Makes a .spg of an edge list, which it reads once and sorts on disk. Memory follows the nodes and
 * the longest row, and not the edges. */
SPG_API SPG_MUST_USE spg_status spg_convert_bounded(const char *edge_list, const char *output,
                                                    const spg_bounded_options *options, bool *left,
                                                    spg_error *error);

SPG_END_DECLARATIONS

#endif
