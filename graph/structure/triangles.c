/* Local clustering by listing all triangles (Chiba and Nishizeki, 1985). In the graph oriented by
 * degree a triangle is found once: from its least corner u, as a row w that both u and one of u's
 * linked rows v link to. Each corner is credited with the edges on the opposite side.
 *
 * A thread holds u's links in a small hash table. Most of v's links meet an empty slot there, and
 * are filtered out without a branch. Credits are integers, so their order does not matter. */
#include "graph/view/oriented_graph.h"

enum {
    FEWEST_SLOTS = 1 << 12,
    SLOTS_PER_LINK = 64,
    STEPS_PER_EDGE = 8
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

typedef struct counting {
    spg_orientation graph;
    int64_t slot_count; /* a power of two */
    int64_t *credits;
} counting;

/* Finds the triangles on the side from u to `v`, and returns their number. */
SPG_INLINE int64_t close_triangles(const counting *self, bool wide, workspace own, corner *v,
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

static void add_credit(const counting *self, int64_t row, int64_t credit)
{
    if (credit > 0)
        __atomic_fetch_add(&self->credits[row], credit, __ATOMIC_RELAXED);
}

SPG_INLINE int64_t count_from(const counting *self, bool wide, workspace own, int64_t u)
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

static double count_from_rows(spg_csr in, spg_row_range rows, void *state)
{
    (void)in;
    const counting *self = state;
    const int64_t room = self->graph.longest + 1;
    const size_t size =
        self->slot_count * sizeof(uint32_t) + room * (sizeof(corner) + sizeof(int64_t));
    workspace own = {.slots = spg_scratch_reserve(rows.scratch, size)};
    if (!own.slots)
        return 0;
    own.corners = (corner *)(own.slots + self->slot_count);
    own.candidates = (int64_t *)(own.corners + room);
    int64_t triangles = 0;
    for (int64_t u = rows.begin; u < rows.end; u++)
        triangles +=
            self->graph.wide ? count_from(self, true, own, u) : count_from(self, false, own, u);
    return (double)triangles;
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
    counting self = {0};
    spg_tensor *by_row;
    double found = 0;
    const int64_t rows = graph->nodes->count;
    spg_note_native("counting triangles");
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, rows, &by_row, error));
    SPG_TRY_OR_CLEANUP(spg_orient(graph, &self.graph, spg_elements(by_row), error));
    const int64_t slots = spg_max_i64(FEWEST_SLOTS, SLOTS_PER_LINK * self.graph.longest);
    self.slot_count = INT64_C(1) << spg_bit_width(slots - 1);
    self.credits = spg_alloc_zeroed(rows, sizeof *self.credits);
    SPG_TRY_OR_CLEANUP(self.credits ? SPG_OK : spg_out_of_memory(error));
    const spg_row_loop loop = {.task = "counting", .steps_per_edge = STEPS_PER_EDGE, .sum = &found};
    SPG_TRY_OR_CLEANUP(spg_for_rows(spg_in_edges(graph), count_from_rows, &self, loop, error));
    divide_credits(self.credits, rows, spg_elements(by_row));
cleanup:
    spg_orientation_release(&self.graph);
    spg_free(self.credits);
    SPG_TRY(spg_deliver_by_node(status, graph, by_row, coefficients, error));
    if (triangles)
        *triangles = (int64_t)found;
    return SPG_OK;
}
