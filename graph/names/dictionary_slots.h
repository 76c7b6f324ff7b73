/* A dictionary's hash table: open addressing with linear probing. An empty slot is all zero. */
#ifndef SPG_GRAPH_NAMES_DICTIONARY_SLOTS_H
#define SPG_GRAPH_NAMES_DICTIONARY_SLOTS_H

#include "core/random.h"
#include "graph/names/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SPG_LONGEST_INLINE = 7,
    /* Texts whose cache misses overlap. */
    SPG_PROBE_BATCH = 64
};

/* A tag's top byte is 0 in an empty slot. For a short text it is the length plus one, and the other
 * bytes are the text itself, so equal tags mean equal texts. For a long text it is 0xFF, and the
 * other bytes are a hash. */
typedef struct spg_slot {
    uint64_t tag;
    int64_t number;
} spg_slot;

static inline uint64_t spg_tag_of(spg_text text)
{
    const size_t length = text.length;
    if (length > SPG_LONGEST_INLINE)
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

static inline spg_slot *spg_home_of(const spg_dictionary *dictionary, uint64_t tag)
{
    return dictionary->slots + (spg_mix(tag) & (uint64_t)(dictionary->slot_count - 1));
}

static inline spg_slot *spg_next_slot(const spg_dictionary *dictionary, const spg_slot *current)
{
    return dictionary->slots + ((current - dictionary->slots + 1) & (dictionary->slot_count - 1));
}

/* For each of a batch of texts, its tag and the first slot that is empty or has it. */
void spg_probe_batch(const spg_dictionary *dictionary, const spg_text *texts, int count,
                     uint64_t *tags, spg_slot **slots);

/* Grows the table until it is under half full, and `more` texts would leave a quarter empty. */
SPG_MUST_USE spg_status spg_reserve_slots(spg_dictionary *dictionary, int64_t more,
                                          spg_error *error);

/* Makes room for `more` texts, which take `bytes` with their terminators. */
SPG_MUST_USE spg_status spg_reserve_texts(spg_dictionary *dictionary, int64_t more, int64_t bytes,
                                          spg_error *error);

/* Copies a text to byte `start` of that room, and returns where the next begins. */
static inline int64_t spg_place_text(const spg_dictionary *dictionary, int64_t number,
                                     int64_t start, spg_text text)
{
    memcpy(dictionary->bytes + start, text.start, text.length);
    dictionary->bytes[start + (int64_t)text.length] = '\0';
    return dictionary->starts[number + 1] = start + (int64_t)text.length + 1;
}

#endif
