#include "graph/names/names.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/tensor.h"

static void release_parts(spg_names *names)
{
    spg_free(names->integers);
    spg_dictionary_clear(&names->texts);
}

static spg_status box(spg_names parts, spg_names **result, spg_error *error)
{
    spg_names *names = spg_alloc(1, sizeof *names);
    if (!names) {
        release_parts(&parts);
        return spg_out_of_memory(error);
    }
    *names = parts;
    names->references = 1;
    *result = names;
    return SPG_OK;
}

spg_status spg_names_range(int64_t first, int64_t count, spg_names **result, spg_error *error)
{
    if (count < 0 || (count > 0 && first > INT64_MAX - (count - 1)))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "there are no %" PRId64 " numbers from %" PRId64,
                        count, first);
    return box((spg_names){.kind = SPG_NAMES_RANGE, .count = count, .first = first, .whole = true},
               result, error);
}

spg_status spg_names_adopt_ascending(int64_t *integers, int64_t count, spg_names **result,
                                     spg_error *error)
{
    const int64_t first = count > 0 ? integers[0] : 0;
    if (count == 0 || first + (count - 1) == integers[count - 1]) {
        spg_free(integers);
        return spg_names_range(first, count, result, error);
    }
    return box(
        (spg_names){
            .kind = SPG_NAMES_ASCENDING, .count = count, .integers = integers, .whole = true},
        result, error);
}

static bool is_plain_whole(spg_text text, spg_whole *value)
{
    spg_name_buffer buffer;
    return spg_parse_whole(text, value) == SPG_WHOLE &&
           spg_text_equal(text, spg_format_whole(*value, &buffer));
}

/* Texts that are ascending integers are stored as integers, so that equal lists are of one kind. */
spg_status spg_names_adopt_texts(spg_dictionary *texts, spg_names **result, spg_error *error)
{
    spg_names names = {
        .kind = SPG_NAMES_TEXT, .count = texts->count, .texts = *texts, .whole = true};
    *texts = (spg_dictionary){0};
    bool ascending = true;
    spg_whole value = 0, previous = (spg_whole)INT64_MIN - 1;
    for (int64_t i = 0; i < names.count && names.whole; i++, previous = value) {
        names.whole = is_plain_whole(spg_dictionary_text(&names.texts, i), &value);
        ascending = ascending && names.whole && previous < value && spg_whole_fits_int64(value);
    }
    if (!ascending)
        return box(names, result, error);

    int64_t *integers = spg_alloc(names.count, sizeof *integers);
    for (int64_t i = 0; integers && i < names.count; i++) {
        spg_parse_whole(spg_dictionary_text(&names.texts, i), &value);
        integers[i] = (int64_t)value;
    }
    release_parts(&names);
    return integers ? spg_names_adopt_ascending(integers, names.count, result, error)
                    : spg_out_of_memory(error);
}

spg_status spg_names_create(const char *const *texts, int64_t count, spg_names **result,
                            spg_error *error)
{
    spg_status status;
    spg_dictionary copies = {0};
    for (int64_t i = 0; i < count; i++)
        SPG_TRY_OR_CLEANUP(spg_dictionary_append(&copies, spg_text_of(texts[i]), error));
    status = spg_names_adopt_texts(&copies, result, error);
cleanup:
    spg_dictionary_clear(&copies);
    return status;
}

spg_status spg_names_pick(const spg_names *names, const int64_t *positions, int64_t count,
                          spg_names **result, spg_error *error)
{
    spg_status status;
    spg_dictionary copies = {0};
    spg_name_buffer buffer;
    for (int64_t i = 0; i < count; i++)
        SPG_TRY_OR_CLEANUP(spg_dictionary_append(
            &copies, spg_names_text(names, positions ? positions[i] : i, &buffer), error));
    SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&copies, result, error));
    (*result)->type = names->type;
cleanup:
    spg_dictionary_clear(&copies);
    return status;
}

spg_names *spg_names_retain(const spg_names *names)
{
    spg_names *shared = (spg_names *)names;
    if (shared)
        atomic_fetch_add(&shared->references, 1);
    return shared;
}

