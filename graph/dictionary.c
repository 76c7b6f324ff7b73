/* Open addressing with linear probing, at most half full. */
#include "graph/dictionary.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/prefetch.h"
#include "core/random.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LONGEST_INLINE = 7,
    BATCH = 64,
    /* memcmp loads this many bytes even of a shorter text, and waits for the line that they end in.
     */
    COMPARED_AT_ONCE = 32
};

/* A tag's top byte is 0 in an empty slot. For a short text it is the length plus one, and the other
 * bytes are the text itself, so that equal tags settle the matter. For a long one it is 0xFF, above
 * a hash. */
typedef struct spg_slot {
    uint64_t tag;
    int64_t number;
} slot;

static uint64_t tag_of(spg_text text)
{
    const size_t length = text.length;
    if (length > LONGEST_INLINE)
        return XXH3_64bits(text.start, length) | UINT64_C(0xFF) << 56;
    uint64_t bytes = 0;
    if (length >= 4) { /* two loads that overlap cover four to seven bytes */
        uint32_t first, last;
        memcpy(&first, text.start, 4);
        memcpy(&last, text.start + length - 4, 4);
        bytes = first | (uint64_t)last << 8 * (length - 4);
    } else {
        for (size_t i = 0; i < length; i++)
            bytes = bytes << 8 | (uint8_t)text.start[i];
    }
    return bytes | (uint64_t)(length + 1) << 56;
}

static slot *home_of(const spg_dictionary *dictionary, uint64_t tag)
{
    return dictionary->slots + (spg_mix(tag) & (uint64_t)(dictionary->slot_count - 1));
}

static slot *next_slot(const spg_dictionary *dictionary, const slot *current)
{
    return dictionary->slots + ((current - dictionary->slots + 1) & (dictionary->slot_count - 1));
}

/* The first slot from `start` on that is empty or has the tag. */
static slot *probe_tag(const spg_dictionary *dictionary, slot *start, uint64_t tag)
{
    while (start->tag != 0 && start->tag != tag)
        start = next_slot(dictionary, start);
    return start;
}

/* The first slot from `start` on that is empty or has the text. */
static slot *probe_text(const spg_dictionary *dictionary, slot *start, uint64_t tag, spg_text text)
{
    slot *found = probe_tag(dictionary, start, tag);
    while (found->tag != 0 && text.length > LONGEST_INLINE &&
           !spg_text_equal(text, spg_dictionary_text(dictionary, found->number)))
        found = probe_tag(dictionary, next_slot(dictionary, found), tag);
    return found;
}

static int64_t number_in(const slot *found)
{
    return found->tag != 0 ? found->number : -1;
}

int64_t spg_dictionary_find(const spg_dictionary *dictionary, spg_text text)
{
    if (dictionary->count == 0)
        return -1;
    const uint64_t tag = tag_of(text);
    return number_in(probe_text(dictionary, home_of(dictionary, tag), tag, text));
}

static void prefetch_text(const spg_dictionary *dictionary, int64_t number, size_t length)
{
    const size_t start = dictionary->starts[number];
    spg_prefetch_at(dictionary->bytes, start);
    spg_prefetch_at(dictionary->bytes, start + spg_max_i64((int64_t)length, COMPARED_AT_ONCE) - 1);
}

/* A lookup is a chain of three misses: slot, start, text. Each loop asks for the next link. */
static void find_batch(const spg_dictionary *dictionary, const spg_text *texts, int count,
                       int64_t *numbers)
{
    uint64_t tags[BATCH];
    slot *slots[BATCH];
    for (int i = 0; i < count; i++) {
        tags[i] = tag_of(texts[i]);
        slots[i] = home_of(dictionary, tags[i]);
        __builtin_prefetch(slots[i]);
    }
    for (int i = 0; i < count; i++) {
        slots[i] = probe_tag(dictionary, slots[i], tags[i]);
        if (texts[i].length > LONGEST_INLINE)
            __builtin_prefetch(dictionary->starts + slots[i]->number);
    }
    for (int i = 0; i < count; i++)
        if (texts[i].length > LONGEST_INLINE)
            prefetch_text(dictionary, slots[i]->number, texts[i].length);
    for (int i = 0; i < count; i++)
        numbers[i] = number_in(probe_text(dictionary, slots[i], tags[i], texts[i]));
}

void spg_dictionary_find_many(const spg_dictionary *dictionary, const spg_text *texts,
                              int64_t count, int64_t *numbers)
{
    for (int64_t i = 0; i < count && dictionary->count == 0; i++)
        numbers[i] = -1;
    for (int64_t i = 0; i < count && dictionary->count > 0; i += BATCH)
        find_batch(dictionary, texts + i, (int)spg_min_i64(BATCH, count - i), numbers + i);
}

void spg_dictionary_prefetch(const spg_dictionary *dictionary, spg_text text)
{
    if (dictionary->count > 0)
        __builtin_prefetch(home_of(dictionary, tag_of(text)));
}

static spg_status grow_slots(spg_dictionary *dictionary, spg_error *error)
{
    const spg_dictionary old = *dictionary;
    const int64_t slot_count = spg_max_i64(64, 2 * old.slot_count);
    slot *slots = spg_alloc_zeroed(slot_count, sizeof *slots);
    if (!slots)
        return spg_out_of_memory(error);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    for (int64_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].tag != 0)
            *probe_tag(dictionary, home_of(dictionary, old.slots[i].tag), 0) = old.slots[i];
    spg_free(old.slots);
    return SPG_OK;
}

static spg_status store_text(spg_dictionary *dictionary, spg_text text, spg_error *error)
{
    const int64_t start = dictionary->count > 0 ? dictionary->starts[dictionary->count] : 0;
    const int64_t end = start + (int64_t)text.length + 1;
    SPG_TRY(spg_reserve(&dictionary->bytes, &dictionary->byte_capacity, end, 1, error));
    SPG_TRY(spg_reserve(&dictionary->starts, &dictionary->start_capacity, dictionary->count + 2,
                        sizeof *dictionary->starts, error));
    memcpy(dictionary->bytes + start, text.start, text.length);
    dictionary->bytes[end - 1] = '\0';
    dictionary->starts[dictionary->count] = start;
    dictionary->starts[++dictionary->count] = end;
    return SPG_OK;
}

static spg_status add(spg_dictionary *dictionary, spg_text text, bool even_if_present,
                      int64_t *number, spg_error *error)
{
    if (2 * dictionary->count >= dictionary->slot_count)
        SPG_TRY(grow_slots(dictionary, error));
    const uint64_t tag = tag_of(text);
    slot *found = probe_text(dictionary, home_of(dictionary, tag), tag, text);
    if (found->tag == 0 || even_if_present)
        SPG_TRY(store_text(dictionary, text, error));
    if (found->tag == 0)
        *found = (slot){tag, dictionary->count - 1};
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
