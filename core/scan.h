/* Prefix sums. */
#ifndef SPG_CORE_SCAN_H
#define SPG_CORE_SCAN_H

#include "core/base.h"

/* Replaces each count with the sum of those before it, in parallel, and returns the total. */
int64_t spg_exclusive_scan(int64_t *counts, int64_t length);

#endif
