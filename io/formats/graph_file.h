/* What each reader of a graph format is given, and what it gives back. */
#ifndef SPG_IO_FORMATS_GRAPH_FILE_H
#define SPG_IO_FORMATS_GRAPH_FILE_H

#include "graph/model/edge_list.h"
#include "graph/model/graph.h"
#include "io/formats/format.h"
#include "io/text/rows.h"

struct spg_graph_file {
    spg_input *input;
    const spg_format *format;
    spg_read_graph_options options;
    spg_graph_options rules; /* the user's; a reader adds those that the file declares */
    spg_edge_list edges;     /* between positions in `nodes` */
    spg_edge_columns columns;
    spg_names *nodes;
    const char *const *end_types; /* of a relation's sources and targets; else NULL */
    bool declared;                /* the file states `shape`, as a matrix does */
    int64_t shape[2];
    spg_graph *graph; /* set in place of all those, where the file holds a finished graph */
};

/* Checks the options, opens the file and detects its format. Close `input` whatever the outcome. */
SPG_MUST_USE spg_status spg_open_graph_file(const char *path, const spg_read_graph_options *options,
                                            spg_input *input, spg_graph_file *file,
                                            spg_error *error);

/* `spg_read_graph` for a relation between two types, whose names may be NULL. A matrix may then
 * have any shape, and `sides` gets how many of the first nodes it declares for each end; else 0. */
SPG_MUST_USE spg_status spg_read_relation(const char *path, const spg_read_graph_options *options,
                                          const char *const end_types[2], spg_graph **result,
                                          int64_t sides[2], spg_error *error);

static inline bool spg_may_be_rectangular(const spg_graph_file *file)
{
    return file->rules.bipartite || file->end_types;
}

static inline bool spg_wants_edge_columns(const spg_read_graph_options *options)
{
    return options->time_column || options->edge_features;
}

void spg_note_graph_kind(const spg_graph_options *rules, bool weighted, bool undirected);

/* Whether weights need to be read at all. */
static inline bool spg_wants_weights(const spg_graph_file *file)
{
    return !file->rules.unweighted || file->rules.min_weight > -INFINITY;
}

/* Finite, and not negative if the edge is kept and the job forbids negative weights. */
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

/* Names a matrix's nodes from the list beside the file, or else numbers them from `first`. */
SPG_MUST_USE spg_status spg_declare_nodes(spg_graph_file *file, int64_t rows, int64_t columns,
                                          int64_t first, spg_error *error);

/* Makes an edge of each cell of a matrix that is not zero. */
SPG_MUST_USE spg_status spg_add_dense_edges(spg_graph_file *file, const spg_tensor *matrix,
                                            spg_error *error);

#endif
