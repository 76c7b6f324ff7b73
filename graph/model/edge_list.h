/* Edges as a reader or a generator produces them: in runs, unsorted, with repeats. */
#ifndef SPG_GRAPH_MODEL_EDGE_LIST_H
#define SPG_GRAPH_MODEL_EDGE_LIST_H

#include "core/arena.h"
#include "formats/convert/compress.h"
#include "graph/model/graph.h"

typedef struct spg_spill spg_spill;

/* Starts zeroed. A run's rows are the edges' sources and its columns their targets, as in the
 * adjacency matrix; its values are float64 weights. All of its arrays are in the arena. */
typedef struct spg_edge_list {
    spg_arena arena;
    spg_entry_run *runs;
    int64_t run_count, run_capacity;
    int64_t count;
    bool weighted;
    bool of_a_matrix; /* repeats are terms of one entry, and so make one message */
    spg_spill *spill; /* borrowed; NULL for a list in memory */
} spg_edge_list;

/* A mapped file that stands in for the arena of a list too large to hold. The runs stay valid, but
 * only those touched since the last `evict` take memory. */
struct spg_spill {
    int64_t window; /* how many runs a pass touches between evictions */
    /* The threads of a team may call it at once. */
    spg_status (*take)(spg_spill *self, int64_t bytes, char **room, spg_error *error);
    void (*evict)(spg_spill *self);
    /* `spg_compress` for a square matrix, whose entries replace the list's, in row-major order. */
    spg_status (*compress)(spg_edge_list *edges, int64_t nodes, bool mirrored, spg_merge merge,
                           spg_repeats *repeats, spg_error *error);
    /* The index width and the self-loops of the matrix that `compress` last made. */
    bool wide;
    int64_t loops;
    /* Makes `table` a copy of that matrix's entries, which later compressions leave alone. */
    spg_status (*keep_table)(const spg_edge_list *edges, spg_error *error);
    spg_edge_list table;
    bool table_wide;
};

void spg_edge_list_clear(spg_edge_list *edges);

/* The runs that may be in memory together: all of them, unless the list is spilled. */
typedef struct spg_window {
    spg_entry_run *runs;
    int64_t run_count, count;
    int64_t end; /* in the list's runs */
} spg_window;

/* Every pass over a list that may be spilled has this form:
 *
 *     for (spg_window window = {0}; spg_next_window(edges, &window);) */
bool spg_next_window(const spg_edge_list *edges, spg_window *window);

/* Uninitialised room for a run, with `value_size` bytes for each value, or 0. The threads of a team
 * may call it at once, and add their runs in order afterwards. */
SPG_MUST_USE spg_status spg_edge_list_new_run(spg_edge_list *edges, int64_t count, bool wide,
                                              size_t value_size, spg_entry_run *run,
                                              spg_error *error);
SPG_MUST_USE spg_status spg_edge_list_add_run(spg_edge_list *edges, spg_entry_run run,
                                              spg_error *error);

/* Adds a run in parts, which threads can share. */
SPG_MUST_USE spg_status spg_edge_list_add_long_run(spg_edge_list *edges, spg_entry_run run,
                                                   spg_error *error);

/* Adds the entries of a plain CSR or CSC matrix with float64 values. */
SPG_MUST_USE spg_status spg_edge_list_add_matrix(spg_edge_list *edges, const spg_sparse *matrix,
                                                 bool wide, spg_error *error);

/* The same for a real matrix of any layout and dtype. */
SPG_MUST_USE spg_status spg_edge_list_add_sparse(spg_edge_list *edges, const spg_sparse *matrix,
                                                 bool wide, spg_error *error);

/* Adds the entries of a CSR matrix of float64 without copying its arrays, which must outlive the
 * list and may only be read through it. */
SPG_MUST_USE spg_status spg_edge_list_borrow_matrix(spg_edge_list *edges, const spg_sparse *matrix,
                                                    spg_error *error);

