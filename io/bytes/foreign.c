#include "io/bytes/foreign.h"

#include "core/error.h"

static bool holds(spg_text start, const char *text)
{
    return memmem(start.start, start.length, text, strlen(text)) != NULL;
}

static bool starts_with(spg_text start, const char *magic)
{
    return start.length >= strlen(magic) && memcmp(start.start, magic, strlen(magic)) == 0;
}

static const char *name_binary_format(spg_text start)
{
    static const char *const MAGICS[][2] = {{"\xD0\xCF\x11\xE0", "an Excel workbook"},
                                            {"FEA1", "a Feather file of version 1"},
                                            {"\x89HDF", "an HDF5 file"},
                                            {"MATLAB ", "a MATLAB file"},
                                            {"SQLite format", "an SQLite database"},
                                            {"RDX", "an R workspace"},
                                            {"X\n", "an R object"},
                                            {"\x80\x02", "a Python pickle"},
                                            {"\x80\x03", "a Python pickle"},
                                            {"\x80\x04", "a Python pickle"},
                                            {"\x80\x05", "a Python pickle"},
                                            {"%PDF", "a PDF document"}};
    const spg_text first_member = {start.start, spg_min_i64((int64_t)start.length, 128)};
    if (starts_with(start, "PK\3\4") &&
        (holds(start, "xl/workbook.") || holds(start, "xl/worksheets/") ||
         holds(first_member, "[Content_Types].xml") || holds(first_member, "opendocument")))
        return "a workbook";
    for (size_t i = 0; i < SPG_COUNT_OF(MAGICS); i++)
        if (starts_with(start, MAGICS[i][0]) && memchr(start.start, '\0', start.length))
            return MAGICS[i][1];
    return NULL;
}

spg_status spg_refuse_foreign_bytes(spg_text start, spg_error *error)
{
    if (starts_with(start, "version https://git-lfs"))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "this is a Git LFS pointer, which stands in for the data; run `git lfs "
                        "pull` in its repository");
    const char *format = name_binary_format(start);
    return format
               ? SPG_FAIL(error, SPG_ERROR_INPUT,
                          "this is %s, which spargo does not read; export the table as CSV", format)
               : SPG_OK;
}
