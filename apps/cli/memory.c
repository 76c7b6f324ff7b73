#include "memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// clang-format off
const flag_group MEMORY_FLAGS = {"Large inputs", (const flag[]){
    {"memory", TEXT, SETTING(memory), "SIZE",
     .help = "stay within 512M, 16G or the like, by working on disk"},
    {0}}};
// clang-format on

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

static spg_status apply_budget(session *self)
{
    const char *size = self->given.memory;
    if (!size)
        return SPG_OK;
    const double bytes = parse_size(size);
    if (!(bytes >= 1 && bytes < 0x1p60))
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--memory takes a size such as 512M or 16G, not \"%s\"", size);
    spg_set_memory_budget((int64_t)bytes);
    return SPG_OK;
}

static spg_bounded_options bounded_options(const settings *given)
{
    spg_bounded_options options = SPG_BOUNDED_OPTIONS_INIT;
    options.graph = &given->graph_file;
    options.nodes = given->nodes;
    options.only = given->only;
    options.names = given->names;
    options.raw_names = given->raw_names;
    return options;
}

/* With no `ops` it propagates. */
static spg_status run_in_panels(session *self, const spg_aggregation *ops, int count, bool *left)
{
    const settings *given = &self->given;
    const char *graph = given->operands[0], *output = given->output ? given->output : "-";
    if (strcmp(output, "-") == 0 && isatty(STDOUT_FILENO) && !given->only)
        output = NULL; /* a terminal is no place for what memory cannot hold */
    TRY(apply_budget(self));
    *left = true;
    if (!given->features)
        return SPG_OK;
    const spg_text_options text = side_file_options(self);
    spg_read_features_options features = given->feature_file;
    features.dtype = given->dtype;
    features.text = &text;
    spg_bounded_options options = bounded_options(given);
    options.features = &features;
    TRY(ops ? spg_aggregate_bounded(graph, given->features, output, ops, count, &options, left,
                                    &self->error)
            : spg_propagate_bounded(graph, given->features, output, &given->propagate, &options,
                                    left, &self->error));
    if (*left)
        return SPG_OK;
    enter_phase(&self->journal, READ);
    say(&self->journal, "%s and %s", graph, given->features);
    enter_phase(&self->journal, WRITE);
    return SPG_OK;
}

spg_status propagate_in_panels(session *self, bool *left)
{
    return run_in_panels(self, NULL, 0, left);
}

spg_status aggregate_in_panels(session *self, const spg_aggregation *ops, int count, bool *left)
{
    return run_in_panels(self, ops, count, left);
}

void say_what_was_written(session *self)
{
    const char *path = self->given.output;
    say_how_it_ran(self);
    if (path && strcmp(path, "-") != 0)
        say(&self->journal, "wrote %s", path);
}

spg_status convert_on_disk(session *self, bool *left)
{
    const settings *given = &self->given;
    const char *in = given->operands[0], *out = given->operands[1];
    TRY(apply_budget(self));
    *left = true;
    if (!given->memory || !has_extension(out, ".spg") || given->reorder > 1)
        return SPG_OK;
    const spg_bounded_options options = bounded_options(given);
    TRY(spg_convert_bounded(in, out, &options, left, &self->error));
    if (*left)
        return SPG_OK;
    enter_phase(&self->journal, READ);
    say(&self->journal, "%s", title_of(in));
    enter_phase(&self->journal, WRITE);
    say(&self->journal, "wrote %s", out);
    return SPG_OK;
}

spg_status explain_shortage(session *self, spg_status status)
{
    if (status != SPG_ERROR_MEMORY || !self->given.memory)
        return status;
    return fail(&self->error, status, "this does not fit in --memory %.40s; %s", self->given.memory,
                self->command == &CONVERT
                    ? "only an edge list is converted on disk, to a .spg and without --reorder"
                    : "work in panels needs --features from a .npy, and a .spg that no flag "
                      "changes, which `spargo convert` makes");
}
