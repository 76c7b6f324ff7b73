/* pagerank GRAPH OUT: ranks the nodes of a graph file. */
#include <spargo/spargo.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    spg_error error = {.message = "usage: pagerank GRAPH OUT"};
    spg_graph *graph = NULL;
    spg_tensor *ranks = NULL;
    spg_table *table = NULL;

    const bool failed = argc != 3 || spg_read_graph(argv[1], NULL, &graph, &error) ||
                        spg_pagerank(graph, NULL, &ranks, NULL, &error) ||
                        spg_table_create(ranks, spg_graph_nodes(graph), NULL, &table, &error) ||
                        spg_write_table(argv[2], table, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    spg_table_release(table);
    spg_tensor_release(ranks);
    spg_graph_release(graph);
    return failed;
}
