#include "each_source.h"

#include <stdlib.h>
#include <string.h>

/* The rows to write are made from these. */
typedef struct ranking {
    spg_names *listed; /* as the file spells them */
    spg_tensor *sources, *nodes, *ranks;
    spg_tensor *row_sources; /* each source once for each of its rows */
    spg_table *by_node, *by_row, *table;
} ranking;

spg_status check_each_source(session *self)
{
    const settings *given = &self->given;
    const each_source_settings *each = &given->each_source;
    const spg_pagerank_options usual = SPG_PAGERANK_OPTIONS_INIT;
    const char *fault = NULL;
    if (!each->path)
        fault = each->approximate >= 0 ? "--approximate goes with --each-source FILE" : NULL;
    else if (given->personalize || given->sources.count > 0)
        fault = "--each-source sets the restart vectors; leave out --source and --personalize";
    else if (given->pagerank.iterations >= 0)
        fault = "--iterations does not go with --each-source; see --tol and --approximate";
    else if (given->top == 0)
        fault = "--each-source needs --top K, the number of nodes to list for each source";
    else if (each->approximate == 0)
        fault = "--approximate must be above 0; leave it out for exact ranks";
    else if (each->approximate > 0 && (given->pagerank.tolerance != usual.tolerance ||
                                       given->pagerank.max_iterations != usual.max_iterations))
        fault =
            "--approximate takes the place of --tol and --max-iterations; give one or the other";
    else if (given->output &&
             (has_extension(given->output, ".npy") || has_extension(given->output, ".npz") ||
              has_extension(given->output, ".mtx")))
        fault = "--each-source has two names in each row, so -o takes .tsv, .csv or .json";
    return fault ? fail(&self->error, SPG_ERROR_ARGUMENT, "%s", fault) : SPG_OK;
}

/* Keeps the first of each node in `positions`, and returns how many that is; or -1. */
static int64_t drop_repeats(int64_t *positions, int64_t count, int64_t nodes)
{
    bool *seen = calloc(nodes, sizeof *seen);
    if (!seen)
        return -1;
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++)
        if (!seen[positions[i]]) {
            seen[positions[i]] = true;
            positions[kept++] = positions[i];
        }
    free(seen);
    return kept;
}

static spg_status locate_sources(session *self, ranking *made, int64_t *positions)
{
    const char *path = self->given.each_source.path;
    const char *title = strcmp(path, "-") == 0 ? "standard input" : path;
    const int64_t count = spg_names_count(made->listed);
    for (int64_t i = 0; i < count; i++) {
        spg_name_buffer buffer;
        const char *name = spg_names_at(made->listed, i, &buffer);
        if ((positions[i] = find_node(self, name)) < 0)
            return fail(&self->error, SPG_ERROR_INPUT,
                        "%s: the graph has no node \"%.80s\" (source %lld); list one node on each "
                        "line, and mind that names are case-sensitive",
                        title, name, (long long)i + 1);
    }
    const int64_t kept = drop_repeats(positions, count, spg_graph_node_count(self->graph));
    if (kept < 0)
        return out_of_memory(&self->error);
    if (kept < count)
        say(&self->journal, "%s: %s (%s left out)", title, counted(kept, "source").text,
            counted(count - kept, "repeat").text);
    else
        say(&self->journal, "%s: %s", title, counted(kept, "source").text);
    return spg_tensor_copy_from(positions, SPG_INT64, 1, &kept, &made->sources, &self->error);
}

static spg_status read_sources(session *self, ranking *made)
{
    TRY(read_listed_names(self, self->given.each_source.path, false, &made->listed));
    int64_t *positions = calloc(spg_names_count(made->listed) + 1, sizeof *positions);
    const spg_status status =
        positions ? locate_sources(self, made, positions) : out_of_memory(&self->error);
    free(positions);
    return status;
}

