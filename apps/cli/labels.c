/* Reading labels, and deciding which of them a job may see. */
#include "session.h"

void release_labels(label_inputs *labels)
{
    spg_table_release(labels->all);
    for (int part = 0; part < PART_COUNT; part++)
        spg_tensor_release(labels->parts[part]);
    spg_tensor_release(labels->known);
    spg_names_release(labels->classes);
    spg_tensor_release(labels->scores);
    spg_tensor_release(labels->predicted);
}

spg_status read_labels(session *self)
{
    const settings *given = &self->given;
    spg_text_options text = side_file_options(self);
    spg_read_labels_options options = given->learning.label_file;
    text.header = given->learning.label_header;
    options.text = &text;
    options.extra_rows = given->feature_file.extra_rows;
    options.index_base = given->feature_file.index_base;
    options.rows = self->features ? spg_table_rows(self->features) : NULL;
    return spg_read_labels(given->learning.labels, self->graph, &options, &self->labels.all,
                           &self->error);
}

static int64_t count_labels(const spg_tensor *labels)
{
    const int64_t *class_of = spg_tensor_data(labels);
    int64_t count = 0;
    for (int64_t node = 0; node < spg_tensor_numel(labels); node++)
        count += class_of[node] >= 0;
    return count;
}

/* Without `--train`, the training nodes are all that are not held out. */
static spg_status train_on_the_rest(session *self)
{
    spg_tensor **parts = self->labels.parts;
    const int64_t nodes = spg_graph_node_count(self->graph);
    TRY(spg_ones(SPG_BOOL, 1, &nodes, &parts[TRAIN], &self->error));
    bool *trains = spg_tensor_mutable_data(parts[TRAIN]);
    for (int part = VALID; part < PART_COUNT; part++)
        for (int64_t i = 0; parts[part] && i < spg_tensor_numel(parts[part]); i++)
            trains[((const int64_t *)spg_tensor_data(parts[part]))[i]] = false;
    return SPG_OK;
}

/* A node whose label the job sees is not held out, and would flatter the accuracy. */
static spg_status drop_training_nodes(session *self, split_part part)
{
    spg_tensor *listed = self->labels.parts[part];
    const int64_t *known = spg_tensor_data(self->labels.known), count = spg_tensor_numel(listed);
    int64_t *nodes = spg_tensor_mutable_data(listed), kept = 0;
    for (int64_t i = 0; i < count; i++)
        if (known[nodes[i]] < 0)
            nodes[kept++] = nodes[i];
    if (kept < count)
        say(&self->journal, "%s: %s also in --train, and left out of the accuracy",
            title_of(self->given.learning.parts[part]), counted(count - kept, "node").text);
    TRY(spg_slice(listed, 0, 0, kept, 1, &self->labels.parts[part], &self->error));
    spg_tensor_release(listed);
    return SPG_OK;
}

/* A mask's 0s and 1s would pass for two nodes, each listed many times. */
static spg_status refuse_mask(session *self, const char *path, const spg_tensor *listed)
{
    const int64_t *nodes = spg_tensor_data(listed), count = spg_tensor_numel(listed);
    const int64_t zero = find_node(self, "0"), one = find_node(self, "1");
    bool is_mask = count > 2;
    for (int64_t i = 0; is_mask && i < count; i++)
        is_mask = nodes[i] == zero || nodes[i] == one;
    if (!is_mask)
        return SPG_OK;
    return fail(&self->error, SPG_ERROR_INPUT,
                "%s: this looks like a mask of 0s and 1s; list the nodes' names, one on each line",
                title_of(path));
}

static spg_status choose_parts(session *self, bool splits)
{
    const learning_settings *given = &self->given.learning;
    spg_tensor **parts = self->labels.parts;
    for (int part = 0; part < PART_COUNT; part++) {
        if (given->parts[part]) {
            TRY(read_node_list(self, given->parts[part], true, &parts[part]));
            TRY(refuse_mask(self, given->parts[part], parts[part]));
        }
    }
    if (parts[TRAIN])
        return SPG_OK;
    if (parts[VALID] || parts[TEST])
        return train_on_the_rest(self);
    return splits ? spg_split_labels(spg_table_values(self->labels.all), (uint64_t)given->seed,
                                     &parts[TRAIN], &parts[VALID], &parts[TEST], &self->error)
                  : SPG_OK;
}

