/* Reading a .spg file. Nothing in it is trusted before it has been checked. */
#ifndef SPG_IO_READ_SPG_H
#define SPG_IO_READ_SPG_H

#include "io/bytes/input.h"
#include "io/spg_format.h"

static inline bool spg_has_spg_magic(const spg_input *input)
{
    return spg_input_starts_with(input, SPG_FILE_MAGIC, strlen(SPG_FILE_MAGIC));
}

/* The graph's arrays are the file's own bytes, mapped where it is a plain file. */
SPG_MUST_USE spg_status spg_read_spg(spg_input *input, spg_graph **result, spg_error *error);

#endif
