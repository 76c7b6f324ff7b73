/* How degrees are summed, for code that must round them as graph/model/degree.c does. */
#ifndef SPG_GRAPH_MODEL_DEGREE_H
#define SPG_GRAPH_MODEL_DEGREE_H

/* Weights are tallied down the columns in parts, each over a share of the entries and with a vector
 * of its own. A few are enough to saturate memory, and their cost stays a bounded multiple of the
 * nodes. */
enum {
    SPG_MOST_TALLIES = 6
};

#endif
