#include "io/formats/attributed.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/formats/reverses.h"
#include "io/text/numbers.h"

void spg_attributed_release(spg_attributed *self)
{
    spg_dictionary_clear(&self->ids);
    spg_dictionary_clear(&self->labels);
    spg_dictionary_clear(&self->attributes);
    spg_free(self->label_of);
    spg_free(self->edges);
    spg_free(self->undirected);
    spg_utf8_checker_close(&self->checker);
}

spg_status spg_attributed_node(spg_attributed *self, spg_text id, int64_t *node, spg_error *error)
{
    if (id.length == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a node's id is empty; fill it in");
    SPG_TRY(spg_require_utf8(&self->checker, id, error));
    return spg_dictionary_intern(&self->ids, id, node, error);
}

spg_status spg_attributed_label(spg_attributed *self, int64_t node, spg_text label,
                                spg_error *error)
{
    const int64_t before = self->label_capacity;
    SPG_TRY(spg_require_utf8(&self->checker, label, error));
    SPG_TRY(spg_reserve(&self->label_of, &self->label_capacity, node + 1, sizeof *self->label_of,
                        error));
    memset(self->label_of + before, 0, (self->label_capacity - before) * sizeof *self->label_of);
    SPG_TRY(spg_dictionary_append(&self->labels, label, error));
    self->label_of[node] = label.length > 0 ? self->labels.count : 0;
    return SPG_OK;
}

spg_status spg_attributed_add_edge(spg_attributed *self, int64_t source, int64_t target,
                                   bool undirected, int64_t line, spg_error *error)
{
    SPG_TRY(spg_reserve(&self->edges, &self->edge_capacity, self->edge_count + 1,
                        sizeof *self->edges, error));
    SPG_TRY(spg_reserve(&self->undirected, &self->flag_capacity, self->edge_count + 1, sizeof(bool),
                        error));
    self->undirected[self->edge_count] = undirected;
    self->edges[self->edge_count++] = (spg_attributed_edge){source, target, line, {NAN, NAN, NAN}};
    return SPG_OK;
}

/* -1 for an attribute that cannot be the weights. */
static int role_of(const spg_attributed *self, spg_text name)
{
    const spg_read_graph_options *options = &self->file->options;
    if (options->weight_column)
        return spg_text_is(name, options->weight_column) ? SPG_WEIGHT_ATTRIBUTE : -1;
    if (spg_text_is(name, "weight"))
        return SPG_WEIGHT_ATTRIBUTE;
    if (spg_text_is(name, "value"))
        return SPG_VALUE_ATTRIBUTE;
    return options->lengths && spg_parse_heading(name).topic == SPG_TOPIC_LENGTH
               ? SPG_LENGTH_ATTRIBUTE
               : -1;
}

spg_status spg_attributed_set(spg_attributed *self, spg_text name, spg_text value, bool is_default,
                              int64_t line, spg_error *error)
{
    int64_t attribute;
    double number = NAN;
    SPG_TRY(spg_dictionary_intern(&self->attributes, name, &attribute, error));
    const int role = role_of(self, name);
    if (role < 0 && !self->first_numeric && spg_parse_heading(name).topic != SPG_TOPIC_ID &&
        spg_parse_number(value, false, &number))
        self->first_numeric = attribute + 1;
    if (role < 0)
        return SPG_OK;
    spg_candidate *candidate = &self->candidates[role];
    if (candidate->attribute && candidate->attribute != attribute + 1) {
        self->other_lengths = role == SPG_LENGTH_ATTRIBUTE ? attribute + 1 : self->other_lengths;
        return SPG_OK;
    }
    candidate->attribute = attribute + 1;
    if (!candidate->fault_line && spg_parse_weight(self->file, value, &(spg_dialect){','}, &number,
                                                   &candidate->fault) != SPG_OK)
        candidate->fault_line = line;
    candidate->has_usual |= is_default;
    *(is_default ? &candidate->usual : &self->edges[self->edge_count - 1].values[role]) = number;
    return SPG_OK;
}

static const char *name_of(const spg_attributed *self, int64_t attribute)
{
    return spg_dictionary_text(&self->attributes, attribute - 1).start;
}

/* `role` gets -1 for an unweighted graph. */
static spg_status choose_weights(const spg_attributed *self, int *role, spg_error *error)
{
    const spg_read_graph_options *options = &self->file->options;
    const int64_t length = self->candidates[SPG_LENGTH_ATTRIBUTE].attribute;
    *role = -1;
    if (!spg_wants_weights(self->file))
        return SPG_OK;
    for (int i = SPG_CANDIDATE_COUNT - 1; i >= (self->other_lengths ? SPG_WEIGHT_ATTRIBUTE : 0);
         i--)
        *role = self->candidates[i].attribute ? i : *role;
    if (*role < 0 && options->weight_column)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "no edge has the attribute '%.80s'%s%.80s%s; name another with "
                        "--weight-column, or pass --unweighted",
                        options->weight_column, self->first_numeric ? ", but some have '" : "",
                        self->first_numeric ? name_of(self, self->first_numeric) : "",
                        self->first_numeric ? "'" : "");
    if (*role < 0 && options->lengths && (length || self->first_numeric))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "it is not clear which attribute holds the lengths; name it, as in "
                        "--weight-column '%.80s', or pass --unweighted to count hops",
                        name_of(self, length ? length : self->first_numeric));
    return SPG_OK;
}

