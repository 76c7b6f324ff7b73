#include "core/scan.h"

#include "core/context.h"

static int64_t scan_from(int64_t total, int64_t *counts, int64_t begin, int64_t end)
{
    for (int64_t i = begin; i < end; i++) {
        int64_t count = counts[i];
        counts[i] = total;
        total += count;
    }
    return total;
}

int64_t spg_exclusive_scan(int64_t *counts, int64_t length)
{
    const int parts = spg_threads_for(length);
    if (parts == 1)
        return scan_from(0, counts, 0, length);

    int64_t before[SPG_MAX_THREADS] = {0};
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const int64_t end = spg_share_start(length, part + 1, parts);
        int64_t sum = 0;
        for (int64_t i = spg_share_start(length, part, parts); i < end; i++)
            sum += counts[i];
        before[part] = sum;
    }
    const int64_t total = scan_from(0, before, 0, parts);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        scan_from(before[part], counts, spg_share_start(length, part, parts),
                  spg_share_start(length, part + 1, parts));
    return total;
}
