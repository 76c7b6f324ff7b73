/* Partitioning a graph. */
#include "core/context.h"
#include "core/error.h"
#include "graph/ordering/metis_split.h"

static spg_status read_options(const spg_partition_options *given, int64_t parts,
                               spg_partition_options *options, spg_error *error)
{
    *options = (spg_partition_options)SPG_PARTITION_OPTIONS_INIT;
    SPG_TRY(spg_read_options(given, options, sizeof *options, error));
    if (parts < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "parts must be at least 1, not %" PRId64, parts);
    if ((unsigned)options->balance > SPG_BALANCE_EDGES)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is nothing to balance",
                        (int)options->balance);
    if ((unsigned)options->minimize > SPG_MINIMIZE_WEIGHT)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is nothing to minimize",
                        (int)options->minimize);
    return SPG_OK;
}

static void note_choices(const spg_graph *graph, int64_t parts, spg_minimize minimize)
{
    if (!graph->undirected)
        spg_note("directions ignored");
    if (spg_graph_is_weighted(graph) && minimize == SPG_MINIMIZE_EDGES)
        spg_note("weights ignored without --minimize weight");
    if (parts > spg_graph_node_count(graph))
        spg_note("more parts than nodes, so some stay empty");
}

spg_status spg_partition(const spg_graph *graph, int64_t parts,
                         const spg_partition_options *options, spg_tensor **result,
                         spg_partition_quality *quality, spg_error *error)
{
    spg_status status;
    spg_partition_options rules;
    spg_partition_quality found;
    spg_metis_graph metis_graph = {0};
    spg_tensor *part_of = NULL;
    SPG_TRY(read_options(options, parts, &rules, error));
    SPG_TRY_OR_CLEANUP(spg_metis_graph_of(graph, &rules, &metis_graph, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT32, metis_graph.nodes, &part_of, error));
    SPG_TRY_OR_CLEANUP(spg_split(&metis_graph, parts, rules.seed, spg_elements(part_of), error));
    SPG_TRY_OR_CLEANUP(
        spg_measure_split(&metis_graph, parts, spg_elements(part_of), &found, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(part_of, SPG_INT64, result, error));
    note_choices(graph, parts, rules.minimize);
    if (quality)
        *quality = found;
cleanup:
    spg_metis_graph_clear(&metis_graph);
    spg_tensor_release(part_of);
    return status;
}
