/* Finding a node list, and reading it only if it belongs to the array beside it. */
#include "io/formats/node_list.h"

#include "core/context.h"
#include "core/error.h"
#include "io/bytes/output.h"
#include "io/bytes/paths.h"
#include "io/formats/name_list.h"
#include "io/text/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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

static bool sum_file_holds(const char *path, int64_t checksum)
{
    char line[32];
    FILE *file = fopen(path, "re");
    if (!file)
        return access(path, F_OK) == 0; /* an unreadable file may hold the checksum */
    const bool holds = fgets(line, sizeof line, file) && strtoll(line, NULL, 16) == checksum;
    fclose(file);
    return holds;
}

/* `mark` is the checksum in the array's file, and `checksum` is that of the list. */
static spg_status check_list(const spg_list_paths *paths, int64_t mark, int64_t checksum,
                             spg_error *error)
{
    if (mark == SPG_UNMARKED && sum_file_holds(paths->sum, checksum))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "%.200s was written for an array that this one has replaced; delete that "
                        "list, or, if the rows are still in its order, delete %.200s",
                        paths->list, paths->sum);
    if (mark == SPG_UNMARKED || mark == checksum)
        return SPG_OK;
    if (mark == SPG_NO_LIST)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "%.300s belongs to another array, since this one was written with no "
                        "list; delete that list",
                        paths->list);
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "%.300s is not the list that this array was written with; restore that list, "
                    "or run the job that wrote them again",
                    paths->list);
}

/* Every list that there is must fit the array, since other programs may read either. Release the
 * names whatever the outcome. */
static spg_status read_lists(const spg_list_places *places, int64_t mark, int64_t count,
                             spg_names **names, spg_error *error)
{
    int64_t earlier = SPG_UNMARKED;
    for (const spg_list_paths *paths = places->at; paths < places->at + places->count; paths++) {
        if (access(paths->list, F_OK) != 0)
            continue;
        spg_names_release(*names);
        *names = NULL;
        SPG_TRY(spg_read_plain_names(paths->list, count, names, error));
        const int64_t checksum = spg_checksum_names(*names);
        SPG_TRY(check_list(paths, mark, checksum, error));
        if (earlier != SPG_UNMARKED && earlier != checksum)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "its lists %.200s and %.200s differ; delete the outdated one",
                            places->at[0].list, paths->list);
        earlier = checksum;
    }
    return SPG_OK;
}

static spg_status read_beside(const spg_input *array, int64_t count, spg_names **result,
                              spg_error *error)
{
    spg_list_places places;
    spg_names *names = NULL;
    spg_find_list_places(array->path, &places);
    const spg_status status = read_lists(&places, array->list_checksum, count, &names, error);
    *result = status == SPG_OK ? spg_names_retain(names) : NULL;
    spg_names_release(names);
    const char *list = *result ? spg_existing_list(&places) : NULL;
    if (list)
        spg_note("names from %s%s", list,
                 array->list_checksum == SPG_UNMARKED ? ", unchecked" : "");
    return status;
}

static bool was_written_with_a_list(const spg_input *array)
{
    return array->list_checksum != SPG_UNMARKED && array->list_checksum != SPG_NO_LIST;
}

spg_status spg_read_listed_names(const spg_input *array, int64_t count, spg_names **result,
                                 spg_error *error)
{
    SPG_TRY(read_beside(array, count, result, error));
    if (!*result && was_written_with_a_list(array))
        spg_note("its list of node names is not beside it, so the nodes are numbered");
    return SPG_OK;
}

spg_status spg_read_row_keys(const spg_input *array, int64_t count, const spg_graph *graph,
                             spg_names **result, spg_error *error)
{
    SPG_TRY(read_beside(array, count, result, error));
    if (*result || !was_written_with_a_list(array))
        return SPG_OK;
    const spg_names *nodes = graph ? spg_graph_nodes(graph) : NULL;
    if (nodes && nodes->count == count && spg_checksum_names(nodes) == array->list_checksum) {
        *result = spg_names_retain(nodes);
        return SPG_OK;
    }
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "its rows belong to the nodes of a list that was written with it; keep that "
                    "list beside it as %.300s" SPG_NODE_LIST_SUFFIX
                    ", or pass --feature-ids no (--label-ids no) to take the rows by position",
                    strcmp(array->path, "-") == 0 ? "FILE" : array->path);
}

/* A pipe cannot be opened a second time, and a list may be read without its array. */
spg_status spg_read_row_names(const char *path, int64_t count, spg_names **result, spg_error *error)
{
    spg_input array = {.path = path, .list_checksum = SPG_UNMARKED};
    spg_status status = spg_is_stream(path) || access(path, F_OK) != 0
                            ? SPG_OK
                            : spg_input_open(path, NULL, &array, error);
    if (status == SPG_OK)
        status = spg_read_listed_names(&array, count, result, error);
    return spg_input_close(&array, status, error);
}
