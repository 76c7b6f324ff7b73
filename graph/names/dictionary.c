#include "graph/names/dictionary_slots.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/prefetch.h"

enum {
    /* memcmp loads this many bytes even of a shorter text, and waits for the line that they end in.
     */
    COMPARED_AT_ONCE = 32
};

/* The first slot from `start` on that is empty or has the tag. */
static spg_slot *probe_tag(const spg_dictionary *dictionary, spg_slot *start, uint64_t tag)
{
    while (start->tag != 0 && start->tag != tag)
        start = spg_next_slot(dictionary, start);
    return start;
}

/* The first slot from `start` on that is empty or has the text. */
static spg_slot *probe_text(const spg_dictionary *dictionary, spg_slot *start, uint64_t tag,
                            spg_text text)
{
    spg_slot *found = probe_tag(dictionary, start, tag);
    while (found->tag != 0 && text.length > SPG_LONGEST_INLINE &&
           !spg_text_equal(text, spg_dictionary_text(dictionary, found->number)))
        found = probe_tag(dictionary, spg_next_slot(dictionary, found), tag);
    return found;
}

static int64_t number_in(const spg_slot *found)
{
    return found->tag != 0 ? found->number : -1;
}

int64_t spg_dictionary_find(const spg_dictionary *dictionary, spg_text text)
{
    if (dictionary->count == 0)
        return -1;
    const uint64_t tag = spg_tag_of(text);
    return number_in(probe_text(dictionary, spg_home_of(dictionary, tag), tag, text));
}

static void prefetch_text(const spg_dictionary *dictionary, int64_t number, size_t length)
{
    const size_t start = dictionary->starts[number];
    spg_prefetch_at(dictionary->bytes, start);
    spg_prefetch_at(dictionary->bytes, start + spg_max_i64((int64_t)length, COMPARED_AT_ONCE) - 1);
}

/* A lookup has three dependent cache misses: slot, start, text. Each loop prefetches for the
 * next. */
void spg_probe_batch(const spg_dictionary *dictionary, const spg_text *texts, int count,
                     uint64_t *tags, spg_slot **slots)
{
    for (int i = 0; i < count; i++) {
        tags[i] = spg_tag_of(texts[i]);
        slots[i] = spg_home_of(dictionary, tags[i]);
        __builtin_prefetch(slots[i]);
    }
    for (int i = 0; i < count; i++) {
        slots[i] = probe_tag(dictionary, slots[i], tags[i]);
        if (texts[i].length > SPG_LONGEST_INLINE && slots[i]->tag != 0)
            __builtin_prefetch(dictionary->starts + slots[i]->number);
    }
    for (int i = 0; i < count; i++)
        if (texts[i].length > SPG_LONGEST_INLINE && slots[i]->tag != 0)
            prefetch_text(dictionary, slots[i]->number, texts[i].length);
    for (int i = 0; i < count; i++)
        slots[i] = probe_text(dictionary, slots[i], tags[i], texts[i]);
}

void spg_dictionary_find_many(const spg_dictionary *dictionary, const spg_text *texts,
                              int64_t count, int64_t *numbers)
{
    for (int64_t i = 0; i < count && dictionary->count == 0; i++)
        numbers[i] = -1;
    for (int64_t first = 0; first < count && dictionary->count > 0; first += SPG_PROBE_BATCH) {
        const int batch = (int)spg_min_i64(SPG_PROBE_BATCH, count - first);
        uint64_t tags[SPG_PROBE_BATCH];
        spg_slot *slots[SPG_PROBE_BATCH];
        spg_probe_batch(dictionary, texts + first, batch, tags, slots);
        for (int i = 0; i < batch; i++)
            numbers[first + i] = number_in(slots[i]);
    }
}

/* Moves a slot into a grown table. Other threads may be doing the same. */
static void reinsert(const spg_dictionary *dictionary, spg_slot moved)
{
    spg_slot *home = spg_home_of(dictionary, moved.tag);
    while (!__atomic_compare_exchange_n(&home->tag, &(uint64_t){0}, moved.tag, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        home = spg_next_slot(dictionary, home);
    home->number = moved.number;
}

spg_status spg_reserve_slots(spg_dictionary *dictionary, int64_t more, spg_error *error)
{
    const spg_dictionary old = *dictionary;
    int64_t slot_count = spg_max_i64(64, old.slot_count);
    while (2 * old.count >= slot_count || 4 * (old.count + more) > 3 * slot_count)
        slot_count *= 2;
    if (slot_count == old.slot_count)
        return SPG_OK;
    spg_slot *slots = spg_alloc_zeroed(slot_count, sizeof *slots);
    if (!slots)
        return spg_out_of_memory(error);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
#pragma omp parallel for num_threads(spg_threads_for(old.slot_count))
    for (int64_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].tag != 0)
            reinsert(dictionary, old.slots[i]);
    spg_free(old.slots);
    return SPG_OK;
}

spg_status spg_reserve_texts(spg_dictionary *dictionary, int64_t more, int64_t bytes,
                             spg_error *error)
{
    SPG_TRY(spg_reserve(&dictionary->starts, &dictionary->start_capacity,
                        dictionary->count + more + 1, sizeof *dictionary->starts, error));
    dictionary->starts[0] = 0;
    return spg_reserve(&dictionary->bytes, &dictionary->byte_capacity,
                       dictionary->starts[dictionary->count] + bytes, 1, error);
}

static spg_status add(spg_dictionary *dictionary, spg_text text, bool even_if_present,
                      int64_t *number, spg_error *error)
{
    SPG_TRY(spg_reserve_slots(dictionary, 1, error));
    const uint64_t tag = spg_tag_of(text);
    spg_slot *found = probe_text(dictionary, spg_home_of(dictionary, tag), tag, text);
    if (found->tag == 0 || even_if_present) {
        SPG_TRY(spg_reserve_texts(dictionary, 1, (int64_t)text.length + 1, error));
        spg_place_text(dictionary, dictionary->count, dictionary->starts[dictionary->count], text);
        dictionary->count++;
    }
    if (found->tag == 0)
        *found = (spg_slot){tag, dictionary->count - 1};
    *number = found->number;
    return SPG_OK;
}

spg_status spg_dictionary_append(spg_dictionary *dictionary, spg_text text, spg_error *error)
{
    int64_t first;
    return add(dictionary, text, true, &first, error);
}

spg_status spg_dictionary_intern(spg_dictionary *dictionary, spg_text text, int64_t *number,
                                 spg_error *error)
{
    return add(dictionary, text, false, number, error);
}

void spg_dictionary_clear(spg_dictionary *dictionary)
{
    spg_free(dictionary->bytes);
    spg_free(dictionary->starts);
    spg_free(dictionary->slots);
    *dictionary = (spg_dictionary){0};
}
