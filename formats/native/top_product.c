/* Gustavson's method, with a heap in place of the sort. A thread sums a row into a dense vector, in
 * the order of its terms. It then visits the columns of the terms, or all where the terms outnumber
 * them. */
#include "formats/native/top_product.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum {
    TERMS_PER_TASK = 1 << 17,
    TASKS_PER_ROUND = 256, /* between two reports of progress */
    COST_OF_A_ROW = 32     /* in terms */
};

typedef struct task {
    int64_t first, end; /* its rows */
    spg_ranked *entries;
    int64_t count, capacity;
    bool is_out_of_memory, has_nan;
} task;

typedef struct job {
    const spg_top_product *product;
    int64_t *counts; /* of each row's terms, until the row is made, and then of its entries */
    int threads;
    double *sums;           /* for each thread, a vector that is 0 between rows */
    spg_ranked *candidates; /* likewise room for each column, and one more */
    task tasks[TASKS_PER_ROUND];
} job;

static int64_t row_at(const spg_top_product *product, int64_t place)
{
    return product->rows ? product->rows[place] : place;
}

static int64_t count_terms(const spg_top_product *product, int64_t *counts)
{
    const spg_csr *a = &product->a;
    int64_t total = 0;
#pragma omp parallel for num_threads(spg_threads_for(spg_min_i64(a->entries, 16 * product->row_count))) schedule(dynamic, 1024) reduction(+ : total)
    for (int64_t place = 0; place < product->row_count; place++) {
        const int64_t row = row_at(product, place);
        int64_t terms = 0;
        for (int64_t entry = spg_row_start(a, row); entry < spg_row_start(a, row + 1); entry++)
            terms += spg_row_length(&product->b, spg_column_at(a, entry));
        total += counts[place] = terms;
    }
    return total;
}

/* Unless `met` is NULL, it lists each column whose sum was 0 before a term, and returns their
 * count. */
SPG_INLINE int64_t add_terms(const spg_top_product *product, spg_csr b, int64_t row,
                             double *restrict sums, spg_ranked *restrict met)
{
    const spg_csr a = product->a;
    const double *a_values = a.values, *b_values = b.values;
    int64_t count = 0;
    for (int64_t i = spg_row_start(&a, row), last = spg_row_start(&a, row + 1); i < last; i++) {
        const int64_t inner = spg_column_at(&a, i),
                      coming = spg_row_start(&b, spg_column_at(&a, spg_min_i64(i + 2, last - 1)));
        const double factor =
            (a_values ? a_values[i] : 1) * (product->inner ? product->inner[inner] : 1);
        __builtin_prefetch(spg_index_address(b.indices, b.wide, coming));
        __builtin_prefetch(b_values ? b_values + coming : NULL);
        for (int64_t j = spg_row_start(&b, inner), end = spg_row_start(&b, inner + 1); j < end;
             j++) {
            const int64_t column = spg_column_at(&b, j);
            if (met) {
                met[count].candidate = column;
                count += !islessgreater(sums[column], 0);
            }
            sums[column] += b_values ? factor * b_values[j] : factor;
        }
    }
    return count;
}

/* Moves the row's sums that are not 0, nor left out, into the list. */
SPG_INLINE int64_t gather_row(const spg_top_product *product, spg_csr b, int64_t row, bool is_dense,
                              double *sums, spg_ranked *list)
{
    const spg_csr *mask = product->mask;
    const int64_t met = is_dense ? b.columns + add_terms(product, b, row, sums, NULL)
                                 : add_terms(product, b, row, sums, list);
    int64_t count = 0;
    for (int64_t entry = mask ? spg_row_start(mask, row) : 0;
         mask && entry < spg_row_start(mask, row + 1); entry++)
        sums[spg_column_at(mask, entry)] = 0;
    if (product->skips_diagonal)
        sums[row] = 0;
    for (int64_t i = 0; i < met; i++) {
        const int64_t column = is_dense ? i : list[i].candidate;
        list[count] = (spg_ranked){sums[column], column};
        count += (sums[column] != 0) & (!product->is_listed || product->is_listed[column]);
        sums[column] = 0;
    }
    return count;
}

