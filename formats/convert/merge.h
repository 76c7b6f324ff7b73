/* Folding the values of repeated entries into one. */
#ifndef SPG_FORMATS_CONVERT_MERGE_H
#define SPG_FORMATS_CONVERT_MERGE_H

#include "formats/convert/compress.h"

/* *target = the merge of values[order[0]] .. values[order[count - 1]]. */
void spg_merge_values(spg_dtype dtype, spg_merge merge, void *target, const void *values,
                      const uint64_t *order, int64_t count);

#endif