spg_status choose_known_labels(session *self, bool splits)
{
    const learning_settings *given = &self->given.learning;
    label_inputs *labels = &self->labels;
    const spg_tensor *all = spg_table_values(labels->all);
    TRY(choose_parts(self, splits));
    const spg_status status =
        spg_keep_labels(all, spg_table_categories(labels->all), labels->parts[TRAIN],
                        &labels->known, &labels->classes, &self->error);
    if (status != SPG_OK)
        return fail(&self->error, status, "%s: %s", title_of(given->labels), self->error.message);
    const int64_t classes = spg_names_count(labels->classes);
    if (classes == 0)
        return fail(&self->error, SPG_ERROR_INPUT, "%s: none of the %s has a label",
                    title_of(given->labels),
                    count_labels(all) > 0 ? "training nodes" : "graph's nodes");
    say(&self->journal, "%s: using %s of %s, in %s%s", title_of(given->labels),
        counted(count_labels(labels->known), "").text, counted(count_labels(all), "label").text,
        counted(classes, "").text, classes == 1 ? " class" : " classes");
    if (labels->parts[TEST] && !given->parts[TEST])
        say(&self->journal, "split 60/20/20 by seed %lld", (long long)given->seed);
    for (int part = VALID; part < PART_COUNT; part++)
        if (given->parts[part])
            TRY(drop_training_nodes(self, part));
    return SPG_OK;
}

spg_status require_features_or_labels(session *self)
{
    const learning_settings *given = &self->given.learning;
    if (!self->given.features == !given->labels)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "%s needs --features FILE or --labels FILE%s",
                    self->command->name, given->labels ? ", but not both" : "");
    if (given->parts[TRAIN] && !given->labels)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "--train hides labels, so it needs --labels");
    if (given->own_label != OWN_LABEL_AUTO && !given->labels)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "--own-label needs --labels");
    return SPG_OK;
}

bool removes_own_labels(const session *self)
{
    const learning_settings *given = &self->given.learning;
    return given->own_label == OWN_LABEL_AUTO ? given->parts[TRAIN] != NULL
                                              : given->own_label == OWN_LABEL_REMOVE;
}

spg_status use_labels_as_features(session *self)
{
    label_inputs *labels = &self->labels;
    if (!labels->all)
        return SPG_OK;
    TRY(choose_known_labels(self, false));
    const int64_t classes = spg_names_count(labels->classes);
    if (removes_own_labels(self)) {
        say(&self->journal, "own labels removed");
        TRY(spg_empty(SPG_FLOAT32, 2, (int64_t[]){0, classes}, &labels->scores, &self->error));
    } else {
        TRY(spg_encode_labels(labels->known, classes, self->given.dtype, &labels->scores,
                              &self->error));
    }
    return spg_table_create(labels->scores, NULL, labels->classes, &self->features, &self->error);
}

// clang-format off
const flag_group LABEL_FLAGS = {"Reading the labels", (const flag[]){
    {"labels", INPUT, SETTING(learning.labels), "FILE", .help = "nodes and their classes, or one column"},
    {"train", INPUT, SETTING(learning.parts[TRAIN]), "FILE", .help = "hide all other nodes' labels"},
    {"unlabeled", TEXT, SETTING(learning.label_file.unlabeled), "VALUE",
     .help = "a value that means no label"},
    {"label-column", TEXT, SETTING(learning.label_file.column), "COLUMN",
     .help = "by heading, or counted from 1"},
    {"label-header", CHOICE, SETTING(learning.label_header), "no|yes",
     "whether the first row is a header", .lowest = SPG_CHOICE_NO},
    {"label-ids", CHOICE, SETTING(learning.label_file.ids), "no|yes",
     "whether the first column names the nodes", .lowest = SPG_CHOICE_NO},
    {0}}};

const flag_group OWN_LABEL_FLAGS = {"Labels as features", (const flag[]){
    {"own-label", CHOICE, SETTING(learning.own_label), "remove|keep",
     "a node's label in its own row (remove, with --train)", .lowest = OWN_LABEL_REMOVE},
    {0}}};
// clang-format on
