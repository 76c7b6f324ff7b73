/* Node order: ascending where all ids are whole numbers, else first appearance. */
#include "graph/names/names.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/radix.h"

static bool are_all_whole(const spg_dictionary *ids)
{
    spg_whole value;
    for (int64_t i = 0; i < ids->count; i++)
        if (spg_parse_whole(spg_dictionary_text(ids, i), &value) != SPG_WHOLE)
            return false;
    return true;
}

/* Two stable sorts, by the low and then the high half, give the order of the 128-bit values. */
static const uint64_t *sort_values(const spg_whole *values, int64_t count, uint64_t *room)
{
    spg_radix_run run = {room, room + count}, spare = {room + 2 * count, room + 3 * count};
    for (int64_t i = 0; i < count; i++) {
        run.keys[i] = (uint64_t)values[i];
        run.payloads[i] = (uint64_t)i;
    }
    spg_radix_sort(&run, &spare, count, 0, 64);
    for (int64_t i = 0; i < count; i++)
        run.keys[i] = (uint64_t)(values[run.payloads[i]] >> 64) ^ UINT64_C(1) << 63;
    spg_radix_sort(&run, &spare, count, 0, 64);
    return run.payloads;
}

/* The names of values[order[0]], values[order[1]], ..., which ascend. */
static spg_status name_values(const spg_whole *values, const int64_t *order, int64_t count,
                              spg_names **result, spg_error *error)
{
    if (count == 0 || (spg_whole_fits_int64(values[order[0]]) &&
                       spg_whole_fits_int64(values[order[count - 1]]))) {
        int64_t *integers = spg_alloc(count, sizeof *integers);
        if (!integers)
            return spg_out_of_memory(error);
        for (int64_t i = 0; i < count; i++)
            integers[i] = (int64_t)values[order[i]];
        return spg_names_adopt_ascending(integers, count, result, error);
    }
    spg_status status;
    spg_dictionary texts = {0};
    spg_name_buffer buffer;
    for (int64_t i = 0; i < count; i++)
        SPG_TRY_OR_CLEANUP(
            spg_dictionary_append(&texts, spg_format_whole(values[order[i]], &buffer), error));
    status = spg_names_adopt_texts(&texts, result, error);
cleanup:
    spg_dictionary_clear(&texts);
    return status;
}

spg_status spg_names_order_ids(spg_dictionary *ids, spg_names **result, int64_t **positions,
                               spg_error *error)
{
    *positions = NULL;
    if (!are_all_whole(ids))
        return spg_names_adopt_texts(ids, result, error);

    spg_status status;
    const int64_t count = ids->count;
    spg_whole *values = spg_alloc(count, sizeof *values);
    for (int64_t i = 0; values && i < count; i++)
        spg_parse_whole(spg_dictionary_text(ids, i), &values[i]);
    spg_dictionary_clear(ids);
    uint64_t *room = spg_alloc(count, 4 * sizeof *room);
    int64_t *places = spg_alloc(count, sizeof *places);
    SPG_TRY_OR_CLEANUP(values && room && places ? SPG_OK : spg_out_of_memory(error));

    int64_t *order = (int64_t *)sort_values(values, count, room), distinct = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t id = order[i];
        if (distinct == 0 || values[id] != values[order[distinct - 1]])
            order[distinct++] = id;
        places[id] = distinct - 1;
    }
    SPG_TRY_OR_CLEANUP(name_values(values, order, distinct, result, error));
    *positions = places;
    places = NULL;
cleanup:
    spg_free(values);
    spg_free(room);
    spg_free(places);
    return status;
}
