/* Adding many texts with all threads, and numbering them as one thread would.
 *
 * In a round, each new text claims an empty slot by writing its place in the round there, and of
 * equal texts the earliest keeps the claim. Counting those that kept theirs gives the numbers. Tags
 * are written last, so until then a claimed slot still looks empty to a lookup. */
#include "graph/names/dictionary_slots.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    /* Texts to a thread in a round: few enough that their slots stay in its second-level cache. */
    SHARE = 1 << 12,
    /* A text's cost in simple operations: a hash and a cache miss or two. */
    WORK_PER_TEXT = 32
};

typedef struct extent {
    int64_t texts, bytes;
} extent;

typedef struct intake {
    spg_dictionary *dictionary;
    const spg_text *texts; /* of the round */
    int64_t *numbers;
    int64_t count;
    uint64_t *tags;
    spg_slot **slots;
    extent *extents; /* of each share's new texts */
} intake;

/* Markers in `numbers`, for a text that has no number yet. */
enum {
    FIRST = -1,
    REPEATED = -2
};

int spg_threads_for_texts(int64_t count)
{
    return spg_threads_for(WORK_PER_TEXT * count);
}

/* A text's claim on a slot: negative, to differ from an empty slot, and least for the earliest
 * text. */
static int64_t claim_of(const intake *self, int64_t place)
{
    return place - self->count;
}

static bool are_equal(const intake *self, int64_t place, int64_t other)
{
    return self->tags[place] == self->tags[other] &&
           (self->texts[place].length <= SPG_LONGEST_INLINE ||
            spg_text_equal(self->texts[place], self->texts[other]));
}

/* Returns whether the slot now holds that text's claim. A thread that reads the claim may also read
 * the text's tag. */
static bool try_claim(const intake *self, spg_slot *slot, int64_t place)
{
    const int64_t own = claim_of(self, place);
    int64_t held = __atomic_load_n(&slot->number, __ATOMIC_ACQUIRE);
    do {
        if (held != 0 && !are_equal(self, place, held + self->count))
            return false;
    } while (own < held && !__atomic_compare_exchange_n(&slot->number, &held, own, false,
                                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    return true;
}

static void claim_batch(const intake *self, int64_t first, int count)
{
    spg_probe_batch(self->dictionary, self->texts + first, count, self->tags + first,
                    self->slots + first);
    for (int64_t place = first; place < first + count; place++) {
        spg_slot *slot = self->slots[place];
        if (slot->tag != 0)
            continue;
        while (slot->tag != 0 || !try_claim(self, slot, place))
            slot = spg_next_slot(self->dictionary, slot);
        self->slots[place] = slot;
    }
}

static void claim(const intake *self, int64_t begin, int64_t end)
{
    for (int64_t first = begin; first < end; first += SPG_PROBE_BATCH)
        claim_batch(self, first, (int)spg_min_i64(SPG_PROBE_BATCH, end - first));
}

static void measure(const intake *self, int64_t begin, int64_t end)
{
    extent fresh = {0};
    for (int64_t place = begin; place < end; place++) {
        const bool first = self->slots[place]->number == claim_of(self, place);
        self->numbers[place] = first ? FIRST : REPEATED;
        fresh.texts += first;
        fresh.bytes += first * ((int64_t)self->texts[place].length + 1);
    }
    self->extents[begin / SHARE] = fresh;
}

/* Replaces each share's extent with that of all before it, and returns the end of the last. */
static extent lay_out(const intake *self, extent end)
{
    for (int64_t share = 0; share < spg_ceil_div(self->count, SHARE); share++) {
        const extent fresh = self->extents[share];
        self->extents[share] = end;
        end = (extent){end.texts + fresh.texts, end.bytes + fresh.bytes};
    }
    return end;
}

static void store(const intake *self, int64_t begin, int64_t end)
{
    extent next = self->extents[begin / SHARE];
    for (int64_t place = begin; place < end; place++) {
        if (self->numbers[place] != FIRST)
            continue;
        next.bytes = spg_place_text(self->dictionary, next.texts, next.bytes, self->texts[place]);
        *self->slots[place] = (spg_slot){self->tags[place], next.texts++};
    }
}

static void read_numbers(const intake *self, int64_t begin, int64_t end)
{
    for (int64_t place = begin; place < end; place++)
        self->numbers[place] = self->slots[place]->number;
}

static void withdraw_claims(const intake *self, int64_t begin, int64_t end)
{
    for (int64_t place = begin; place < end; place++)
        if (self->numbers[place] == FIRST)
            self->slots[place]->number = 0;
}

static void for_each_share(const intake *self, void (*visit)(const intake *, int64_t, int64_t))
{
#pragma omp parallel for num_threads(spg_threads_for_texts(self->count))
    for (int64_t begin = 0; begin < self->count; begin += SHARE)
        visit(self, begin, spg_min_i64(self->count, begin + SHARE));
}

static spg_status take_round(const intake *self, spg_error *error)
{
    spg_dictionary *dictionary = self->dictionary;
    SPG_TRY(spg_reserve_slots(dictionary, self->count, error));
    for_each_share(self, claim);
    for_each_share(self, measure);
    const extent old = {dictionary->count,
                        dictionary->count > 0 ? dictionary->starts[dictionary->count] : 0};
    const extent all = lay_out(self, old);
    const spg_status status =
        spg_reserve_texts(dictionary, all.texts - old.texts, all.bytes - old.bytes, error);
    for_each_share(self, status == SPG_OK ? store : withdraw_claims);
    SPG_TRY(status);
    dictionary->count = all.texts;
    for_each_share(self, read_numbers);
    return SPG_OK;
}

spg_status spg_dictionary_intern_many(spg_dictionary *dictionary, const spg_text *texts,
                                      int64_t count, int64_t *numbers, spg_error *error)
{
    spg_status status;
    const int shares = spg_threads_for_texts(count);
    const int64_t round = spg_min_i64(count, (int64_t)shares * SHARE);
    intake self = {.dictionary = dictionary,
                   .tags = spg_alloc(round, sizeof *self.tags),
                   .slots = spg_alloc(round, sizeof(spg_slot *)),
                   .extents = spg_alloc(shares, sizeof *self.extents)};
    SPG_TRY_OR_CLEANUP(self.tags && self.slots && self.extents ? SPG_OK : spg_out_of_memory(error));
    for (int64_t first = 0; first < count; first += round) {
        self.texts = texts + first;
        self.numbers = numbers + first;
        self.count = spg_min_i64(round, count - first);
        SPG_TRY_OR_CLEANUP(take_round(&self, error));
    }
cleanup:
    spg_free(self.tags);
    spg_free((void *)self.slots);
    spg_free(self.extents);
    return status;
}
