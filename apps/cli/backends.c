#include "commands.h"

#include "messages.h"

typedef struct backend_settings {
    bool check;
} backend_settings;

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

static spg_status run(spg_job *job)
{
    const backend_settings *own = spg_own_options(job);
    int in_use = -1;
    bool right = true;
    spg_enter_phase(&job->log, SPG_PHASE_COMPUTE);
    puts("Back ends");
    for (spg_backend backend = SPG_BACKEND_NATIVE; spg_backend_name(backend); backend++)
        right &= report_backend(backend, own->check);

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
                 : SPG_FAIL(&job->error, SPG_ERROR_UNAVAILABLE,
                            "a back end gives wrong results; choose another with --backend");
}

// clang-format off
static const spg_option_group OPTIONS = {"Checking", (const spg_option[]){
    {"check", SPG_SWITCH, SPG_OWN(backend_settings, check), .help = "compare each with plain reference loops"},
    {0}}};

const spg_algorithm BACKENDS = {
    "backends", "list what can do the sparse products",
    "Each back end and instruction set, and METIS: usable, or why not. SPARGO_ISA in the\n"
    "environment forces an instruction set.",
    "  spargo backends\n"
    "  SPARGO_ISA=portable spargo backends --check\n",
    run, {&OPTIONS, &SPG_RUN_OPTIONS},
    .operands = ""};
// clang-format on
