/* The operations of <spargo/read.h> and <spargo/write.h>. */
#include "operation.h"

/* The arguments "iu?u?u?bu?", in the order of spg_text_options. */
static spg_text_options text_options_from(const argument *in)
{
    spg_text_options options = SPG_TEXT_OPTIONS_INIT;
    options.header = in[0].choice;
    options.delimiter = in[1].text;
    options.comment = in[2].text;
    options.encoding = in[3].text;
    options.decimal_comma = in[4].flag;
    options.node_column = in[5].text;
    return options;
}

/* As a graph if the second argument holds, and else as whatever the file has in it. */
static spg_status read_file(const argument *in, call *self)
{
    const spg_graph_options graph = graph_options_from(&in[6]);
    const spg_text_options text = text_options_from(&in[13]);
    spg_read_graph_options options = SPG_READ_GRAPH_OPTIONS_INIT;
    options.format = in[2].choice;
    options.source_column = in[3].text;
    options.target_column = in[4].text;
    options.weight_column = in[5].text;
    options.mmap = in[19].flag;
    options.no_bipartite = in[20].flag;
    options.null_ids = in[21].choice;
    options.lengths = in[22].flag;
    options.nonnegative = in[23].flag;
    options.graph = &graph;
    options.text = &text;
    if (in[1].flag)
        return spg_read_graph(in[0].text, &options, &self->out[2].graph, &self->error);
    return spg_load(in[0].text, &options, &self->out[0].tensor, &self->out[1].sparse,
                    &self->out[2].graph, &self->error);
}

/* Gives a table's values, and the names of its rows and of its columns, or of its categories. */
static spg_status unpack_table(spg_status status, spg_table *const *table, call *self)
{
    if (status != SPG_OK)
        return status;
    const spg_names *categories = spg_table_categories(*table);
    self->out[0].tensor = spg_tensor_retain(spg_table_values(*table));
    self->out[1].names = spg_names_retain(spg_table_rows(*table));
    self->out[2].names = spg_names_retain(categories ? categories : spg_table_columns(*table));
    spg_table_release(*table);
    return SPG_OK;
}

static spg_read_features_options feature_options_from(const argument *in,
                                                      const spg_text_options *text)
{
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    options.dtype = in[2].dtype;
    options.ids = in[3].choice;
    options.extra_rows = in[4].choice;
    options.missing_rows = in[5].choice;
    options.index_base = in[6].choice;
    options.transpose = in[7].flag;
    options.columns = in[8].text;
    options.text = text;
    return options;
}

static spg_status read_features(const argument *in, call *self)
{
    const spg_text_options text = text_options_from(&in[9]);
    spg_read_features_options options = feature_options_from(in, &text);
    options.nonnegative = in[15].flag;
    spg_table *table;
    return unpack_table(spg_read_features(in[0].text, in[1].graph, &options, &table, &self->error),
                        &table, self);
}

/* Also takes a column to set aside, whether cells may be missing, and whether to keep a sparse
 * matrix, which it gives last. */
static spg_status read_job_features(const argument *in, spg_precision precision, call *self)
{
    const spg_text_options text = text_options_from(&in[9]);
    spg_read_features_options options = feature_options_from(in, &text);
    options.precision = precision;
    options.label_column = in[15].text;
    options.allow_missing = in[16].flag;
    spg_table *table;
    const spg_status status =
        in[17].flag ? spg_read_sparse_features(in[0].text, in[1].graph, &options, &table,
                                               &self->out[3].sparse, &self->error)
                    : spg_read_features(in[0].text, in[1].graph, &options, &table, &self->error);
    return unpack_table(status, &table, self);
}

static spg_status read_raw_features(const argument *in, call *self)
{
    return read_job_features(in, SPG_PRECISION_COMPACT, self);
}

static spg_status read_features_to_aggregate(const argument *in, call *self)
{
    return read_job_features(in, SPG_PRECISION_FULL, self);
}

static spg_status read_labels(const argument *in, call *self)
{
    const spg_text_options text = text_options_from(&in[8]);
    spg_read_labels_options options = SPG_READ_LABELS_OPTIONS_INIT;
    options.rows = in[2].names;
    options.ids = in[3].choice;
    options.extra_rows = in[4].choice;
    options.index_base = in[5].choice;
    options.column = in[6].text;
    options.unlabeled = in[7].text;
    options.text = &text;
    spg_table *table;
    return unpack_table(spg_read_labels(in[0].text, in[1].graph, &options, &table, &self->error),
                        &table, self);
}

