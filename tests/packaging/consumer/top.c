/* Prints the node of highest rank. It is both C and C++. */
#include <spargo/spargo.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    spg_graph *graph = NULL;
    spg_tensor *ranks = NULL, *position = NULL;
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    spg_scalar top = spg_integer(0);
    spg_name_buffer buffer;
    spg_error error;
    const bool failed = spg_read_graph(argc > 1 ? argv[1] : "-", NULL, &graph, &error) ||
                        spg_pagerank(graph, &options, &ranks, NULL, &error) ||
                        spg_argmax(ranks, 0, false, &position, &error) ||
                        spg_item(position, &top, &error);
    puts(failed ? error.message : spg_names_at(spg_graph_nodes(graph), top.integer, &buffer));
    spg_tensor_release(position);
    spg_tensor_release(ranks);
    spg_graph_release(graph);
    return failed;
}
