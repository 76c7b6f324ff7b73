/* The decisions about an edge list: its columns, its comments, and the doubts about its first row.
 */
#ifndef SPG_IO_READ_EDGE_RULES_H
#define SPG_IO_READ_EDGE_RULES_H

#include "graph/edge_list.h"
#include "io/text/sample.h"

/* Counted from 0; -1 for one that the file lacks. */
typedef struct spg_edge_columns {
    int64_t source, target, weight;
    int64_t type;    /* Gephi's: Directed or Undirected */
    bool attributes; /* the weight's column holds NetworkX's {'weight': 2} */
} spg_edge_columns;

SPG_MUST_USE spg_status spg_choose_edge_columns(const spg_sample *sample,
                                                const spg_read_graph_options *options,
                                                bool unweighted, spg_edge_columns *columns,
                                                spg_error *error);

void spg_note_edge_columns(const spg_sample *sample, const spg_edge_columns *columns);

/* The graph format that a text which starts so has, where it is one that spargo lacks; else NULL.
 */
const char *spg_name_foreign_format(spg_text start);

/* Makes `rules` follow SNAP's "# Undirected graph", and KONECT's "% sym" and "% bip". */
void spg_heed_comments(spg_text preamble, spg_graph_options *rules);

/* Whether the first row is a few integers, above rows that agree on another length. */
bool spg_stands_above_rows_as_counts(const spg_sample *sample);

/* Whether a first row of two or three integers gives a bound on the ids, then the number of rows.
 */
bool spg_looks_like_count_line(const spg_sample *sample, const spg_edge_list *integer_edges);

/* Whether the first row is all text, and neither of its ends recurs. Edges hold dictionary numbers.
 */
bool spg_looks_like_unknown_header(const spg_sample *sample, const spg_edge_list *named_edges);

#endif
