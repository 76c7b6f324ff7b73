/* The ends of an edge, as the values show them where the headings do not.
 *
 * The first two columns that may be ends are the default. Two facts can speak against them. The
 * ends of an edge draw on one set of ids. And they are seldom equal, whereas an end and a weight
 * that happen to share their values are equal about as often as chance has it. */
#include "io/columns/ends.h"

enum {
    MOST_POSITIONAL_COLUMNS = 4, /* with no header: two ends, a weight and a time */
    ROWS_FOR_A_PATTERN = 8,
    SHARED_FOR_A_PATTERN = 3,
    /* Where chance gives so many loops, their absence has a probability of 5%, and of 0.25%. */
    TELLING_LOOPS = 3,
    DECISIVE_LOOPS = 6
};

static bool are_of_one_type(const spg_columns *table, int64_t a, int64_t b)
{
    return spg_is_numeric(spg_profile_of(table, a)) == spg_is_numeric(spg_profile_of(table, b));
}

static bool are_two_kinds(const spg_columns *table, int64_t a, int64_t b)
{
    return spg_are_two_kinds(&spg_profile_of(table, a)->heading,
                             &spg_profile_of(table, b)->heading);
}

/* The share of the larger column's values that the other has too. */
static double similarity(const spg_columns *table, int64_t a, int64_t b)
{
    return (double)spg_overlap_of(table, a, b).shared /
           (double)spg_max_i64(spg_profile_of(table, a)->distinct,
                               spg_profile_of(table, b)->distinct);
}

static bool has_few_loops(spg_overlap overlap)
{
    return 4 * (double)overlap.loops <= overlap.expected_loops;
}

static bool avoids_loops(spg_overlap overlap, int least_expected)
{
    return overlap.expected_loops >= least_expected &&
           10 * (double)overlap.loops <= overlap.expected_loops;
}

static bool are_linked(const spg_columns *table, int64_t a, int64_t b)
{
    return spg_draw_on_one_set(table, a, b) && !are_two_kinds(table, a, b) &&
           (!spg_is_numeric(spg_profile_of(table, a)) ||
            has_few_loops(spg_overlap_of(table, a, b)));
}

static bool lies_within(const spg_profile *inner, const spg_profile *outer)
{
    const double margin = 1 + (outer->greatest - outer->least) / 10;
    return inner->least >= outer->least - margin && inner->greatest <= outer->greatest + margin;
}

/* A weaker test than `are_linked`, which the first rows of a sorted edge list and of a tree pass.
 */
static bool may_be_linked(const spg_columns *table, int64_t a, int64_t b)
{
    const spg_profile *first = spg_profile_of(table, a), *second = spg_profile_of(table, b);
    if (!spg_is_numeric(first) || !spg_is_numeric(second))
        return spg_draw_on_one_set(table, a, b);
    return lies_within(first, second) || lies_within(second, first) ||
           3 * spg_overlap_of(table, a, b).shared >= spg_min_i64(first->distinct, second->distinct);
}

/* Each node stands once in `a`, and its parent in `b` always has a lower id, or always a higher. */
static bool is_a_tree(const spg_columns *table, int64_t a, int64_t b)
{
    const spg_value *children = spg_values_of(table, a), *parents = spg_values_of(table, b);
    int64_t balance = 0;
    for (int64_t row = 0; row < table->rows; row++)
        balance += (parents[row].number < children[row].number) -
                   (parents[row].number > children[row].number);
    return spg_profile_of(table, a)->distinct == table->rows &&
           (balance == table->rows || balance == -table->rows);
}

/* Whether nothing but a weight, and with no header a time, follows two leading columns. */
static bool is_positional(const spg_columns *table, int64_t a, int64_t b)
{
    int64_t last = table->count - 1;
    while (last > b && last < table->profiled && spg_profile_of(table, last)->present == 0)
        last--;
    if (a != spg_first_data_column(table) || b != a + 1)
        return false;
    return last == b || (spg_is_numeric(spg_profile_of(table, b + 1)) &&
                         last < (table->headings ? b + 2 : MOST_POSITIONAL_COLUMNS));
}

/* The first rows of a long sorted edge list have few of the sources, and so share little with the
 * targets. */
static bool may_be_sorted_ends(const spg_columns *table, int64_t a, int64_t b)
{
    const spg_profile *first = spg_profile_of(table, a), *second = spg_profile_of(table, b);
    return !table->is_whole && first->ascends && spg_is_numeric(second) &&
           lies_within(first, second) && 3 * second->distinct >= table->rows;
}

