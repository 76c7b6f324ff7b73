/* Small graphs for the suites, each beside the dense matrix that it stands for. */
#ifndef SPG_TESTS_GRAPH_SKETCH_H
#define SPG_TESTS_GRAPH_SKETCH_H

#include "tests/support/support.h"

#include <spargo/spargo.h>

enum {
    SKETCH_NODES = 40
};

typedef struct sketch {
    spg_graph *graph;
    bool has[SKETCH_NODES][SKETCH_NODES]; /* [target][source] */
    double weight[SKETCH_NODES][SKETCH_NODES];
} sketch;

/* Directed, with merged repeats, self-loops, dangling and isolated nodes, and some weights of zero.
 */
void draw_sketch(uint64_t seed, bool weighted, sketch *drawn);

/* `weights` and `options` may be NULL. */
spg_status make_graph(int64_t count, const int64_t *sources, const int64_t *targets,
                      const double *weights, const spg_graph_options *options, spg_graph **graph);

/* An element of a real matrix or vector. */
double cell_of(const spg_tensor *tensor, int64_t row, int64_t column);

void assert_same_bits(const spg_tensor *a, const spg_tensor *b);

#endif
