/* Writing a file together with its node list. */
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"
#include "io/formats/node_list.h"

static void format_names(const void *names, int64_t begin, int64_t end, spg_buffer *buffer)
{
    for (int64_t i = begin; i < end; i++) {
        spg_put_name(buffer, names, i, SPG_STYLE_GUARDED_TSV);
        spg_put_char(buffer, '\n');
    }
}

static bool takes_a_list(const spg_writer *writer)
{
    return writer->format->has_node_list && !writer->file.direct;
}

/* Where an older list exists, every format is marked, so that no reader takes that list. */
spg_status spg_plan_node_list(spg_writer *writer, spg_error *error)
{
    if (!takes_a_list(writer))
        return SPG_OK;
    const spg_names *nodes = writer->options.rows;
    spg_list_places places;
    spg_find_list_places(writer->file.path, &places);
    writer->listed =
        nodes && !spg_names_count_from(nodes, writer->format->first_row) ? nodes : NULL;
    writer->checksum = writer->listed ? spg_checksum_names(nodes) : SPG_NO_LIST;
    if (nodes || !writer->format->omits_mark || spg_existing_list(&places))
        writer->mark = spg_format_list_mark(writer->checksum);
    if (writer->listed)
        spg_note("node names in %s", places.at[0].list);
    for (int i = 0; writer->listed && i < places.count; i++)
        SPG_TRY(spg_check_path(places.at[i].list, error));
    return SPG_OK;
}

spg_status spg_open_writer(const char *path, spg_writer *writer, spg_error *error)
{
    SPG_TRY(spg_output_open(path, &writer->file, error));
    return spg_plan_node_list(writer, error);
}

static spg_status write_list(const spg_writer *writer, const spg_list_paths *paths,
                             spg_error *error)
{
    spg_status status;
    spg_output sum = {0}, list = {0};
    SPG_TRY_OR_CLEANUP(spg_output_open_like(paths->sum, writer->file.path, &sum, error));
    SPG_TRY_OR_CLEANUP(
        spg_output_print(&sum, error, "%0*" PRIx64 "\n", SPG_CHECKSUM_BITS / 4, writer->checksum));
    SPG_TRY_OR_CLEANUP(spg_output_open_like(paths->list, writer->file.path, &list, error));
    SPG_TRY_OR_CLEANUP(
        spg_write_items(&list, writer->listed->count, 1, format_names, writer->listed, error));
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
static spg_status commit_in_order(spg_writer *writer, spg_error *error)
{
    spg_list_places places;
    spg_find_list_places(writer->file.path, &places);
    for (int i = 0; writer->listed && i < places.count; i++)
        SPG_TRY(write_list(writer, &places.at[i], error));
    SPG_TRY(spg_output_commit(&writer->file, error));
    for (int i = 0; !writer->listed && i < places.count; i++) {
        SPG_TRY(spg_remove_output(places.at[i].list, error));
        SPG_TRY(spg_remove_output(places.at[i].sum, error));
    }
    return SPG_OK;
}

spg_status spg_commit_writer(spg_writer *writer, spg_error *error)
{
    if (!takes_a_list(writer))
        return spg_output_commit(&writer->file, error);
    spg_begin_output_set();
    return spg_end_output_set(commit_in_order(writer, error), error);
}
