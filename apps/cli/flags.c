#include "flags.h"

#include "messages.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FLAGS = 96,
    FIRST_CODE = 256, /* getopt_long's, past all letters */
    HELP_COLUMN = 30
};

static int list_flags(const command *chosen, const flag *flags[MOST_FLAGS])
{
    int count = 0;
    for (const flag_group *const *group = chosen->groups; *group; group++)
        for (const flag *each = (*group)->flags; each->name; each++)
            flags[count++] = each;
    return count;
}

int find_choice(const char *choices, const char *word, size_t length)
{
    for (int position = 0; *choices; position++) {
        const size_t own_length = strcspn(choices, "|");
        if (own_length == length && strncmp(choices, word, length) == 0)
            return position;
        choices += own_length + (choices[own_length] == '|');
    }
    return -1;
}

static spg_status parse_number(const flag *which, const char *text, void *setting, spg_error *error)
{
    char *end;
    errno = 0;
    const double real = strtod(text, &end);
    const bool in_range = end != text && !*end && real >= which->lowest && real <= which->highest;
    if (which->kind == REAL && in_range) {
        *(double *)setting = real;
        return SPG_OK;
    }
    const long long integer = strtoll(text, &end, 10);
    if (which->kind == INTEGER && in_range && real == floor(real)) {
        *(int64_t *)setting = *end || errno ? (int64_t)real : integer; /* 1e6 is welcome too */
        return SPG_OK;
    }
    const char *kind = which->kind == REAL ? "a number" : "a whole number";
    if (which->highest < 1e18)
        return fail(error, SPG_ERROR_ARGUMENT, "--%s takes %s from %.10g to %.10g, not \"%s\"",
                    which->name, kind, which->lowest, which->highest, text);
    if (which->lowest > -1e18)
        return fail(error, SPG_ERROR_ARGUMENT, "--%s takes %s from %.10g up, not \"%s\"",
                    which->name, kind, which->lowest, text);
    return fail(error, SPG_ERROR_ARGUMENT, "--%s takes %s, not \"%s\"", which->name, kind, text);
}

static spg_status add_word(word_list *list, const char *word, spg_error *error)
{
    const char **words = realloc(list->words, (list->count + 1) * sizeof *words);
    if (!words)
        return out_of_memory(error);
    words[list->count++] = word;
    list->words = words;
    return SPG_OK;
}

static spg_status apply(const flag *which, const char *text, settings *given, spg_error *error)
{
    void *setting = (char *)given + which->offset;
    int position = 0;
    switch (which->kind) {
    case SWITCH:
        *(bool *)setting = true;
        return SPG_OK;
    case TEXT:
    case INPUT:
        *(const char **)setting = text;
        return SPG_OK;
    case WORDS:
        return add_word(setting, text, error);
    case INTEGER:
    case REAL:
        return parse_number(which, text, setting, error);
    case CHOICE:
        position = which->value ? find_choice(which->value, text, strlen(text)) : -1;
        break;
    case CONSTANT:
        break;
    }
    if (position < 0)
        return fail(error, SPG_ERROR_ARGUMENT, "--%s takes one of %s, not \"%s\"", which->name,
                    which->value, text);
    memcpy(setting, &(int){(int)which->lowest + position}, sizeof(int));
    return SPG_OK;
}

static spg_status take_operands(const command *chosen, int count, char **operands, settings *given,
                                spg_error *error)
{
    const int expected = *chosen->operands ? 1 + (strchr(chosen->operands, ' ') != NULL) : 0;
    if (count < expected)
        return fail(error, SPG_ERROR_ARGUMENT, "%s needs %s", chosen->name, chosen->operands);
    if (count > expected)
        return fail(error, SPG_ERROR_ARGUMENT, "\"%s\" is one argument too many for %s",
                    operands[expected], chosen->name);
    for (int i = 0; i < count; i++)
        given->operands[i] = operands[i];
    return SPG_OK;
}

/* getopt_long accepts any unique prefix of a flag. A script that relied on one would break when a
 * later release added a flag, so only whole names are taken. */
static bool is_spelt_out(const char *argument, const flag *which)
{
    return argument[1] != '-' || strcspn(argument + 2, "=") == strlen(which->name);
}

spg_status parse_arguments(const command *chosen, int argc, char **argv, settings *given,
                           bool *wants_help, spg_error *error)
{
    const flag *flags[MOST_FLAGS];
    struct option options[MOST_FLAGS + 2] = {{0}};
    const int count = list_flags(chosen, flags);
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
            return fail(error, SPG_ERROR_ARGUMENT, "%s needs a value", argument);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return fail(error, SPG_ERROR_ARGUMENT, "%s has no flag -%c", chosen->name, optopt);
        if (index == count || !is_spelt_out(argument, flags[index]))
            return fail(error, SPG_ERROR_ARGUMENT, "%s has no flag %s", chosen->name, argument);
        TRY(apply(flags[index], optarg ? optarg : "", given, error));
    }
    return take_operands(chosen, argc - optind, argv + optind, given, error);
}

void release_settings(settings *given)
{
    free(given->sources.words);
    free(given->ops.words);
}

const char *nth_input_flag(const command *chosen, const settings *given, int n)
{
    const flag *flags[MOST_FLAGS];
    const int count = list_flags(chosen, flags);
    for (int i = 0; i < count; i++) {
        const char *path = flags[i]->kind == INPUT
                               ? *(const char *const *)((const char *)given + flags[i]->offset)
                               : NULL;
        if (path && n-- == 0)
            return path;
    }
    return NULL;
}

/* Whether a command's own flag of the same name stands in for this one. */
static bool is_shadowed(const command *chosen, const flag *shared)
{
    const flag *flags[MOST_FLAGS];
    const int count = list_flags(chosen, flags);
    for (int i = 0; i < count && flags[i] != shared; i++)
        if (strcmp(flags[i]->name, shared->name) == 0)
            return true;
    return false;
}

void print_help(const command *chosen, FILE *stream)
{
    fprintf(stream, "Usage: spargo %s%s%s [FLAGS]\n\n%s\n", chosen->name,
            *chosen->operands ? " " : "", chosen->operands, chosen->details);
    for (const flag_group *const *group = chosen->groups; *group; group++) {
        fprintf(stream, "\n%s:\n", (*group)->title);
        for (const flag *each = (*group)->flags; each->name; each++) {
            if (is_shadowed(chosen, each))
                continue;
            int width =
                fprintf(stream, "  %s--%s%s%s", strcmp(each->name, "output") == 0 ? "-o, " : "",
                        each->name, each->value ? " " : "", each->value ? each->value : "");
            if (width > HELP_COLUMN - 2)
                width = fprintf(stream, "\n") - 1;
            fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", each->help);
        }
    }
    fprintf(stream, "\nExamples:\n%s", chosen->examples);
}
