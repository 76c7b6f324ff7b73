/* The decisions about an edge list: its comments, its first row, and the doubts that only all its
 * edges settle.
 */
#ifndef SPG_IO_FORMATS_EDGE_RULES_H
#define SPG_IO_FORMATS_EDGE_RULES_H

#include "graph/model/edge_list.h"
#include "io/text/sample.h"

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

/* Whether each row starts as "7:" does, or the rows are integers and differ in length. */
bool spg_looks_like_adjacency_list(const spg_sample *sample);

/* Finds a node that is both a source and a target, or gives -1. */
SPG_MUST_USE spg_status spg_find_node_on_both_sides(const spg_edge_list *edges, int64_t nodes,
                                                    int64_t *node, spg_error *error);

#endif
