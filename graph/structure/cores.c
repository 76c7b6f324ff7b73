/* Core numbers, by peeling (Kabir and Madduri, 2017). For each k in turn, the nodes with k
 * neighbours left are removed, and so is each node that this leaves with k. The order of removal
 * does not matter, so each thread follows its own chain of removals without waiting for the others.
 */
#include "graph/view/view.h"

#include <spargo/network.h>

typedef struct peeling {
    spg_both_ways edges;
    int64_t *degrees; /* among the nodes that are left; of a removed node, its core number */
    int64_t *left, left_count;
    int64_t *next; /* links the nodes of a thread's stack */
} peeling;

static double count_neighbours(spg_csr in, spg_row_range rows, void *state)
{
    const peeling *self = state;
    for (int64_t u = rows.begin; u < rows.end; u++) {
        int64_t degree = 0;
        if (self->edges.symmetric)
            SPG_FOR_NEIGHBOURS (v, &in, u)
                degree += v != u;
        else
            SPG_FOR_SIMPLE_NEIGHBOURS (v, &self->edges, u)
                degree++;
        self->degrees[u] = degree;
        self->left[u] = u;
    }
    return 0;
}

/* Returns the new top of the stack. A degree that two threads take below k is put back. */
SPG_INLINE int64_t lose_neighbour(const peeling *self, int64_t v, int64_t k, int64_t top)
{
    if (SPG_PEEK(self->degrees[v]) <= k)
        return top;
    const int64_t degree = __atomic_sub_fetch(&self->degrees[v], 1, __ATOMIC_RELAXED);
    if (degree < k)
        __atomic_add_fetch(&self->degrees[v], 1, __ATOMIC_RELAXED);
    if (degree != k)
        return top;
    self->next[v] = top;
    return v;
}

SPG_INLINE void remove_node(spg_csr in, const peeling *self, int64_t node, int64_t k)
{
    self->next[node] = -1;
    for (int64_t top = node; top >= 0;) {
        const int64_t u = top;
        top = self->next[u];
        if (self->edges.symmetric)
            SPG_FOR_NEIGHBOURS (v, &in, u)
                top = lose_neighbour(self, v, k, top);
        else
            SPG_FOR_SIMPLE_NEIGHBOURS (v, &self->edges, u)
                top = lose_neighbour(self, v.row, k, top);
    }
}

/* Drops the nodes of lower cores from the list, puts those of degree k into `first`, and counts
 * them. A node stays listed for as many rounds as its core number, so all rounds take linear time.
 */
static int64_t list_nodes_of_degree(peeling *self, int64_t k, int64_t *first)
{
    int64_t kept = 0, count = 0;
    for (int64_t i = 0; i < self->left_count; i++) {
        const int64_t u = self->left[i], degree = self->degrees[u];
        self->left[kept] = first[count] = u;
        kept += degree > k;
        count += degree == k;
    }
    self->left_count = kept;
    return count;
}

static spg_status peel(peeling *self, int64_t *first, spg_error *error)
{
    const spg_csr in = self->edges.in;
    SPG_TRY(spg_for_rows(in, count_neighbours, self, (spg_row_loop){0}, error));
    for (int64_t k = 0; self->left_count > 0; k++) {
        SPG_TRY(spg_progress("peeling", 1 - (double)self->left_count / (double)in.rows, error));
        const int64_t count = list_nodes_of_degree(self, k, first);
#pragma omp parallel for num_threads(spg_threads_for(64 * k * count)) \
    schedule(dynamic, 1 + count / 256)
        for (int64_t i = 0; i < count; i++)
            SPG_BY_WIDTH(remove_node, in, self, first[i], k);
    }
    return SPG_OK;
}

spg_status spg_cores(const spg_graph *graph, spg_tensor **cores, spg_error *error)
{
    const int64_t nodes = graph->nodes->count;
    peeling self = {.left_count = nodes};
    spg_tensor *by_row;
    spg_note_native("peeling");
    SPG_TRY(spg_edges_both_ways(graph, &self.edges, error));
    SPG_TRY(spg_empty_vector(SPG_INT64, nodes, &by_row, error));
    self.degrees = spg_elements(by_row);
    self.left = spg_alloc(nodes, 3 * sizeof *self.left);
    self.next = self.left ? self.left + nodes : NULL;
    const spg_status status =
        self.left ? peel(&self, self.next + nodes, error) : spg_out_of_memory(error);
    spg_free(self.left);
    return spg_deliver_by_node(status, graph, by_row, cores, error);
}