static spg_status read_names(const argument *in, call *self)
{
    const spg_text_options text = text_options_from(&in[1]);
    return spg_read_node_list(in[0].text, in[8].names, in[7].flag, &text, &self->out[0].names,
                              &self->error);
}

/* Takes the path, the values, the names of rows and columns, the rows to keep, whether names are
 * raw, the first column's categories and the key's heading. */
static spg_status write_table(const argument *in, call *self)
{
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    options.raw_names = in[5].flag;
    spg_table *stages[4] = {NULL}, **latest = stages;
    spg_error *error = &self->error;
    spg_status status = spg_table_create(in[1].tensor, in[2].names, in[3].names, latest, error);
    if (status == SPG_OK && in[4].tensor)
        status = spg_table_select(*latest, in[4].tensor, latest + 1, error), latest++;
    if (status == SPG_OK && in[6].names)
        status = spg_table_with_categories(*latest, in[6].names, latest + 1, error), latest++;
    if (status == SPG_OK && in[7].text)
        status = spg_table_with_key(*latest, in[7].text, latest + 1, error), latest++;
    if (status == SPG_OK)
        status = spg_write_table(in[0].text, *latest, &options, error);
    for (spg_table **stage = stages; stage <= latest; stage++)
        spg_table_release(*stage);
    return status;
}

static spg_status check_table_path(const argument *in, call *self)
{
    return spg_check_table_path(in[0].text, &self->error);
}

static spg_status write_graph(const argument *in, call *self)
{
    return spg_write_graph(in[0].text, in[1].graph, NULL, &self->error);
}

static spg_status write_tensor(const argument *in, call *self)
{
    return spg_write_tensor(in[0].text, in[1].tensor, NULL, &self->error);
}

static spg_status write_sparse(const argument *in, call *self)
{
    return spg_write_sparse(in[0].text, in[1].sparse, NULL, &self->error);
}

/* Takes the graph's and the features' paths, the features' options, the output, the list of nodes
 * to keep, whether names are raw, and the budget. With no `ops`, the options of propagation follow.
 */
static spg_status work_in_panels(const argument *in, const spg_aggregation *ops, call *self)
{
    const spg_read_features_options features = feature_options_from(in, NULL);
    spg_bounded_options options = SPG_BOUNDED_OPTIONS_INIT;
    options.features = &features;
    options.only = in[10].text;
    options.raw_names = in[11].flag;
    spg_status status;
    spg_set_memory_budget(in[12].integer);
    if (ops) {
        status = spg_aggregate_bounded(in[0].text, in[1].text, in[9].text, ops, in[13].shape.count,
                                       &options, NULL, &self->error);
    } else {
        const spg_propagate_options job = propagation_from(&in[13]);
        status = spg_propagate_bounded(in[0].text, in[1].text, in[9].text, &job, &options, NULL,
                                       &self->error);
    }
    spg_set_memory_budget(0);
    return status;
}

static spg_status propagate_bounded(const argument *in, call *self)
{
    return work_in_panels(in, NULL, self);
}

static spg_status aggregate_bounded(const argument *in, call *self)
{
    spg_aggregation ops[SPG_MAX_DIMS];
    for (int i = 0; i < in[13].shape.count; i++)
        ops[i] = in[13].shape.items[i];
    return work_in_panels(in, ops, self);
}

// clang-format off
const operation FILE_OPERATIONS[] = {
    {"read_file", "ubiu?u?u?bbbbiiriu?u?u?bu?bbibb>tsg", .run = read_file},
    {"read_features", "ugdiiiibu?iu?u?u?bu?b>tnn", .run = read_features},
    {"read_raw_features", "ugdiiiibu?iu?u?u?bu?u?bb>tnns", .run = read_raw_features},
    {"read_features_to_aggregate", "ugdiiiibu?iu?u?u?bu?u?bb>tnns", .run = read_features_to_aggregate},
    {"read_labels", "ugn?iiiu?u?iu?u?u?bu?>tnn", .run = read_labels},
    {"read_names", "uiu?u?u?bu?bn?>n", .run = read_names},
    {"write_table", "utnn?t?bn?u?>", .run = write_table},
    {"propagate_bounded", "uudiiiibu?uu?bliiiblrr>", .run = propagate_bounded},
    {"aggregate_bounded", "uudiiiibu?uu?blz>", .run = aggregate_bounded},
    {"check_table_path", "u>", .run = check_table_path},
    {"write_graph", "ug>", .run = write_graph},
    {"write_tensor", "ut>", .run = write_tensor},
    {"write_sparse", "us>", .run = write_sparse},
    {0}};
// clang-format on
