/* Which format a file has. */
#ifndef SPG_IO_FORMATS_FORMAT_H
#define SPG_IO_FORMATS_FORMAT_H

#include "io/bytes/input.h"

/* By its first bytes, else by its name. Any other text is a table, which this calls an edge list.
 */
spg_file_format spg_detect_format(const spg_input *input);

static inline bool spg_format_holds_tensor(spg_file_format format)
{
    return format == SPG_FORMAT_MATRIX_MARKET || format == SPG_FORMAT_NPY ||
           format == SPG_FORMAT_NPZ;
}

/* Reads a file of such a format into one of the two results, and leaves the other as it is. */
SPG_MUST_USE spg_status spg_read_tensor(spg_input *input, spg_file_format format,
                                        spg_tensor **dense, spg_sparse **sparse, spg_error *error);

#endif
