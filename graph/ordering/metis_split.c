/* METIS's k-way method is quick, but needs parts of many light nodes. Any other graph is split by
 * recursive bisection, in which each half gets parts in proportion to its load, and no more than it
 * has nodes. */
#include "graph/ordering/metis_split.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/ordering/metis_calls.h"

/* METIS aims at 1.03, and misses by far on some graphs of stars or of many pieces. */
static const double WORST_IMBALANCE = 1.05;
static const double HALVING_TOLERANCE = 0.02;

typedef struct halving {
    uint64_t seed;
    int32_t parts;
} halving;

/* Parts `first` to `first` + `count` - 1. */
typedef struct part_range {
    int32_t first, count;
} part_range;

static bool touches_other_side(const spg_metis_graph *metis_graph, const int32_t *side_of,
                               int32_t node)
{
    for (int32_t entry = metis_graph->offsets[node]; entry < metis_graph->offsets[node + 1];
         entry++)
        if (side_of[metis_graph->neighbours[entry]] != side_of[node])
            return true;
    return false;
}

/* METIS gives up on balance around a hub. This then moves nodes from the heavier side, first those
 * on the cut. */
static void even_out(const spg_metis_graph *metis_graph, double share, int32_t *side_of)
{
    const double due =
        share * (double)spg_summarize_loads(metis_graph->loads, metis_graph->nodes).total;
    double excess = -due;
    for (int32_t node = 0; node < metis_graph->nodes; node++)
        excess += side_of[node] == 0 ? metis_graph->loads[node] : 0;
    const int32_t heavy_side = excess < 0;
    excess = fabs(excess);
    for (int pass = 0; pass < 2 && excess > HALVING_TOLERANCE * due; pass++) {
        for (int32_t node = 0; node < metis_graph->nodes; node++) {
            const int32_t load = metis_graph->loads[node];
            if (side_of[node] != heavy_side || load == 0 || load > excess ||
                (pass == 0 && !touches_other_side(metis_graph, side_of, node)))
                continue;
            side_of[node] = !heavy_side;
            excess -= load;
        }
    }
}

/* Makes sure that both sides have a node, and returns how many of `parts` go to the first side. */
static int32_t apportion(const spg_metis_graph *metis_graph, int32_t parts, int32_t *side_of)
{
    int64_t nodes[2] = {0}, loads[2] = {0}, heaviest = 0;
    for (int32_t node = 0; node < metis_graph->nodes; node++) {
        nodes[side_of[node]]++;
        loads[side_of[node]] += metis_graph->loads[node];
        heaviest = metis_graph->loads[node] > metis_graph->loads[heaviest] ? node : heaviest;
    }
    if (nodes[0] == 0 || nodes[1] == 0) {
        side_of[heaviest] = !side_of[heaviest];
        return apportion(metis_graph, parts, side_of);
    }
    const int64_t deserved = llround((double)(parts * loads[0]) / (double)(loads[0] + loads[1]));
    return (int32_t)spg_max_i64(spg_min_i64(deserved, spg_min_i64(nodes[0], parts - 1)),
                                spg_max_i64(parts - nodes[1], 1));
}

static spg_status halve(const halving *job, const spg_metis_graph *metis_graph, part_range range,
                        int32_t *part_of, spg_error *error);

static spg_status halve_side(const halving *job, const spg_metis_graph *metis_graph,
                             const int32_t *side_of, int32_t side, part_range range,
                             int32_t *part_of, spg_error *error)
{
    spg_status status;
    spg_metis_graph half = {0};
    int32_t *part_in_half = NULL;
    SPG_TRY_OR_CLEANUP(spg_metis_subgraph(metis_graph, side_of, side, &half, error));
    part_in_half = spg_alloc(half.nodes, sizeof *part_in_half);
    SPG_TRY_OR_CLEANUP(part_in_half ? halve(job, &half, range, part_in_half, error)
                                    : spg_out_of_memory(error));
    for (int32_t node = 0, taken = 0; node < metis_graph->nodes; node++)
        if (side_of[node] == side)
            part_of[node] = part_in_half[taken++];
cleanup:
    spg_free(part_in_half);
    spg_metis_graph_clear(&half);
    return status;
}

