#include "io/read/format.h"

#include "io/read/market.h"
#include "io/read/npy.h"

const char *spg_file_format_name(spg_file_format format)
{
    static const char *const NAMES[] = {"auto", "edgelist", "mtx", "npy"};
    return (unsigned)format < SPG_COUNT_OF(NAMES) ? NAMES[format] : NULL;
}

spg_file_format spg_detect_format(const spg_input *input)
{
    if (spg_has_npy_magic(input) || spg_text_ends_with(input->name, ".npy"))
        return SPG_FORMAT_NPY;
    if (spg_has_market_banner(input) || spg_text_ends_with(input->name, ".mtx"))
        return SPG_FORMAT_MATRIX_MARKET;
    return SPG_FORMAT_EDGE_LIST;
}

spg_status spg_read_tensor(spg_input *input, spg_file_format format, spg_tensor **dense,
                           spg_sparse **sparse, spg_error *error)
{
    return format == SPG_FORMAT_NPY ? spg_read_npy(input, dense, error)
                                    : spg_read_market(input, dense, sparse, error);
}
