/* NumPy's .npz, a zip of arrays, and the sparse matrices that SciPy stores in one. */
#include "core/dtype.h"
#include "core/error.h"
#include "formats/convert/compress.h"
#include "io/bytes/archive.h"
#include "io/formats/npy.h"

#include <stdio.h>

enum part {
    SHAPE,
    DATA,
    INDPTR,
    INDICES,
    ROW,
    COL,
    COORDS,
    PART_COUNT
};

static const char *const PART_FILES[] = {"shape.npy", "data.npy", "indptr.npy", "indices.npy",
                                         "row.npy",   "col.npy",  "coords.npy", NULL};

typedef struct bundle {
    char format[4]; /* "csr" and the like; empty where this is not SciPy's */
    spg_tensor *parts[PART_COUNT];
    spg_tensor *first; /* of all its arrays */
    spg_error first_fault;
    int count;
    char keys[300];
    int64_t shape[2];
} bundle;

static spg_status read_array(spg_input *input, bundle *self, spg_error *error)
{
    const spg_text name = spg_text_of(input->source->name);
    const size_t used = strlen(self->keys);
    snprintf(self->keys + used, sizeof self->keys - used, "%s%.*s", used > 0 ? ", " : "",
             (int)name.length - 4, name.start);
    const int part = spg_text_among(name, PART_FILES), position = self->count++;
    if (spg_text_is(name, "format.npy"))
        return spg_read_npy_word(input, self->format, error);
    if (part >= 0 && !self->parts[part]) {
        SPG_TRY(spg_read_npy(input, &self->parts[part], error));
        self->first = position == 0 ? spg_tensor_retain(self->parts[part]) : self->first;
    } else if (position == 0 &&
               spg_read_npy(input, &self->first, &self->first_fault) == SPG_ERROR_MEMORY) {
        return spg_pass_on(&self->first_fault, error);
    }
    return SPG_OK;
}

/* Makes the part contiguous and, unless it is the data, int64. */
static spg_status require_part(bundle *self, enum part part, int dims, spg_error *error)
{
    spg_tensor *given = self->parts[part], *wide;
    if (!given || given->geometry.dims != dims ||
        (part != DATA && spg_dtype_category(given->dtype) != SPG_CATEGORY_INTEGER))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the %s matrix lacks a proper %s; save it again with scipy.sparse.save_npz",
                        self->format, PART_FILES[part]);
    SPG_TRY(spg_to_dtype(given, part == DATA ? given->dtype : SPG_INT64, &wide, error));
    self->parts[part] = NULL;
    spg_tensor_release(given);
    const spg_status status = spg_contiguous(wide, &self->parts[part], error);
    spg_tensor_release(wide);
    return status;
}

