/* A file with the list of its node names beside it. */
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"

static void format_names(const void *names, int64_t begin, int64_t end, spg_buffer *buffer)
{
    for (int64_t i = begin; i < end; i++) {
        spg_put_name(buffer, names, i, SPG_STYLE_GUARDED_TSV);
        spg_put_char(buffer, '\n');
    }
}

/* A .mtx that came with no names keeps the standard banner, unless there is a list to disown. */
spg_status spg_number_rows(spg_file_pair *pair, const spg_names *nodes, int64_t first,
                           spg_error *error)
{
    if (pair->file.direct)
        return SPG_OK;
    spg_list_places places;
    spg_find_list_places(pair->file.path, &places);
    pair->numbered = true;
    pair->listed = nodes && !spg_names_count_from(nodes, first) ? nodes : NULL;
    pair->checksum = pair->listed ? spg_checksum_names(nodes) : SPG_NO_LIST;
    if (nodes || !spg_has_extension(pair->file.path, ".mtx") || spg_existing_list(&places))
        pair->file.mark = spg_format_list_mark(pair->checksum);
    if (pair->listed)
        spg_note("node names in %s", places.at[0].list);
    for (int i = 0; pair->listed && i < places.count; i++)
        SPG_TRY(spg_check_path(places.at[i].list, error));
    return SPG_OK;
}

spg_status spg_open_numbered(const char *path, const spg_names *nodes, int64_t first,
                             spg_file_pair *pair, spg_error *error)
{
    SPG_TRY(spg_output_open(path, &pair->file, error));
    return spg_number_rows(pair, nodes, first, error);
}

static spg_status write_list(const spg_file_pair *pair, const spg_list_paths *paths,
                             spg_error *error)
{
    spg_status status;
    spg_output sum = {0}, list = {0};
    SPG_TRY_OR_CLEANUP(spg_output_open_like(paths->sum, pair->file.path, &sum, error));
    SPG_TRY_OR_CLEANUP(
        spg_output_print(&sum, error, "%0*" PRIx64 "\n", SPG_CHECKSUM_BITS / 4, pair->checksum));
    SPG_TRY_OR_CLEANUP(spg_output_open_like(paths->list, pair->file.path, &list, error));
    SPG_TRY_OR_CLEANUP(
        spg_write_items(&list, pair->listed->count, 1, format_names, pair->listed, error));
    SPG_TRY_OR_CLEANUP(spg_output_commit(&sum, error));
    status = spg_output_commit(&list, error);
cleanup:
    spg_output_close(&sum);
    spg_output_close(&list);
    return status;
}

/* In this order, a process that is killed after any step leaves files that agree or are refused,
 * even if the older array has no mark: a new list never lies without its sum beside that array, and
 * no array loses its list. */
static spg_status commit_in_order(spg_file_pair *pair, spg_error *error)
{
    spg_list_places places;
    spg_find_list_places(pair->file.path, &places);
    for (int i = 0; pair->listed && i < places.count; i++)
        SPG_TRY(write_list(pair, &places.at[i], error));
    SPG_TRY(spg_output_commit(&pair->file, error));
    for (int i = 0; !pair->listed && i < places.count; i++) {
        SPG_TRY(spg_remove_output(places.at[i].list, error));
        SPG_TRY(spg_remove_output(places.at[i].sum, error));
    }
    return SPG_OK;
}

spg_status spg_commit_pair(spg_file_pair *pair, spg_error *error)
{
    if (!pair->numbered)
        return spg_output_commit(&pair->file, error);
    spg_begin_output_set();
    return spg_end_output_set(commit_in_order(pair, error), error);
}

void spg_close_pair(spg_file_pair *pair)
{
    spg_output_close(&pair->file);
}
