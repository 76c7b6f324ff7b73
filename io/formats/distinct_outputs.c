/* Refusing outputs that would overwrite each other. */
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/output.h"
#include "io/bytes/paths.h"
#include "io/formats/node_list.h"

#include <stdlib.h>

typedef struct written_file {
    spg_file_id id;
    int64_t output; /* the position of the path that it is written for */
    bool is_list;
} written_file;

typedef struct written_files {
    written_file *items;
    int64_t count, capacity;
} written_files;

/* A path that leads nowhere is left for the check of that path to refuse. */
static spg_status add_file(written_files *files, const char *path, int64_t output, bool is_list,
                           spg_error *error)
{
    written_file file = {.output = output, .is_list = is_list};
    if (!spg_identify_file(path, &file.id))
        return SPG_OK;
    SPG_TRY(spg_reserve(&files->items, &files->capacity, files->count + 1, sizeof file, error));
    files->items[files->count++] = file;
    return SPG_OK;
}

static spg_status add_output(written_files *files, const char *path, int64_t output,
                             spg_error *error)
{
    SPG_TRY(add_file(files, path, output, false, error));
    if (!spg_is_matrix_path(path))
        return SPG_OK;
    spg_list_places places;
    spg_find_list_places(path, &places);
    for (int i = 0; i < places.count; i++) {
        SPG_TRY(add_file(files, places.at[i].list, output, true, error));
        SPG_TRY(add_file(files, places.at[i].sum, output, true, error));
    }
    return SPG_OK;
}

static const char *title_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

/* Streams are appended to, and one array's lists are all alike, so those may coincide. */
static spg_status refuse_overlap(const char *const *paths, const written_file *a,
                                 const written_file *b, spg_error *error)
{
    const char *first = paths[a->output], *second = paths[b->output];
    if (spg_compare_file_ids(a, b) != 0 || (a->output == b->output && a->is_list && b->is_list) ||
        (spg_is_stream(first) && spg_is_stream(second)))
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "%s%.300s and %s%.300s name the same file; give each output its own",
                    a->is_list ? "the node list of " : "", title_of(first),
                    b->is_list ? "the node list of " : "", title_of(second));
}

spg_status spg_check_distinct_paths(const char *const *paths, int64_t count, spg_error *error)
{
    spg_status status = SPG_OK;
    written_files files = {0};
    for (int64_t i = 0; i < count; i++)
        if (paths[i])
            SPG_TRY_OR_CLEANUP(add_output(&files, paths[i], i, error));
    if (files.count > 1)
        qsort(files.items, (size_t)files.count, sizeof *files.items, spg_compare_file_ids);
    for (int64_t i = 1; i < files.count; i++)
        SPG_TRY_OR_CLEANUP(refuse_overlap(paths, &files.items[i - 1], &files.items[i], error));
cleanup:
    spg_free(files.items);
    return status;
}
