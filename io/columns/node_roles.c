#include "io/columns/node_roles.h"

#include "core/error.h"
#include "io/columns/naming.h"

#include <stdio.h>

enum {
    ROWS_FOR_A_LATER_KEY = 3,
    ROWS_FOR_AN_UNHEADED_RIVAL = 8,
    MOST_RIVALS_OF_TEXT = 6, /* more columns of numbers are features */
    ROWS_TO_SHOW_NAMES = 20
};

int64_t spg_count_nodes_in(const spg_columns *table, int64_t column, const spg_names *nodes)
{
    const spg_value *values = spg_values_of(table, column);
    int64_t count = 0;
    for (int64_t row = 0; nodes && row < table->rows; row++)
        count += spg_names_find_text(nodes, values[row].text) >= 0;
    return count;
}

/* A key with a few repeats is still the key, and the repeats are then reported. */
static bool is_nearly_distinct(const spg_profile *column)
{
    return column->present > 0 && column->fractions == 0 &&
           10 * column->distinct >= 9 * column->present;
}

/* Whether a column names most of the nodes, or most of its values are nodes. */
static bool names_most(const spg_columns *table, int64_t column, const spg_names *nodes)
{
    return nodes && is_nearly_distinct(spg_profile_of(table, column)) &&
           2 * spg_count_nodes_in(table, column, nodes) > spg_min_i64(table->rows, nodes->count);
}

/* Of several key headings, as in "id,name", the first whose column names any node; or -1. */
static int64_t find_headed_key(const spg_columns *table, spg_key_request request)
{
    for (const char *const *word = SPG_KEY_WORDS; *word; word++) {
        const int64_t column = spg_headed_column(table, (const char *[]){*word, NULL});
        if (column >= 0 && column != request.reserved &&
            spg_count_nodes_in(table, column, request.nodes) > 0)
            return column;
    }
    return -1;
}

/* Text names nodes only if it is meant to, and so do numbers under a heading such as user_id. */
static bool declares_itself(const spg_columns *table, int64_t column, const spg_names *nodes)
{
    const spg_profile *own = spg_profile_of(table, column);
    if (!spg_is_numeric(own))
        return is_nearly_distinct(own) || column <= spg_count_index_columns(table);
    const spg_topic topic = own->heading.topic;
    return (topic == SPG_TOPIC_ID || topic == SPG_TOPIC_ENTITY) &&
           column >= spg_count_index_columns(table) && names_most(table, column, nodes);
}

/* A column headed id gives way to one that names far more nodes, or any more where it only counts
 * the rows. */
static int64_t find_declared_key(const spg_columns *table, spg_key_request request)
{
    int64_t best = find_headed_key(table, request), most = 0;
    if (best >= 0)
        most = spg_count_nodes_in(table, best, request.nodes) *
               (spg_profile_of(table, best)->counts ? 1 : 2);
    for (int64_t column = 0; column < table->profiled; column++) {
        if (column == request.reserved || !declares_itself(table, column, request.nodes))
            continue;
        const int64_t found = spg_count_nodes_in(table, column, request.nodes);
        if (found > most)
            best = column, most = found;
    }
    return best;
}

/* One that ascends through a range of nodes says no more than the positions of the rows do. */
static int64_t find_later_key(const spg_columns *table, spg_key_request request, int64_t first)
{
    for (int64_t column = first; table->rows >= ROWS_FOR_A_LATER_KEY && column < table->profiled;
         column++) {
        const spg_profile *own = spg_profile_of(table, column);
        const bool is_in_order =
            own->ascends && request.nodes && request.nodes->kind == SPG_NAMES_RANGE;
        if (column != request.reserved && own->reals == 0 && !is_in_order &&
            own->heading.topic < SPG_TOPIC_QUANTITY && own->distinct == table->rows &&
            names_most(table, column, request.nodes) &&
            spg_count_nodes_in(table, column, request.nodes) >=
                spg_min_i64(table->rows, request.nodes->count))
            return column;
    }
    return -1;
}