/* The runs must have values. */
void spg_edge_list_drop_lighter(spg_edge_list *edges, double min_weight);

/* source ← source_map[source], and likewise each target. */
void spg_edge_list_map(spg_edge_list *edges, const int64_t *source_map, const int64_t *target_map);

/* A square CSR or CSC matrix of float64 as CSR, with each row and column i moved to positions[i],
 * among `count`. The positions are int64, and NULL moves none. Repeats stay, in their order. */
SPG_MUST_USE spg_status spg_move_rows(const spg_sparse *matrix, const void *positions,
                                      int64_t count, spg_sparse **result, spg_error *error);

/* The same, but it adds each entry's mirror if `mirrored`, and applies `merge` to repeats. */
SPG_MUST_USE spg_status spg_rebuild_matrix(const spg_sparse *matrix, const int64_t *positions,
                                           int64_t count, bool mirrored, spg_merge merge,
                                           spg_sparse **result, spg_error *error);

/* A matrix on the same index arrays, whose entries are all a float64 1. */
SPG_MUST_USE spg_status spg_pattern_of(const spg_sparse *matrix, spg_sparse **result,
                                       spg_error *error);

/* The next three turn the ids in a list into positions in node order, and give the nodes' names. */

/* For ids that are 32-bit integers. */
SPG_MUST_USE spg_status spg_number_integer_ids(spg_edge_list *edges, spg_names **nodes,
                                               spg_error *error);

/* For such ids that lie far apart, in memory that follows the number of nodes alone. */
SPG_MUST_USE spg_status spg_number_far_ids(spg_edge_list *edges, spg_names **nodes,
                                           spg_error *error);

/* For ids that are numbers in the dictionary `ids`, which this takes over. */
SPG_MUST_USE spg_status spg_number_named_ids(spg_edge_list *edges, spg_dictionary *ids,
                                             spg_names **nodes, spg_error *error);

/* Gives the sources the nodes L:name and the targets R:name. `sides` says how many of `nodes` each
 * side has, as a matrix's shape does; with NULL, each has those that occur on it. */
SPG_MUST_USE spg_status spg_split_sides(spg_edge_list *edges, const spg_names *nodes,
                                        const int64_t *sides, spg_names **split, spg_error *error);

/* Fails where a matrix of this shape cannot be a graph, or not on this machine. */
SPG_MUST_USE spg_status spg_check_graph_shape(const int64_t *shape, bool bipartite,
                                              spg_error *error);

/* Builds the graph of edges between positions in `nodes`, and frees them on the way. `shape` is the
 * size that their source declared for the matrix; NULL where the nodes are just the ids seen. */
SPG_MUST_USE spg_status spg_graph_build(spg_edge_list *edges, const spg_names *nodes,
                                        const int64_t *shape, const spg_graph_options *options,
                                        spg_graph **result, spg_error *error);

/* The same for a spilled list of the ids seen, which then holds the entries of the in-edge matrix.
 * Its spill holds those of any edge table, and `table` gets that table's rules. `nodes` are
 * replaced where the graph is bipartite. */
SPG_MUST_USE spg_status spg_merge_spilled(spg_edge_list *edges, spg_names **nodes,
                                          const spg_graph_options *options, spg_edge_table *table,
                                          spg_error *error);

/* The caller's options over the defaults, checked. */
SPG_MUST_USE spg_status spg_graph_options_read(const spg_graph_options *given,
                                               spg_graph_options *options, spg_error *error);

/* End 2i of a run is the source of its edge i, and end 2i + 1 the target. */
static inline int64_t spg_end_at(spg_entry_run run, int64_t end)
{
    return spg_index_at(end % 2 ? run.columns : run.rows, run.wide, end / 2);
}

static inline void spg_set_end(spg_entry_run run, int64_t end, int64_t node)
{
    spg_set_index(end % 2 ? run.columns : run.rows, run.wide, end / 2, node);
}

#endif
