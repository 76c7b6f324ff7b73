#include "io/formats/node_list.h"

#include "core/context.h"
#include "graph/names/names.h"
#include "io/bytes/paths.h"
#include "io/text/numbers.h"

#include <stdio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    NPY_LEAD = 10 /* the binary bytes before the text of a .npy header */
};

SPG_INLINE uint64_t hash_name(const spg_names *names, int64_t row)
{
    char digits[SPG_DECIMAL_ROOM];
    const spg_text name =
        names->kind == SPG_NAMES_TEXT
            ? spg_dictionary_text(&names->texts, row)
            : spg_text_between(digits, spg_format_integer(digits, spg_names_integer(names, row)));
    return XXH3_64bits(name.start, name.length);
}

/* A multilinear hash, whose terms threads can add in any order. Each row has its own odd factor,
 * which loses no bit of the name's hash. */
int64_t spg_checksum_names(const spg_names *names)
{
    uint64_t sum = 0;
#pragma omp parallel for num_threads(spg_threads_for(4 * names->count)) reduction(+ : sum)
    for (int64_t row = 0; row < names->count; row++)
        sum += (2 * (uint64_t)row + 1) * hash_name(names, row);
    return (int64_t)(sum >> (64 - SPG_CHECKSUM_BITS));
}

spg_list_mark spg_format_list_mark(int64_t checksum)
{
    spg_list_mark mark = {"\t"};
    for (int i = 1; i < SPG_MARK_LENGTH; i++)
        mark.text[i] = checksum >> (SPG_CHECKSUM_BITS - i) & 1 ? '\t' : ' ';
    return mark;
}

int64_t spg_parse_list_mark(spg_text head)
{
    const char *end =
        head.length > NPY_LEAD ? memchr(head.start + NPY_LEAD, '\n', head.length - NPY_LEAD) : NULL;
    if (!end)
        return SPG_UNMARKED;
    end -= end[-1] == '\r';
    if (end - head.start < SPG_MARK_LENGTH || end[-SPG_MARK_LENGTH] != '\t')
        return SPG_UNMARKED;
    int64_t checksum = 0;
    for (const char *bit = end - SPG_CHECKSUM_BITS; bit < end; bit++) {
        if (*bit != '\t' && *bit != ' ')
            return SPG_UNMARKED;
        checksum = 2 * checksum + (*bit == '\t');
    }
    return checksum;
}

/* A path that is cut short here is still too long for the system. */
static void add_place(const char *array, spg_list_places *places)
{
    spg_list_paths *paths = &places->at[places->count++];
    snprintf(paths->list, sizeof paths->list, "%.*s" SPG_NODE_LIST_SUFFIX, PATH_MAX, array);
    snprintf(paths->sum, sizeof paths->sum, "%.*s" SPG_NODE_SUM_SUFFIX, PATH_MAX, array);
}

void spg_find_list_places(const char *array, spg_list_places *places)
{
    char target[PATH_MAX];
    places->count = 0;
    add_place(array, places);
    if (spg_follow_links(array, target) && strcmp(target, array) != 0)
        add_place(target, places);
}

const char *spg_existing_list(const spg_list_places *places)
{
    for (int i = 0; i < places->count; i++)
        if (access(places->at[i].list, F_OK) == 0)
            return places->at[i].list;
    return NULL;
}
