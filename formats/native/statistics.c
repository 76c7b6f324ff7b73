#include "formats/native/statistics.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/random.h"
#include "formats/backend/backend.h"
#include "formats/backend/overflow.h"

#include <math.h>
#include <string.h>

enum {
    LOOKAHEAD = 8,
    SPREAD_COLUMNS = 128,   /* three sums for each fit the first-level cache */
    MEDIAN_COLUMNS = 16,    /* a cache line of float32 */
    MEDIAN_TERMS = 1 << 18, /* held at once by a thread, unless one column of a hub has more */
    PARTS_PER_THREAD = 64
};

typedef struct statistic_job {
    spg_csr csr;
    spg_statistic statistic;
    const void *x;
    void *y;
    int64_t x_stride, y_stride, columns;
} statistic_job;

static int median_columns(int64_t terms)
{
    return (int)spg_max_i64(1, spg_min_i64(MEDIAN_COLUMNS, MEDIAN_TERMS / spg_max_i64(terms, 1)));
}

#define REAL float
#define KIND f32
#include "formats/native/statistics.inc"

#define REAL double
#define KIND f64
#include "formats/native/statistics.inc"

static spg_status compute_rows(const statistic_job *job, spg_dtype dtype, int64_t first_row,
                               int64_t end_row)
{
    spg_status status = SPG_OK;
    void *room = NULL;
    int64_t capacity = 0;
    for (int64_t row = first_row; row < end_row; row++) {
        const int64_t terms = spg_row_length(&job->csr, row);
        if (job->statistic == SPG_STATISTIC_MEDIAN)
            SPG_TRY_OR_CLEANUP(spg_reserve(&room, &capacity, terms * median_columns(terms),
                                           spg_dtype_size(dtype), NULL));
        (dtype == SPG_FLOAT32 ? compute_row_f32 : compute_row_f64)(job, row, room);
    }
cleanup:
    spg_free(room);
    return status;
}

spg_status spg_row_statistic(const spg_sparse *matrix, const spg_tensor *x, spg_statistic statistic,
                             spg_tensor *y, spg_error *error)
{
    const statistic_job job = {.csr = spg_csr_of(matrix),
                               .statistic = statistic,
                               .x = spg_elements(x),
                               .y = spg_elements(y),
                               .x_stride = spg_stride_of(x, 0),
                               .y_stride = spg_stride_of(y, 0),
                               .columns = spg_columns_of(y)};
    const int threads = spg_threads_for((job.csr.entries + job.csr.rows) * job.columns);
    const int64_t parts = threads == 1 ? 1 : (int64_t)threads * PARTS_PER_THREAD;
    bool starved = false, overflowed = false;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(|| : starved, overflowed)
    for (int64_t part = 0; part < parts; part++) {
        spg_take_overflow_flag();
        if (compute_rows(&job, y->dtype, spg_csr_share_start(&job.csr, part, parts),
                         spg_csr_share_start(&job.csr, part + 1, parts)) != SPG_OK)
            starved = true;
        overflowed |= spg_take_overflow_flag();
    }
    if (starved)
        return spg_out_of_memory(error);
    return overflowed ? spg_refuse_overflow(y->dtype, SPG_RESCALING_REMEDY, error) : SPG_OK;
}
