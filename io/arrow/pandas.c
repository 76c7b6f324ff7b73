#include "io/arrow/pandas.h"

#include "core/text.h"

#include <jansson.h>

bool spg_is_unnamed_index(const struct ArrowSchema *field)
{
    return field->name && spg_text_starts_with(spg_text_of(field->name), "__index_level_");
}

static spg_text take_counted_text(const char **at)
{
    int32_t length;
    memcpy(&length, *at, sizeof length);
    const spg_text text = {*at + sizeof length, (size_t)length};
    *at = spg_text_end(text);
    return text;
}

/* Metadata is a count of pairs, and then each key and value after its length. */
static json_t *parse_description(const char *metadata)
{
    int32_t pairs = 0;
    if (metadata)
        memcpy(&pairs, metadata, sizeof pairs);
    for (const char *at = pairs > 0 ? metadata + sizeof pairs : NULL; pairs > 0; pairs--) {
        const spg_text key = take_counted_text(&at), value = take_counted_text(&at);
        if (spg_text_is(key, "pandas"))
            return json_loadb(value.start, value.length, 0, NULL);
    }
    return NULL;
}

static bool is_listed(const json_t *names, const char *name)
{
    for (size_t i = 0; name && i < json_array_size(names); i++) {
        const char *listed = json_string_value(json_array_get(names, i));
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

int spg_count_pandas_index(const struct ArrowSchema *schema)
{
    json_t *description = parse_description(schema->metadata);
    int count = 0;
    for (int64_t i = schema->n_children - 1; i >= 0; i--, count++)
        if (!spg_is_unnamed_index(schema->children[i]) &&
            !is_listed(json_object_get(description, "index_columns"), schema->children[i]->name))
            break;
    json_decref(description);
    return count;
}
