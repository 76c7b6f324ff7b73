#include "io/formats/format.h"

#include "io/bytes/archive.h"
#include "io/formats/market_read.h"
#include "io/formats/npy_read.h"
#include "io/formats/npz_read.h"
#include "io/formats/spg_read.h"

const char *spg_file_format_name(spg_file_format format)
{
    static const char *const NAMES[] = {"auto", "edgelist", "adjlist", "mtx",    "metis", "dimacs",
                                        "npy",  "npz",      "spg",     "matrix", "sif"};
    return (unsigned)format < SPG_COUNT_OF(NAMES) ? NAMES[format] : NULL;
}

spg_file_format spg_detect_format(const spg_input *input)
{
    static const struct {
        const char *extension;
        spg_file_format format;
    } EXTENSIONS[] = {{".mtx", SPG_FORMAT_MATRIX_MARKET},
                      {".graph", SPG_FORMAT_METIS},
                      {".metis", SPG_FORMAT_METIS},
                      {".gr", SPG_FORMAT_DIMACS},
                      {".adjlist", SPG_FORMAT_ADJACENCY_LIST},
                      {".sif", SPG_FORMAT_SIF},
                      {".npy", SPG_FORMAT_NPY},
                      {".npz", SPG_FORMAT_NPZ},
                      {".spg", SPG_FORMAT_SPG}};
    if (spg_has_npy_magic(input))
        return spg_is_bundle_of_arrays(input->source) ? SPG_FORMAT_NPZ : SPG_FORMAT_NPY;
    if (spg_has_spg_magic(input))
        return SPG_FORMAT_SPG;
    if (spg_has_market_banner(input))
        return SPG_FORMAT_MATRIX_MARKET;
    if (spg_has_dimacs_problem(input))
        return SPG_FORMAT_DIMACS;
    for (size_t i = 0; i < SPG_COUNT_OF(EXTENSIONS); i++)
        if (spg_text_ends_with(input->name, EXTENSIONS[i].extension))
            return EXTENSIONS[i].format;
    return SPG_FORMAT_EDGE_LIST;
}

spg_status spg_read_tensor(spg_input *input, spg_file_format format, spg_tensor **dense,
                           spg_sparse **sparse, spg_error *error)
{
    if (format == SPG_FORMAT_NPZ)
        return spg_read_npz(input, dense, sparse, error);
    return format == SPG_FORMAT_NPY ? spg_read_npy(input, dense, error)
                                    : spg_read_market(input, dense, sparse, error);
}
