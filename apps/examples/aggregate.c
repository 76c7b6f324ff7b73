/* aggregate GRAPH FEATURES OUT: the weighted mean of the features that reach each node. */
#include <spargo/spargo.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    spg_error error = {.message = "usage: aggregate GRAPH FEATURES OUT"};
    spg_graph *edges = NULL, *graph = NULL;
    spg_table *x = NULL, *table = NULL;
    spg_tensor *y = NULL;
    const spg_aggregation op = SPG_AGGREGATE_WEIGHTED_MEAN;
    spg_read_features_options reading = SPG_READ_FEATURES_OPTIONS_INIT;
    reading.precision = SPG_PRECISION_FULL;

    const bool failed =
        argc != 4 || spg_read_graph(argv[1], NULL, &edges, &error) ||
        spg_read_features(argv[2], edges, &reading, &x, &error) ||
        spg_graph_with_nodes(edges, spg_table_rows(x), &graph, &error) ||
        spg_aggregate(graph, spg_table_values(x), &op, 1, &y, &error) ||
        spg_table_create(y, spg_table_rows(x), spg_table_columns(x), &table, &error) ||
        spg_write_table(argv[3], table, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    spg_tensor_release(y);
    spg_table_release(x), spg_table_release(table);
    spg_graph_release(edges), spg_graph_release(graph);
    return failed;
}
