/* Files in parts, for a job that several processes share, none of which holds a whole graph or
 * matrix. The library does no communication. An input is a plain .spg or .npy file: one that is
 * compressed, archived or piped is SPG_ERROR_INPUT. */
#ifndef SPARGO_PARTS_H
#define SPARGO_PARTS_H

#include <spargo/read.h>

SPG_BEGIN_DECLARATIONS

/* One of `parts` consecutive runs of a .spg file's rows, counted from 0. The runs hold about
 * equally many edges, where a row counts as one more; a run may be empty.
 *
 * `in_edges` is CSR with read-only float64 weights: its row i has the edges into node nodes[i], an
 * int64 vector. Its columns are the rows of all parts, end to end, which are the nodes unless the
 * graph is reordered. Only the MiBs that the part lies in, and a few that locate it, are read and
 * verified; that no two rows claim one node is for the caller to check. */
SPG_API SPG_MUST_USE spg_status spg_read_graph_part(const char *path, int part, int parts,
                                                    spg_sparse **in_edges, spg_tensor **nodes,
                                                    spg_error *error);

/* How many messages `spg_aggregate` takes for each row of that part, as int64. It is NULL where
 * each entry is one message, as in a graph without parallel edges. Of an undirected graph that has
 * some, the whole file is mapped and verified. */
SPG_API SPG_MUST_USE spg_status spg_read_message_counts(const char *path, int part, int parts,
                                                        spg_tensor **counts, spg_error *error);

/* A .spg file's graph without its edges, in time and memory that follow the nodes. */
SPG_API SPG_MUST_USE spg_status spg_read_graph_nodes(const char *path, spg_graph **result,
                                                     spg_error *error);

/* Matches a .npy file's rows to nodes as `spg_read_features` would, but reads no values. `nodes`
 * are the graph's and any that the file brings, `rows` has the file's row for each as int64, or -1
 * for a row of zeros, and the file has `row_count` rows. `rows` is NULL where row r is node r. */
SPG_API SPG_MUST_USE spg_status spg_match_feature_rows(const char *path, const spg_graph *graph,
                                                       const spg_read_features_options *options,
                                                       spg_names **nodes, spg_tensor **rows,
                                                       int64_t *row_count, spg_error *error);

/* Reads `count` of that file's rows, from `first` on, as a matrix with the dtype and the columns
 * that `spg_read_features` would give. Without a dtype, choosing one for int32 or int64 may read
 * the whole file. */
SPG_API SPG_MUST_USE spg_status spg_read_feature_rows(const char *path,
                                                      const spg_read_features_options *options,
                                                      int64_t first, int64_t count,
                                                      spg_tensor **result, spg_error *error);

/* A .npy file that is being written under a hidden name, beside the path that it is meant for. */
typedef struct spg_draft spg_draft;

/* For a matrix or vector of `row_count` rows that are like those of `model` in dtype and length. */
SPG_API SPG_MUST_USE spg_status spg_draft_create(const char *path, const spg_tensor *model,
                                                 int64_t row_count, spg_draft **result,
                                                 spg_error *error);

/* The hidden name, borrowed from the draft. A process that is killed leaves that file behind. */
SPG_API const char *spg_draft_path(const spg_draft *draft);

/* Fills a draft's rows from `first` on. Any process that sees the hidden file may do so. */
SPG_API SPG_MUST_USE spg_status spg_write_draft_rows(const char *draft_path, int64_t first,
                                                     const spg_tensor *rows, spg_error *error);

/* Once every row is written, replaces any older file in one step, and writes PATH.nodes.txt as
 * `spg_write_tensor` does. `nodes` may be NULL. */
SPG_API SPG_MUST_USE spg_status spg_draft_commit(spg_draft *draft, const spg_names *nodes,
                                                 spg_error *error);

/* Removes the hidden file, unless it was committed. */
SPG_API void spg_draft_release(spg_draft *draft);

SPG_END_DECLARATIONS

#endif