static spg_status refuse_two_keys(const spg_columns *table, int64_t index, int64_t other,
                                  spg_error *error)
{
    char remedy[256];
    snprintf(remedy, sizeof remedy, "Pass --node-column %s, or else --node-column %s.",
             spg_flag_value(table, other).text, spg_flag_value(table, index).text);
    return spg_refuse_table(table, "two columns name the nodes, and they disagree", remedy, error);
}

/* Sorting a table leaves its old row numbers in the index, in an order that looks like a key's. */
static spg_status find_numeric_key(const spg_columns *table, spg_key_request request, spg_key *key,
                                   spg_error *error)
{
    const int64_t indexes = spg_count_index_columns(table),
                  first = indexes + (indexes == request.reserved);
    const int64_t in_index = indexes > 0 ? spg_count_nodes_in(table, 0, request.nodes) : 0;
    const bool has_others = table->count - first > 1;
    key->certainty = SPG_KEY_POSSIBLE;
    if (has_others && names_most(table, first, request.nodes)) {
        const int64_t found = spg_count_nodes_in(table, first, request.nodes);
        const bool has_rival = in_index >= found && !spg_profile_of(table, 0)->counts;
        if (has_rival && in_index == found && spg_overlap_of(table, 0, first).loops < table->rows)
            return refuse_two_keys(table, 0, first, error);
        key->column = has_rival || (in_index > found && found < table->rows) ? 0 : first;
    } else if (in_index > 0 && !spg_profile_of(table, 0)->counts) {
        key->column = 0;
    } else if ((key->column = has_others ? find_later_key(table, request, first + 1) : -1) < 0) {
        key->column = request.reserved == 0;
        const bool is_possible =
            is_nearly_distinct(spg_profile_of(table, key->column)) &&
            spg_is_numeric(spg_profile_of(table, key->column)) &&
            (!table->is_whole || spg_count_nodes_in(table, key->column, request.nodes) > 0);
        key->certainty = is_possible ? SPG_KEY_POSSIBLE : SPG_KEY_UNLIKELY;
    }
    return SPG_OK;
}

/* A key that counts 1, 2, 3 may only number the rows, if another column names the nodes as well. */
static spg_status doubt_counter(const spg_columns *table, spg_key_request request, int64_t key,
                                spg_error *error)
{
    if (!spg_profile_of(table, key)->counts || table->rows < ROWS_FOR_A_LATER_KEY)
        return SPG_OK;
    const int64_t found = spg_count_nodes_in(table, key, request.nodes);
    for (int64_t column = spg_count_index_columns(table); column < table->profiled; column++) {
        const spg_profile *own = spg_profile_of(table, column);
        const spg_topic topic = own->heading.topic;
        const bool may_be_ids = topic == SPG_TOPIC_ID || topic == SPG_TOPIC_ENTITY ||
                                (topic == SPG_TOPIC_NONE && column == key + 1 &&
                                 table->rows >= ROWS_FOR_AN_UNHEADED_RIVAL);
        if (may_be_ids && column != request.reserved && !own->ascends && own->reals == 0 &&
            own->distinct == table->rows && table->count > 2 &&
            spg_count_nodes_in(table, column, request.nodes) >= found)
            return refuse_two_keys(table, key, column, error);
    }
    return SPG_OK;
}

spg_status spg_choose_key(const spg_columns *table, spg_key_request request, spg_key *key,
                          spg_error *error)
{
    key->certainty = SPG_KEY_CERTAIN;
    if (request.column && table->count > 1)
        return spg_chosen_column(table, "--node-column", spg_text_of(request.column), &key->column,
                                 error);
    if ((key->column = find_declared_key(table, request)) >= 0)
        return doubt_counter(table, request, key->column, error);
    SPG_TRY(find_numeric_key(table, request, key, error));
    const int64_t headed = spg_headed_column(table, SPG_KEY_WORDS);
    if (headed >= 0 && headed != request.reserved && !names_most(table, key->column, request.nodes))
        *key = (spg_key){headed, SPG_KEY_CERTAIN};
    return SPG_OK;
}

