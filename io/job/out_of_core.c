/* --memory, and work that does not fit in it. */
#include "io/job/job.h"

#include "io/formats/graph_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* K and KiB are 1024, and KB is 1000. Anything else gives 0. */
static double parse_size(const char *text)
{
    static const char UNITS[] = "KMGT";
    char *rest;
    const double number = strtod(text, &rest);
    rest += *rest == ' ';
    const char *unit = *rest ? strchr(UNITS, toupper((unsigned char)*rest)) : NULL;
    const char *suffix = unit ? rest + 1 : rest;
    const bool decimal = strcasecmp(suffix, "B") == 0;
    if (*suffix && !decimal && !(unit && strcasecmp(suffix, "iB") == 0))
        return 0;
    return number * pow(decimal ? 1000 : 1024, unit ? (double)(unit - UNITS) + 1 : 0);
}

spg_status spg_apply_budget(spg_job *job)
{
    const char *size = job->given.memory;
    if (!size)
        return SPG_OK;
    const double bytes = parse_size(size);
    if (!(bytes >= 1 && bytes < 0x1p60))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--memory takes a size such as 512M or 16G, not \"%s\"", size);
    spg_set_memory_budget((int64_t)bytes);
    return SPG_OK;
}

static spg_bounded_options bounded_options(const spg_settings *given)
{
    spg_bounded_options options = SPG_BOUNDED_OPTIONS_INIT;
    options.graph = &given->graph_file;
    options.nodes = given->nodes;
    options.only = given->only;
    options.names = given->names;
    options.raw_names = given->raw_names;
    return options;
}

spg_status spg_run_in_panels(spg_job *job, const spg_aggregation *ops, int count, bool *left)
{
    const spg_settings *given = &job->given;
    const char *graph = given->operands[0], *output = given->output ? given->output : "-";
    if (spg_is_for_a_terminal(job, output) && !given->only)
        output = NULL; /* a terminal is no place for what memory cannot hold */
    SPG_TRY(spg_apply_budget(job));
    if (!given->features || given->largest_component)
        return SPG_OK;
    const spg_text_options text = spg_options_for(job, NULL);
    spg_read_features_options features = given->feature_file;
    features.text = &text;
    spg_bounded_options options = bounded_options(given);
    options.features = &features;
    /* Python returns no result from a job with a budget, so that always works in panels. */
    *left = false;
    bool *may_leave = job->is_command ? left : NULL;
    SPG_TRY(ops ? spg_aggregate_bounded(graph, given->features, output, ops, count, &options,
                                        may_leave, &job->error)
                : spg_propagate_bounded(graph, given->features, output, &given->propagate, &options,
                                        may_leave, &job->error));
    if (*left)
        return SPG_OK;
    spg_enter_phase(&job->log, SPG_PHASE_READ);
    spg_report(&job->log, "%s and %s", graph, given->features);
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    spg_report_backend(&job->log);
    if (given->output && strcmp(given->output, "-") != 0)
        spg_report(&job->log, "wrote %s", given->output);
    return SPG_OK;
}

spg_status spg_convert_on_disk(spg_job *job, bool *left)
{
    const spg_settings *given = &job->given;
    const char *in = given->operands[0], *out = given->operands[1];
    SPG_TRY(spg_apply_budget(job));
    if (!given->memory || spg_format_of_path(out) != SPG_FORMAT_SPG || !left ||
        given->largest_component || spg_wants_edge_columns(&given->graph_file))
        return SPG_OK;
    const spg_bounded_options options = bounded_options(given);
    SPG_TRY(spg_convert_bounded(in, out, &options, left, &job->error));
    if (*left)
        return SPG_OK;
    spg_enter_phase(&job->log, SPG_PHASE_READ);
    spg_report(&job->log, "%s", spg_title_of(in));
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    spg_report(&job->log, "wrote %s", out);
    return SPG_OK;
}

spg_status spg_explain_shortage(spg_job *job, spg_status status, const char *remedy)
{
    if (status != SPG_ERROR_MEMORY || !job->given.memory)
        return status;
    return SPG_FAIL(&job->error, status, "this does not fit in --memory %.40s; %s",
                    job->given.memory, remedy);
}
