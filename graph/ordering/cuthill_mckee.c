/* Reverse Cuthill-McKee: the reversed order of a breadth-first search that starts at a
 * pseudo-peripheral node of each component, and takes each node's new neighbours by rising degree.
 * The nodes are first renumbered by degree, so that their sorted rows need no more sorting. */
#include "graph/ordering/cuthill_mckee.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "graph/model/permutation.h"
#include "graph/view/symmetrize.h"

enum {
    MOST_SEARCHES = 4, /* for each component: further searches seldom go deeper */
    NODES_PER_TASK = 64,
    NODES_PER_REPORT = 1 << 16
};

static const int64_t UNSEEN = INT64_MAX, NO_PARENT = -1;

typedef struct search {
    spg_csr edges;
    int64_t *queue;
    int64_t *parent;      /* for each node, the place in the queue of the first to reach it */
    int64_t *first_child; /* scratch, for each place of a level */
} search;

/* A level of the search, as a range of the queue. */
typedef struct level {
    int64_t begin, end;
} level;

/* Queues the unseen neighbours of a level, and returns their number. */
static int64_t expand_serially(const search *self, level last)
{
    const spg_csr *edges = &self->edges;
    int64_t end = last.end;
    for (int64_t place = last.begin; place < last.end; place++) {
        const int64_t node = self->queue[place], stop = spg_row_start(edges, node + 1);
        for (int64_t entry = spg_row_start(edges, node); entry < stop; entry++) {
            const int64_t neighbour = spg_column_at(edges, entry);
            if (self->parent[neighbour] == UNSEEN) {
                self->parent[neighbour] = place;
                self->queue[end++] = neighbour;
            }
        }
    }
    return end - last.end;
}

static void claim_children(const search *self, int64_t place)
{
    const int64_t node = self->queue[place], stop = spg_row_start(&self->edges, node + 1);
    for (int64_t entry = spg_row_start(&self->edges, node); entry < stop; entry++) {
        int64_t *parent = &self->parent[spg_column_at(&self->edges, entry)];
        int64_t rival = __atomic_load_n(parent, __ATOMIC_RELAXED);
        while (place < rival && !__atomic_compare_exchange_n(parent, &rival, place, true,
                                                             __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
    }
}

/* Lists the nodes that the node at `place` reached first, and returns their number. With NULL
 * `children` it only counts. */
static int64_t list_children(const search *self, int64_t place, int64_t *children)
{
    const int64_t node = self->queue[place], stop = spg_row_start(&self->edges, node + 1);
    int64_t count = 0;
    for (int64_t entry = spg_row_start(&self->edges, node); entry < stop; entry++) {
        const int64_t neighbour = spg_column_at(&self->edges, entry);
        if (self->parent[neighbour] != place)
            continue;
        if (children)
            children[count] = neighbour;
        count++;
    }
    return count;
}

/* The same queue as one thread would make, since the earliest place wins each neighbour. */
static int64_t expand_in_parallel(const search *self, level last, int threads)
{
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(dynamic, NODES_PER_TASK)
        for (int64_t place = last.begin; place < last.end; place++)
            claim_children(self, place);
#pragma omp for schedule(dynamic, NODES_PER_TASK)
        for (int64_t place = last.begin; place < last.end; place++)
            self->first_child[place] = list_children(self, place, NULL);
    }
    const int64_t count = spg_exclusive_scan(self->first_child + last.begin, last.end - last.begin);
#pragma omp parallel for num_threads(threads) schedule(dynamic, NODES_PER_TASK)
    for (int64_t place = last.begin; place < last.end; place++)
        list_children(self, place, self->queue + last.end + self->first_child[place]);
    return count;
}

/* Queues the component of `root` from `begin` on. Returns its depth, and gives its last level. */
static int64_t search_from(const search *self, int64_t root, int64_t begin, level *last)
{
    const int64_t mean_degree = spg_ceil_div(self->edges.entries, self->edges.rows);
    self->queue[begin] = root;
    self->parent[root] = NO_PARENT;
    *last = (level){begin, begin + 1};
    for (int64_t depth = 0;; depth++) {
        const int threads = spg_threads_for((last->end - last->begin) * mean_degree);
        const int64_t found =
            threads > 1 ? expand_in_parallel(self, *last, threads) : expand_serially(self, *last);
        if (found == 0)
            return depth;
        *last = (level){last->end, last->end + found};
    }
}

/* Finds a pseudo-peripheral node as George and Liu do: searches again from the least node of the
 * last level, for as long as that makes the search deeper. Returns where the component ends in the
 * queue. */
static int64_t queue_component(const search *self, int64_t root, int64_t begin)
{
    level last;
    int64_t depth = search_from(self, root, begin, &last), depth_before = 0;
    for (int searches = 1; searches < MOST_SEARCHES && depth > depth_before; searches++) {
        root = self->queue[last.begin];
        for (int64_t place = last.begin; place < last.end; place++)
            root = spg_min_i64(root, self->queue[place]);
        for (int64_t place = begin; place < last.end; place++)
            self->parent[self->queue[place]] = UNSEEN;
        depth_before = depth;
        depth = search_from(self, root, begin, &last);
    }
    return last.end;
}

static spg_status queue_all(const search *self, spg_error *error)
{
    const int64_t nodes = self->edges.rows;
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t node = 0; node < nodes; node++)
        self->parent[node] = UNSEEN;
    for (int64_t root = 0, queued = 0; queued < nodes; root++) {
        if (root % NODES_PER_REPORT == 0)
            SPG_TRY(spg_progress("ordering", (double)queued / (double)nodes, error));
        if (self->parent[root] == UNSEEN)
            queued = queue_component(self, root, queued);
    }
    return SPG_OK;
}

