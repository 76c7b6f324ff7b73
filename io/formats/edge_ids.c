#include "io/formats/edge_ids.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"

static const char SECOND_HEADER[] =
    "this looks like a header, as where files were joined; remove the line, or if it is an edge, "
    "pass --null-ids keep";

static bool is_code(spg_text id)
{
    bool capitals = id.length == 2 || id.length == 3;
    for (size_t i = 0; capitals && i < id.length; i++)
        capitals = id.start[i] >= 'A' && id.start[i] <= 'Z';
    return capitals;
}

spg_id_rules spg_choose_id_rules(const spg_columns *table, const spg_edge_roles *roles,
                                 spg_null_ids null_ids)
{
    int64_t present = 0, numbers = 0, codes = 0, short_codes = 0;
    for (int64_t i = 0; i < 2 * table->rows; i++) {
        const spg_value *id = spg_values_of(table, i % 2 ? roles->target : roles->source) + i / 2;
        const bool is_a_code = id->type == SPG_VALUE_TEXT && is_code(id->text);
        present += id->type != SPG_VALUE_MISSING;
        numbers += id->type == SPG_VALUE_INTEGER || id->type == SPG_VALUE_REAL;
        codes += is_a_code;
        short_codes += is_a_code && id->text.length == 2;
    }
    return (spg_id_rules){roles->source, roles->target, null_ids,
                          4 * numbers >= 3 * present && numbers > 0,
                          4 * codes >= 3 * present && 2 * short_codes > codes};
}

static bool is_quoted(const spg_row *row, spg_text cell)
{
    return cell.start > row->text.start && cell.start[-1] == '"' && *spg_text_end(cell) == '"';
}

/* A mark for nothing, a spreadsheet's error value, or the title of its last row. */
static bool is_placeholder(spg_text id)
{
    return (id.length == 1 && strchr("-?.", *id.start)) || spg_text_is(id, "total") ||
           (*id.start == '#' && strchr("!?", spg_text_end(id)[-1]));
}

bool spg_is_missing_end(const spg_id_rules *rules, spg_text id)
{
    if (id.length == 0 || rules->null_ids == SPG_NULL_IDS_KEEP)
        return id.length == 0;
    if (rules->are_numbers)
        return !spg_is_digit(*id.start) &&
               (spg_is_null_id(id) || spg_is_missing(id) || is_placeholder(id));
    return spg_is_null_id(id) && !(rules->are_codes && is_code(id));
}

static bool is_null(const spg_id_rules *rules, const spg_row *row, spg_text id)
{
    /* A typed header may have a rule of dashes under it. */
    if (id.length > 0 && *id.start == '-' && spg_text_starts_with(id, "---") &&
        spg_text_ends_with(id, "---"))
        return rules->null_ids != SPG_NULL_IDS_KEEP && !is_quoted(row, id);
    return spg_is_missing_end(rules, id) &&
           (id.length == 0 || rules->are_numbers || !is_quoted(row, id));
}

spg_status spg_refuse_missing_end(spg_text id, spg_error *error)
{
    if (id.length == 0)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "an end is missing; fill it in, or pass --null-ids drop to leave out such rows");
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "an end is %.*s, a missing value; pass --null-ids drop to leave out such rows, or "
        "--null-ids keep if it is a name",
        SPG_QUOTED(id));
}

static spg_status refuse_null(const spg_row *row, spg_text id, const char *end, spg_error *error)
{
    if (id.length > 0)
        return spg_refuse_missing_end(id, error);
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "\"%.*s\" has no %s; fill it in, or pass --null-ids drop to leave out such rows",
        SPG_QUOTED(row->text), end);
}

/* Few names start as the heading of a source does, so that is tried first. A flow network has a
 * source and a sink among its nodes. */
static bool are_headings(spg_text source, spg_text target)
{
    static const char *const STARTS[] = {"src", "sou", "fro", "sen", "ori"};
    bool may_be = false;
    for (size_t i = 0; source.length >= 3 && i < SPG_COUNT_OF(STARTS); i++)
        may_be |= (source.start[0] | 0x20) == STARTS[i][0] &&
                  (source.start[1] | 0x20) == STARTS[i][1] &&
                  (source.start[2] | 0x20) == STARTS[i][2];
    if (!may_be || spg_text_is(target, "sink"))
        return false;
    const spg_heading first = spg_parse_heading(source), second = spg_parse_heading(target);
    return (first.sources & second.targets & SPG_GENERAL_OPPOSITIONS) && first.is_plain &&
           second.is_plain;
}

static bool is_word(spg_text id)
{
    return !spg_is_digit(*id.start) && *id.start != '-' && *id.start != '+';
}

spg_status spg_check_ends(const spg_id_rules *rules, const spg_row *row, spg_id_tally *tally,
                          bool *is_edge, spg_error *error)
{
    const spg_text source = row->cells[rules->source], target = row->cells[rules->target];
    const bool lacks_source = is_null(rules, row, source);
    *is_edge = !lacks_source && !is_null(rules, row, target);
    if (!*is_edge && rules->null_ids != SPG_NULL_IDS_DROP)
        return refuse_null(row, lacks_source ? source : target, lacks_source ? "source" : "target",
                           error);
    tally->dropped += !*is_edge;
    if (!*is_edge || rules->null_ids == SPG_NULL_IDS_KEEP)
        return SPG_OK;
    const int words = rules->are_numbers ? is_word(source) + is_word(target) : 0;
    tally->mixed_rows += words == 1;
    tally->word_rows += words == 2;
    if (words > 0 && tally->mixed_rows + tally->word_rows == 1)
        tally->first_word_line = row->line;
    return are_headings(source, target) ? SPG_FAIL(error, SPG_ERROR_INPUT, SECOND_HEADER) : SPG_OK;
}

void spg_add_tally(spg_id_tally *total, const spg_id_tally *part, int64_t first_line)
{
    if (total->word_rows + total->mixed_rows == 0)
        total->first_word_line = first_line + part->first_word_line;
    total->dropped += part->dropped;
    total->mixed_rows += part->mixed_rows;
    total->word_rows += part->word_rows;
}

spg_status spg_judge_tally(spg_input *input, const spg_id_tally *tally, int64_t edges,
                           spg_error *error)
{
    if (edges == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "no row has both of its ends");
    if (tally->word_rows > 0 && tally->mixed_rows == 0 && 4 * tally->word_rows <= edges)
        return SPG_FAIL_AT(input, tally->first_word_line, error, SECOND_HEADER);
    if (tally->mixed_rows > 0)
        spg_note("a word among the numeric ids on line %" PRId64 " makes all ids text",
                 tally->first_word_line);
    if (tally->dropped > 0)
        spg_note("dropped %" PRId64 " row%s with a missing end", tally->dropped,
                 spg_plural(tally->dropped));
    return SPG_OK;
}
