/* Communities by label propagation (Raghavan, Albert and Kumara, 2007), in the form that
 * Graphalytics makes repeatable: all nodes vote at once, and a tie takes the lowest label. Labels
 * are nodes, not rows, so that the stored order cannot sway a tie.
 *
 * Such votes usually end by swinging between two states, or resting in one. From there on the
 * result of any number of iterations is known. */
#include "graph/view/view.h"

enum {
    ROWS_PER_TASK = 512,
    FEW_VOTES = 8, /* are compared with each other, and not hashed */
    SLOTS_PER_VOTE = 2,
    FEWEST_SLOTS = 1 << 10, /* so that the many short rows meet few collisions */
    STEPS_PER_VOTE = 4,
    LOOKAHEAD = 24
};

typedef struct election {
    spg_csr in, out;     /* a symmetric graph has no `out`, which would only double every vote */
    void *labels, *next; /* `next` holds the labels before the present ones, until it is written */
    bool starved;
} election;

typedef struct tally {
    int64_t label, votes;
} tally;

/* One thread's room for the row at hand. */
typedef struct ballot_box {
    int64_t capacity; /* in votes */
    int64_t *ballots;
    tally *slots;
} ballot_box;

SPG_INLINE tally better_of(tally a, tally b)
{
    const bool first = (a.votes > b.votes) | ((a.votes == b.votes) & (a.label < b.label));
    return (tally){first ? a.label : b.label, first ? a.votes : b.votes};
}

SPG_INLINE int64_t commonest_of_few(const int64_t *ballots, int64_t count)
{
    tally best = {0, 0};
    for (int64_t i = 0; i < count; i++) {
        tally own = {ballots[i], 1};
        for (int64_t j = 0; j < i; j++)
            own.votes += ballots[j] == own.label;
        best = better_of(own, best);
    }
    return best.label;
}

/* Uses 2^bits empty slots, and leaves them empty. Each ballot is replaced with its slot. */
static int64_t commonest_of_many(int64_t *ballots, int64_t count, tally *slots, int bits)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15), mask = (UINT64_C(1) << bits) - 1;
    tally best = {0, 0};
    for (int64_t i = 0; i < count; i++) {
        const int64_t label = ballots[i];
        uint64_t at = (uint64_t)label * golden_ratio >> (64 - bits);
        while ((slots[at].votes != 0) & (slots[at].label != label))
            at = (at + 1) & mask;
        slots[at] = (tally){label, slots[at].votes + 1};
        best = better_of(slots[at], best);
        ballots[i] = (int64_t)at;
    }
    for (int64_t i = 0; i < count; i++)
        slots[ballots[i]].votes = 0;
    return best.label;
}

static int slot_bits_for(int64_t votes)
{
    return spg_bit_width(spg_max_i64(FEWEST_SLOTS, SLOTS_PER_VOTE * votes) - 1);
}

/* After a few iterations a node's own label usually has a majority, which is quickly seen. */
SPG_INLINE int64_t commonest(ballot_box *box, int64_t count, int64_t own)
{
    int64_t loyal = 0;
    for (int64_t i = 0; i < count; i++)
        loyal += box->ballots[i] == own;
    if (2 * loyal > count)
        return own;
    return count <= FEW_VOTES
               ? commonest_of_few(box->ballots, count)
               : commonest_of_many(box->ballots, count, box->slots, slot_bits_for(count));
}

static bool enlarge(ballot_box *box, int64_t votes)
{
    spg_free(box->ballots);
    spg_free(box->slots);
    const int64_t slots = INT64_C(1) << slot_bits_for(votes);
    box->ballots = spg_alloc(slots / SLOTS_PER_VOTE, sizeof *box->ballots);
    box->slots = spg_alloc_zeroed(slots, sizeof *box->slots);
    box->capacity = box->ballots && box->slots ? slots / SLOTS_PER_VOTE : 0;
    return box->capacity > 0;
}