static void make_row(const job *self, int64_t place, task *own)
{
    const spg_top_product *product = self->product;
    const spg_csr b = product->b;
    const int64_t row = row_at(product, place), share = omp_get_thread_num() * (b.columns + 1);
    const bool is_dense = self->counts[place] >= b.columns;
    spg_ranked *list = self->candidates + share;
    const int64_t count = b.wide ? gather_row(product, spg_with_width(b, true), row, is_dense,
                                              self->sums + share, list)
                                 : gather_row(product, spg_with_width(b, false), row, is_dense,
                                              self->sums + share, list);
    const int64_t kept = spg_min_i64(count, product->top);
    self->counts[place] = 0;
    if (kept == 0 ||
        (own->is_out_of_memory |= spg_reserve(&own->entries, &own->capacity, own->count + kept,
                                              sizeof *list, NULL) != SPG_OK))
        return;
    if (product->rescore)
        product->rescore(product->state, row, list, count);
    spg_top_k best = {own->entries + own->count, kept, .floor = -INFINITY};
    for (int64_t i = 0; i < count; i++) {
        if (list[i].rank < best.floor)
            continue;
        own->has_nan |= isnan(list[i].rank);
        spg_top_k_insert(&best, list[i]);
    }
    spg_top_k_sort(&best);
    own->count += self->counts[place] = best.count;
}

/* Cuts the rows from `first` on into tasks, and returns their number. */
static int plan_round(job *self, int64_t first, int64_t *terms)
{
    int count = 0;
    for (int64_t place = first; count < TASKS_PER_ROUND && place < self->product->row_count;
         count++) {
        task *own = &self->tasks[count];
        own->first = place;
        for (int64_t work = 0; work < TERMS_PER_TASK && place < self->product->row_count; place++) {
            work += COST_OF_A_ROW + self->counts[place];
            *terms += self->counts[place];
        }
        own->end = place;
        own->count = 0;
    }
    return count;
}

static spg_status collect(const job *self, const task *own, spg_top_rows *result, spg_error *error)
{
    const int64_t start = result->starts[own->first];
    if (own->has_nan)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the product has a NaN, which has no rank; mend the operands");
    SPG_TRY(own->is_out_of_memory
                ? spg_out_of_memory(error)
                : spg_reserve(&result->entries, &result->capacity, start + own->count + 1,
                              sizeof *own->entries, error));
    if (own->count > 0)
        memcpy(result->entries + start, own->entries, own->count * sizeof *own->entries);
    for (int64_t place = own->first; place < own->end; place++)
        result->starts[place + 1] = result->starts[place] + self->counts[place];
    return SPG_OK;
}

static spg_status run(job *self, spg_top_rows *result, spg_error *error)
{
    const spg_top_product *product = self->product;
    const int64_t total = count_terms(product, self->counts);
    self->threads = spg_threads_for(total);
    self->sums = spg_alloc_zeroed(product->b.columns + 1, self->threads * sizeof *self->sums);
    self->candidates = spg_alloc(product->b.columns + 1, self->threads * sizeof *self->candidates);
    if (!self->sums || !self->candidates)
        return spg_out_of_memory(error);
    for (int64_t first = 0, done = 0; first < product->row_count;) {
        SPG_TRY(spg_progress("multiplying", (double)done / (double)(total + 1), error));
        const int count = plan_round(self, first, &done);
#pragma omp parallel for num_threads(self->threads) schedule(dynamic)
        for (int i = 0; i < count; i++) {
            task own = self->tasks[i];
            for (int64_t place = own.first; place < own.end; place++)
                make_row(self, place, &own);
            self->tasks[i] = own;
        }
        for (int i = 0; i < count; first = self->tasks[i++].end)
            SPG_TRY(collect(self, &self->tasks[i], result, error));
    }
    return SPG_OK;
}

spg_status spg_multiply_top(const spg_top_product *product, spg_top_rows *result, spg_error *error)
{
    if (product->top < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "top must be at least 1, not %" PRId64,
                        product->top);
    job self = {product, .counts = spg_alloc(product->row_count, sizeof *self.counts)};
    result->starts = spg_alloc_zeroed(product->row_count + 1, sizeof *result->starts);
    const spg_status status =
        self.counts && result->starts ? run(&self, result, error) : spg_out_of_memory(error);
    for (int i = 0; i < TASKS_PER_ROUND; i++)
        spg_free(self.tasks[i].entries);
    spg_free(self.counts);
    spg_free(self.sums);
    spg_free(self.candidates);
    return status;
}

void spg_top_rows_release(spg_top_rows *rows)
{
    spg_free(rows->starts);
    spg_free(rows->entries);
}
