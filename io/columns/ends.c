/* What the two searches for the ends share. */
#include "io/columns/ends.h"

#include <math.h>

enum {
    FEW_ROWS = 8,         /* too few to tell a pattern from chance */
    VALUES_FOR_RANGE = 16 /* with fewer, their range says little */
};

static bool has_room_for_ends(const spg_columns *table, int64_t first)
{
    return first + 2 <= table->count &&
           spg_profile_of(table, first + 1)->heading.topic != SPG_TOPIC_WEIGHT;
}

int64_t spg_first_data_column(const spg_columns *table)
{
    static const char *const ROW_IDS[] = {"id", "edge_id", NULL};
    int64_t first = spg_count_index_columns(table);
    const spg_profile *next = spg_profile_of(table, first + 2);
    if (first + 2 < table->count && table->headings &&
        spg_text_among(table->headings[first], ROW_IDS) >= 0 &&
        spg_may_be_an_end(table, first + 2) &&
        spg_is_numeric(spg_profile_of(table, first + 1)) == spg_is_numeric(next))
        first++;
    while (first > 0 && !has_room_for_ends(table, first))
        first--;
    return first;
}

bool spg_may_be_an_end(const spg_columns *table, int64_t column)
{
    const spg_profile *own = spg_profile_of(table, column);
    const spg_topic topic = own->heading.topic;
    if (own->present == 0 || 2 * own->times > own->present)
        return false;
    if (spg_is_numeric(own))
        return own->fractions == 0 && topic < SPG_TOPIC_QUANTITY;
    return topic != SPG_TOPIC_TIME && topic != SPG_TOPIC_CATEGORY;
}

/* As in "a -> b". */
static bool is_arrow(const spg_columns *table, int64_t column)
{
    static const char *const ARROWS[] = {"->", "-->", "=>", "→", NULL};
    return spg_text_among(spg_values_of(table, column)->text, ARROWS) >= 0;
}

spg_candidates spg_list_candidates(const spg_columns *table)
{
    spg_candidates found = {0};
    for (int64_t column = spg_first_data_column(table);
         column < table->profiled && found.count < SPG_MOST_CANDIDATES; column++)
        if (spg_may_be_an_end(table, column) && !is_arrow(table, column))
            found.columns[found.count++] = column;
    return found;
}

static bool have_one_range(const spg_profile *a, const spg_profile *b)
{
    const double common = fmin(a->greatest, b->greatest) - fmax(a->least, b->least),
                 either = fmax(a->greatest, b->greatest) - fmin(a->least, b->least);
    return spg_min_i64(a->distinct, b->distinct) >= VALUES_FOR_RANGE && 4 * common >= 3 * either;
}

/* Small numbers meet by chance, so half of them must; but a sample of a large graph may share only
 * the range of its ids. Names seldom meet by chance. */
bool spg_draw_on_one_set(const spg_columns *table, int64_t a, int64_t b)
{
    const spg_profile *first = spg_profile_of(table, a), *second = spg_profile_of(table, b);
    const int64_t shared = spg_overlap_of(table, a, b).shared;
    if (spg_is_numeric(first) != spg_is_numeric(second))
        return false;
    if (spg_is_numeric(first))
        return 2 * shared >= spg_max_i64(first->distinct, second->distinct) ||
               have_one_range(first, second);
    return shared >= (table->rows < FEW_ROWS ? 1 : 2) &&
           50 * shared >= spg_min_i64(first->distinct, second->distinct);
}

bool spg_follow_only_attributes(const spg_columns *table, int64_t a, int64_t b)
{
    const int64_t fewest =
        spg_min_i64(spg_profile_of(table, a)->distinct, spg_profile_of(table, b)->distinct);
    for (int64_t column = spg_first_data_column(table); column < spg_max_i64(a, b); column++) {
        const spg_profile *own = spg_profile_of(table, column);
        const bool is_between = column > spg_min_i64(a, b);
        const bool is_row_id = own->distinct == table->rows && table->rows >= FEW_ROWS;
        const bool is_handful =
            2 * own->distinct <= fewest || (is_between && own->distinct <= fewest);
        if (column != a && column != b && spg_may_be_an_end(table, column) && !own->ascends &&
            !is_row_id && !is_handful &&
            !(is_between && spg_determines(table, spg_min_i64(a, b), column)))
            return false;
    }
    return true;
}

static bool determine(const spg_columns *table, spg_ends finer, spg_ends coarser)
{
    return spg_determines(table, finer.source, coarser.source) &&
           spg_determines(table, finer.target, coarser.target);
}

/* A pair with no gaps is best, and then one of ids, since two nodes may have one name. */
static int64_t merit_of(const spg_columns *table, spg_ends ends)
{
    const spg_profile *source = spg_profile_of(table, ends.source);
    return 2 * (source->present + spg_profile_of(table, ends.target)->present) +
           (source->heading.topic == SPG_TOPIC_ID);
}

spg_ends spg_reconcile_ends(const spg_columns *table, spg_ends chosen, spg_ends other)
{
    if (chosen.source < 0)
        return other;
    const bool keeps = determine(table, chosen, other), yields = determine(table, other, chosen);
    /* As in player1,player2,home,away, numbers that follow names are their scores. */
    const bool are_scores = chosen.target < other.source &&
                            spg_is_numeric(spg_profile_of(table, other.source)) &&
                            !spg_is_numeric(spg_profile_of(table, chosen.source)) &&
                            spg_profile_of(table, other.source)->heading.topic == SPG_TOPIC_NONE;
    const bool is_clear = chosen.is_clear && (keeps || yields || are_scores);
    if (yields && (!keeps || merit_of(table, other) > merit_of(table, chosen)))
        chosen = other;
    chosen.is_clear = is_clear;
    return chosen;
}
