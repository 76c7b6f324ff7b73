/* The banner and the size line of a Matrix Market file. */
#include "io/formats/matrix_market.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/text/numbers.h"

const spg_dialect SPG_MARKET_DIALECT = {.delimiter = SPG_BLANKS, .comment = "%"};

enum {
    LEAST_BYTES_PER_ROW = 32 /* of the matrix in memory, and of a vector or two to use it with */
};

/* What follows "%%MatrixMarket" on the first line that is not empty; NULL for another line. */
static spg_text take_banner(spg_cursor *cursor)
{
    spg_text line;
    do
        line = spg_next_line(cursor);
    while (line.start && line.length == 0);
    if (!line.start)
        return line;
    const spg_text first = spg_next_word(&line);
    return spg_text_is(first, "%%MatrixMarket") || spg_text_is(first, "%MatrixMarket")
               ? line
               : (spg_text){NULL, 0};
}

bool spg_has_market_banner(const spg_input *input)
{
    spg_cursor cursor;
    spg_input untouched = *input;
    return spg_head_cursor(&untouched, &cursor, NULL) == SPG_OK && take_banner(&cursor).start;
}

static spg_status take_keyword(spg_text *banner, const char *const *words, const char *choices,
                               int *index, spg_error *error)
{
    const spg_text word = spg_next_word(banner);
    *index = spg_text_among(word, words);
    if (*index < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the banner has \"%.*s\" where %s belongs",
                        SPG_QUOTED(word), choices);
    return SPG_OK;
}

static spg_status parse_banner(spg_text banner, spg_market_header *header, spg_error *error)
{
    static const char *const OBJECTS[] = {"matrix", "vector", NULL};
    static const char *const FORMATS[] = {"coordinate", "array", NULL};
    static const char *const FIELDS[] = {"pattern",          "integer", "real", "complex",
                                         "unsigned-integer", "double",  NULL};
    static const spg_market_field MEANINGS[] = {SPG_MARKET_PATTERN, SPG_MARKET_INTEGER,
                                                SPG_MARKET_REAL,    SPG_MARKET_COMPLEX,
                                                SPG_MARKET_INTEGER, SPG_MARKET_REAL};
    static const char *const SYMMETRIES[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    int object, format, field, symmetry;
    SPG_TRY(take_keyword(&banner, OBJECTS, "matrix or vector", &object, error));
    SPG_TRY(take_keyword(&banner, FORMATS, "coordinate or array", &format, error));
    SPG_TRY(take_keyword(&banner, FIELDS, "real, integer, complex or pattern", &field, error));
    SPG_TRY(take_keyword(&banner, SYMMETRIES, "general, symmetric, skew-symmetric or hermitian",
                         &symmetry, error));
    *header = (spg_market_header){.is_vector = object == 1,
                                  .is_array = format == 1,
                                  .field = MEANINGS[field],
                                  .symmetry = symmetry};
    if (header->symmetry == SPG_MARKET_HERMITIAN && header->field != SPG_MARKET_COMPLEX)
        header->symmetry = SPG_MARKET_SYMMETRIC;
    if (header->is_vector && header->symmetry != SPG_MARKET_GENERAL)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a vector can only be general");
    if (header->field == SPG_MARKET_PATTERN &&
        (header->is_array || header->symmetry == SPG_MARKET_SKEW))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a pattern has no values, so it can be neither an array nor skew-symmetric");
    return SPG_OK;
}

static spg_status parse_sizes(const spg_row *row, spg_market_header *header, spg_error *error)
{
    static const char *const FORMS[2][2] = {{"rows, columns and entries", "rows and columns"},
                                            {"length and entries", "length"}};
    const int expected = 3 - header->is_array - header->is_vector;
    int64_t sizes[3] = {0};
    bool valid = row->count == expected;
    for (int i = 0; valid && i < expected; i++)
        valid = spg_parse_count(row->cells[i], &sizes[i]);
    if (!valid)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "expected the size line, with %s, but found \"%.*s\"",
                        FORMS[header->is_vector][header->is_array], SPG_QUOTED(row->text));
    header->rows = sizes[0];
    header->columns = header->is_vector ? 1 : sizes[1];
    header->entries = sizes[expected - 1];
    if (header->symmetry != SPG_MARKET_GENERAL && header->rows != header->columns)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the size is %" PRId64 " by %" PRId64
                        ", but the banner's symmetry needs a square",
                        header->rows, header->columns);
    if ((uint64_t)header->rows > spg_memory_limit() / LEAST_BYTES_PER_ROW ||
        (header->is_array &&
         __builtin_mul_overflow(header->rows, header->columns, &header->entries)))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the size %" PRId64 " by %" PRId64
                        " is more than this machine's memory holds",
                        header->rows, header->columns);
    if (header->is_array && header->symmetry != SPG_MARKET_GENERAL)
        header->entries = (header->entries - header->rows) / 2 +
                          (header->symmetry == SPG_MARKET_SKEW ? 0 : header->rows);
    return SPG_OK;
}

/* Some writers call every graph a pattern, and list its weights all the same. */
static void heed_listed_values(spg_market_header *header)
{
    spg_cursor cursor = header->data;
    spg_row row = {0};
    if (header->field == SPG_MARKET_PATTERN && !header->is_vector &&
        spg_next_row(&cursor, &SPG_MARKET_DIALECT, &row, NULL) == SPG_OK && row.count == 3) {
        header->field = SPG_MARKET_REAL;
        spg_note("read as real, since the pattern has a third column");
    }
}

spg_status spg_read_market_header(spg_input *input, spg_market_header *header, spg_error *error)
{
    spg_cursor cursor;
    SPG_TRY(spg_head_cursor(input, &cursor, error));
    const spg_text banner = take_banner(&cursor);
    input->fault_line = spg_max_i64(1, cursor.line - 1);
    if (!banner.start)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a Matrix Market file starts with a banner such as \"%%%%MatrixMarket matrix "
            "coordinate real general\"; add it, or pass --format edgelist");
    SPG_TRY(parse_banner(banner, header, error));

    spg_row row = {.cells = (spg_text[3]){{0}}, .capacity = 3};
    const spg_status status = spg_next_row(&cursor, &SPG_MARKET_DIALECT, &row, error);
    header->size_line = input->fault_line = row.line;
    header->data = cursor;
    SPG_TRY(status);
    if (!row.text.start)
        return SPG_FAIL_AT(input, 0, error, "the file ends before its size line");
    SPG_TRY(parse_sizes(&row, header, error));
    heed_listed_values(header);
    input->fault_line = 0;
    return SPG_OK;
}
