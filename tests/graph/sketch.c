#include "tests/graph/sketch.h"

#include "core/random.h"

#include <string.h>

spg_status make_graph(int64_t count, const int64_t *sources, const int64_t *targets,
                      const double *weights, const spg_graph_options *options, spg_graph **graph)
{
    spg_tensor *from = NULL, *to = NULL, *weighs = NULL;
    spg_status status = spg_tensor_copy_from(sources, SPG_INT64, 1, &count, &from, &test_error);
    if (status == SPG_OK)
        status = spg_tensor_copy_from(targets, SPG_INT64, 1, &count, &to, &test_error);
    if (status == SPG_OK && weights)
        status = spg_tensor_copy_from(weights, SPG_FLOAT64, 1, &count, &weighs, &test_error);
    if (status == SPG_OK)
        status = spg_graph_from_edges(from, to, weighs, NULL, options, graph, &test_error);
    spg_tensor_release(from), spg_tensor_release(to), spg_tensor_release(weighs);
    return status;
}

void draw_sketch(uint64_t seed, bool weighted, sketch *drawn)
{
    enum {
        EDGES = 150
    };
    const spg_random stream = spg_random_stream(seed, 0);
    int64_t sources[EDGES], targets[EDGES];
    double weights[EDGES];
    memset(drawn, 0, sizeof *drawn);
    for (uint64_t i = 0; i < EDGES; i++) {
        sources[i] = 2 + (int64_t)spg_random_below(stream, 3 * i, SKETCH_NODES - 8);
        targets[i] = i == 0 ? SKETCH_NODES - 1
                            : 4 + (int64_t)spg_random_below(stream, 3 * i + 1, SKETCH_NODES - 4);
        weights[i] = (double)spg_random_below(stream, 3 * i + 2, 9) / 4;
        double *weight = &drawn->weight[targets[i]][sources[i]];
        *weight = weighted ? *weight + weights[i] : 1;
        drawn->has[targets[i]][sources[i]] = true;
    }
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    options.duplicates = weighted ? SPG_DUPLICATES_SUM : SPG_DUPLICATES_AUTO;
    ASSERT_OK(
        make_graph(EDGES, sources, targets, weighted ? weights : NULL, &options, &drawn->graph));
}

double cell_of(const spg_tensor *tensor, int64_t row, int64_t column)
{
    const int64_t *strides = spg_tensor_strides(tensor);
    const int64_t position =
        row * strides[0] + (spg_tensor_dim(tensor) == 2 ? column * strides[1] : 0);
    const void *elements = spg_tensor_data(tensor);
    if (spg_tensor_dtype(tensor) == SPG_INT64)
        return (double)((const int64_t *)elements)[position];
    return spg_tensor_dtype(tensor) == SPG_FLOAT32 ? ((const float *)elements)[position]
                                                   : ((const double *)elements)[position];
}

void assert_same_bits(const spg_tensor *a, const spg_tensor *b)
{
    ck_assert_int_eq(spg_tensor_numel(a), spg_tensor_numel(b));
    ck_assert(memcmp(spg_tensor_data(a), spg_tensor_data(b),
                     spg_tensor_numel(a) * spg_dtype_size(spg_tensor_dtype(a))) == 0);
}
