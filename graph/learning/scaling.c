/* Bringing the columns of the features to one scale, whatever their units.
 *
 * A column that is mostly not zero is standardised. Any other is only divided by the root mean
 * square of its cells that are not zero, so a word count stays sparse and a flag stays 1. Last, one
 * factor gives the rows a mean square length of 1, so that a penalty means the same for any number
 * of columns. */
#include "graph/learning/learner.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"

/* The cells that count are those that are not zero, and in a centred column all. */
typedef struct column {
    double count, least, most, mean, square;
    double factor; /* at first one over the largest magnitude, so that no square overflows */
    bool is_centred;
} column;

typedef void cell_fn(column *own, double *value);

static spg_tensor *values_of(const spg_features *features)
{
    return features->dense ? features->dense : features->sparse->values;
}

/* Visits the cells that count, in row order. Unless `results` is NULL, it stores what the visits
 * leave. */
SPG_INLINE void for_cells(const spg_features *features, const spg_tensor *values, column *columns,
                          cell_fn *visit, void *results)
{
    const spg_csr csr = features->dense ? (spg_csr){.columns = spg_size_of(values, 1)}
                                        : spg_csr_of(features->sparse);
    const void *cells = spg_elements(values);
    for (int64_t at = 0, place = 0, count = spg_tensor_numel(values); at < count;
         at++, place = place + 1 < csr.columns ? place + 1 : 0) {
        column *own = &columns[csr.indices ? spg_column_at(&csr, at) : place];
        double value = spg_real_at(cells, values->dtype, at);
        if (value == 0 && !own->is_centred)
            continue;
        visit(own, &value);
        if (results)
            spg_set_real(results, values->dtype, at, value);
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
    const double deviation = (*value - own->mean) * own->factor;
    own->square += deviation * deviation;
}

SPG_INLINE void rescale(column *own, double *value)
{
    *value = (*value - own->mean) * own->factor;
}

/* Returns the number of cells that count, in the columns that vary. */
static double plan_columns(column *columns, const int64_t shape[2])
{
    const double rows = (double)shape[0];
    double total = 0;
    for (column *own = columns; own < columns + shape[1]; own++) {
        const bool varies = own->count > 0 && (own->count < rows || own->least != own->most);
        own->is_centred = 2 * own->count > rows;
        own->count = own->is_centred ? rows : own->count;
        own->mean = own->is_centred ? own->mean / rows : 0;
        own->factor = varies ? 1 / fmax(-own->least, own->most) : 0;
        total += varies ? own->count : 0;
    }
    return total;
}

/* Adds stored zeros, so that every row of a sparse matrix has all centred columns. */
static spg_status fill_centred_columns(spg_features *features, const column *columns,
                                       spg_error *error)
{
    spg_status status;
    const int64_t *shape = features->sparse->form.shape;
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, shape[0], shape[1]);
    int64_t width = 0;
    for (int64_t i = 0; i < shape[1]; i++)
        width += columns[i].is_centred;
    if (width == 0)
        return SPG_OK;
    spg_tensor *offsets = NULL, *indices = NULL, *values = NULL;
    spg_sparse *zeros = NULL, *filled;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, shape[0] + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, shape[0] * width, &indices, error));
    SPG_TRY_OR_CLEANUP(spg_zeros(spg_sparse_dtype(features->sparse), 1,
                                 &(int64_t){shape[0] * width}, &values, error));
    int64_t *starts = spg_elements(offsets), *places = spg_elements(indices);
    for (int64_t row = 0; row <= shape[0]; row++)
        starts[row] = row * width;
    for (int64_t i = 0, count = 0; i < shape[1]; i++)
        if (columns[i].is_centred)
            places[count++] = i;
    for (int64_t entry = width; entry < shape[0] * width; entry++)
        places[entry] = places[entry - width];
    SPG_TRY_OR_CLEANUP(spg_sparse_assemble(&form, offsets, indices, values, &zeros, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_add(features->sparse, zeros, &filled, error));
    spg_sparse_release(features->sparse);
    features->sparse = filled;
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    spg_sparse_release(zeros);
    return status;
}

/* `values` is a contiguous copy of the features' own, for the caller to release. */
static spg_status scale(spg_features *features, const int64_t shape[2], column *columns,
                        spg_tensor **values, spg_error *error)
{
    SPG_TRY(spg_contiguous(values_of(features), values, error));
    for_cells(features, *values, columns, add_to_range, NULL);
    spg_tensor_release(*values);
    *values = NULL;
    const double total = plan_columns(columns, shape);
    SPG_TRY(features->sparse ? fill_centred_columns(features, columns, error) : SPG_OK);
    SPG_TRY(spg_clone(values_of(features), values, error));
    for_cells(features, *values, columns, add_square, NULL);
    for (column *own = columns; own < columns + shape[1]; own++)
        own->factor *=
            own->factor != 0 ? sqrt(own->count / own->square * (double)shape[0] / total) : 0;
    for_cells(features, *values, columns, rescale, spg_elements(*values));
    return SPG_OK;
}

spg_status spg_scale_features(spg_features *features, spg_error *error)
{
    spg_status status;
    const int64_t *given = features->dense ? spg_tensor_shape(features->dense)
                                           : features->sparse->form.shape,
                  shape[] = {given[0], given[1]};
    spg_features scaled = {0};
    spg_tensor *values = NULL;
    column *columns = spg_alloc_zeroed(shape[1], sizeof *columns);
    SPG_TRY_OR_CLEANUP(columns ? scale(features, shape, columns, &values, error)
                               : spg_out_of_memory(error));
    if (features->dense)
        scaled.dense = spg_tensor_retain(values);
    else
        SPG_TRY_OR_CLEANUP(spg_sparse_with_values(features->sparse, values, &scaled.sparse, error));
    spg_features_release(features);
    *features = scaled;
cleanup:
    spg_tensor_release(values);
    spg_free(columns);
    return status;
}
