/* String interning: texts numbered in the order of their arrival, with a hash table to find them
 * again. */
#ifndef SPG_GRAPH_NAMES_DICTIONARY_H
#define SPG_GRAPH_NAMES_DICTIONARY_H

#include "core/text.h"

/* Starts zeroed. Threads may look up at once, while none adds. */
typedef struct spg_dictionary {
    int64_t count;
    char *bytes;     /* the texts, each terminated */
    int64_t *starts; /* count + 1 positions in `bytes` */
    int64_t byte_capacity, start_capacity;
    struct spg_slot *slots;
    int64_t slot_count; /* a power of two, or 0 */
} spg_dictionary;

void spg_dictionary_clear(spg_dictionary *dictionary);

/* The text is terminated, and valid until the next addition. */
static inline spg_text spg_dictionary_text(const spg_dictionary *dictionary, int64_t number)
{
    const int64_t *start = dictionary->starts + number;
    return (spg_text){dictionary->bytes + start[0], (size_t)(start[1] - start[0] - 1)};
}

/* The number of the first text that equals `text`, or -1. */
int64_t spg_dictionary_find(const spg_dictionary *dictionary, spg_text text);

/* The same for many at once, which overlaps their cache misses. */
void spg_dictionary_find_many(const spg_dictionary *dictionary, const spg_text *texts,
                              int64_t count, int64_t *numbers);

/* Adds a text, even one that it holds already. */
SPG_MUST_USE spg_status spg_dictionary_append(spg_dictionary *dictionary, spg_text text,
                                              spg_error *error);

/* Finds a text, or else adds it. */
SPG_MUST_USE spg_status spg_dictionary_intern(spg_dictionary *dictionary, spg_text text,
                                              int64_t *number, spg_error *error);

/* The same for many, in parallel, with the numbers that one thread would give. */
SPG_MUST_USE spg_status spg_dictionary_intern_many(spg_dictionary *dictionary,
                                                   const spg_text *texts, int64_t count,
                                                   int64_t *numbers, spg_error *error);

/* The number of threads for a pass over `count` texts. Passes that all use it keep their threads'
 * caches warm. */
int spg_threads_for_texts(int64_t count);

#endif
