/* Jobs on typed graphs. A manifest names their tables, and each of its entries takes the flags for
 * reading one. While a job's inputs are read, its graph has no edges, and the nodes of a type:
 * first of the type that its features and labels belong to, and then of the type that its result
 * does. */
#ifndef SPG_IO_JOB_TYPED_TYPED_H
#define SPG_IO_JOB_TYPED_TYPED_H

#include "io/job/job.h"

#define SPG_PATH_MARK "{path}"

static inline bool spg_is_typed(const spg_job *job)
{
    return job->typed.manifest || job->typed.graph;
}

/* manifest.c */

/* Takes the manifest of a .json file or of a folder in OGB's layout. Any other input has none. */
spg_status spg_find_manifest(spg_job *job);

/* Checks a manifest, which it releases. Its paths are relative to `folder`, unless that is NULL. */
spg_status spg_take_manifest(spg_job *job, json_t *manifest, const char *folder);

/* The job's settings, with those of a checked entry over them. */
spg_status spg_apply_entry(spg_job *job, const json_t *entry, spg_settings *own);

/* Starts the message of a failure with the manifest and its entry, such as edges.writes. */
spg_status spg_in_entry(spg_job *job, const char *section, const char *name, spg_status status);

/* ogb.c. The manifest is NULL for a folder that is not in that layout. */
spg_status spg_describe_ogb(const char *folder, json_t **manifest, spg_error *error);

/* tables.c. Reads the manifest's tables into the typed graph. */
spg_status spg_read_typed_graph(spg_job *job);

/* A graph with no edges, against which a table of a type's nodes is matched. */
spg_status spg_graph_of_nodes(const spg_names *nodes, bool are_declared, spg_graph **graph,
                              spg_error *error);

/* selection.c */

/* Reads the typed graph unless it is given, and then applies --path, --to or --relation. */
spg_status spg_read_typed_input(spg_job *job);

/* Reads the job's graph, or a rectangular matrix as a typed graph of one relation. */
spg_status spg_read_any_matrix(spg_job *job);

/* Ends the reading of features and labels. It does nothing for a job without paths. */
spg_status spg_move_to_last_type(spg_job *job);
void spg_release_typed_input(spg_typed_input *typed);

/* paths.c. Sets or delivers the result: that of aggregate if there are `ops`, and else of
 * propagate. */
spg_status spg_run_paths(spg_job *job, const spg_aggregation *ops, int op_count);

/* The job's paths that start at one type. */
typedef struct spg_path_group {
    spg_job *job;
    const spg_aggregation *ops;
    int op_count;
    const spg_path *paths;
    int64_t count;
    spg_tensor *features; /* NULL where they are stored */
    const struct spg_stored_features *stored;
} spg_path_group;

/* Visits the group's products of some columns of its features. */
spg_status spg_multiply_panel(const spg_path_group *group, int64_t first_column, int64_t width,
                              spg_product_fn *visit, void *state);

/* The file that -o stands for, with any mark replaced. */
const char *spg_file_of_path(const spg_job *job, const spg_path *path, spg_file_path *buffer);

/* panels.c. Writes the group's files within --memory. The result's columns must be named. */
spg_status spg_write_in_panels(const spg_path_group *group, int64_t columns);

#endif
