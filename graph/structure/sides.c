/* The two sides of a bipartite graph, by a breadth-first search of each component. */
#include "graph/structure/components.h"

typedef struct search {
    const spg_graph *graph;
    bool *sides, *is_seen;
    int64_t *queue, end;
} search;

static spg_status visit_neighbours(search *self, const spg_csr *edges, int64_t u, spg_error *error)
{
    spg_name_buffer names[2];
    SPG_FOR_NEIGHBOURS (v, edges, u) {
        if (!self->is_seen[v]) {
            self->is_seen[self->queue[self->end++] = v] = true;
            self->sides[v] = !self->sides[u];
        }
        if (self->sides[v] == self->sides[u])
            return SPG_FAIL(
                error, SPG_ERROR_INPUT,
                "the graph has no two sides, since \"%.80s\" and \"%.80s\" lie on an odd cycle; if "
                "the two "
                "columns' ids collide, pass --bipartite, and else list the wanted nodes with "
                "--only",
                spg_names_at(self->graph->nodes, spg_node_of_row(self->graph, u), &names[0]),
                spg_names_at(self->graph->nodes, spg_node_of_row(self->graph, v), &names[1]));
    }
    return SPG_OK;
}

static spg_status search_all(search *self, spg_error *error)
{
    spg_both_ways edges;
    SPG_TRY(spg_edges_both_ways(self->graph, &edges, error));
    for (int64_t node = 0, next = 0; node < edges.in.rows; node++) {
        const int64_t first = spg_row_of_node(self->graph, node);
        if (!self->is_seen[first])
            self->is_seen[self->queue[self->end++] = first] = true;
        for (; next < self->end; next++) {
            SPG_TRY(visit_neighbours(self, &edges.in, self->queue[next], error));
            SPG_TRY(edges.symmetric ? SPG_OK
                                    : visit_neighbours(self, &edges.out, self->queue[next], error));
        }
    }
    return SPG_OK;
}

spg_status spg_find_sides(const spg_graph *graph, spg_tensor **sides, spg_error *error)
{
    const int64_t nodes = graph->nodes->count;
    spg_tensor *found;
    SPG_TRY(spg_zeros(SPG_BOOL, 1, &nodes, &found, error));
    search self = {graph, spg_elements(found), spg_alloc_zeroed(nodes, sizeof(bool)),
                   spg_alloc(nodes, sizeof(int64_t)), 0};
    const spg_status status =
        self.is_seen && self.queue ? search_all(&self, error) : spg_out_of_memory(error);
    spg_free(self.is_seen);
    spg_free(self.queue);
    return spg_deliver(status, found, sides);
}