/* Writers leave out a weight of 1, but no other attribute has such a default. */
static spg_status fill_weights(const spg_attributed *self, int role, double *weights,
                               spg_error *error)
{
    const spg_candidate *candidate = &self->candidates[role];
    const char *name = name_of(self, candidate->attribute);
    const bool is_one =
        spg_text_among(spg_text_of(name), (const char *[]){"weight", "value", NULL}) >= 0;
    const double usual = candidate->has_usual ? candidate->usual : is_one ? 1 : NAN;
    if (candidate->fault_line)
        return SPG_FAIL_AT(self->file->input, candidate->fault_line, error,
                           "in attribute '%.80s', %s", name, candidate->fault.message);
    for (int64_t i = 0; i < self->edge_count; i++) {
        weights[i] = isnan(self->edges[i].values[role]) ? usual : self->edges[i].values[role];
        if (isnan(weights[i]))
            return SPG_FAIL_AT(
                self->file->input, self->edges[i].line, error,
                "the edge lacks the attribute '%.80s'; fill it in, or pass --unweighted", name);
    }
    spg_note("weights from attribute '%.80s'", name);
    return SPG_OK;
}

static spg_status fill_edges(const spg_attributed *self, int64_t nodes, spg_error *error)
{
    spg_graph_file *file = self->file;
    spg_entry_run run;
    int role;
    int64_t undirected = 0;
    SPG_TRY(choose_weights(self, &role, error));
    file->edges.weighted = role >= 0;
    SPG_TRY(spg_edge_list_new_run(&file->edges, self->edge_count, spg_needs_wide(nodes),
                                  role >= 0 ? sizeof(double) : 0, &run, error));
    for (int64_t i = 0; i < self->edge_count; i++) {
        spg_set_end(run, 2 * i, self->edges[i].source);
        spg_set_end(run, 2 * i + 1, self->edges[i].target);
        undirected += self->undirected[i];
    }
    if (role >= 0)
        SPG_TRY(fill_weights(self, role, run.values, error));
    else if (self->first_numeric && spg_wants_weights(file))
        spg_note("ignored attribute '%.80s' (see --weight-column)",
                 name_of(self, self->first_numeric));
    SPG_TRY(spg_edge_list_add_long_run(&file->edges, run, error));
    file->rules.undirected |= undirected > 0 && undirected == self->edge_count;
    return undirected == 0 || file->rules.undirected
               ? SPG_OK
               : spg_add_reverses(&file->edges, self->undirected, error);
}

/* Leaves the file's nodes NULL unless each has a label of its own. */
static spg_status name_by_labels(const spg_attributed *self, int64_t nodes, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_dictionary names = {0};
    for (int64_t node = 0, number;
         node < self->label_capacity && node == names.count && self->label_of[node]; node++)
        SPG_TRY_OR_CLEANUP(spg_dictionary_intern(
            &names, spg_dictionary_text(&self->labels, self->label_of[node] - 1), &number, error));
    const bool are_names = names.count == nodes;
    spg_note(are_names ? "nodes named by their labels"
                       : "nodes named by their ids, since labels repeat or are missing");
    if (are_names)
        status = spg_names_adopt_texts(&names, &self->file->nodes, error);
cleanup:
    spg_dictionary_clear(&names);
    return status;
}

spg_status spg_attributed_finish(spg_attributed *self, int64_t count, bool takes_labels,
                                 spg_error *error)
{
    spg_graph_file *file = self->file;
    const int64_t nodes = count >= 0 ? count : self->ids.count;
    file->input->fault_line = 0;
    if (nodes == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no nodes");
    if (takes_labels && self->labels.count > 0)
        SPG_TRY(name_by_labels(self, nodes, error));
    if (!file->nodes)
        SPG_TRY(count >= 0 ? spg_names_range(1, count, &file->nodes, error)
                           : spg_names_adopt_texts(&self->ids, &file->nodes, error));
    /* With --bipartite, each side has the nodes that occur on it. */
    file->declared = !file->rules.bipartite;
    file->shape[0] = file->shape[1] = nodes;
    return fill_edges(self, nodes, error);
}
