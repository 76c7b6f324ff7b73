#include "io/columns/typed_columns.h"

#include "io/columns/naming.h"

#include <stdio.h>
#include <strings.h>

spg_type_match spg_match_type(const spg_columns *table, int64_t column, const char *type)
{
    static const char *const IDS[] = {"", "id", "_id", "-id", " id", ".id", "_key", "_idx", NULL};
    if (!type || !table->headings)
        return SPG_MATCH_NONE;
    const spg_text heading = table->headings[column];
    const spg_topic topic = spg_profile_of(table, column)->heading.topic;
    const size_t length = strlen(type), stem = length - (length > 3 && type[length - 1] == 's');
    if (heading.length < stem || strncasecmp(heading.start, type, stem) != 0)
        return SPG_MATCH_NONE;
    spg_text rest = spg_text_between(heading.start + stem, spg_text_end(heading));
    if (spg_text_starts_with(rest, "s"))
        rest = spg_text_between(rest.start + 1, spg_text_end(rest));
    return spg_text_among(rest, IDS) >= 0 ? SPG_MATCH_ID
           : topic == SPG_TOPIC_NAME      ? SPG_MATCH_NAME
           : topic < SPG_TOPIC_QUANTITY   ? SPG_MATCH_START
                                          : SPG_MATCH_NONE;
}

spg_status spg_find_column_of_type(const spg_columns *table, const char *type, spg_type_match least,
                                   const char *flag, int64_t *column, spg_error *error)
{
    int64_t equals = 0;
    *column = -1;
    for (int64_t each = 0; each < table->count; each++) {
        const spg_type_match match = spg_match_type(table, each, type);
        equals = match > least ? 1 : equals + (match == least);
        *column = match >= least && equals == 1 ? each : *column;
        least = match > least ? match : least;
    }
    if (equals < 2)
        return SPG_OK;
    char doubt[120], remedy[160];
    snprintf(doubt, sizeof doubt, "several columns may hold the ids of %s", type);
    snprintf(remedy, sizeof remedy, "Name one, as in %s %s.", flag,
             spg_flag_value(table, *column).text);
    return spg_refuse_table(table, doubt, remedy, error);
}