static bool holds_only_text(const spg_columns *table, int64_t column)
{
    const spg_value *values = spg_values_of(table, column);
    bool any = false;
    for (const spg_value *value = values; value < values + table->rows; value++) {
        if (value->type == SPG_VALUE_INTEGER || value->type == SPG_VALUE_REAL)
            return false;
        any |= value->type != SPG_VALUE_MISSING;
    }
    return any;
}

/* Gephi heads the names to show "Label", and each of those would be a class of its own. */
static bool holds_names(const spg_columns *table, int64_t column)
{
    const spg_profile *own = spg_profile_of(table, column);
    return !spg_is_numeric(own) && own->present >= ROWS_TO_SHOW_NAMES && is_nearly_distinct(own);
}

int64_t spg_find_headed_labels(const spg_columns *table)
{
    for (const char *const *word = SPG_LABEL_WORDS; *word; word++) {
        const int64_t column = spg_headed_column(table, (const char *[]){*word, NULL});
        if (column >= 0 && (table->count <= 2 || !holds_names(table, column)))
            return column;
    }
    return -1;
}

/* By its heading, or as a few whole numbers that a heading does not call anything else. */
static bool may_hold_classes(const spg_columns *table, int64_t column)
{
    const spg_profile *own = spg_profile_of(table, column);
    return own->heading.topic == SPG_TOPIC_CATEGORY ||
           (table->headings && spg_is_numeric(own) && own->fractions == 0 && own->distinct > 1 &&
            2 * own->distinct <= table->rows && own->heading.topic < SPG_TOPIC_QUANTITY);
}

/* The only column besides the key, an index and names, or else the only one of those that is text.
 */
spg_status spg_deduce_label_column(const spg_columns *table, int64_t key, int64_t *column,
                                   spg_error *error)
{
    int64_t others = 0, texts = 0, rivals = 0, likeliest = -1;
    const int64_t first = spg_min_i64(spg_count_index_columns(table), table->count - 1);
    for (int64_t other = first; other < table->count; other++) {
        const bool is_empty = other < table->profiled && table->profiles[other].present == 0 &&
                              table->count - first > 2;
        if (other == key || is_empty ||
            (key >= 0 && table->count - first > 2 && holds_names(table, other)))
            continue;
        const bool is_text = holds_only_text(table, other);
        *column = texts == 0 ? other : *column;
        if (likeliest < 0 && may_hold_classes(table, other))
            likeliest = other;
        rivals += !is_text && may_hold_classes(table, other);
        texts += is_text;
        others++;
    }
    if (others == 1 || (texts == 1 && key >= 0 && (rivals == 0 || others > MOST_RIVALS_OF_TEXT)))
        return SPG_OK;
    if (key < 0 && table->count == 2)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the first column names none of the graph's nodes; check that the files "
                        "belong together, or see --label-ids and --label-column");
    char remedy[160];
    snprintf(remedy, sizeof remedy, "Choose one, as in --label-column %s.",
             spg_flag_value(table, likeliest >= 0 ? likeliest
                                   : others > 0   ? *column
                                                  : table->count - 1)
                 .text);
    return spg_refuse_table(table, "it is not clear which column holds the labels", remedy, error);
}

/* A column of text, best of different names, and then one headed name or label. */
int64_t spg_choose_name_column(const spg_columns *table, int64_t key)
{
    int64_t best = key == 0;
    for (int64_t column = 0, most = 0; column < table->profiled; column++) {
        const spg_profile *own = spg_profile_of(table, column);
        const bool is_label = table->headings && spg_text_is(table->headings[column], "label");
        const int64_t merit = spg_is_numeric(own) || own->present == 0
                                  ? 0
                                  : 1 + (own->heading.topic == SPG_TOPIC_NAME || is_label) +
                                        2 * is_nearly_distinct(own);
        if (column != key && merit > most)
            best = column, most = merit;
    }
    return best;
}
