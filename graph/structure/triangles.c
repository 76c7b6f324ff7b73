/* Local clustering from a list of all triangles (Chiba and Nishizeki, 1985). With each link kept by
 * its lesser end, a triangle is found once: from its least corner u, as a w that both u and one of
 * u's linked rows v link to. Each corner is credited with the edges on the side that faces it.
 *
 * A thread holds u's links in a small hash table. Most of v's links meet an empty slot there, and
 * are sifted out without a branch. Credits are integers, so their order does not matter. */
#include "graph/view/oriented_graph.h"

#include <omp.h>

enum {
    FEWEST_SLOTS = 1 << 12,
    SLOTS_PER_LINK = 64,
    ROWS_PER_TASK = 256,
    STEPS_PER_LINK = 8,
    LINKS_BETWEEN_REPORTS = 1 << 19 /* for each thread */
};

/* One of u's links. They are numbered from 1, so that 0 can end a chain. */
typedef struct corner {
    int64_t link, credit;
    uint32_t next; /* in the same slot */
} corner;

typedef struct workspace {
    uint32_t *slots; /* all 0 between rows */
    corner *corners;
    int64_t *candidates;
} workspace;

typedef struct census {
    spg_orientation graph;
    int threads;
    int64_t slot_count; /* a power of two */
    workspace all;      /* each array has a stretch for each thread */
    int64_t *credits;
} census;

static workspace workspace_of(const census *self, int thread)
{
    const int64_t room = self->graph.longest + SPG_CACHE_LINE;
    return (workspace){self->all.slots + thread * self->slot_count,
                       self->all.corners + thread * room, self->all.candidates + thread * room};
}

/* Finds the triangles on the side from u to `v`, and returns their number. */
SPG_INLINE int64_t close_triangles(const census *self, bool wide, workspace own, corner *v,
                                   int64_t *credit_of_u)
{
    const void *links = self->graph.links;
    const spg_link_span span = self->graph.spans[spg_linked_row(v->link)];
    const int64_t mask = self->slot_count - 1, edges_to_v = spg_edges_of_link(v->link);
    int64_t candidates = 0, triangles = 0, for_u = 0, for_v = 0;
    for (int64_t i = span.begin; i < span.end; i++) {
        const int64_t link = spg_index_at(links, wide, i);
        own.candidates[candidates] = link;
        candidates += own.slots[spg_linked_row(link) & mask] != 0;
    }
    for (int64_t i = 0; i < candidates; i++) {
        const int64_t link = own.candidates[i], w = spg_linked_row(link);
        uint32_t at = own.slots[w & mask];
        while (at != 0 && spg_linked_row(own.corners[at].link) != w)
            at = own.corners[at].next;
        if (at == 0)
            continue;
        triangles++;
        for_u += spg_edges_of_link(link);
        for_v += spg_edges_of_link(own.corners[at].link);
        own.corners[at].credit += edges_to_v;
    }
    *credit_of_u += for_u;
    v->credit += for_v;
    return triangles;
}

static void add_credit(const census *self, int64_t row, int64_t credit)
{
    if (credit > 0)
        __atomic_fetch_add(&self->credits[row], credit, __ATOMIC_RELAXED);
}

SPG_INLINE int64_t count_from(const census *self, bool wide, workspace own, int64_t u)
{
    const spg_orientation *graph = &self->graph;
    const int64_t begin = graph->spans[u].begin, count = graph->spans[u].end - begin;
    const int64_t mask = self->slot_count - 1;
    int64_t triangles = 0, credit = 0;
    if (count < 2)
        return 0;
    for (uint32_t at = 1; at <= count; at++) {
        const int64_t link = spg_index_at(graph->links, wide, begin + at - 1);
        const spg_link_span span = graph->spans[spg_linked_row(link)];
        spg_prefetch_index(graph->links, wide, span.begin);
        spg_prefetch_index(graph->links, wide, span.end);
        uint32_t *slot = &own.slots[spg_linked_row(link) & mask];
        own.corners[at] = (corner){link, 0, *slot};
        *slot = at;
    }
    for (int64_t at = 1; at <= count; at++)
        triangles += close_triangles(self, wide, own, &own.corners[at], &credit);
    for (int64_t at = 1; at <= count; at++) {
        const int64_t row = spg_linked_row(own.corners[at].link);
        own.slots[row & mask] = 0;
        add_credit(self, row, own.corners[at].credit);
    }
    add_credit(self, u, credit);
    return triangles;
}

static int64_t count_from_rows(const census *self, int64_t begin, int64_t end)
{
    int64_t triangles = 0;
#pragma omp parallel num_threads(self->threads) reduction(+ : triangles)
    {
        const workspace own = workspace_of(self, omp_get_thread_num());
#pragma omp for schedule(dynamic, ROWS_PER_TASK) nowait
        for (int64_t u = begin; u < end; u++)
            triangles +=
                self->graph.wide ? count_from(self, true, own, u) : count_from(self, false, own, u);
    }
    return triangles;
}

static spg_status take_census(census *self, int64_t *triangles, spg_error *error)
{
    const spg_orientation *graph = &self->graph;
    const int64_t room = graph->longest + SPG_CACHE_LINE;
    const int64_t wanted = spg_max_i64(FEWEST_SLOTS, SLOTS_PER_LINK * graph->longest);
    self->threads = spg_threads_for(STEPS_PER_LINK * graph->link_count);
    self->slot_count = INT64_C(1) << spg_bit_width(wanted - 1);
    self->all = (workspace){spg_alloc_zeroed(self->threads * self->slot_count, sizeof(uint32_t)),
                            spg_alloc(self->threads * room, sizeof(corner)),
                            spg_alloc(self->threads * room, sizeof(int64_t))};
    self->credits = spg_alloc_zeroed(graph->rows, sizeof *self->credits);
    if (!self->all.slots || !self->all.corners || !self->all.candidates || !self->credits)
        return spg_out_of_memory(error);
    const int64_t stages = 1 + graph->link_count / LINKS_BETWEEN_REPORTS / self->threads;
    for (int64_t stage = 0; stage < stages; stage++) {
        SPG_TRY(spg_progress("counting", (double)stage / (double)stages, error));
        *triangles += count_from_rows(self, spg_share_start(graph->rows, stage, stages),
                                      spg_share_start(graph->rows, stage + 1, stages));
    }
    return SPG_OK;
}

/* Replaces each row's number of neighbours with its coefficient. */
static void divide_credits(const int64_t *credits, int64_t rows, double *values)
{
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++)
        values[row] =
            credits[row] > 0 ? (double)credits[row] / (values[row] * (values[row] - 1)) : 0;
}

spg_status spg_clustering_coefficient(const spg_graph *graph, spg_tensor **coefficients,
                                      int64_t *triangles, spg_error *error)
{
    spg_status status;
    census self = {0};
    spg_tensor *by_row;
    int64_t found = 0;
    spg_note_native("counting triangles");
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, graph->nodes->count, &by_row, error));
    SPG_TRY_OR_CLEANUP(spg_orient(graph, &self.graph, spg_elements(by_row), error));
    SPG_TRY_OR_CLEANUP(take_census(&self, &found, error));
    divide_credits(self.credits, self.graph.rows, spg_elements(by_row));
    SPG_TRY_OR_CLEANUP(spg_to_node_order(graph, by_row, coefficients, error));
    if (triangles)
        *triangles = found;
cleanup:
    spg_orientation_release(&self.graph);
    spg_free(self.all.slots);
    spg_free(self.all.corners);
    spg_free(self.all.candidates);
    spg_free(self.credits);
    spg_tensor_release(by_row);
    return status;
}
