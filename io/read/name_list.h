/* Lists of node names. */
#ifndef SPG_IO_READ_NAME_LIST_H
#define SPG_IO_READ_NAME_LIST_H

#include "graph/names.h"
#include "io/text/sample.h"

/* `spg_sample_table` for a list whose lines may be names with spaces in them. */
SPG_MUST_USE spg_status spg_sample_name_list(spg_input *input, spg_sample *sample,
                                             spg_error *error);

#endif
