/* The ends of an edge, as the headings name them. */
#include "io/columns/ends.h"

/* How surely two headings name the ends. Only the pairs of the highest rank compete. */
typedef enum rank {
    NO_PAIR,
    LOOSE,   /* source_name and target */
    MATCHED, /* start_station and end_station; gene1 and gene2 */
    PLAIN,   /* from_id and to_id */
    BARE,    /* from and to */
    EXACT    /* source and target */
} rank;

static const spg_heading *heading_of(const spg_columns *table, int64_t column)
{
    return &spg_profile_of(table, column)->heading;
}

/* As x3 does after x1 and x2, and c after a and b. */
static bool has_a_successor(const spg_columns *table, int64_t column)
{
    const spg_text own = table->headings[column];
    for (int64_t other = 0; other < table->profiled; other++) {
        const spg_text next = table->headings[other];
        if (next.length == own.length && memcmp(next.start, own.start, own.length - 1) == 0 &&
            spg_text_end(next)[-1] == spg_text_end(own)[-1] + 1)
            return true;
    }
    return false;
}

/* Features are numbered too, so ordinals count only in a pair that leads the table or names
 * things. */
static bool are_numbered_ends(const spg_columns *table, int64_t source, int64_t target)
{
    const spg_heading *heading = heading_of(table, source);
    const bool names_things = heading->topic != SPG_TOPIC_NONE ||
                              (heading->stem[0] && !spg_is_numeric(spg_profile_of(table, source)));
    return spg_share_a_stem(heading, heading_of(table, target)) &&
           !has_a_successor(table, target) &&
           (names_things || spg_follow_only_attributes(table, source, target));
}

/* As id and manager_id: most of the references are among the ids, which do not repeat. */
static bool refers_to(const spg_columns *table, int64_t reference, int64_t key)
{
    const spg_profile *own = spg_profile_of(table, reference), *ids = spg_profile_of(table, key);
    return own->heading.topic == SPG_TOPIC_REFERENCE && key < reference &&
           ids->distinct == table->rows && key >= spg_count_index_columns(table) &&
           2 * spg_overlap_of(table, reference, key).shared >= own->distinct &&
           (ids->heading.topic != SPG_TOPIC_NONE || key == 0);
}

/* After two other candidates, numbers from one value up to another are an interval. */
static bool is_an_interval(const spg_columns *table, int64_t source, int64_t target)
{
    const spg_heading *heading = heading_of(table, source);
    const spg_candidates all = spg_list_candidates(table);
    const spg_value *starts = spg_values_of(table, source), *ends = spg_values_of(table, target);
    bool rises =
        (heading->sources & SPG_INTERVAL_OPPOSITIONS) && heading->topic == SPG_TOPIC_NONE &&
        spg_is_numeric(spg_profile_of(table, source)) && all.count > 2 && all.columns[1] < source;
    for (int64_t row = 0; rises && row < table->rows; row++)
        rises = ends[row].type == SPG_VALUE_MISSING || starts[row].number <= ends[row].number;
    return rises;
}

static rank rank_general_pair(const spg_heading *source, const spg_heading *target)
{
    const uint32_t common = source->sources & target->targets;
    if (!(source->sources & SPG_GENERAL_OPPOSITIONS) ||
        !(target->targets & SPG_GENERAL_OPPOSITIONS) || !source->is_plain || !target->is_plain)
        return NO_PAIR;
    if (!common || source->stem[0] || target->stem[0])
        return common || spg_share_a_stem(source, target) ? PLAIN : NO_PAIR;
    return common & SPG_SOURCE_AND_TARGET ? EXACT : BARE;
}