/* A row for each source and rank, whose first value is the position of the node. */
static spg_status lay_out_rows(session *self, ranking *made)
{
    const int64_t top = spg_tensor_shape(made->nodes)[1], rows = spg_tensor_numel(made->nodes);
    TRY(spg_empty(SPG_FLOAT64, 2, (int64_t[]){rows, 2}, &self->values, &self->error));
    TRY(spg_empty(SPG_INT64, 1, &rows, &made->row_sources, &self->error));
    const int64_t *sources = spg_tensor_data(made->sources), *nodes = spg_tensor_data(made->nodes);
    const double *ranks = spg_tensor_data(made->ranks);
    double *cells = spg_tensor_mutable_data(self->values);
    int64_t *row_sources = spg_tensor_mutable_data(made->row_sources);
    for (int64_t row = 0; row < rows; row++) {
        row_sources[row] = sources[row / top];
        cells[2 * row] = (double)nodes[row];
        cells[2 * row + 1] = ranks[row];
    }
    return SPG_OK;
}

/* Selecting from a table of all nodes, with no columns, gives the name of each row's source. */
static spg_status name_rows(session *self, const spg_names *names, ranking *made)
{
    spg_tensor *nothing;
    TRY(spg_empty(SPG_FLOAT64, 2, (int64_t[]){spg_names_count(names), 0}, &nothing, &self->error));
    const spg_status status = spg_table_create(nothing, names, NULL, &made->by_node, &self->error);
    spg_tensor_release(nothing);
    TRY(status);
    return spg_table_select(made->by_node, made->row_sources, &made->by_row, &self->error);
}

static spg_status send_ranking(session *self, ranking *made)
{
    const spg_names *names = self->shown ? self->shown : spg_graph_nodes(self->graph);
    spg_table *numbered = NULL, *named = NULL;
    enter_phase(&self->journal, WRITE);
    TRY(lay_out_rows(self, made));
    TRY(name_rows(self, names, made));
    TRY(spg_names_create((const char *[]){"node", "pagerank"}, 2, &self->columns, &self->error));
    TRY(spg_table_create(self->values, spg_table_rows(made->by_row), self->columns, &numbered,
                         &self->error));
    spg_status status = spg_table_with_categories(numbered, names, &named, &self->error);
    if (status == SPG_OK)
        status = spg_table_with_key(named, "source", &made->table, &self->error);
    spg_table_release(numbered);
    spg_table_release(named);
    TRY(status);
    /* A terminal gets every row where --top is given, which suits one source but not thousands. */
    if (spg_tensor_numel(made->sources) > 1)
        self->given.top = 0;
    return send_table(self, made->table, self->given.output);
}

static void say_outcome(session *self, const spg_convergence *convergence)
{
    if (self->given.each_source.approximate > 0)
        say(&self->journal, "PageRank by local push, natively, each L1 error at most %.1e; %s",
            convergence->error_bound, counted(spg_get_num_threads(), "thread").text);
    else {
        say(&self->journal, "PageRank in %s, each L1 error at most %.1e",
            counted(convergence->iterations, "iteration").text, convergence->error_bound);
        say_how_it_ran(self);
    }
}

static spg_status rank_and_send(session *self, ranking *made)
{
    const settings *given = &self->given;
    spg_personalized_options options = SPG_PERSONALIZED_OPTIONS_INIT;
    options.damping = given->pagerank.damping;
    options.tolerance = given->pagerank.tolerance;
    options.max_iterations = given->pagerank.max_iterations;
    options.approximate = fmax(0, given->each_source.approximate);
    options.among = self->only;
    spg_convergence convergence;
    spg_error shortfall;
    TRY(read_sources(self, made));
    enter_phase(&self->journal, COMPUTE);
    const spg_status outcome =
        spg_personalized_pagerank(self->graph, made->sources, given->top, &options, &made->nodes,
                                  &made->ranks, &convergence, &shortfall);
    if (outcome == SPG_OK || outcome == SPG_ERROR_NOT_CONVERGED) {
        say_outcome(self, &convergence);
        TRY(send_ranking(self, made));
    }
    if (outcome != SPG_OK)
        self->error = shortfall;
    return outcome;
}

spg_status rank_each_source(session *self)
{
    ranking made = {0};
    const spg_status status = rank_and_send(self, &made);
    spg_names_release(made.listed);
    spg_tensor_release(made.sources);
    spg_tensor_release(made.nodes);
    spg_tensor_release(made.ranks);
    spg_tensor_release(made.row_sources);
    spg_table_release(made.by_node);
    spg_table_release(made.by_row);
    spg_table_release(made.table);
    return status;
}
