#include "graph/events/summary.h"

#include "core/context.h"

static void fill_list(const spg_summary_tree *tree, int64_t start, int64_t leaves)
{
    spg_summary *blocks = tree->blocks + 2 * (start / SPG_LEAF_LENGTH);
    for (int64_t leaf = 0; leaf < leaves; leaf++) {
        spg_summary own = SPG_NO_MESSAGES;
        spg_add_messages(tree, start + leaf * SPG_LEAF_LENGTH, start + (leaf + 1) * SPG_LEAF_LENGTH,
                         &own);
        blocks[2 * leaf] = own;
        /* Each block that ends with this leaf has its two halves by now. */
        for (int64_t half = 1; (leaf + 1) % (2 * half) == 0; half *= 2) {
            const int64_t middle = 2 * (leaf + 1 - half) - 1;
            blocks[middle] = blocks[middle - half];
            spg_merge_summary(&blocks[middle], &blocks[middle + half], tree->has_variance);
        }
    }
}

void spg_fill_summary_tree(const spg_timeline *timeline, const spg_summary_tree *tree)
{
    const int64_t *starts = timeline->starts;
#pragma omp parallel for num_threads(spg_threads_for(timeline->count)) schedule(dynamic, 256)
    for (int64_t node = 0; node < timeline->nodes; node++)
        fill_list(tree, starts[node], (starts[node + 1] - starts[node]) / SPG_LEAF_LENGTH);
}
