/* COO → CSR: entries in any order, with repeats, into a compressed matrix.
 *
 * Scattering entries straight to their rows would miss the cache on every write. Instead one stable
 * pass partitions them into buckets of neighbouring rows, and each bucket is then sorted inside the
 * cache. The result does not depend on the number of threads. */
#ifndef SPG_FORMATS_CONVERT_COMPRESS_H
#define SPG_FORMATS_CONVERT_COMPRESS_H

#include "formats/tensor/sparse.h"

/* Readers produce entries a piece at a time; runs spare them from joining the pieces. */
typedef struct spg_entry_run {
    int64_t count;
    bool wide;
    void *rows, *columns;
    void *values; /* NULL for a pattern */
} spg_entry_run;

typedef struct spg_entries {
    const spg_entry_run *runs;
    int64_t run_count;
    int64_t rows, columns; /* the matrix's shape, which every entry lies within */
    spg_dtype dtype;
    bool pattern;
    bool mirrored;         /* an entry off the diagonal stands for its mirror image too */
    spg_dtype index_dtype; /* SPG_DTYPE_AUTO: int32 where it fits */
} spg_entries;

/* How entries with the same row and column are merged, in their given order. A pattern's repeats
 * count once. Arithmetic needs float32, float64 or int64, or for a sum a complex dtype. */
typedef enum spg_merge {
    SPG_MERGE_SUM,
    SPG_MERGE_FIRST,
    SPG_MERGE_MIN,
    SPG_MERGE_MAX,
    SPG_MERGE_MEAN,
    SPG_MERGE_NONE /* all stay, a pattern's too; a result with repeats is not `coalesced` */
} spg_merge;

typedef struct spg_repeats {
    int64_t count;       /* entries that repeat an earlier one */
    int64_t row, column; /* of the first repeat */
    bool unequal;        /* some entries that were merged had different values */
} spg_repeats;

/* Adds `more`, the repeats of later rows, to `total`. */
static inline void spg_add_repeats(spg_repeats *total, spg_repeats more)
{
    if (total->count == 0)
        *total = (spg_repeats){.row = more.row, .column = more.column};
    total->count += more.count;
    total->unequal |= more.unequal;
}

/* `repeats` may be NULL. */
SPG_MUST_USE spg_status spg_compress(const spg_entries *entries, spg_merge merge,
                                     spg_sparse **result, spg_repeats *repeats, spg_error *error);

/* The two halves of `spg_compress`, for a caller that frees its entries between them. */
typedef struct spg_buckets {
    int64_t rows, columns;
    bool wide, pattern;
    spg_dtype dtype;
    int row_bits; /* a bucket holds 2^row_bits rows */
    int64_t count;
    int64_t *starts;      /* count + 1 positions in the three arrays below */
    uint16_t *local_rows; /* counted from the bucket's first */
    spg_tensor *indices, *values;
} spg_buckets;

/* Release `buckets` whatever the outcome of these. */
SPG_MUST_USE spg_status spg_scatter_into_buckets(const spg_entries *entries, spg_buckets *buckets,
                                                 spg_error *error);
SPG_MUST_USE spg_status spg_compress_buckets(spg_buckets *buckets, spg_merge merge,
                                             spg_sparse **result, spg_repeats *repeats,
                                             spg_error *error);
void spg_buckets_release(spg_buckets *buckets);

/* Adds the repeats that SPG_MERGE_NONE left in a CSR matrix of float64, in their order. Each entry
 * of a pattern counts as 1. */
SPG_MUST_USE spg_status spg_sum_repeats(const spg_sparse *matrix, spg_sparse **result,
                                        spg_error *error);

/* Each entry's row, in the width of the matrix's indices. */
void spg_fill_rows_of_entries(const spg_csr *csr, void *rows);
SPG_MUST_USE spg_status spg_expand_rows(const spg_csr *csr, spg_tensor **rows, spg_error *error);

#endif