/* Copies the labels of a row's columns, and returns how many they are. */
SPG_INLINE int64_t gather(spg_csr edges, int64_t row, const void *labels, bool wide,
                          int64_t *ballots)
{
    const int64_t begin = spg_row_start(&edges, row), end = spg_row_start(&edges, row + 1);
    for (int64_t entry = begin; entry < end; entry++) {
        if (entry + LOOKAHEAD < edges.entries)
            spg_prefetch_index(labels, wide, spg_column_at(&edges, entry + LOOKAHEAD));
        ballots[entry - begin] = spg_index_at(labels, wide, spg_column_at(&edges, entry));
    }
    return end - begin;
}

/* Says whether any of the rows gets another label than it had two iterations ago. */
SPG_INLINE bool vote(election *self, bool wide, int64_t begin, int64_t end, ballot_box *box)
{
    const spg_csr in = spg_with_width(self->in, wide), out = self->out;
    bool moved = false;
    for (int64_t row = begin; row < end; row++) {
        const int64_t votes =
            spg_row_length(&in, row) + (out.offsets ? spg_row_length(&out, row) : 0);
        if (votes > box->capacity && !enlarge(box, votes)) {
            SPG_POKE(self->starved, true);
            break;
        }
        int64_t label = spg_index_at(self->labels, wide, row);
        if (votes > 0) {
            const int64_t incoming = gather(in, row, self->labels, wide, box->ballots);
            if (out.offsets)
                gather(out, row, self->labels, wide, box->ballots + incoming);
            label = commonest(box, votes, label);
        }
        moved |= label != spg_index_at(self->next, wide, row);
        spg_set_index(self->next, wide, row, label);
    }
    return moved;
}

static bool iterate(election *self)
{
    const int64_t rows = self->in.rows;
    bool moved = false;
#pragma omp parallel num_threads(spg_threads_for(rows + STEPS_PER_VOTE * self->in.entries)) \
    reduction(|                                                                             \
              : moved)
    {
        ballot_box box = {0};
#pragma omp for schedule(dynamic) nowait
        for (int64_t begin = 0; begin < rows; begin += ROWS_PER_TASK) {
            const int64_t end = spg_min_i64(begin + ROWS_PER_TASK, rows);
            moved |= self->in.wide ? vote(self, true, begin, end, &box)
                                   : vote(self, false, begin, end, &box);
        }
        spg_free(box.ballots);
        spg_free(box.slots);
    }
    void *former = self->labels;
    self->labels = self->next;
    self->next = former;
    return moved;
}

static spg_status elect(const spg_graph *graph, election *self, int64_t iterations,
                        int64_t *winners, spg_error *error)
{
    const int64_t rows = self->in.rows;
    const bool wide = self->in.wide;
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++) {
        spg_set_index(self->labels, wide, row, spg_node_of_row(graph, row));
        spg_set_index(self->next, wide, row, -1);
    }
    int64_t left = iterations;
    for (bool moved = true; left > 0 && moved; left--) {
        SPG_TRY(spg_progress("voting", 1 - (double)left / (double)iterations, error));
        moved = iterate(self);
        if (self->starved)
            return spg_out_of_memory(error);
    }
    const void *last = left % 2 == 0 ? self->labels : self->next;
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t node = 0; node < rows; node++)
        winners[node] = spg_index_at(last, wide, spg_row_of_node(graph, node));
    return SPG_OK;
}

spg_status spg_communities(const spg_graph *graph, const spg_communities_options *options,
                           spg_tensor **communities, spg_error *error)
{
    spg_status status;
    spg_communities_options settled = SPG_COMMUNITIES_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &settled, sizeof settled, error));
    if (settled.iterations < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "iterations must be at least 0");
    spg_note_native("voting");
    election self = {.in = spg_csr_of(graph->in_edges)};
    spg_tensor *winners = NULL;
    if (!spg_in_edges_are_out_edges(graph))
        SPG_TRY(spg_out_edges(graph, &self.out, error));
    self.labels = spg_alloc(self.in.rows, spg_index_size(self.in.wide));
    self.next = spg_alloc(self.in.rows, spg_index_size(self.in.wide));
    SPG_TRY_OR_CLEANUP(self.labels && self.next ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, self.in.rows, &winners, error));
    SPG_TRY_OR_CLEANUP(elect(graph, &self, settled.iterations, spg_elements(winners), error));
    *communities = spg_tensor_retain(winners);
cleanup:
    spg_free(self.labels);
    spg_free(self.next);
    spg_tensor_release(winners);
    return status;
}
