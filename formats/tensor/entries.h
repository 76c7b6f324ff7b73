/* Whether a sorted row has an entry, for callers that ask of every row. */
#ifndef SPG_FORMATS_TENSOR_ENTRIES_H
#define SPG_FORMATS_TENSOR_ENTRIES_H

#include "formats/tensor/sparse.h"

enum {
    /* A search through fewer entries loses more to its branches than it saves. */
    SPG_LONG_SCAN = 32,
    SPG_SHORT_SCAN = 8 /* holds a mesh's row, for a quarter of the work */
};

/* Reads `scanned` columns whatever the row's length, which is vector code with no branch to miss.
 */
SPG_INLINE bool spg_scan_for(int32_t wanted, const int32_t *columns, int32_t length,
                             int32_t scanned)
{
    int32_t found = 0;
#pragma omp simd reduction(| : found)
    for (int32_t i = 0; i < scanned; i++)
        found |= -(columns[i] == wanted) & -(i < length);
    return found != 0;
}

SPG_INLINE bool spg_has_entry(const spg_csr *csr, int64_t row, int64_t column)
{
    const int64_t begin = spg_row_start(csr, row), length = spg_row_length(csr, row);
    if (csr->wide || length > SPG_LONG_SCAN || begin + SPG_LONG_SCAN > csr->entries)
        return spg_csr_find(csr, row, column) >= 0;
    const int32_t *columns = (const int32_t *)csr->indices + begin;
    return length <= SPG_SHORT_SCAN
               ? spg_scan_for((int32_t)column, columns, (int32_t)length, SPG_SHORT_SCAN)
               : spg_scan_for((int32_t)column, columns, (int32_t)length, SPG_LONG_SCAN);
}

#endif
