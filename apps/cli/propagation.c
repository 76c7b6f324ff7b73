/* What `propagate` and `classify` share. */
#include "session.h"

const char *norm_word(spg_normalization norm)
{
    static const char *const NORMS[] = {"sym", "mean", "walk", "no"};
    return NORMS[norm];
}

void describe_propagation(session *self)
{
    static const char *const METHODS[] = {"sgc", "sign", "appnp", "ssgc", "heat"};
    static const char *const LOOPS[] = {"", "missing", "all", "no"};
    const spg_propagate_options *options = &self->given.propagate;
    const spg_loops by_default =
        options->method == SPG_METHOD_SIGN ? SPG_LOOPS_NONE : SPG_LOOPS_MISSING;
    phrase extent = counted(options->hops, "hop");
    if (options->method == SPG_METHOD_HEAT)
        snprintf(extent.text, sizeof extent.text, "time %g", options->time);
    say(&self->journal, "%s of %s, %s norm, %s loops added", extent.text, METHODS[options->method],
        norm_word(options->norm),
        LOOPS[options->add_loops == SPG_LOOPS_AUTO ? by_default : options->add_loops]);
}

// clang-format off
const flag_group PROPAGATION_FLAGS = {"Propagation", (const flag[]){
    {"method", CHOICE, SETTING(propagate.method), "sgc|sign|appnp|ssgc|heat",
     .help = "see `spargo propagate --help` (sgc)"},
    {"hops", INTEGER, SETTING(propagate.hops), "K", "how many steps (2)", 0, 1e6},
    {"restart", REAL, SETTING(propagate.restart), "A", "the share of X in appnp and ssgc (0.1)", 0, 1},
    {"time", REAL, SETTING(propagate.time), "T", "how long heat spreads (5)", 0, 1e9},
    {"norm", CHOICE, SETTING(propagate.norm), "sym|mean|walk|none",
     .help = "by both ends', the target's or the source's degree"},
    {"add-loops", CHOICE, SETTING(propagate.add_loops), "missing|all|none",
     "self-loops of weight 1 (missing; none for sign)", .lowest = SPG_LOOPS_MISSING},
    {"row-normalize", SWITCH, SETTING(propagate.row_normalize),
     .help = "first divide each row of X by its sum"},
    {0}}};
// clang-format on
