#include "io/columns/columns.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static bool is_number(const spg_value *value)
{
    return value->type == SPG_VALUE_INTEGER || value->type == SPG_VALUE_REAL;
}

/* 3 and 3.0 are one value. Integers past 2^53 are told apart by their digits. */
static uint64_t hash_of(const spg_value *value)
{
    return is_number(value) && fabs(value->number) < 0x1p53
               ? XXH3_64bits(&value->number, sizeof value->number)
               : XXH3_64bits(value->text.start, value->text.length);
}

static int compare_hashes(const void *a, const void *b)
{
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

typedef struct multiset {
    uint64_t hashes[SPG_MOST_SAMPLED_ROWS]; /* ascending */
    int64_t count;
} multiset;

/* Of the pairs of values in the rows that have both. `a` may be `b`. */
static void collect(const spg_columns *table, int64_t a, int64_t b, multiset *set)
{
    const spg_value *first = spg_values_of(table, a), *second = spg_values_of(table, b);
    set->count = 0;
    for (int64_t row = 0; row < table->rows; row++)
        if (first[row].type != SPG_VALUE_MISSING && second[row].type != SPG_VALUE_MISSING)
            set->hashes[set->count++] = 2 * hash_of(first + row) + hash_of(second + row);
    qsort(set->hashes, set->count, sizeof *set->hashes, compare_hashes);
}

static int64_t count_distinct(const spg_columns *table, int64_t a, int64_t b)
{
    multiset set;
    collect(table, a, b, &set);
    int64_t distinct = set.count > 0;
    for (int64_t i = 1; i < set.count; i++)
        distinct += set.hashes[i] != set.hashes[i - 1];
    return distinct;
}

static void add_number(spg_profile *profile, const spg_value *value)
{
    const bool is_first = profile->numbers++ == 0;
    profile->reals += value->type == SPG_VALUE_REAL;
    profile->fractions += value->number != floor(value->number);
    profile->zeros += value->number == 0;
    profile->ascends &= is_first || value->number >= profile->greatest;
    profile->counts &= is_first || value->number == profile->greatest + 1;
    profile->least = is_first ? value->number : fmin(profile->least, value->number);
    profile->greatest = is_first ? value->number : fmax(profile->greatest, value->number);
}

static spg_profile profile_column(const spg_columns *table, int64_t column)
{
    spg_profile profile = {.ascends = true, .counts = true};
    if (table->headings)
        profile.heading = spg_parse_heading(table->headings[column]);
    const spg_value *values = spg_values_of(table, column);
    for (const spg_value *value = values; value < values + table->rows; value++) {
        profile.present += value->type != SPG_VALUE_MISSING;
        profile.times += value->type == SPG_VALUE_TIME;
        if (is_number(value))
            add_number(&profile, value);
    }
    profile.distinct = count_distinct(table, column, column);
    profile.ascends &= profile.numbers == table->rows && profile.distinct > 1;
    profile.counts &= profile.ascends;
    return profile;
}

spg_status spg_profile_columns(spg_columns *table, spg_error *error)
{
    const int64_t count = spg_min_i64(table->count, SPG_MOST_PROFILED_COLUMNS);
    if (!(table->profiles = spg_alloc(count, sizeof *table->profiles)))
        return spg_out_of_memory(error);
    for (table->profiled = 0; table->profiled < count; table->profiled++)
        table->profiles[table->profiled] = profile_column(table, table->profiled);
    return SPG_OK;
}

void spg_columns_release(spg_columns *table)
{
    spg_free(table->values);
    spg_free(table->profiles);
    *table = (spg_columns){0};
}

const spg_profile *spg_profile_of(const spg_columns *table, int64_t column)
{
    static const spg_profile EMPTY = {0};
    return column < table->profiled ? &table->profiles[column] : &EMPTY;
}

static bool is_unix_time(double number)
{
    const double earliest = 1e8, latest = 4e9;
    return number > earliest &&
           (number < latest || (number == floor(number) && number < latest * 1e9));
}

/* A time that is not known is often written as 0. */
bool spg_holds_unix_times(const spg_columns *table, int64_t column)
{
    const spg_profile *profile = spg_profile_of(table, column);
    const spg_value *values = spg_values_of(table, column);
    int64_t times = 0;
    for (const spg_value *value = values; value < values + table->rows; value++)
        times += is_number(value) && is_unix_time(value->number);
    return times > profile->zeros && times + profile->zeros == profile->numbers;
}

/* Moves `at` past the copies of `hash` that stand there, and returns how many they are. */
static int64_t take_copies(const multiset *set, uint64_t hash, int64_t *at)
{
    while (*at < set->count && set->hashes[*at] < hash)
        ++*at;
    const int64_t first = *at;
    while (*at < set->count && set->hashes[*at] == hash)
        ++*at;
    return *at - first;
}

spg_overlap spg_overlap_of(const spg_columns *table, int64_t a, int64_t b)
{
    spg_overlap overlap = {0};
    multiset left, right;
    collect(table, a, a, &left);
    collect(table, b, b, &right);
    for (int64_t i = 0, j = 0; i < left.count;) {
        const uint64_t hash = left.hashes[i];
        const int64_t pairs = take_copies(&left, hash, &i) * take_copies(&right, hash, &j);
        overlap.shared += pairs > 0;
        overlap.expected_loops += (double)pairs / (double)table->rows;
    }
    const spg_value *first = spg_values_of(table, a), *second = spg_values_of(table, b);
    for (int64_t row = 0; row < table->rows; row++)
        overlap.loops +=
            first[row].type != SPG_VALUE_MISSING && hash_of(first + row) == hash_of(second + row);
    return overlap;
}

/* One in twenty may disagree, since a station is renamed now and then. */
bool spg_determines(const spg_columns *table, int64_t a, int64_t b)
{
    return 20 * count_distinct(table, a, b) <= 21 * spg_profile_of(table, a)->distinct;
}

static bool is_index(const spg_columns *table, int64_t column)
{
    const spg_text heading = table->headings[column];
    const bool saved_twice_by_r = column == 1 && table->headings[0].length == 0 &&
                                  spg_text_equal(heading, spg_text_of("X")) && table->rows > 0 &&
                                  spg_text_is(spg_values_of(table, 1)->text, "1");
    return heading.length == 0 || spg_text_is(heading, "index") ||
           spg_text_starts_with(heading, "Unnamed: 0") || saved_twice_by_r;
}

int64_t spg_count_index_columns(const spg_columns *table)
{
    int64_t count = 0;
    while (table->headings && count < table->count && is_index(table, count))
        count++;
    return count;
}

bool spg_is_headed(const spg_columns *table, int64_t column, const char *const *words)
{
    spg_text heading = table->headings ? table->headings[column] : spg_text_of("");
    if (heading.length > 0 && strchr("~:", *heading.start))
        heading = (spg_text){heading.start + 1, heading.length - 1};
    return spg_text_among(heading, words) >= 0;
}

int64_t spg_headed_column(const spg_columns *table, const char *const *words)
{
    for (const char *const *word = words; table->headings && *word; word++)
        for (int64_t column = 0; column < table->count; column++)
            if (spg_is_headed(table, column, (const char *[]){*word, NULL}))
                return column;
    return -1;
}
