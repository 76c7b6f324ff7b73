/* Lists of node names. */
#ifndef SPG_IO_FORMATS_NAME_LIST_H
#define SPG_IO_FORMATS_NAME_LIST_H

#include "graph/names/names.h"
#include "io/formats/table_file.h"

/* `spg_sample_table` for a list whose lines may be names with spaces or commas in them. `key` gets
 * the column that names `nodes`, which may be NULL; or -1 where each line is one name. */
SPG_MUST_USE spg_status spg_sample_name_list(spg_input *input, const spg_names *nodes,
                                             spg_sample *sample, int64_t *key, spg_error *error);

/* The names of a list that has been sampled so. */
SPG_MUST_USE spg_status spg_read_sampled_names(spg_input *input, spg_sample *sample, int64_t key,
                                               spg_names **names, spg_error *error);

/* A list as the writers leave it beside an array, with no header and no comments. It must hold
 * distinct names, and `count` of them unless that is negative. */
SPG_MUST_USE spg_status spg_read_plain_names(const char *path, int64_t count, spg_names **names,
                                             spg_error *error);

#endif
