#include "io/arrow/types.h"

#include <stdlib.h>

/* The first row of an id type is the one that
 * is written. */
static const struct {
    const char *format;
    spg_arrow_layout layout;
} FORMATS[] = {{"n", {SPG_ARROW_NULLS}},
               {"b", {SPG_ARROW_BOOL, 1, 0, SPG_ID_BOOL}},
               {"c", {SPG_ARROW_SIGNED, 1, 0, SPG_ID_INT8}},
               {"s", {SPG_ARROW_SIGNED, 2, 0, SPG_ID_INT16}},
               {"i", {SPG_ARROW_SIGNED, 4, 0, SPG_ID_INT32}},
               {"l", {SPG_ARROW_SIGNED, 8, 0, SPG_ID_INT64}},
               {"C", {SPG_ARROW_UNSIGNED, 1, 0, SPG_ID_UINT8}},
               {"S", {SPG_ARROW_UNSIGNED, 2, 0, SPG_ID_UINT16}},
               {"I", {SPG_ARROW_UNSIGNED, 4, 0, SPG_ID_UINT32}},
               {"L", {SPG_ARROW_UNSIGNED, 8, 0, SPG_ID_UINT64}},
               {"f", {SPG_ARROW_FLOAT, 4, 0, SPG_ID_FLOAT32}},
               {"g", {SPG_ARROW_FLOAT, 8, 0, SPG_ID_FLOAT64}},
               {"e", {SPG_ARROW_FLOAT, 2, 0, SPG_ID_FLOAT32}},
               {"d:38,0", {SPG_ARROW_DECIMAL, 16, 0, SPG_ID_DECIMAL}},
               {"u", {SPG_ARROW_STRING, 4, 0, SPG_ID_STRING}},
               {"U", {SPG_ARROW_STRING, 8, 0, SPG_ID_LARGE_STRING}},
               {"vu", {SPG_ARROW_STRING_VIEW, 16, 0, SPG_ID_LARGE_STRING}},
               {"z", {SPG_ARROW_STRING, 4, 0, SPG_ID_BINARY}},
               {"Z", {SPG_ARROW_STRING, 8, 0, SPG_ID_BINARY}},
               {"vz", {SPG_ARROW_STRING_VIEW, 16, 0, SPG_ID_BINARY}},
               {"w:16", {SPG_ARROW_UUID, 16, 0, SPG_ID_UUID}},
               {"tdD", {SPG_ARROW_DATE, 4}},
               {"tdm", {SPG_ARROW_TIMESTAMP, 8, 3}},
               {"+l", {SPG_ARROW_LIST, 4}},
               {"+L", {SPG_ARROW_LIST, 8}}};

static bool starts_with(const char *format, const char *prefix)
{
    return strncmp(format, prefix, strlen(prefix)) == 0;
}

/* "PRECISION,SCALE", and ",BITS" unless there are 128. */
static spg_arrow_layout parse_decimal(const char *parameters)
{
    char *rest;
    const long precision = strtol(parameters, &rest, 10);
    const long scale = *rest == ',' ? strtol(rest + 1, &rest, 10) : 0;
    const long bits = *rest == ',' ? strtol(rest + 1, &rest, 10) : 128;
    if (precision < 1 || labs(scale) > 76 || bits < 32 || bits > 256)
        return (spg_arrow_layout){0};
    return (spg_arrow_layout){SPG_ARROW_DECIMAL, (int)bits / 8, (int)scale, SPG_ID_DECIMAL};
}

static int scale_of_unit(char unit)
{
    return unit == 'm' ? 3 : unit == 'u' ? 6 : unit == 'n' ? 9 : 0;
}

static spg_arrow_layout parse_format(const char *format)
{
    for (size_t i = 0; i < SPG_COUNT_OF(FORMATS); i++)
        if (strcmp(format, FORMATS[i].format) == 0)
            return FORMATS[i].layout;
    if (starts_with(format, "d:"))
        return parse_decimal(format + 2);
    if (starts_with(format, "tD"))
        return (spg_arrow_layout){SPG_ARROW_DECIMAL, 8, scale_of_unit(format[2])};
    if (starts_with(format, "ts"))
        return (spg_arrow_layout){SPG_ARROW_TIMESTAMP, 8, scale_of_unit(format[2]),
                                  .has_zone = strlen(format) > strlen("tss:")};
    if (starts_with(format, "+w:"))
        return (spg_arrow_layout){SPG_ARROW_FIXED_LIST, (int)strtol(format + 3, NULL, 10)};
    return (spg_arrow_layout){0};
}

static const char *name_type(spg_arrow_layout layout, const char *format)
{
    if (spg_arrow_is_number(layout))
        return "numbers";
    if (spg_arrow_is_string(layout) || layout.kind == SPG_ARROW_UUID)
        return "text";
    if (spg_arrow_is_time(layout))
        return "times";
    if (spg_arrow_is_list(layout))
        return "lists of numbers";
    static const char *const NOUNS[][2] = {{"n", "nulls"},
                                           {"+s", "structs"},
                                           {"+m", "maps"},
                                           {"+u", "unions"},
                                           {"+r", "run-end encoded values"},
                                           {"+v", "list views"},
                                           {"+", "lists of something other than numbers"},
                                           {"w", "raw bytes"},
                                           {"tt", "times of day"},
                                           {"ti", "intervals"}};
    for (size_t i = 0; i < SPG_COUNT_OF(NOUNS); i++)
        if (starts_with(format, NOUNS[i][0]))
            return NOUNS[i][1];
    return "values of an unknown type";
}

spg_arrow_type spg_arrow_type_of(const struct ArrowSchema *field)
{
    const struct ArrowSchema *values = field->dictionary ? field->dictionary : field;
    spg_arrow_type type = {parse_format(values->format)};
    if (field->dictionary)
        type.indices = parse_format(field->format);
    if (spg_arrow_is_list(type.values) && !values->children[0]->dictionary)
        type.elements = parse_format(values->children[0]->format);
    if (values->dictionary ||
        (spg_arrow_is_list(type.values) && !spg_arrow_is_number(type.elements)))
        type.values = (spg_arrow_layout){0};
    type.noun = name_type(type.values, values->format);
    return type;
}

spg_arrow_layout spg_id_layout(spg_id_type type, const char **format)
{
    size_t row = 0;
    while (FORMATS[row].layout.id_type != type)
        row++;
    *format = FORMATS[row].format;
    return FORMATS[row].layout;
}