/* The symmetrised graph with its nodes numbered by rising degree, and the node that has each
 * number. */
static spg_status renumber_by_degree(const spg_graph *graph, spg_sparse **symmetrized,
                                     spg_tensor **node_of_number, spg_error *error)
{
    spg_status status;
    spg_tensor *in = NULL, *out = NULL, *degrees = NULL, *moves = NULL;
    SPG_TRY_OR_CLEANUP(spg_graph_degree(graph, SPG_DEGREE_IN, &in, error));
    SPG_TRY_OR_CLEANUP(spg_graph_degree(graph, SPG_DEGREE_OUT, &out, error));
    SPG_TRY_OR_CLEANUP(spg_add(in, out, &degrees, error));
    SPG_TRY_OR_CLEANUP(spg_argsort(degrees, 0, false, node_of_number, error));
    SPG_TRY_OR_CLEANUP(spg_plan_moves(graph, *node_of_number, &moves, error));
    status = spg_symmetrized_graph(graph, spg_elements(moves), false, symmetrized, error);
cleanup:
    spg_tensor_release(in);
    spg_tensor_release(out);
    spg_tensor_release(degrees);
    spg_tensor_release(moves);
    return status;
}

spg_status spg_reverse_cuthill_mckee(const spg_graph *graph, spg_tensor **order, spg_error *error)
{
    spg_status status;
    const int64_t nodes = spg_graph_node_count(graph);
    spg_sparse *symmetrized = NULL;
    spg_tensor *node_of_number = NULL;
    int64_t *room = spg_alloc(nodes, 3 * sizeof *room);
    if (!room)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(renumber_by_degree(graph, &symmetrized, &node_of_number, error));
    const search self = {spg_csr_of(symmetrized), room, room + nodes, room + 2 * nodes};
    SPG_TRY_OR_CLEANUP(queue_all(&self, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, nodes, order, error));
    const int64_t *node_of = spg_elements(node_of_number);
    int64_t *reversed = spg_elements(*order);
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t place = 0; place < nodes; place++)
        reversed[nodes - 1 - place] = node_of[self.queue[place]];
cleanup:
    spg_free(room);
    spg_sparse_release(symmetrized);
    spg_tensor_release(node_of_number);
    return status;
}