static bool has_lengths(const spg_columns *table, int64_t column)
{
    return spg_profile_of(table, column)->fractions > 0 && !spg_holds_unix_times(table, column);
}

/* Whether b and c may be ends after a row counter, a row's id or a time in a. */
static bool may_follow_a_counter(const spg_columns *table, int64_t a, int64_t b, int64_t c)
{
    const spg_profile *first = spg_profile_of(table, a);
    const bool has_a_length = has_lengths(table, c + 1);
    if (first->counts &&
        (has_a_length ? may_be_linked(table, b, c)
                      : may_be_sorted_ends(table, b, c) && !is_a_tree(table, a, b)))
        return true;
    if (!are_linked(table, b, c))
        return false;
    if (!may_be_linked(table, a, b))
        return first->ascends || first->distinct == table->rows || spg_holds_unix_times(table, a);
    const double leading = similarity(table, a, b), later = similarity(table, b, c);
    const bool has_loops = spg_overlap_of(table, a, b).loops > 0;
    if (first->ascends && avoids_loops(spg_overlap_of(table, b, c), TELLING_LOOPS))
        return has_loops || later > 1.5 * leading;
    if (!first->ascends || is_a_tree(table, a, b))
        return false;
    return first->counts ? has_loops || 1.5 * later >= leading
                         : later > 3 * leading && !lies_within(first, spg_profile_of(table, b));
}

/* Whether a and c may be ends with a relation between them in b. */
static bool may_hold_a_relation(const spg_columns *table, int64_t a, int64_t b, int64_t c)
{
    const spg_profile *middle = spg_profile_of(table, b);
    const int64_t fewest =
        spg_min_i64(spg_profile_of(table, a)->distinct, spg_profile_of(table, c)->distinct);
    if (!are_linked(table, a, c) && !may_be_sorted_ends(table, a, c))
        return false;
    if (!are_of_one_type(table, a, b))
        return middle->distinct <= fewest;
    return 3 * middle->distinct <= fewest && !middle->ascends && !is_a_tree(table, a, b) &&
           lies_within(middle, spg_profile_of(table, c));
}

/* `rival` would leave out the column `dropped` of the default pair. A few small numbers make any
 * pattern by chance, so they are no reason for doubt. */
static spg_ends weigh_rival(const spg_columns *table, spg_ends lead, spg_ends rival,
                            int64_t dropped)
{
    const spg_overlap overlap = spg_overlap_of(table, rival.source, rival.target);
    const bool are_names = !spg_is_numeric(spg_profile_of(table, rival.source));
    const bool is_a_time =
        spg_holds_unix_times(table, dropped) && !spg_holds_unix_times(table, rival.source);
    const bool is_unlike = !are_of_one_type(table, dropped, rival.source);
    const bool has_a_length = spg_profile_of(table, dropped)->counts && table->rows > 2 &&
                              has_lengths(table, rival.target + 1);
    if (!are_names && !is_a_time && !is_unlike && !has_a_length &&
        table->rows < ROWS_FOR_A_PATTERN &&
        (overlap.shared < SHARED_FOR_A_PATTERN || may_be_linked(table, lead.source, lead.target)))
        return lead;
    const bool is_relation =
        is_unlike && dropped == lead.target && table->rows >= ROWS_FOR_A_PATTERN;
    const bool is_a_counter = dropped == lead.source && avoids_loops(overlap, DECISIVE_LOOPS);
    rival.is_clear = !may_be_linked(table, lead.source, lead.target) &&
                     are_linked(table, rival.source, rival.target) &&
                     (are_names || is_a_time || is_relation || is_a_counter);
    return rival;
}

/* The default pair a and b, unless a pair with the third candidate c explains the values better. */
static spg_ends challenge_default(const spg_columns *table, int64_t a, int64_t b, int64_t c)
{
    const spg_ends lead = {a, b, true};
    if (may_follow_a_counter(table, a, b, c))
        return weigh_rival(table, lead, (spg_ends){b, c, false}, a);
    if (may_hold_a_relation(table, a, b, c))
        return weigh_rival(table, lead, (spg_ends){a, c, false}, b);
    /* Three columns of one set of ids may be a node and its neighbours. */
    const bool is_third_end =
        !is_positional(table, a, b) && are_linked(table, a, c) &&
        (are_linked(table, b, c) || !spg_is_numeric(spg_profile_of(table, c)));
    return (spg_ends){a, b, !is_third_end};
}

