/* Small random graphs, on which an algorithm's definition is worked out with a dense matrix. */
#ifndef SPG_TESTS_GRAPH_EXAMPLE_H
#define SPG_TESTS_GRAPH_EXAMPLE_H

#include "tests/graph/sketch.h"

enum {
    NODES = 70, /* more than one word of bits */
    MOST_EDGES = 900,
    EXAMPLES = 48
};

typedef struct example {
    spg_graph *graph;
    double length[NODES][NODES]; /* [source][target]; infinite where there is no edge */
} example;

extern example drawn;

static inline bool has_edge(int from, int to)
{
    return drawn.length[from][to] < INFINITY;
}

/* Fills `drawn`. Examples differ in density, index width and stored order, and are directed,
 * undirected, or symmetric without saying so. All have self-loops, repeats, isolated nodes and
 * lengths of zero. */
void draw_example(int which);

/* Releases the result. */
void expect_by_node(spg_tensor *result, const double expected[NODES]);

#endif
