/* A file with the list of its node names beside it. */
#include "io/write/formats.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/table.h"

#include <errno.h>
#include <unistd.h>

static void format_names(const void *names, int64_t begin, int64_t end, spg_buffer *buffer)
{
    for (int64_t i = begin; i < end; i++) {
        spg_put_name(buffer, names, i, SPG_STYLE_GUARDED_TSV);
        spg_put_char(buffer, '\n');
    }
}

spg_status spg_open_numbered(const char *path, const spg_names *nodes, int64_t first,
                             spg_file_pair *pair, spg_error *error)
{
    SPG_TRY(spg_output_open(path, &pair->file, error));
    if (pair->file.direct)
        return SPG_OK;
    if (!(pair->list_path = spg_node_list_path(path)))
        return spg_out_of_memory(error);
    if (!nodes || spg_names_count_from(nodes, first))
        return SPG_OK;
    spg_note("node names in %s", pair->list_path);
    SPG_TRY(spg_output_open(pair->list_path, &pair->list, error));
    return spg_write_items(&pair->list, nodes->count, 1, format_names, nodes, error);
}

spg_status spg_commit_pair(spg_file_pair *pair, spg_error *error)
{
    SPG_TRY(spg_output_commit(&pair->file, error));
    if (pair->list.open)
        return spg_output_commit(&pair->list, error);
    if (pair->list_path && unlink(pair->list_path) != 0 && errno != ENOENT && errno != ENAMETOOLONG)
        return SPG_FAIL_SYSTEM(error, "cannot remove the outdated %.400s", pair->list_path);
    return SPG_OK;
}

void spg_close_pair(spg_file_pair *pair)
{
    spg_output_close(&pair->file);
    spg_output_close(&pair->list);
    spg_free(pair->list_path);
}
