/* A job on features that goes from files to files, a panel of columns at a time. */
#ifndef SPG_IO_DISK_JOB_H
#define SPG_IO_DISK_JOB_H

#include "graph/propagate/methods.h"
#include "io/disk/budget.h"
#include "io/disk/destination.h"
#include "io/disk/split.h"
#include "io/formats/spg_format.h"

#define SPG_HOP_MARK "{hop}"

/* Starts zeroed but for what was asked. */
typedef struct spg_panel_job {
    /* What was asked. */
    const char *graph_path, *features_path, *output;
    spg_bounded_options options;
    spg_propagate_options rules; /* unless there are ops */
    const spg_aggregation *ops;
    spg_workload work; /* the job's part of it */
    bool file_each;

    /* What the files' headers say. */
    spg_budget budget;
    spg_read_features_options reading;
    spg_text_options side_text;
    spg_input input; /* of the features */
    spg_feature_array array;
    spg_file_header header;
    const char *obstacle; /* to working in panels, and its remedy; NULL for none */
    bool
        widens; /* a series runs in float64 on narrower features; until the graph is read, it may */

    /* The inputs that are held. */
    spg_graph *graph;
    spg_tensor *feature_rows; /* each node's, counted from 1, or 0; NULL where rows are nodes */
    spg_tensor *kept;         /* positions of the nodes to deliver; NULL for all */
    spg_names *row_names;     /* of those */

    spg_tiles features;
    spg_destination *destinations;
    int64_t destination_count;
} spg_panel_job;

/* inputs.c */

/* Reads the headers, and no more. Close `job->input` if it has a path, whatever the outcome. */
SPG_MUST_USE spg_status spg_read_job_headers(spg_panel_job *job, spg_error *error);

/* Reads integer features, where their values decide between float32 and float64. A job that
 * `may_leave`, and that fits in memory in both dtypes, is spared that pass. */
SPG_MUST_USE spg_status spg_choose_job_dtype(spg_panel_job *job, bool may_leave, spg_error *error);

/* Opens the graph, matches the features' rows to its nodes, and reads the lists of names. */
SPG_MUST_USE spg_status spg_load_inputs(spg_panel_job *job, spg_error *error);

/* plan.c */

/* Decides from the headers alone whether the job is left to the caller to run in memory, runs in
 * panels, or is refused. */
SPG_MUST_USE spg_status spg_admit_job(const spg_panel_job *job, bool *left, spg_error *error);

/* The widest panels that the memory left by the inputs has room for. */
spg_tiling spg_choose_tiling(const spg_panel_job *job);

/* results.c */

/* Creates the files and takes their room on disk. Close them whatever the outcome. */
SPG_MUST_USE spg_status spg_open_destinations(spg_panel_job *job, spg_tiling cut, spg_error *error);

/* Interleaves the stored results, and puts each file in place. */
SPG_MUST_USE spg_status spg_deliver_results(spg_panel_job *job, spg_error *error);
void spg_close_destinations(spg_panel_job *job);

/* isolated_nodes.c */

/* `spg_graph_with_nodes`. Where the graph's nodes keep their order, it sorts nothing, and needs
 * only a copy of the indices. */
SPG_MUST_USE spg_status spg_add_isolated_nodes(const spg_graph *graph, const spg_names *nodes,
                                               spg_graph **result, spg_error *error);

#endif
