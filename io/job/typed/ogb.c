/* The manifest of a folder in the Open Graph Benchmark's raw layout. Its tables have no header, and
 * the nodes of each type are numbered from 0. */
#include "io/job/typed/typed.h"

#include "io/formats/table_file.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct layout {
    const char *folder, *raw; /* the second is "raw/", or "" where the folder is that */
    json_t *nodes, *edges;
    spg_error *error;
} layout;

/* The path of a table, packed or not, relative to the folder; NULL where it is absent. */
SPG_PRINTF(2, 3) static json_t *find_table(const layout *self, const char *format, ...)
{
    char name[PATH_MAX / 4], path[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    for (const char *const *suffix = (const char *const[]){".csv.gz", ".csv", NULL}; *suffix;
         suffix++) {
        snprintf(path, sizeof path, "%s/%s%s%s", self->folder, self->raw, name, *suffix);
        if (access(path, F_OK) == 0)
            return json_string(path + strlen(self->folder) + 1);
    }
    return NULL;
}

static bool has_table(const layout *self, const char *name)
{
    json_t *path = find_table(self, "%s", name);
    json_decref(path);
    return path;
}

static spg_status add_row(void *rows, const spg_row *row, spg_error *error)
{
    json_t *cells = json_array();
    int failed = json_array_append_new(rows, cells);
    for (int64_t i = 0; !failed && i < row->count; i++)
        failed =
            json_array_append_new(cells, json_stringn(row->cells[i].start, row->cells[i].length));
    return failed ? spg_out_of_memory(error) : SPG_OK;
}

/* Appends a small table's rows, as lists of strings. */
static spg_status read_rows(const layout *self, const char *name, json_t *rows)
{
    char path[2 * PATH_MAX];
    json_t *found = find_table(self, "%s", name);
    spg_text_options text = SPG_TEXT_OPTIONS_INIT;
    spg_input input;
    spg_sample sample = {0};
    text.header = SPG_CHOICE_NO;
    text.delimiter = ",";
    snprintf(path, sizeof path, "%s/%s%s.csv%s", self->folder, self->raw, name,
             !found || strstr(json_string_value(found), ".gz") ? ".gz" : "");
    json_decref(found);
    spg_status status;
    SPG_TRY_OR_CLEANUP(spg_open_table(path, &text, &input, self->error));
    SPG_TRY_OR_CLEANUP(spg_sample_table(&input, SPG_TABLE_OF_NAMES, NULL, &sample, self->error));
    status = spg_for_each_row(&input, &sample, NULL, 0, add_row, rows, self->error);
cleanup:
    spg_sample_release(&sample);
    return spg_input_close(&input, status, self->error);
}

static const char *cell_at(const json_t *rows, size_t row, size_t column)
{
    const char *cell = json_string_value(json_array_get(json_array_get(rows, row), column));
    return cell ? cell : "";
}

static spg_status add_type(const layout *self, const char *name, const char *count,
                           json_t *features)
{
    char *end;
    const json_int_t nodes = strtoll(count, &end, 10);
    if (json_object_set_new(self->nodes, name,
                            json_pack("{s:I, s:o?, s:b, s:b}", "nodes", nodes, "features", features,
                                      "header", false, "feature-ids", false)) != 0)
        return spg_out_of_memory(self->error);
    return *count && !*end && nodes >= 0
               ? SPG_OK
               : SPG_FAIL(self->error, SPG_ERROR_INPUT,
                          "%.300s: \"%.40s\" is no count of the nodes of %.80s", self->folder,
                          count, name);
}

static spg_status add_relation(const layout *self, const char *name, const char *from,
                               const char *to, json_t *file)
{
    if (!file)
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "%.300s: the relation %.80s has no edge.csv.gz; unpack the whole data set",
                        self->folder, name);
    json_t *entry =
        json_pack("{s:o, s:s, s:s, s:b, s:i, s:i, s:s}", "file", file, "from", from, "to", to,
                  "header", false, "source-column", 1, "target-column", 2, "format", "edgelist");
    return json_object_set_new(self->edges, name, entry) == 0 ? SPG_OK
                                                              : spg_out_of_memory(self->error);
}

static spg_status describe_untyped(const layout *self, json_t *rows)
{
    SPG_TRY(read_rows(self, "num-node-list", rows));
    if (json_array_size(rows) != 1)
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "%.300s holds %zu graphs, which all number their nodes from 0; only a data "
                        "set of one graph is read",
                        self->folder, json_array_size(rows));
    SPG_TRY(add_type(self, "node", cell_at(rows, 0, 0), find_table(self, "node-feat")));
    return add_relation(self, "edge", "node", "node", find_table(self, "edge"));
}

/* The first two rows are the types and their counts, and each later one is a relation. A name that
 * several relations share gets their types round it. */
static spg_status describe_typed(const layout *self, json_t *rows)
{
    SPG_TRY(read_rows(self, "num-node-dict", rows));
    if (json_array_size(rows) != 2)
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "%.300s: num-node-dict needs a header and one row; only a data set of one "
                        "graph is read",
                        self->folder);
    for (size_t i = 0; *cell_at(rows, 0, i); i++)
        SPG_TRY(add_type(self, cell_at(rows, 0, i), cell_at(rows, 1, i),
                         find_table(self, "node-feat/%s/node-feat", cell_at(rows, 0, i))));
    SPG_TRY(read_rows(self, "triplet-type-list", rows));
    for (size_t i = 2; i < json_array_size(rows); i++) {
        const char *from = cell_at(rows, i, 0), *name = cell_at(rows, i, 1),
                   *to = cell_at(rows, i, 2);
        int uses = json_object_get(self->nodes, name) != NULL;
        for (size_t other = 2; other < json_array_size(rows); other++)
            uses += strcmp(name, cell_at(rows, other, 1)) == 0;
        char longer[4 * SPG_TYPE_NAME_SIZE];
        snprintf(longer, sizeof longer, "%s_%s_%s", from, name, to);
        SPG_TRY(add_relation(self, uses > 1 ? longer : name, from, to,
                             find_table(self, "relations/%s___%s___%s/edge", from, name, to)));
    }
    return SPG_OK;
}

spg_status spg_describe_ogb(const char *folder, json_t **manifest, spg_error *error)
{
    layout self = {folder, "raw/", .error = error};
    *manifest = NULL;
    if (!has_table(&self, "num-node-dict") && !has_table(&self, "num-node-list"))
        self.raw = "";
    const bool has_types = has_table(&self, "num-node-dict");
    if (!has_types && !has_table(&self, "num-node-list"))
        return SPG_OK;
    json_t *found = json_pack("{s:{}, s:{}}", "nodes", "edges"), *rows = json_array();
    self.nodes = json_object_get(found, "nodes");
    self.edges = json_object_get(found, "edges");
    const spg_status status = !found || !rows ? spg_out_of_memory(error)
                              : has_types     ? describe_typed(&self, rows)
                                              : describe_untyped(&self, rows);
    *manifest = status == SPG_OK ? json_incref(found) : NULL;
    json_decref(found);
    json_decref(rows);
    return status;
}
