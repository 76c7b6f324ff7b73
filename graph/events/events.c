/* Where a graph's events come from. */
#include "graph/events/events.h"

#include "core/error.h"
#include "graph/model/edge_table.h"
#include "graph/view/view.h"

spg_status spg_list_entries(const spg_sparse *in_edges, bool just_one_way, spg_frame **events,
                            spg_error *error)
{
    spg_status status = SPG_OK;
    const spg_csr in = spg_csr_of(in_edges);
    const int count = in.values ? 3 : 2;
    spg_tensor *lists[3] = {0};
    int64_t rows = 0;
    for (int64_t target = 0; target < in.rows; target++)
        SPG_FOR_NEIGHBOURS (source, &in, target)
            rows += !just_one_way || source <= target;
    SPG_TRY(spg_frame_create(rows, events, error));
    for (int i = 0; i < count; i++) {
        SPG_TRY_OR_CLEANUP(
            spg_empty_vector(i < 2 ? SPG_INT64 : SPG_FLOAT64, rows, &lists[i], error));
        SPG_TRY_OR_CLEANUP(spg_frame_add(
            *events, spg_text_of(""),
            (spg_column){.values = lists[i], .role = i < 2 ? SPG_ROLE_END : SPG_ROLE_WEIGHT},
            error));
    }
    for (int64_t target = 0, row = 0; target < in.rows; target++) {
        SPG_FOR_EDGES (entry, source, &in, target) {
            if (just_one_way && source > target)
                continue;
            if (in.values)
                ((double *)spg_elements(lists[2]))[row] = spg_weight_at(&in, entry);
            ((int64_t *)spg_elements(lists[0]))[row] = source;
            ((int64_t *)spg_elements(lists[1]))[row++] = target;
        }
    }
cleanup:
    for (int i = 0; i < count; i++)
        spg_tensor_release(lists[i]);
    return status;
}

spg_status spg_events_of(const spg_graph *graph, bool uses_columns, spg_events *events,
                         spg_frame **owned, spg_error *error)
{
    *owned = NULL;
    *events =
        (spg_events){graph->columns.events, {graph->nodes, graph->nodes}, graph->undirected, false};
    if (uses_columns)
        return events->columns
                   ? SPG_OK
                   : SPG_FAIL(error, SPG_ERROR_INPUT,
                              "the graph has no times or edge features; make it from its table, "
                              "with --time-column or --edge-features");
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    SPG_TRY(spg_view_messages(graph, &graph, error));
    SPG_TRY(spg_list_entries(graph->in_edges, graph->undirected, owned, error));
    events->columns = *owned;
    return SPG_OK;
}

spg_status spg_for_edge_features(const spg_frame *events, const char *headings,
                                 spg_column_fn *visit, void *state, spg_error *error)
{
    for (const char *start = headings; start;
         start = strchr(start, ',') ? strchr(start, ',') + 1 : NULL) {
        spg_text heading = {start + strspn(start, " "), 0};
        heading.length = strcspn(heading.start, ",");
        const spg_column *column = spg_frame_find(events, SPG_ROLE_FEATURE, heading);
        if (!column)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "the graph has no edge feature \"%.*s\"; make it from its table, with "
                            "that among --edge-features",
                            SPG_QUOTED(heading));
        SPG_TRY(visit(state, column, error));
    }
    return SPG_OK;
}

spg_status spg_neighbor_features(const spg_graph *graph, const spg_tensor *features,
                                 const spg_neighbor_options *options, spg_tensor **result,
                                 spg_error *error)
{
    spg_status status;
    spg_neighbor_options own = SPG_NEIGHBOR_OPTIONS_INIT;
    spg_events events;
    spg_frame *owned;
    SPG_TRY(spg_read_options(options, &own, sizeof own, error));
    SPG_TRY_OR_CLEANUP(
        spg_events_of(graph, own.times || own.edge_features, &events, &owned, error));
    status = spg_aggregate_events(&events, features, &own, result, error);
cleanup:
    spg_frame_release(owned);
    return status;
}
