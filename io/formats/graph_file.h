/* What each reader of a graph format is given, and what it gives back. */
#ifndef SPG_IO_FORMATS_GRAPH_FILE_H
#define SPG_IO_FORMATS_GRAPH_FILE_H

#include "graph/model/edge_list.h"
#include "io/formats/spg_format.h"
#include "io/text/rows.h"

typedef struct spg_graph_file {
    spg_input *input;
    spg_read_graph_options options;
    spg_graph_options rules; /* the user's, to which a reader adds what the file says of itself */
    spg_edge_list edges;     /* between positions in `nodes` */
    spg_names *nodes;
    bool declared; /* the file states `shape`, as a matrix does */
    int64_t shape[2];
} spg_graph_file;

/* Settles the options and the format. Close `input` whatever the outcome. */
SPG_MUST_USE spg_status spg_open_graph_file(const char *path, const spg_read_graph_options *options,
                                            spg_input *input, spg_graph_file *file,
                                            spg_error *error);

/* Whether a stored graph needs no rebuilding under `rules`. */
bool spg_leaves_as_it_is(const spg_graph_options *rules, const spg_file_header *header);

void spg_note_graph_kind(const spg_graph_options *rules, bool weighted, bool undirected);

/* Whether weights need to be read at all. */
static inline bool spg_wants_weights(const spg_graph_file *file)
{
    return !file->rules.unweighted || file->rules.min_weight > -INFINITY;
}

/* Finite, and not negative where the job forbids that of the edges that stay. */
static inline bool spg_weight_is_acceptable(const spg_graph_file *file, double weight)
{
    return isfinite(weight) && (weight >= 0 || !file->options.nonnegative ||
                                file->rules.unweighted || weight < file->rules.min_weight);
}

/* What is wrong with a weight that is not acceptable, and its remedy, to follow it in a message. */
const char *spg_weight_fault(double weight);

/* The weight in a cell, or an error that says what is wrong with it. */
SPG_MUST_USE spg_status spg_parse_weight(const spg_graph_file *file, spg_text cell,
                                         const spg_dialect *dialect, double *weight,
                                         spg_error *error);

/* Names the nodes of a `rows` by `columns` matrix: from the list beside the file, else by number.
 */
SPG_MUST_USE spg_status spg_declare_nodes(spg_graph_file *file, int64_t rows, int64_t columns,
                                          int64_t first, spg_error *error);

/* Makes an edge of each cell of a matrix that is not zero. */
SPG_MUST_USE spg_status spg_add_dense_edges(spg_graph_file *file, const spg_tensor *matrix,
                                            spg_error *error);

bool spg_has_dimacs_problem(const spg_input *input);

SPG_MUST_USE spg_status spg_read_adjacency_list(spg_graph_file *file, spg_error *error);
SPG_MUST_USE spg_status spg_read_array_graph(spg_graph_file *file, spg_error *error);
SPG_MUST_USE spg_status spg_read_dimacs(spg_graph_file *file, spg_error *error);
SPG_MUST_USE spg_status spg_read_edge_list(spg_graph_file *file, spg_error *error);
SPG_MUST_USE spg_status spg_read_matrix_table(spg_graph_file *file, spg_error *error);
SPG_MUST_USE spg_status spg_read_metis(spg_graph_file *file, spg_error *error);
SPG_MUST_USE spg_status spg_read_market_graph(spg_graph_file *file, spg_error *error);

#endif
