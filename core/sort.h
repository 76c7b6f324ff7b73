/* A stable radix sort of any size, on any number of threads. */
#ifndef SPG_CORE_SORT_H
#define SPG_CORE_SORT_H

#include "core/radix.h"

/* `spg_radix_sort` for one thread and any `count`, down to a handful. */
void spg_serial_sort(spg_radix_run *run, spg_radix_run *spare, int64_t count, int low_bit,
                     int high_bit);

/* The same on the calling thread's team. */
SPG_MUST_USE spg_status spg_parallel_sort(spg_radix_run *run, spg_radix_run *spare, int64_t count,
                                          int low_bit, int high_bit, spg_error *error);

#endif
