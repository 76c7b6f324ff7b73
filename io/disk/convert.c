/* From an edge list to a .spg, by the ordinary reader and the ordinary rules, with the edges in a
 * scratch file throughout. */
#include "io/disk/spill.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/graph.h"
#include "io/formats/graph_file.h"
#include "io/formats/spg_format.h"

#include <sys/stat.h>

enum {
    /* Bounds on memory. A row of a short file has two new names and a mirror image. */
    BYTES_PER_BYTE_IN_MEMORY = 128,
    BYTES_PER_NAMED_NODE = 224,
    BYTES_PER_ENTRY_OF_A_ROW = 128,
    /* For names that are not yet numbered, which a file of integers lacks. */
    BYTES_PER_THREAD = 10 << 20,
    LARGEST_INFLATION = 16 /* that a packed edge list is taken to have */
};

typedef struct conversion {
    const char *path, *output_path;
    spg_bounded_options options;
    spg_budget budget;
    spg_input input;
    spg_graph_file file;
    spg_spill_file spill;
    spg_edge_table table; /* its rules; the spill has its edges */
    spg_output output;
    int64_t text_bytes;   /* at most; negative for a pipe */
    int64_t rows, nodes;  /* at most, and exactly once they are read; else negative */
    int64_t listed_bytes; /* for the list of nodes */
    int64_t held;         /* for the nodes' names, once they are read; else negative */
} conversion;

/* What the work may need however few the nodes are. */
static int64_t estimate_fixed(int threads)
{
    return spg_estimate_spill(threads) + spg_estimate_scan(INT64_MAX, threads) +
           (int64_t)threads * BYTES_PER_THREAD;
}

/* Lines grow longer in a file rather than shorter, so its head gives a bound on their number. */
static void estimate_input_size(conversion *self)
{
    struct stat facts;
    const spg_byte_block *head = &self->input.head;
    int64_t lines = 1, listed;
    self->listed_bytes = spg_estimate_name_file(self->options.nodes, &listed);
    self->listed_bytes += listed * 3 * SPG_STORING_BYTES_PER_NODE;
    self->text_bytes = self->rows = -1;
    if (self->input.is_columnar || self->input.parts.count > 1)
        return; /* the first bytes say as little of the size as a pipe's do */
    const bool packed = self->input.source->size < 0;
    self->text_bytes = self->input.source->size;
    if (packed && spg_is_regular_file(self->path) && stat(self->path, &facts) == 0)
        self->text_bytes = facts.st_size * LARGEST_INFLATION;
    if (head->last)
        self->text_bytes = head->length;
    for (int64_t i = 0; i < head->length; i++)
        lines += spg_is_line_end(head->bytes[i]) && head->bytes[i + 1] != '\n';
    self->rows = self->text_bytes < 0 ? -1 : lines * (self->text_bytes / (head->length + 1) + 1);
}

static int64_t estimate_in_memory(const conversion *self)
{
    return self->text_bytes * BYTES_PER_BYTE_IN_MEMORY + self->listed_bytes + SPG_MIB;
}

/* Memory that is enough, from all that is known by now. */
static int64_t estimate_enough(const conversion *self)
{
    const int64_t sides = self->file.rules.bipartite ? 2 : 1;
    const int64_t nodes = self->nodes >= 0 ? sides * self->nodes : 2 * self->rows;
    const int64_t text = self->nodes >= 0 ? self->held : self->text_bytes;
    const int64_t longest =
        self->spill.needed > 0 ? self->spill.needed : self->rows * BYTES_PER_ENTRY_OF_A_ROW;
    const int64_t spilled = nodes * BYTES_PER_NAMED_NODE + 3 * sides * text + longest +
                            self->listed_bytes + 4 * self->rows;
    /* A quarter of the room may go to further threads. */
    const int64_t enough = spilled / 3 * 4 + estimate_fixed(1);
    return self->text_bytes < 0 ? enough : spg_min_i64(enough, estimate_in_memory(self));
}

static spg_status refuse(const conversion *self, spg_error *error)
{
    const spg_budget *budget = &self->budget;
    const spg_size_text least = spg_format_budget_for(budget, estimate_fixed(1));
    const char *base = least.text + strlen("--memory ");
    if (self->rows < 0)
        return SPG_FAIL(error, SPG_ERROR_MEMORY,
                        "%s is too little; it takes %s, and 32 bytes more for each node (%d if "
                        "their ids are not small integers)",
                        spg_format_budget(budget).text, base, BYTES_PER_NAMED_NODE);
    return SPG_FAIL(error, SPG_ERROR_MEMORY,
                    "%s is too little; %s would do, and most large files need only %s and 32 bytes "
                    "for each node (%d if their ids are not small integers)",
                    spg_format_budget(budget).text,
                    spg_format_budget_for(budget, estimate_enough(self)).text, base,
                    BYTES_PER_NAMED_NODE);
}

static spg_status read_and_merge(conversion *self, spg_error *error)
{
    spg_graph_file *file = &self->file;
    SPG_TRY(spg_open_spill(self->output_path, self->budget, &self->spill, error));
    file->edges.spill = &self->spill.hooks;
    SPG_TRY(spg_read_edge_list(file, error));
    self->rows = file->edges.count;
    self->nodes = file->nodes->count;
    self->held = file->nodes->texts.byte_capacity;
    SPG_TRY(spg_merge_spilled(&file->edges, &file->nodes, &file->rules, &self->table, error));
    file->rules.undirected |= file->rules.bipartite;
    spg_note_graph_kind(&file->rules, file->edges.weighted, file->rules.undirected);
    return SPG_OK;
}

