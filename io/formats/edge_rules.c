#include "io/formats/edge_rules.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/text/numbers.h"

/* The largest end of any edge but the first, and whether either end of the first is among them. */
static int64_t survey_later_edges(const spg_edge_list *edges, bool stop_at_recurrence, bool *recurs)
{
    int64_t seen = 0, first[2] = {0}, largest = INT64_MIN;
    *recurs = false;
    for (const spg_entry_run *run = edges->runs; run < edges->runs + edges->run_count; run++) {
        for (int64_t i = 0; i < 2 * run->count; i++, seen++) {
            const int64_t end = spg_index_at(i % 2 ? run->columns : run->rows, run->wide, i / 2);
            if (seen < 2) {
                first[seen] = end;
                continue;
            }
            largest = spg_max_i64(largest, end);
            *recurs |= end == first[0] || end == first[1];
        }
        if (edges->spill)
            edges->spill->evict(edges->spill);
        if (*recurs && stop_at_recurrence)
            break;
    }
    return largest;
}

bool spg_stands_above_rows_as_counts(const spg_sample *sample)
{
    const spg_row *rows = sample->rows;
    if (sample->row_count < 3 || rows[0].count > 3 || !spg_is_all_integers(&rows[0]))
        return false;
    for (int64_t i = 1; i < sample->row_count; i++)
        if (rows[i].count != rows[1].count || rows[i].length == rows[0].length)
            return false;
    return true;
}

bool spg_looks_like_count_line(const spg_sample *sample, const spg_edge_list *integer_edges)
{
    const spg_row *first = &sample->rows[0];
    int64_t bound, other_bound, rows;
    bool recurs;
    if (first->count > 3 || integer_edges->count < 3 ||
        !spg_parse_integer(spg_cell(first, 0), &bound) ||
        !spg_parse_integer(spg_cell(first, first->count - 2), &other_bound) ||
        !spg_parse_integer(spg_cell(first, first->count - 1), &rows))
        return false;
    return rows == integer_edges->count - 1 && bound == other_bound &&
           survey_later_edges(integer_edges, false, &recurs) <= bound;
}

bool spg_looks_like_unknown_header(const spg_sample *sample, const spg_edge_list *named_edges)
{
    double number;
    bool recurs;
    for (int64_t column = 0; column < sample->columns; column++)
        if (spg_parse_number(spg_cell(&sample->rows[0], column), true, &number))
            return false;
    survey_later_edges(named_edges, true, &recurs);
    return named_edges->count >= 3 && !recurs;
}

void spg_heed_comments(spg_text preamble, spg_graph_options *rules)
{
    if (preamble.length == 0)
        return;
    spg_cursor cursor = {.at = preamble.start, .end = spg_text_end(preamble)};
    for (spg_text line; (line = spg_next_line(&cursor)).start;) {
        if (line.length == 0 || (line.start[0] != '#' && line.start[0] != '%'))
            continue;
        spg_text rest = spg_trim((spg_text){line.start + 1, line.length - 1});
        const bool konect = line.start[0] == '%' && cursor.line == 1;
        rules->undirected |= spg_text_starts_with(rest, "Undirected graph");
        const spg_text word = spg_next_word(&rest);
        rules->undirected |= konect && spg_text_is(word, "sym");
        rules->bipartite |= konect && spg_text_is(word, "bip");
    }
}

bool spg_looks_like_adjacency_list(const spg_sample *sample)
{
    int64_t uneven = 0, colons = 0;
    for (int64_t i = 0; i < sample->row_count; i++)
        colons += spg_text_ends_with(spg_cell(&sample->rows[i], 0), ":");
    if (colons == sample->row_count)
        return true;
    for (int64_t i = 0; i < sample->row_count; i++) {
        if (!spg_is_all_integers(&sample->rows[i]))
            return false;
        uneven += sample->rows[i].count > sample->rows[0].length ||
                  sample->rows[i].length < sample->rows[0].count;
    }
    return !sample->header && 2 * uneven >= sample->row_count;
}

spg_status spg_find_node_on_both_sides(const spg_edge_list *edges, int64_t nodes, int64_t *node,
                                       spg_error *error)
{
    enum {
        SOURCE = 1,
        TARGET = 2
    };
    uint8_t *sides = spg_alloc_zeroed(nodes, sizeof *sides);
    if (!sides)
        return spg_out_of_memory(error);
    *node = -1;
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
        for (const spg_entry_run *run = window.runs; run < window.runs + window.run_count; run++) {
            for (int64_t end = 0; *node < 0 && end < 2 * run->count; end++) {
                const int64_t own = spg_end_at(*run, end);
                sides[own] |= end % 2 ? TARGET : SOURCE;
                *node = sides[own] == (SOURCE | TARGET) ? own : -1;
            }
        }
    }
    spg_free(sides);
    return SPG_OK;
}
