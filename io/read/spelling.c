/* A round of runs is looked up in parallel, and one thread then adds the ids that were missed. */
#include "io/read/spelling.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    SPELLED_AT_ONCE = 64
};

/* End 2i is the source of edge i, and end 2i + 1 its target. */
static int32_t *end_of(spg_entry_run run, int64_t end)
{
    return (int32_t *)(end % 2 ? run.columns : run.rows) + end / 2;
}

static void replace_known(spg_entry_run run, const spg_dictionary *ids, bool *missed)
{
    for (int64_t first = 0; first < 2 * run.count; first += SPELLED_AT_ONCE) {
        const int64_t count = spg_min_i64(SPELLED_AT_ONCE, 2 * run.count - first);
        spg_name_buffer buffers[SPELLED_AT_ONCE];
        spg_text texts[SPELLED_AT_ONCE];
        int64_t numbers[SPELLED_AT_ONCE];
        for (int64_t i = 0; i < count; i++)
            texts[i] = spg_spell_whole(*end_of(run, first + i), &buffers[i]);
        spg_dictionary_find_many(ids, texts, count, numbers);
        for (int64_t i = 0; i < count; i++) {
            missed[first + i] = numbers[i] < 0;
            if (numbers[i] >= 0)
                *end_of(run, first + i) = (int32_t)numbers[i];
        }
    }
}

static spg_status add_missed(spg_entry_run run, spg_dictionary *ids, const bool *missed,
                             spg_error *error)
{
    const bool *end = missed + 2 * run.count;
    for (const bool *next = missed; (next = memchr(next, true, end - next)); next++) {
        spg_name_buffer buffer;
        int32_t *id = end_of(run, next - missed);
        int64_t number;
        SPG_TRY(spg_dictionary_intern(ids, spg_spell_whole(*id, &buffer), &number, error));
        *id = (int32_t)number;
    }
    return SPG_OK;
}

static spg_status spell_round(const spg_entry_run *runs, int count, spg_dictionary *ids,
                              spg_error *error)
{
    int64_t most_ends = 0;
    for (int i = 0; i < count; i++)
        most_ends = spg_max_i64(most_ends, 2 * runs[i].count);
    bool *missed = spg_alloc(count, most_ends * sizeof *missed);
    if (!missed)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(count)
    for (int i = 0; i < count; i++)
        replace_known(runs[i], ids, missed + i * most_ends);
    spg_status status = SPG_OK;
    for (int i = 0; i < count && status == SPG_OK; i++)
        status = add_missed(runs[i], ids, missed + i * most_ends, error);
    spg_free(missed);
    return status;
}

spg_status spg_spell_ids(const spg_entry_run *runs, int64_t count, spg_dictionary *ids,
                         spg_error *error)
{
    const int round = spg_get_num_threads();
    for (int64_t first = 0; first < count; first += round)
        SPG_TRY(spell_round(runs + first, (int)spg_min_i64(round, count - first), ids, error));
    return SPG_OK;
}