static spg_status move_entries(spg_edge_list *edges, const int64_t *positions, int64_t nodes,
                               spg_error *error)
{
    spg_repeats repeats;
    spg_edge_list_map(edges, positions, positions);
    return spg_sort_spilled(edges, nodes, false, SPG_MERGE_NONE, &repeats, error);
}

/* The table goes first, so that the spill ends with the facts of the in-edge matrix. */
static spg_status move_matrices(conversion *self, const int64_t *positions, int64_t nodes,
                                spg_error *error)
{
    spg_spill *hooks = &self->spill.hooks;
    if (hooks->table.count > 0) {
        spg_pin_spilled(&self->spill);
        SPG_TRY(move_entries(&hooks->table, positions, nodes, error));
        hooks->table_wide = hooks->wide;
        spg_pin_spilled(&self->spill);
    }
    return move_entries(&self->file.edges, positions, nodes, error);
}

/* As `spg_graph_with_nodes` does. */
static spg_status move_to(conversion *self, const spg_names *listed, spg_error *error)
{
    spg_tensor *positions;
    SPG_TRY(spg_require_distinct_nodes(listed, error));
    if (spg_names_equal(self->file.nodes, listed))
        return SPG_OK;
    SPG_TRY(spg_names_locate(listed, self->file.nodes, &positions, error));
    const spg_status status = move_matrices(self, spg_elements(positions), listed->count, error);
    spg_tensor_release(positions);
    SPG_TRY(status);
    spg_names_release(self->file.nodes);
    self->file.nodes = spg_names_retain(listed);
    return SPG_OK;
}

static spg_status apply_node_list(conversion *self, spg_error *error)
{
    spg_names *listed;
    spg_text_options text;
    SPG_TRY(spg_bounded_text_options(self->file.options.text, &text, error));
    SPG_TRY(
        spg_read_node_list(self->options.nodes, self->file.nodes, false, &text, &listed, error));
    spg_error raised;
    const spg_status status = move_to(self, listed, &raised);
    spg_names_release(listed);
    if (status == SPG_OK)
        return SPG_OK;
    const bool lacks = status == SPG_ERROR_INDEX;
    return SPG_FAIL(error, lacks ? SPG_ERROR_INPUT : status, "%.300s: %s%s", self->options.nodes,
                    raised.message, lacks ? ", but the graph has one; add it to the list" : "");
}

static spg_status store(conversion *self, spg_error *error)
{
    const spg_graph_file *file = &self->file;
    if (self->options.nodes)
        SPG_TRY(apply_node_list(self, error));
    const uint32_t flags = (file->rules.undirected ? SPG_FILE_UNDIRECTED : 0) |
                           (self->options.nodes ? SPG_FILE_NODES_DECLARED : 0);
    SPG_TRY(spg_output_open(self->output_path, &self->output, error));
    const spg_disk_file target = spg_borrow_file(self->output.descriptor, self->output_path);
    SPG_TRY(spg_store_spilled(&file->edges, &self->table, file->nodes, flags, &target, error));
    spg_note("%" PRId64 " nodes, %" PRId64 " edges, sorted on disk to fit %s", file->nodes->count,
             file->edges.count, spg_format_budget(&self->budget).text);
    return spg_output_commit(&self->output, error);
}

/* Closes the input. Threads cost memory, so a small budget gets fewer. */
static spg_status convert(conversion *self, spg_error *error)
{
    const int threads = spg_get_num_threads();
    const int64_t spare = spg_room_in(&self->budget) - estimate_fixed(1);
    const int64_t further = spare / 4 / (estimate_fixed(2) - estimate_fixed(1));
    const bool fewer = 1 + further < threads;
    if (fewer)
        spg_set_num_threads(1 + (int)spg_max_i64(further, 0));
    spg_status status =
        spare + BYTES_PER_THREAD < 0 ? spg_out_of_memory(error) : read_and_merge(self, error);
    status = spg_input_close(&self->input, status, error);
    if (status == SPG_OK)
        status = store(self, error);
    if (fewer)
        spg_set_num_threads(threads);
    spg_output_close(&self->output);
    spg_edge_list_clear(&self->file.edges);
    spg_names_release(self->file.nodes);
    spg_close_spill(&self->spill);
    return status == SPG_ERROR_MEMORY ? refuse(self, error) : status;
}

spg_status spg_convert_bounded(const char *edge_list, const char *output,
                               const spg_bounded_options *options, bool *left, spg_error *error)
{
    conversion self = {edge_list, output, SPG_BOUNDED_OPTIONS_INIT, .nodes = -1, .held = -1};
    SPG_TRY(spg_read_options(options, &self.options, sizeof self.options, error));
    if (spg_format_of_path(output) != SPG_FORMAT_SPG || spg_is_stream(output))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%.400s is not the path of a .spg file", output);
    const spg_status status =
        spg_open_graph_file(edge_list, self.options.graph, &self.input, &self.file, error);
    if (status != SPG_OK)
        return spg_input_close(&self.input, status, error);
    self.budget = spg_current_budget();
    estimate_input_size(&self);
    const int64_t room = spg_room_in(&self.budget);
    const bool is_list = self.file.options.format == SPG_FORMAT_EDGE_LIST &&
                         !spg_wants_edge_columns(&self.file.options);
    const bool leaves = left && spg_is_regular_file(edge_list) && self.text_bytes >= 0 &&
                        (is_list ? estimate_in_memory(&self) <= room : room > 0);
    if (left)
        *left = leaves;
    if (leaves)
        return spg_input_close(&self.input, SPG_OK, error);
    if (is_list)
        return convert(&self, error);
    return spg_input_close(&self.input,
                           SPG_FAIL(error, SPG_ERROR_INPUT,
                                    "only an edge list can be converted without being held, and "
                                    "this is %s; raise --memory, or leave it out",
                                    self.file.format->name),
                           error);
}
