#include "graph/model/edge_columns.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/graph.h"

#include <math.h>

spg_edge_columns spg_edge_columns_retain(spg_edge_columns columns)
{
    return (spg_edge_columns){spg_frame_retain(columns.events), spg_frame_retain(columns.listed)};
}

void spg_edge_columns_release(spg_edge_columns *columns)
{
    spg_frame_release(columns->events);
    spg_frame_release(columns->listed);
    *columns = (spg_edge_columns){0};
}

spg_status spg_map_event_ends(spg_edge_columns *columns, const int64_t *source_map,
                              const int64_t *target_map, spg_error *error)
{
    if (!columns->events)
        return SPG_OK;
    SPG_TRY(spg_frame_copy(&columns->events, NULL, error));
    for (int end = 0; end < 2; end++) {
        spg_frame *events = columns->events;
        spg_tensor *mapped;
        SPG_TRY(spg_empty_vector(SPG_INT64, events->rows, &mapped, error));
        const int64_t *map = end ? target_map : source_map, *before = spg_event_ends(events, end);
        int64_t *after = spg_elements(mapped);
#pragma omp parallel for num_threads(spg_threads_for(events->rows))
        for (int64_t i = 0; i < events->rows; i++)
            after[i] = map[before[i]];
        spg_tensor_release(events->columns[end].values);
        events->columns[end].values = mapped;
    }
    return SPG_OK;
}

/* The sides of a bipartite graph are named L:name and R:name. */
static spg_status move_to_sides(spg_edge_columns *columns, const spg_names *nodes,
                                const spg_names *sides, spg_error *error)
{
    int64_t *maps = spg_alloc(nodes->count, 2 * sizeof *maps);
    if (!maps)
        return spg_out_of_memory(error);
    for (int64_t node = 0; node < sides->count; node++) {
        const spg_text name = spg_dictionary_text(&sides->texts, node);
        maps[(*name.start == 'R') * nodes->count +
             spg_names_find_text(nodes, (spg_text){name.start + 2, name.length - 2})] = node;
    }
    const spg_status status = spg_map_event_ends(columns, maps, maps + nodes->count, error);
    spg_free(maps);
    return status;
}

typedef bool event_test(const spg_frame *events, int64_t row, const void *argument);

static spg_status keep_events(spg_edge_columns *columns, event_test *is_kept, const void *argument,
                              spg_error *error)
{
    spg_status status;
    spg_tensor *all, *kept = NULL;
    SPG_TRY(spg_empty_vector(SPG_INT64, columns->events->rows, &all, error));
    int64_t count = 0, *rows = spg_elements(all);
    for (int64_t row = 0; row < columns->events->rows; row++)
        if (is_kept(columns->events, row, argument))
            rows[count++] = row;
    SPG_TRY_OR_CLEANUP(spg_slice(all, 0, 0, count, 1, &kept, error));
    SPG_TRY_OR_CLEANUP(spg_frame_copy(&columns->events, kept, error));
    if (columns->listed)
        status = spg_frame_copy(&columns->listed, kept, error);
cleanup:
    spg_tensor_release(all);
    spg_tensor_release(kept);
    return status;
}

static bool has_both_ends(const spg_frame *events, int64_t row, const void *positions)
{
    return ((const int64_t *)positions)[spg_event_ends(events, 0)[row]] >= 0 &&
           ((const int64_t *)positions)[spg_event_ends(events, 1)[row]] >= 0;
}

spg_status spg_restrict_events(spg_edge_columns *columns, int64_t node_count, const int64_t *kept,
                               int64_t kept_count, spg_error *error)
{
    if (!columns->events)
        return SPG_OK;
    int64_t *positions = spg_alloc(node_count, sizeof *positions);
    if (!positions)
        return spg_out_of_memory(error);
    memset(positions, -1, node_count * sizeof *positions);
    for (int64_t i = 0; i < kept_count; i++)
        positions[kept[i]] = i;
    spg_status status = keep_events(columns, has_both_ends, positions, error);
    if (status == SPG_OK)
        status = spg_map_event_ends(columns, positions, positions, error);
    spg_free(positions);
    return status;
}

typedef struct threshold {
    const double *weights;
    double least;
} threshold;

static bool is_heavy_enough(const spg_frame *events, int64_t row, const void *argument)
{
    (void)events;
    const threshold *rule = argument;
    return rule->weights[row] >= rule->least;
}

spg_status spg_attach_edge_columns(spg_edge_columns *columns, const spg_names *nodes,
                                   const spg_graph_options *rules, spg_graph *graph,
                                   spg_error *error)
{
    if (!columns->events)
        return SPG_OK;
    if (rules->duplicates != SPG_DUPLICATES_AUTO && rules->duplicates < SPG_DUPLICATES_ERROR)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "edges with times or features all count, so leave out --duplicates");
    const spg_column *weights = spg_frame_find(columns->events, SPG_ROLE_WEIGHT, (spg_text){0});
    if (weights && rules->min_weight > -INFINITY)
        SPG_TRY(keep_events(columns, is_heavy_enough,
                            &(threshold){spg_elements(weights->values), rules->min_weight}, error));
    if (rules->bipartite)
        SPG_TRY(move_to_sides(columns, nodes, graph->nodes, error));
    SPG_TRY(spg_frame_copy(&columns->events, NULL, error));
    spg_column *all = columns->events->columns;
    const spg_column sources = all[0];
    all[0] = all[rules->reverse];
    all[rules->reverse] = sources;
    for (int64_t i = 0; rules->unweighted && i < columns->events->count; i++)
        all[i].role = all[i].role == SPG_ROLE_WEIGHT ? SPG_ROLE_COPY : all[i].role;
    graph->columns = spg_edge_columns_retain(*columns);
    return SPG_OK;
}