static rank rank_pair(const spg_columns *table, int64_t source, int64_t target)
{
    const spg_profile *own = spg_profile_of(table, source);
    const spg_heading *first = &own->heading, *second = heading_of(table, target);
    const rank general = rank_general_pair(first, second);
    if (source == target || (general && 2 * own->times > own->present) ||
        (spg_are_opposed(first, second) && is_an_interval(table, source, target)))
        return NO_PAIR;
    if (general || !spg_may_be_an_end(table, source) || !spg_may_be_an_end(table, target))
        return general;
    if (!spg_are_opposed(first, second))
        return refers_to(table, target, source) ? LOOSE : NO_PAIR;
    const uint32_t common = first->sources & second->targets;
    if (common & SPG_ORDINAL_OPPOSITIONS)
        return are_numbered_ends(table, source, target) ? MATCHED : NO_PAIR;
    if (spg_share_a_stem(first, second))
        return MATCHED;
    const bool are_general =
        (first->sources & SPG_GENERAL_OPPOSITIONS) && (second->targets & SPG_GENERAL_OPPOSITIONS);
    return are_general || (first->is_plain && second->is_plain) ? LOOSE : NO_PAIR;
}

static bool has_a_category(const spg_columns *table)
{
    for (int64_t column = 0; column < table->profiled; column++)
        if (heading_of(table, column)->topic == SPG_TOPIC_CATEGORY)
            return true;
    return false;
}

/* A triple runs from head to tail, but an arc of a flow network from tail to head. */
static spg_ends orient(const spg_columns *table, int64_t source, int64_t target)
{
    const uint32_t common = heading_of(table, source)->sources & heading_of(table, target)->targets;
    const bool is_arc = (common & SPG_HEAD_AND_TAIL) && !has_a_category(table);
    if (source > target && (is_arc || (common & SPG_UNORDERED_OPPOSITIONS)))
        return (spg_ends){target, source, !is_arc};
    return (spg_ends){source, target, true};
}

/* The headings may point at attributes of the true ends, as in user,friend,from_city,to_city; and a
 * column headed source may only say where a row came from. */
static spg_ends heed_leading_columns(const spg_columns *table, spg_ends ends, rank best)
{
    const spg_candidates all = spg_list_candidates(table);
    const int64_t a = all.columns[0], b = all.columns[1],
                  first = spg_min_i64(ends.source, ends.target);
    if (all.count < 3 || a >= first || spg_profile_of(table, a)->counts ||
        spg_profile_of(table, b)->counts)
        return ends;
    const bool are_linked = spg_draw_on_one_set(table, a, b);
    if (b == first && best == MATCHED) /* as in person,friend1,friend2 */
        return (spg_ends){ends.source, ends.target,
                          !are_linked || spg_is_numeric(spg_profile_of(table, a))};
    const bool follow_names = !spg_is_numeric(spg_profile_of(table, a)) &&
                              spg_is_numeric(spg_profile_of(table, ends.source)) &&
                              heading_of(table, ends.source)->topic == SPG_TOPIC_NONE &&
                              !spg_determines(table, a, ends.source);
    if (are_linked && ends.source > b &&
        (follow_names || spg_overlap_of(table, ends.source, ends.target).shared == 0))
        return (spg_ends){a, b, false};
    if (b == first || best > MATCHED)
        return ends;
    if (!are_linked)
        return (spg_ends){ends.source, ends.target,
                          !spg_are_two_kinds(heading_of(table, a), heading_of(table, b))};
    if (spg_determines(table, ends.source, a))
        return ends;
    return (spg_ends){a, b,
                      spg_determines(table, a, ends.source) &&
                          spg_determines(table, b, ends.target) &&
                          !spg_is_numeric(spg_profile_of(table, a))};
}

spg_ends spg_find_headed_ends(const spg_columns *table)
{
    spg_ends ends = {-1, -1, false};
    rank best = LOOSE;
    for (int64_t source = 0; table->headings && source < table->profiled; source++) {
        for (int64_t target = 0; target < table->profiled; target++) {
            const rank own = rank_pair(table, source, target);
            if (own > best)
                ends.source = -1, best = own;
            if (own == best)
                ends = spg_reconcile_ends(table, ends, orient(table, source, target));
        }
    }
    return ends.is_clear ? heed_leading_columns(table, ends, best) : ends;
}
