#include "io/job/options.h"

#include "core/decimal.h"
#include "core/error.h"
#include "io/text/rows.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int spg_find_choice(const char *choices, const char *word, size_t length)
{
    for (int position = 0; *choices; position++) {
        const size_t own_length = strcspn(choices, "|");
        if (own_length == length && strncmp(choices, word, length) == 0)
            return position;
        choices += own_length + (choices[own_length] == '|');
    }
    return -1;
}

static bool is_in_range(const spg_option *option, double number)
{
    return (option->excludes_lowest ? number > option->lowest : number >= option->lowest) &&
           (option->excludes_highest ? number < option->highest : number <= option->highest);
}

static spg_status refuse_number(const spg_option *option, const char *text, spg_error *error)
{
    char lower[48] = "", upper[48] = "";
    if (option->kind == SPG_INTEGER && strlen(text) > 18)
        snprintf(upper, sizeof upper, " and below 2^63");
    if (option->lowest > -SPG_UNBOUNDED)
        snprintf(lower, sizeof lower, " %s %.10g",
                 option->excludes_lowest ? "above" : "of at least", option->lowest);
    if (option->highest < SPG_UNBOUNDED)
        snprintf(upper, sizeof upper, " and %s %.10g",
                 option->excludes_highest ? "below" : "at most", option->highest);
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "--%s takes a %snumber%s%s, not \"%s\"",
                    option->name, option->kind == SPG_REAL ? "" : "whole ", lower, upper, text);
}

static spg_status parse_number(const spg_option *option, const char *text, void *setting,
                               spg_error *error)
{
    double real;
    const char *end = text + strlen(text);
    if (!*text || spg_decimal_parse(text + (*text == '+'), end, &real) != end ||
        !is_in_range(option, real) || (option->kind == SPG_INTEGER && real != floor(real)))
        return refuse_number(option, text, error);
    char *rest;
    errno = 0;
    const long long integer = strtoll(text, &rest, 10);
    if (option->kind == SPG_INTEGER && (*rest || errno) && real >= SPG_UNBOUNDED)
        return refuse_number(option, text, error);
    if (option->kind == SPG_REAL)
        *(double *)setting = real;
    else
        *(int64_t *)setting = *rest || errno ? (int64_t)real : integer; /* 1e6 is welcome too */
    return SPG_OK;
}

static spg_status add_word(spg_word_list *list, const char *word, spg_error *error)
{
    const char **words =
        (const char **)realloc((void *)list->words, (list->count + 1) * sizeof *words);
    if (!words)
        return spg_out_of_memory(error);
    words[list->count++] = word;
    list->words = words;
    return SPG_OK;
}

/* Some texts are awkward to type, and have a word instead. */
static const char *expand(const spg_option *option, const char *text)
{
    if (strstr(option->name, "delimiter") && spg_is_among("space|tab|\\t", text))
        return *text == 's' ? " " : "\t";
    return strcmp(option->name, "comment") == 0 && strcmp(text, "none") == 0 ? "" : text;
}

bool spg_was_given(const spg_settings *given, const char *names)
{
    const char *const *name = given->named;
    while (*name && !spg_is_among(names, *name))
        name++;
    return *name;
}

static void remember(const spg_option *option, spg_settings *given)
{
    const char **name = given->named;
    while (*name && strcmp(*name, option->name) != 0)
        name++;
    *name = option->name;
}

spg_status spg_set_option(const spg_option *option, const char *text, spg_settings *given,
                          spg_error *error)
{
    void *setting = (char *)given + option->offset;
    int position = 0;
    remember(option, given);
    switch (option->kind) {
    case SPG_SWITCH:
        *(bool *)setting = true;
        return SPG_OK;
    case SPG_TEXT:
    case SPG_INPUT:
        *(const char **)setting = expand(option, text);
        return SPG_OK;
    case SPG_WORDS:
        return add_word(setting, text, error);
    case SPG_INTEGER:
    case SPG_REAL:
        return parse_number(option, text, setting, error);
    case SPG_CHOICE:
        position = spg_find_choice(option->value, text, strlen(text));
        break;
    case SPG_CONSTANT:
        break;
    }
    if (position < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "--%s takes one of %s, not \"%s\"", option->name,
                        option->value, text);
    memcpy(setting, &(int){(int)option->lowest + position}, sizeof(int));
    return SPG_OK;
}

spg_option_text spg_format_option(const spg_option *option, const spg_settings *given)
{
    spg_option_text result = {""};
    const void *setting = (const char *)given + option->offset;
    if (option->kind == SPG_INTEGER || option->kind == SPG_REAL) {
        const double number =
            option->kind == SPG_REAL ? *(const double *)setting : (double)*(const int64_t *)setting;
        if (is_in_range(option, number))
            snprintf(result.text, sizeof result.text, "%.10g", number);
    } else if (option->kind == SPG_CHOICE && *(const int *)setting >= (int)option->lowest) {
        const char *word = option->value;
        for (int skipped = (int)option->lowest; *word && skipped < *(const int *)setting; skipped++)
            word += strcspn(word, "|") + (strchr(word, '|') != NULL);
        snprintf(result.text, sizeof result.text, "%.*s", (int)strcspn(word, "|"), word);
    }
    return result;
}

spg_text spg_choice_at(const char *choices, int position)
{
    while (position-- > 0)
        choices = strchr(choices, '|') + 1;
    return (spg_text){choices, strcspn(choices, "|")};
}

spg_text spg_next_item(const char **list)
{
    if (!*list)
        return (spg_text){0};
    const spg_text item = {*list, strcspn(*list, ",")};
    *list = *spg_text_end(item) ? spg_text_end(item) + 1 : NULL;
    return spg_trim(item);
}