/* Entries at (first[i], second[i]) in any order, as a sorted matrix of `shape` in `layout`. */
static spg_status sort_entries(const spg_tensor *first, const spg_tensor *second,
                               const spg_tensor *values, const int64_t *shape, spg_layout layout,
                               spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *coordinates = NULL;
    spg_sparse *unsorted = NULL, *converted = NULL;
    int64_t sizes[SPG_MAX_DIMS] = {shape[0], shape[1]};
    for (int dim = 1; dim < values->geometry.dims; dim++)
        sizes[1 + dim] = spg_size_of(values, dim);
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    options.dims = 1 + values->geometry.dims;
    options.shape = sizes;
    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(layout);
    target.index_dtype = spg_index_dtype(
        spg_needs_wide(spg_max_i64(spg_size_of(values, 0), spg_max_i64(shape[0], shape[1]))));
    SPG_TRY_OR_CLEANUP(spg_stack((const spg_tensor *[]){first, second}, 2, 0, &coordinates, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_coo(coordinates, values, &options, &unsorted, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_convert(unsorted, &target, &converted, error));
    status = spg_sparse_coalesce(converted, result, error);
cleanup:
    spg_tensor_release(coordinates);
    spg_sparse_release(unsorted);
    spg_sparse_release(converted);
    return status;
}

static spg_status read_coordinates(bundle *self, spg_sparse **result, spg_error *error)
{
    if (self->parts[COORDS] && !self->parts[ROW] && !self->parts[COL]) {
        SPG_TRY(spg_select(self->parts[COORDS], 0, 0, &self->parts[ROW], error));
        SPG_TRY(spg_select(self->parts[COORDS], 0, 1, &self->parts[COL], error));
    }
    SPG_TRY(require_part(self, ROW, 1, error));
    SPG_TRY(require_part(self, COL, 1, error));
    SPG_TRY(require_part(self, DATA, 1, error));
    return sort_entries(self->parts[ROW], self->parts[COL], self->parts[DATA], self->shape,
                        SPG_LAYOUT_COO, result, error);
}

static spg_status expand_offsets(const bundle *self, int64_t lines, spg_tensor **majors,
                                 spg_error *error)
{
    const spg_csr csr = {.rows = lines,
                         .entries = spg_tensor_numel(self->parts[INDICES]),
                         .wide = true,
                         .offsets = spg_elements(self->parts[INDPTR])};
    bool valid = spg_tensor_numel(self->parts[INDPTR]) - 1 == lines &&
                 spg_row_start(&csr, 0) == 0 && spg_row_start(&csr, lines) == csr.entries;
    for (int64_t line = 0; valid && line < lines; line++)
        valid = spg_row_start(&csr, line) <= spg_row_start(&csr, line + 1);
    if (!valid)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "indptr does not rise from 0 to the number of entries in %" PRId64 " steps",
                        lines);
    return spg_expand_rows(&csr, majors, error);
}

/* SciPy may keep indices unsorted and repeated. They are then sorted as a CSR matrix whose
 * elements are the blocks. */
static spg_status read_compressed(bundle *self, spg_layout layout, spg_sparse **result,
                                  spg_error *error)
{
    spg_status status;
    const bool blocked = layout == SPG_LAYOUT_BSR, by_columns = layout == SPG_LAYOUT_CSC;
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    options.dims = 2;
    options.shape = self->shape;
    SPG_TRY(require_part(self, DATA, blocked ? 3 : 1, error));
    if (self->parts[INDPTR] && self->parts[INDICES]) {
        status = spg_sparse_compressed(layout, self->parts[INDPTR], self->parts[INDICES],
                                       self->parts[DATA], &options, result, error);
        if (status == SPG_OK || status == SPG_ERROR_MEMORY)
            return status;
    }
    SPG_TRY(require_part(self, INDPTR, 1, error));
    SPG_TRY(require_part(self, INDICES, 1, error));
    const spg_tensor *data = self->parts[DATA];
    const int64_t block[] = {blocked ? spg_size_of(data, 1) : 1,
                             blocked ? spg_size_of(data, 2) : 1};
    SPG_TRY(spg_require_blocks_fit(self->shape, block, error));
    const int64_t grid[] = {self->shape[by_columns] / block[0],
                            self->shape[!by_columns] / block[1]};

    spg_tensor *majors = NULL;
    spg_sparse *sorted = NULL;
    SPG_TRY_OR_CLEANUP(expand_offsets(self, grid[0], &majors, error));
    SPG_TRY_OR_CLEANUP(
        sort_entries(majors, self->parts[INDICES], data, grid, SPG_LAYOUT_CSR, &sorted, error));
    status = spg_sparse_compressed(layout, sorted->offsets, sorted->indices, sorted->values,
                                   &options, result, error);
cleanup:
    spg_tensor_release(majors);
    spg_sparse_release(sorted);
    return status;
}

static spg_status assemble(bundle *self, spg_sparse **result, spg_error *error)
{
    SPG_TRY(require_part(self, SHAPE, 1, error));
    const int64_t *shape = spg_elements(self->parts[SHAPE]);
    if (spg_tensor_numel(self->parts[SHAPE]) != 2 || shape[0] < 0 || shape[1] < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the sparse array is no matrix");
    memcpy(self->shape, shape, sizeof self->shape);
    for (spg_layout layout = SPG_LAYOUT_COO; layout <= SPG_LAYOUT_BSR; layout++)
        if (strcmp(self->format, spg_layout_name(layout)) == 0)
            return layout == SPG_LAYOUT_COO ? read_coordinates(self, result, error)
                                            : read_compressed(self, layout, result, error);
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the matrix is stored as \"%s\"; save matrix.tocsr() instead", self->format);
}

/* The input has unpacked the zip, so the first bytes are those of its first array. */
bool spg_has_npz_magic(const spg_input *input)
{
    return spg_has_npy_magic(input) && spg_is_bundle_of_arrays(input->source);
}

/* SciPy's matrix as `*sparse`, in its own layout, or else the only array as `*dense`. */
spg_status spg_read_npz(spg_input *input, spg_tensor **dense, spg_sparse **sparse, spg_error *error)
{
    spg_status status;
    bundle self = {0};
    if (!spg_is_bundle_of_arrays(input->source))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "this is not a .npz file as NumPy and SciPy write them");
    for (bool more = true; more;) {
        SPG_TRY_OR_CLEANUP(read_array(input, &self, error));
        SPG_TRY_OR_CLEANUP(spg_input_next_array(input, &more, error));
    }
    if (*self.format)
        status = assemble(&self, sparse, error);
    else if (self.count > 1)
        status =
            SPG_FAIL(error, SPG_ERROR_INPUT,
                     "the archive holds the arrays %s; name one, as in FILE.npz:KEY", self.keys);
    else if (!(*dense = spg_tensor_retain(self.first)))
        status = self.first_fault.status
                     ? spg_pass_on(&self.first_fault, error)
                     : SPG_FAIL(error, SPG_ERROR_INPUT, "the archive holds no numbers");
    /* An argument that the tensor functions refuse here came from the file, not from the caller. */
    if (status == SPG_ERROR_ARGUMENT || status == SPG_ERROR_INDEX)
        status = error ? error->status = SPG_ERROR_INPUT : SPG_ERROR_INPUT;
cleanup:
    for (int part = 0; part < PART_COUNT; part++)
        spg_tensor_release(self.parts[part]);
    spg_tensor_release(self.first);
    return status;
}