void spg_names_release(spg_names *names)
{
    if (!names || atomic_fetch_sub(&names->references, 1) > 1)
        return;
    release_parts(names);
    spg_free(names);
}

int64_t spg_names_count(const spg_names *names)
{
    return names->count;
}

spg_text spg_names_text(const spg_names *names, int64_t index, spg_name_buffer *buffer)
{
    if (names->kind == SPG_NAMES_TEXT)
        return spg_dictionary_text(&names->texts, index);
    return spg_format_whole(spg_names_integer(names, index), buffer);
}

const char *spg_names_at(const spg_names *names, int64_t index, spg_name_buffer *buffer)
{
    return index >= 0 && index < names->count ? spg_names_text(names, index, buffer).start : NULL;
}

static int64_t find_whole(const spg_names *names, spg_whole value)
{
    spg_name_buffer buffer;
    if (names->kind == SPG_NAMES_TEXT)
        return spg_dictionary_find(&names->texts, spg_format_whole(value, &buffer));
    if (names->kind == SPG_NAMES_RANGE)
        return value >= names->first && value - names->first < names->count
                   ? (int64_t)(value - names->first)
                   : -1;
    int64_t low = 0, high = names->count;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (names->integers[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < names->count && names->integers[low] == value ? low : -1;
}

int64_t spg_names_find_text(const spg_names *names, spg_text name)
{
    spg_whole value;
    if (!names->whole)
        return spg_dictionary_find(&names->texts, name);
    return spg_parse_whole(name, &value) == SPG_WHOLE ? find_whole(names, value) : -1;
}

int64_t spg_names_find(const spg_names *names, const char *name)
{
    return spg_names_find_text(names, spg_text_of(name));
}

void spg_names_find_each(const spg_names *names, const spg_names *wanted, int64_t *positions)
{
    const bool numbers = names->whole && wanted->kind != SPG_NAMES_TEXT;
#pragma omp parallel for num_threads(spg_threads_for(16 * wanted->count))
    for (int64_t i = 0; i < wanted->count; i++) {
        spg_name_buffer buffer;
        positions[i] = numbers ? find_whole(names, spg_names_integer(wanted, i))
                               : spg_names_find_text(names, spg_names_text(wanted, i, &buffer));
    }
}

spg_status spg_names_locate(const spg_names *names, const spg_names *wanted, spg_tensor **positions,
                            spg_error *error)
{
    spg_tensor *found;
    SPG_TRY(spg_empty_vector(SPG_INT64, wanted->count, &found, error));
    int64_t *places = spg_elements(found);
    spg_names_find_each(names, wanted, places);
    for (int64_t i = 0; i < wanted->count; i++) {
        if (places[i] >= 0)
            continue;
        spg_name_buffer buffer;
        const spg_text absent = spg_names_text(wanted, i, &buffer);
        spg_tensor_release(found);
        return SPG_FAIL(error, SPG_ERROR_INDEX, "there is no node \"%.*s\"", SPG_QUOTED(absent));
    }
    *positions = found;
    return SPG_OK;
}

int64_t spg_names_first_repeat(const spg_names *names)
{
    for (int64_t i = 0; names->kind == SPG_NAMES_TEXT && i < names->count; i++)
        if (spg_dictionary_find(&names->texts, spg_dictionary_text(&names->texts, i)) != i)
            return i;
    return -1;
}

bool spg_names_equal(const spg_names *a, const spg_names *b)
{
    if (a == b || a->count != b->count || a->count == 0)
        return a->count == b->count;
    if (a->kind != b->kind)
        return false;
    if (a->kind == SPG_NAMES_RANGE)
        return a->first == b->first;
    if (a->kind == SPG_NAMES_ASCENDING)
        return memcmp(a->integers, b->integers, a->count * sizeof *a->integers) == 0;
    return spg_text_equal((spg_text){a->texts.bytes, a->texts.starts[a->count]},
                          (spg_text){b->texts.bytes, b->texts.starts[b->count]});
}