static spg_ends find_linked_pair(const spg_columns *table, const spg_candidates *all)
{
    spg_ends ends = {-1, -1, false};
    for (int j = 1; j < all->count; j++) {
        for (int i = 0; i < j; i++) {
            const int64_t a = all->columns[i], b = all->columns[j];
            const bool is_slight = spg_is_numeric(spg_profile_of(table, a)) &&
                                   spg_profile_of(table, a)->distinct < SHARED_FOR_A_PATTERN;
            if (!is_slight && are_linked(table, a, b) &&
                (ends.source >= 0 || spg_follow_only_attributes(table, a, b)))
                ends = spg_reconcile_ends(table, ends, (spg_ends){a, b, true});
        }
    }
    return ends;
}

/* The only two candidates that are headed as things, if those are of two kinds. */
static spg_ends find_two_kinds(const spg_columns *table, const spg_candidates *all)
{
    spg_candidates things = {0};
    for (int i = 0; i < all->count; i++)
        if (spg_profile_of(table, all->columns[i])->heading.entity)
            things.columns[things.count++] = all->columns[i];
    const int64_t a = things.columns[0], b = things.columns[1];
    return things.count == 2 && are_two_kinds(table, a, b) ? (spg_ends){a, b, true}
                                                           : (spg_ends){-1, -1, false};
}

static double plausibility(const spg_columns *table, int64_t a, int64_t b)
{
    const spg_profile *first = spg_profile_of(table, a), *second = spg_profile_of(table, b);
    const double variety =
        (double)spg_min_i64(first->distinct, second->distinct) / (double)table->rows;
    return are_of_one_type(table, a, b) + 2 * are_linked(table, a, b) + variety / 2 -
           (first->counts || second->counts) - (double)(a + b) / 10;
}

static spg_ends guess(const spg_columns *table, const spg_candidates *all)
{
    spg_ends best = {all->columns[0], all->columns[1], false};
    for (int j = 1; j < all->count; j++)
        for (int i = 0; i < j; i++)
            if (plausibility(table, all->columns[i], all->columns[j]) >
                plausibility(table, best.source, best.target))
                best = (spg_ends){all->columns[i], all->columns[j], false};
    return best;
}

static bool names_a_thing(const spg_columns *table, int64_t column)
{
    return spg_profile_of(table, column)->heading.topic != SPG_TOPIC_NONE;
}

/* Nothing else can be an end, but the table may be no edge list at all. */
static spg_ends take_the_only_two(const spg_columns *table, int64_t a, int64_t b)
{
    if (!table->headings && table->count > MOST_POSITIONAL_COLUMNS && !is_positional(table, a, b))
        return (spg_ends){a, b, are_linked(table, a, b)};
    const bool lead = a == spg_first_data_column(table) && b == a + 1;
    return (spg_ends){a, b,
                      lead || are_of_one_type(table, a, b) ||
                          (names_a_thing(table, a) && names_a_thing(table, b))};
}

static spg_ends choose_among(const spg_columns *table, const spg_candidates *all)
{
    const int64_t first = spg_first_data_column(table), a = all->columns[0], b = all->columns[1];
    if (all->count < 2) /* ids may look like fractions or dates, as 0704.0001 does */
        return (spg_ends){first, first + 1, is_positional(table, first, first + 1)};
    if (all->count == 2)
        return take_the_only_two(table, a, b);
    if (is_positional(table, a, b) || are_linked(table, a, b))
        return challenge_default(table, a, b, all->columns[2]);
    if (are_two_kinds(table, a, b))
        return (spg_ends){a, b, true};
    spg_ends ends = find_linked_pair(table, all);
    if (ends.source < 0)
        ends = find_two_kinds(table, all);
    const bool may_be_sorted = spg_profile_of(table, a)->ascends && may_be_linked(table, a, b) &&
                               has_few_loops(spg_overlap_of(table, a, b)) &&
                               !spg_profile_of(table, a)->counts;
    if (may_be_sorted && ends.source < 0)
        return (spg_ends){a, b, true};
    ends.is_clear &= !may_be_sorted;
    return ends.source >= 0 ? ends : guess(table, all);
}

/* One heading is enough to say which way the edges run, as in "target,regulated_by". */
spg_ends spg_find_ends_by_values(const spg_columns *table)
{
    const spg_candidates all = spg_list_candidates(table);
    const spg_ends ends = choose_among(table, &all);
    const spg_heading *first = &spg_profile_of(table, ends.source)->heading,
                      *second = &spg_profile_of(table, ends.target)->heading;
    const bool agrees = (first->sources | second->targets) & SPG_GENERAL_OPPOSITIONS,
               disagrees = (first->targets | second->sources) & SPG_GENERAL_OPPOSITIONS;
    return disagrees && !agrees ? (spg_ends){ends.target, ends.source, ends.is_clear} : ends;
}
