#include "io/formats/reverses.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

/* One run's flags, and the reverses of its undirected edges. */
typedef struct reversal {
    const bool *undirected;
    spg_entry_run reversed;
} reversal;

static spg_status reverse_run(spg_edge_list *edges, spg_entry_run run, reversal *own,
                              spg_error *error)
{
    spg_entry_run reversed;
    int64_t marked = 0;
    for (int64_t i = 0; i < run.count; i++)
        marked += own->undirected[i];
    SPG_TRY(spg_edge_list_new_run(edges, marked, run.wide, edges->weighted ? sizeof(double) : 0,
                                  &reversed, error));
    reversed.count = 0;
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t source = spg_index_at(run.rows, run.wide, i),
                      target = spg_index_at(run.columns, run.wide, i);
        if (!own->undirected[i] || source == target)
            continue;
        if (edges->weighted)
            ((double *)reversed.values)[reversed.count] = ((const double *)run.values)[i];
        spg_set_index(reversed.rows, run.wide, reversed.count, target);
        spg_set_index(reversed.columns, run.wide, reversed.count++, source);
    }
    own->reversed = reversed;
    return SPG_OK;
}

static spg_status reverse_window(spg_edge_list *edges, spg_window window, reversal *reversals,
                                 spg_error *error)
{
    spg_status status = SPG_OK;
#pragma omp parallel for num_threads(spg_threads_for(window.count)) schedule(dynamic)
    for (int64_t i = 0; i < window.run_count; i++) {
        spg_error failure;
        if (reverse_run(edges, window.runs[i], &reversals[i], &failure) != SPG_OK) {
#pragma omp critical(spg_reverses)
            status = spg_pass_on(&failure, error);
        }
    }
    return status;
}

spg_status spg_add_reverses(spg_edge_list *edges, const bool *undirected, spg_error *error)
{
    spg_status status = SPG_OK;
    const int64_t listed_runs = edges->run_count;
    reversal *reversals = spg_alloc_zeroed(listed_runs, sizeof *reversals);
    if (!reversals)
        return spg_out_of_memory(error);
    for (int64_t i = 0; i < listed_runs; undirected += edges->runs[i++].count)
        reversals[i].undirected = undirected;
    for (spg_window window = {0}; spg_next_window(edges, &window);)
        SPG_TRY_OR_CLEANUP(
            reverse_window(edges, window, reversals + window.end - window.run_count, error));
    for (int64_t i = 0; i < listed_runs; i++)
        SPG_TRY_OR_CLEANUP(spg_edge_list_add_run(edges, reversals[i].reversed, error));
cleanup:
    spg_free(reversals);
    return status;
}
