/* NumPy's .npz, a zip of arrays, and the sparse matrices that SciPy stores in one. */
#ifndef SPG_IO_FORMATS_NPZ_READ_H
#define SPG_IO_FORMATS_NPZ_READ_H

#include "io/bytes/input.h"

/* SciPy's matrix as `*sparse`, in its own layout, or else the only array as `*dense`. */
SPG_MUST_USE spg_status spg_read_npz(spg_input *input, spg_tensor **dense, spg_sparse **sparse,
                                     spg_error *error);

#endif
