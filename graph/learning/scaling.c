/* Bringing the columns of the features to one scale, whatever their units.
 *
 * A column that has no zero is centred. Each column is divided by the root mean square of its cells
 * that were not zero, so a word count stays sparse and a flag stays 1. Last, one factor gives the
 * rows a mean square length of 1, so that a penalty means the same for any number of columns. */
#include "graph/learning/learner.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"

typedef struct column {
    double count, least, most, mean, square; /* of the cells that are not zero */
    double
        unit; /* their factor: at first one over their largest magnitude, so no square overflows */
} column;

/* The stored cells of a dense or a CSR matrix, in row order. */
typedef struct cells {
    spg_csr csr; /* without indices for a dense one */
    spg_tensor *values;
} cells;

typedef void cell_fn(column *own, double *value);

/* Visits the cells that are not zero, and with `writes` stores what the visit leaves. */
SPG_INLINE void for_cells(const cells *matrix, column *columns, cell_fn *visit, bool writes)
{
    const spg_csr csr = matrix->csr;
    const spg_dtype dtype = matrix->values->dtype;
    void *values = spg_elements(matrix->values);
    for (int64_t at = 0, place = 0; at < csr.entries;
         at++, place = place + 1 < csr.columns ? place + 1 : 0) {
        double value = spg_real_at(values, dtype, at);
        if (value == 0)
            continue;
        visit(&columns[csr.indices ? spg_column_at(&csr, at) : place], &value);
        if (writes)
            spg_set_real(values, dtype, at, value);
    }
}

SPG_INLINE void add_to_range(column *own, double *value)
{
    own->least = own->count == 0 || *value < own->least ? *value : own->least;
    own->most = own->count == 0 || *value > own->most ? *value : own->most;
    own->mean += *value;
    own->count++;
}

SPG_INLINE void add_square(column *own, double *value)
{
    own->square += (*value - own->mean) * own->unit * ((*value - own->mean) * own->unit);
}

SPG_INLINE void rescale(column *own, double *value)
{
    *value = (*value - own->mean) * own->unit;
}

static void scale_cells(const cells *matrix, column *columns)
{
    const double rows = (double)matrix->csr.rows;
    double total = 0;
    for_cells(matrix, columns, add_to_range, false);
    for (column *own = columns; own < columns + matrix->csr.columns; own++) {
        const bool is_full = own->count == rows;
        own->mean = is_full ? own->mean / rows : 0;
        own->unit = own->count == 0 || (is_full && own->least == own->most)
                        ? 0
                        : 1 / fmax(-own->least, own->most);
        total += own->unit != 0 ? own->count : 0;
    }
    for_cells(matrix, columns, add_square, false);
    for (column *own = columns; own < columns + matrix->csr.columns; own++)
        own->unit *= own->unit != 0 ? sqrt(own->count / own->square * rows / total) : 0;
    for_cells(matrix, columns, rescale, true);
}

spg_status spg_scale_features(spg_features *features, spg_error *error)
{
    spg_status status;
    const spg_tensor *dense = features->dense;
    cells matrix = {.csr = dense ? (spg_csr){spg_size_of(dense, 0), spg_size_of(dense, 1),
                                             .entries = spg_tensor_numel(dense)}
                                 : spg_csr_of(features->sparse)};
    spg_features scaled = {0};
    SPG_TRY(spg_clone(dense ? dense : features->sparse->values, &matrix.values, error));
    column *columns = spg_alloc_zeroed(matrix.csr.columns, sizeof *columns);
    SPG_TRY_OR_CLEANUP(columns ? SPG_OK : spg_out_of_memory(error));
    scale_cells(&matrix, columns);
    if (dense)
        scaled.dense = spg_tensor_retain(matrix.values);
    else
        SPG_TRY_OR_CLEANUP(
            spg_sparse_with_values(features->sparse, matrix.values, &scaled.sparse, error));
    spg_features_release(features);
    *features = scaled;
cleanup:
    spg_tensor_release(matrix.values);
    spg_free(columns);
    return status;
}
