#include "flags.h"

#include <getopt.h>
#include <stdio.h>

enum {
    FIRST_CODE = 256, /* getopt_long's, past all letters */
    HELP_COLUMN = 30
};

static const char *operands_of(const spg_algorithm *chosen)
{
    return chosen->operands ? chosen->operands : "GRAPH";
}

static spg_status take_operands(const spg_algorithm *chosen, int count, char **operands,
                                spg_settings *given, spg_error *error)
{
    const int expected = *operands_of(chosen) ? 1 + (strchr(operands_of(chosen), ' ') != NULL) : 0;
    if (count < expected)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s needs %s", chosen->name,
                        operands_of(chosen));
    if (count > expected)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "\"%s\" is one argument too many for %s; a glob of parts goes in quotes",
                        operands[expected], chosen->name);
    for (int i = 0; i < count; i++)
        given->operands[i] = operands[i];
    return SPG_OK;
}

/* getopt_long accepts any unique prefix of a flag. A script that relied on one would break when a
 * later release added a flag, so only whole names are taken. */
static bool is_whole_name(const char *argument, const spg_option *which)
{
    return argument[1] != '-' || strcspn(argument + 2, "=") == strlen(which->name);
}

spg_status parse_arguments(const spg_algorithm *chosen, int argc, char **argv, spg_settings *given,
                           bool *wants_help, spg_error *error)
{
    const spg_option *flags[SPG_MOST_OPTIONS];
    struct option options[SPG_MOST_OPTIONS + 2] = {{0}};
    const int count = spg_list_options(chosen, flags);
    for (int i = 0; i < count; i++) {
        const int code = strcmp(flags[i]->name, "output") == 0 ? 'o' : FIRST_CODE + i;
        options[i] = (struct option){flags[i]->name,
                                     flags[i]->value ? required_argument : no_argument, NULL, code};
    }
    options[count] = (struct option){"help", no_argument, NULL, 'h'};

    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":ho:", options, NULL)) != -1;) {
        if ((*wants_help = code == 'h'))
            return SPG_OK;
        int index = 0;
        while (index < count && options[index].val != code)
            index++;
        const char *argument = argv[optind - 1 - (optarg && optarg == argv[optind - 1])];
        if (code == ':')
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s needs a value", argument);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s has no flag -%c", chosen->name, optopt);
        if (index == count || !is_whole_name(argument, flags[index]))
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s has no flag %s", chosen->name, argument);
        SPG_TRY(spg_set_option(flags[index], optarg ? optarg : "", given, error));
    }
    return take_operands(chosen, argc - optind, argv + optind, given, error);
}

/* Whether a command's own flag of the same name stands in for this one. */
static bool is_shadowed(const spg_algorithm *chosen, const spg_option *shared)
{
    const spg_option *flags[SPG_MOST_OPTIONS];
    const int count = spg_list_options(chosen, flags);
    for (int i = 0; i < count && flags[i] != shared; i++)
        if (strcmp(flags[i]->name, shared->name) == 0)
            return true;
    return false;
}

static void print_option(const spg_algorithm *chosen, const spg_option *option,
                         const spg_settings *given)
{
    int width = printf("  %s--%s%s%s", strcmp(option->name, "output") == 0 ? "-o, " : "",
                       option->name, option->value ? " " : "", option->value ? option->value : "");
    if (width > HELP_COLUMN - 2)
        width = printf("\n") - 1;
    const spg_option_text usual = spg_format_option(option, given);
    const char *remark = spg_is_among(chosen->required, option->name) ? "required" : usual.text;
    printf(*remark ? "%*s%s (%s)\n" : "%*s%s%s\n", HELP_COLUMN - width, "", option->help, remark);
}

void print_help(const char *program, const spg_algorithm *chosen, const spg_settings *given)
{
    const spg_option_group *groups[SPG_MOST_GROUPS];
    printf("Usage: %s %s%s%s [FLAGS]\n\n%s\n", program, chosen->name,
           *operands_of(chosen) ? " " : "", operands_of(chosen), chosen->details);
    for (int group = 0, count = spg_list_groups(chosen, groups); group < count; group++) {
        printf("\n%s:\n", groups[group]->title);
        for (const spg_option *each = groups[group]->options; each->name; each++)
            if (!is_shadowed(chosen, each))
                print_option(chosen, each, given);
    }
    printf("\nExamples:\n%s", chosen->examples);
}