static spg_status halve(const halving *job, const spg_metis_graph *metis_graph, part_range range,
                        int32_t *part_of, spg_error *error)
{
    if (range.count <= 1 || range.count == metis_graph->nodes ||
        spg_summarize_loads(metis_graph->loads, metis_graph->nodes).total == 0) {
        for (int32_t node = 0; node < metis_graph->nodes; node++)
            part_of[node] = range.first + node % range.count;
        return SPG_OK;
    }
    spg_status status;
    const int32_t half = range.count / 2;
    const double share = (double)half / range.count;
    int32_t *side_of = spg_alloc(metis_graph->nodes, sizeof *side_of);
    if (!side_of)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(spg_progress("partitioning", (double)range.first / job->parts, error));
    SPG_TRY_OR_CLEANUP(spg_metis_bisect(metis_graph, share, job->seed, side_of, error));
    even_out(metis_graph, share, side_of);
    const part_range low = {range.first, apportion(metis_graph, range.count, side_of)},
                     high = {range.first + low.count, range.count - low.count};
    SPG_TRY_OR_CLEANUP(halve_side(job, metis_graph, side_of, 0, low, part_of, error));
    status = halve_side(job, metis_graph, side_of, 1, high, part_of, error);
cleanup:
    spg_free(side_of);
    return status;
}

typedef struct evenness {
    double imbalance;
    bool all_filled;
} evenness;

static spg_status weigh_parts(const spg_metis_graph *metis_graph, int64_t parts,
                              const int32_t *part_of, evenness *result, spg_error *error)
{
    const int64_t used = spg_min_i64(parts, metis_graph->nodes);
    int32_t *loads = spg_alloc_zeroed(used, sizeof *loads);
    if (!loads)
        return spg_out_of_memory(error);
    for (int32_t node = 0; node < metis_graph->nodes; node++)
        loads[part_of[node]] += metis_graph->loads[node];
    const spg_load_summary facts = spg_summarize_loads(loads, used);
    *result = (evenness){
        facts.total > 0 ? (double)facts.heaviest * (double)parts / (double)facts.total : 1, true};
    for (int64_t part = 0; part < used; part++)
        result->all_filled &= loads[part] > 0;
    spg_free(loads);
    return SPG_OK;
}

spg_status spg_split(const spg_metis_graph *metis_graph, int64_t parts, uint64_t seed,
                     int32_t *part_of, spg_error *error)
{
    const halving job = {seed, (int32_t)spg_min_i64(parts, metis_graph->nodes)};
    const spg_load_summary loads = spg_summarize_loads(metis_graph->loads, metis_graph->nodes);
    if (job.parts > 1 && loads.heaviest * SPG_FINE_GRAIN <= loads.total / job.parts) {
        evenness found;
        SPG_TRY(spg_progress("partitioning", -1, error));
        SPG_TRY(spg_metis_split(metis_graph, job.parts, seed, part_of, error));
        SPG_TRY(weigh_parts(metis_graph, parts, part_of, &found, error));
        if (found.all_filled && found.imbalance <= WORST_IMBALANCE)
            return SPG_OK;
    }
    return halve(&job, metis_graph, (part_range){0, job.parts}, part_of, error);
}

spg_status spg_measure_split(const spg_metis_graph *metis_graph, int64_t parts,
                             const int32_t *part_of, spg_partition_quality *quality,
                             spg_error *error)
{
    evenness found;
    SPG_TRY(weigh_parts(metis_graph, parts, part_of, &found, error));
    int64_t ends = 0;
#pragma omp parallel for num_threads(spg_threads_for(metis_graph->offsets[metis_graph->nodes])) reduction(+ : ends)
    for (int32_t node = 0; node < metis_graph->nodes; node++)
        for (int32_t entry = metis_graph->offsets[node]; entry < metis_graph->offsets[node + 1];
             entry++)
            ends += part_of[metis_graph->neighbours[entry]] != part_of[node];
    *quality = (spg_partition_quality){ends / 2, found.imbalance};
    return SPG_OK;
}
