#include "session.h"

#include <limits.h>

static void print_state(const char *name, const char *state, const spg_error *reason)
{
    printf("  %-11s %s%s", name, state, reason ? ": " : "");
    if (reason)
        print_safely(stdout, reason->message, INT_MAX);
    putchar('\n');
}

/* Returns whether it is free of wrong results. */
static bool report_backend(spg_backend backend, bool check)
{
    spg_error reason;
    const bool usable = spg_backend_probe(backend, &reason) == SPG_OK;
    const bool wrong = usable && check && spg_backend_check(backend, &reason) != SPG_OK;
    const char *state = !usable ? "not usable"
                        : wrong ? "FAILED the check"
                        : check ? "usable, and passed the check"
                                : "usable";
    print_state(spg_backend_name(backend), state, !usable || wrong ? &reason : NULL);
    return !wrong;
}

static void report_metis(void)
{
    spg_error reason;
    const bool usable = spg_partition_probe(&reason) == SPG_OK;
    puts("Partitioning");
    print_state("metis", usable ? "usable" : "not usable", usable ? NULL : &reason);
}

static spg_status run(session *self)
{
    int in_use = -1;
    bool right = true;
    enter_phase(&self->journal, COMPUTE);
    puts("Back ends");
    for (spg_backend backend = SPG_BACKEND_NATIVE; spg_backend_name(backend); backend++)
        right &= report_backend(backend, self->given.check);

    puts("Instruction sets of the native back end");
    const bool any_in_use = spg_get_instruction_set(&in_use, NULL) == SPG_OK;
    for (int index = 0; spg_instruction_set_name(index); index++) {
        spg_error reason;
        if (spg_instruction_set_probe(index, &reason) == SPG_OK)
            print_state(spg_instruction_set_name(index),
                        any_in_use && index == in_use ? "in use" : "usable", NULL);
        else
            print_state(spg_instruction_set_name(index), "not usable", &reason);
    }
    report_metis();
    fflush(stdout);
    return right ? SPG_OK
                 : fail(&self->error, SPG_ERROR_UNAVAILABLE,
                        "a back end gives wrong results; choose another with --backend");
}

// clang-format off
static const flag_group FLAGS = {"Checking", (const flag[]){
    {"check", SWITCH, SETTING(check), .help = "compare each with plain reference loops"},
    {0}}};

const command BACKENDS = {
    "backends", "", "list what can do the sparse products",
    "Each back end and instruction set, and METIS: usable, or why not. SPARGO_ISA in the\n"
    "environment forces an instruction set.",
    "  spargo backends\n"
    "  SPARGO_ISA=portable spargo backends --check\n",
    {&FLAGS, &RUN_FLAGS}, run};
// clang-format on
