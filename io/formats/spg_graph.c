/* The graph in a .spg file, rebuilt where the options ask for another. */
#include "io/formats/spg_format.h"

#include "core/context.h"
#include "graph/model/permutation.h"
#include "io/formats/graph_file.h"

bool spg_leaves_as_it_is(const spg_graph_options *rules, const spg_file_header *header)
{
    const bool merges_repeats =
        rules->duplicates != SPG_DUPLICATES_AUTO && rules->duplicates != SPG_DUPLICATES_KEEP;
    return !rules->bipartite && rules->min_weight == -INFINITY &&
           !(spg_stores_table(header) && merges_repeats) &&
           (header->flags & SPG_FILE_UNDIRECTED || !(rules->undirected || rules->reverse)) &&
           (header->flags & SPG_FILE_WEIGHTED ? !rules->unweighted
                                              : rules->duplicates != SPG_DUPLICATES_SUM);
}

/* What the rules leave open stays as it was when the graph was stored. */
static void inherit_rules(const spg_graph *graph, spg_graph_options *rules)
{
    const spg_edge_table *table = &graph->table;
    const bool weighted =
        !rules->unweighted && !spg_sparse_is_pattern(table->edges ? table->edges : graph->in_edges);
    if (rules->duplicates == SPG_DUPLICATES_AUTO && table->has_messages && !weighted &&
        !rules->unweighted)
        rules->duplicates = SPG_DUPLICATES_KEEP;
    if (graph->undirected) {
        rules->undirected = true;
        rules->symmetrize =
            table->edges && !rules->unweighted ? table->symmetrize : SPG_SYMMETRIZE_MAX;
    }
    /* KEEP with AUTO would take an undirected edge that is stored both ways for two edges. */
    if (graph->undirected && rules->duplicates == SPG_DUPLICATES_KEEP &&
        rules->symmetrize == SPG_SYMMETRIZE_AUTO) {
        if (weighted)
            rules->duplicates = SPG_DUPLICATES_AUTO;
        else
            rules->symmetrize = SPG_SYMMETRIZE_MAX;
    }
}

static spg_status list_stored_edges(spg_graph_file *file, const spg_graph *graph, spg_error *error)
{
    spg_sparse *adjacency;
    file->nodes = spg_names_retain(graph->nodes);
    file->columns = spg_edge_columns_retain(graph->columns);
    file->declared = graph->nodes_declared;
    file->shape[0] = file->shape[1] = graph->nodes->count;
    file->edges.of_a_matrix = !graph->table.has_messages;
    inherit_rules(graph, &file->rules);
    SPG_TRY(spg_matrix_transpose(graph->table.edges ? graph->table.edges : graph->in_edges,
                                 &adjacency, error));
    const spg_status status = spg_edge_list_add_matrix(&file->edges, adjacency,
                                                       spg_needs_wide(graph->nodes->count), error);
    if (status == SPG_OK && spg_is_reordered(graph)) {
        spg_edge_list_map(&file->edges, spg_nodes_of_rows(graph), spg_nodes_of_rows(graph));
        spg_note("rebuilt without its stored order");
    }
    spg_sparse_release(adjacency);
    return status;
}

/* A stored graph is the result as it stands, unless the options change it. */
spg_status spg_read_spg_graph(spg_graph_file *file, spg_error *error)
{
    spg_file_header header;
    spg_graph *graph;
    SPG_TRY(spg_read_spg_header(file->input, &header, error));
    SPG_TRY(spg_read_spg(file->input, file->options.mmap, &graph, error));
    if (spg_leaves_as_it_is(&file->rules, &header)) {
        file->graph = graph;
        return SPG_OK;
    }
    const spg_status status = list_stored_edges(file, graph, error);
    spg_graph_release(graph);
    return status;
}
