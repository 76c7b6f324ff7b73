#include "io/text/vectors.h"

#include "io/text/numbers.h"

enum {
    SHORTEST_BARE_VECTOR = 3,  /* two numbers may be one with a decimal comma */
    SHORTEST_SPACED_VECTOR = 5 /* fewer may be a telephone number */
};

static bool is_separator(char character)
{
    return strchr(",;| \t\r\n[](){}", character) != NULL;
}

spg_text spg_next_element(spg_text *cell)
{
    const char *end = spg_text_end(*cell), *start = cell->start;
    while (start < end && is_separator(*start))
        start++;
    const char *stop = start;
    while (stop < end && !is_separator(*stop))
        stop++;
    *cell = spg_text_between(stop, end);
    return spg_text_between(start, stop);
}

/* Also 0 for a number such as 1,234,567, in which three digits follow each comma. */
static int64_t measure(spg_text cell)
{
    const bool is_enclosed = strchr("[({", *cell.start),
               is_spaced = !memchr(cell.start, ',', cell.length);
    bool is_grouped = true, has_fraction = false;
    int64_t length = 0;
    double number;
    for (spg_text element; (element = spg_next_element(&cell)).length > 0; length++) {
        if (!spg_parse_number(element, false, &number))
            return 0;
        has_fraction |= memchr(element.start, '.', element.length) != NULL;
        is_grouped &= length == 0
                          ? !has_fraction
                          : element.length == 3 || (element.length > 3 && element.start[3] == '.');
    }
    const int64_t shortest = is_enclosed || has_fraction ? 2
                             : is_spaced                 ? SHORTEST_SPACED_VECTOR
                                                         : SHORTEST_BARE_VECTOR;
    return length >= shortest && (is_enclosed || !is_grouped) ? length : 0;
}

int64_t spg_vector_length(const spg_columns *table, int64_t column)
{
    int64_t length = 0;
    const spg_value *values = spg_values_of(table, column);
    for (const spg_value *value = values; value < values + table->rows; value++) {
        if (value->type == SPG_VALUE_MISSING)
            continue;
        const int64_t own = value->type == SPG_VALUE_TEXT ? measure(value->text) : 0;
        if (own == 0 || (length > 0 && own != length))
            return 0;
        length = own;
    }
    return length;
}
