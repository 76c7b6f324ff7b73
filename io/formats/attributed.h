/* What GraphML, GML and Pajek have in common: declared nodes that may have labels, and edges with a
 * direction and named attributes each. */
#ifndef SPG_IO_FORMATS_ATTRIBUTED_H
#define SPG_IO_FORMATS_ATTRIBUTED_H

#include "io/bytes/encoding.h"
#include "io/columns/headings.h"
#include "io/formats/graph_file.h"

/* The attributes that may turn out to be the weights, the likeliest first. */
enum {
    SPG_LENGTH_ATTRIBUTE,
    SPG_WEIGHT_ATTRIBUTE, /* or the one that --weight-column names */
    SPG_VALUE_ATTRIBUTE,
    SPG_CANDIDATE_COUNT
};

typedef struct spg_candidate {
    int64_t attribute; /* counted from 1; 0 until one turns up */
    double usual;      /* the file's default, or NaN */
    bool has_usual;
    int64_t fault_line; /* of the first value that is no weight, which `fault` explains */
    spg_error fault;
} spg_candidate;

typedef struct spg_attributed_edge {
    int64_t source, target, line;
    double values[SPG_CANDIDATE_COUNT]; /* NaN where the edge has none */
} spg_attributed_edge;

/* Starts zeroed, but for the file. */
typedef struct spg_attributed {
    spg_graph_file *file;
    spg_dictionary ids, labels;
    int64_t *label_of, label_capacity; /* of each node, counted from 1; 0 for none */
    spg_attributed_edge *edges;
    bool *undirected;
    int64_t edge_count, edge_capacity, flag_capacity;
    spg_dictionary attributes;
    int64_t other_lengths, first_numeric; /* attributes, counted from 1; 0 for none */
    spg_candidate candidates[SPG_CANDIDATE_COUNT];
    spg_utf8_checker checker;
} spg_attributed;

void spg_attributed_release(spg_attributed *self);

/* The node of an id, which is added if it is new. */
SPG_MUST_USE spg_status spg_attributed_node(spg_attributed *self, spg_text id, int64_t *node,
                                            spg_error *error);
SPG_MUST_USE spg_status spg_attributed_label(spg_attributed *self, int64_t node, spg_text label,
                                             spg_error *error);

/* Its ends may be set later. */
SPG_MUST_USE spg_status spg_attributed_add_edge(spg_attributed *self, int64_t source,
                                                int64_t target, bool undirected, int64_t line,
                                                spg_error *error);

/* An attribute of the last edge, or with `is_default` of every edge that lacks it. */
SPG_MUST_USE spg_status spg_attributed_set(spg_attributed *self, spg_text name, spg_text value,
                                           bool is_default, int64_t line, spg_error *error);

/* Fills the file. Where `count` is not negative, the nodes are numbered from 1 and have no ids.
 * With `takes_labels`, labels name the nodes if each has its own. */
SPG_MUST_USE spg_status spg_attributed_finish(spg_attributed *self, int64_t count,
                                              bool takes_labels, spg_error *error);

#endif
