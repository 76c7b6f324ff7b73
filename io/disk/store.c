/* Writing a .spg from sorted entries that lie on disk, a section at a time. */
#include "io/disk/spill.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/view/degree.h"
#include "io/formats/spg_format.h"

typedef struct store {
    const spg_edge_list *edges;
    const spg_disk_file *file;
    spg_file_header header;
    uint64_t *checksums;
} store;

static spg_status put(const store *self, spg_section_kind kind, const void *contents,
                      spg_error *error)
{
    const spg_section section = self->header.sections[kind];
    SPG_TRY(spg_progress("writing", (double)kind / SPG_SECTION_COUNT, error));
    return spg_write_at(self->file, section.offset, contents, section.bytes, error);
}

/* What a sum over entries takes from each, and where it puts it. */
typedef struct tally {
    bool by_source, weighted;
    int64_t begin, end; /* of the entries that count */
} tally;

/* Each thread sums for a range of nodes, which keeps the order of every node's terms. */
static void tally_window(const spg_window *window, int64_t first, tally of, int64_t nodes,
                         double *sums)
{
    const int parts = spg_threads_for(window->count);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const int64_t low = spg_share_start(nodes, part, parts),
                      high = spg_share_start(nodes, part + 1, parts);
        for (int64_t r = 0, before = first; r < window->run_count;
             before += window->runs[r++].count) {
            const spg_entry_run run = window->runs[r];
            const void *ends = of.by_source ? run.columns : run.rows;
            const int64_t end = spg_min_i64(run.count, of.end - before);
            for (int64_t i = spg_max_i64(0, of.begin - before); i < end; i++) {
                const int64_t node = spg_index_at(ends, run.wide, i);
                if (node >= low && node < high)
                    sums[node] += of.weighted ? ((const double *)run.values)[i] : 1;
            }
        }
    }
}

static void add_up(const spg_edge_list *edges, tally of, int64_t nodes, double *sums)
{
    int64_t first = 0;
    memset(sums, 0, nodes * sizeof *sums);
    for (spg_window window = {0}; spg_next_window(edges, &window); first += window.count)
        tally_window(&window, first, of, nodes, sums);
}

static void add_up_out_weights(const store *self, double *sums, double *others)
{
    const int64_t nodes = self->header.nodes, entries = self->header.edges;
    const int64_t parts = spg_min_i64(SPG_MOST_TALLIES, spg_max_i64(1, entries / (nodes + 1)));
    for (int64_t part = 0; part < parts; part++) {
        const tally share = {true, true, spg_share_start(entries, part, parts),
                             spg_share_start(entries, part + 1, parts)};
        add_up(self->edges, share, nodes, part == 0 ? sums : others);
        for (int64_t node = 0; part > 0 && node < nodes; node++)
            sums[node] += others[node];
    }
}

static void summarize_degrees(const double *counts, int64_t nodes, int64_t facts[3])
{
    facts[0] = nodes > 0 ? (int64_t)counts[0] : 0;
    for (int64_t node = 0; node < nodes; node++) {
        facts[0] = spg_min_i64(facts[0], (int64_t)counts[node]);
        facts[1] = spg_max_i64(facts[1], (int64_t)counts[node]);
        facts[2] += counts[node] == 0;
    }
}

/* Leaves the length of each row in `lengths`. */
static spg_status put_offsets(const store *self, const spg_edge_list *edges,
                              const spg_stored_csr *csr, double *lengths, void *spare,
                              spg_error *error)
{
    const int64_t nodes = self->header.nodes;
    add_up(edges, (tally){.end = edges->count}, nodes, lengths);
    for (int64_t node = 0, start = 0; node <= nodes; node++) {
        spg_set_index(spare, self->header.flags & csr->wide, node, start);
        start += node < nodes ? (int64_t)lengths[node] : 0;
    }
    return put(self, csr->offsets, spare, error);
}

/* The offsets and the degrees, by way of two vectors with room for a word more than the nodes. */
static spg_status put_node_sections(store *self, double *sums, void *spare, spg_error *error)
{
    spg_file_header *header = &self->header;
    const bool weighted = header->flags & SPG_FILE_WEIGHTED;
    SPG_TRY(put_offsets(self, self->edges, &SPG_STORED_IN_EDGES, sums, spare, error));
    summarize_degrees(sums, header->nodes, header->degrees[0]);
    if (weighted)
        add_up(self->edges, (tally){.weighted = true, .end = header->edges}, header->nodes, sums);
    SPG_TRY(put(self, SPG_SECTION_IN_WEIGHTS, sums, error));
    if (header->flags & SPG_FILE_UNDIRECTED) {
        memcpy(header->degrees[1], header->degrees[0], sizeof header->degrees[0]);
    } else {
        add_up(self->edges, (tally){.by_source = true, .end = header->edges}, header->nodes, sums);
        summarize_degrees(sums, header->nodes, header->degrees[1]);
        if (weighted)
            add_up_out_weights(self, sums, spare);
    }
    return put(self, SPG_SECTION_OUT_WEIGHTS, sums, error);
}

static spg_status put_run(const store *self, const spg_stored_csr *csr, spg_entry_run run,
                          int64_t first, void *buffer, spg_error *error)
{
    const spg_section *sections = self->header.sections;
    const bool wide = self->header.flags & csr->wide;
    const int64_t size = (int64_t)spg_index_size(wide);
    for (int64_t i = 0; wide != run.wide && i < run.count; i++)
        spg_set_index(buffer, wide, i, spg_index_at(run.columns, run.wide, i));
    SPG_TRY(spg_write_at(self->file, sections[csr->indices].offset + first * size,
                         wide != run.wide ? buffer : run.columns, run.count * size, error));
    return spg_write_at(self->file, sections[csr->weights].offset + first * 8, run.values,
                        run.values ? run.count * 8 : 0, error);
}

static spg_status put_entries(const store *self, const spg_edge_list *edges,
                              const spg_stored_csr *csr, void *buffer, spg_error *error)
{
    int64_t first = 0;
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
        SPG_TRY(spg_progress("writing", (double)first / (double)edges->count, error));
        for (int64_t r = 0; r < window.run_count; first += window.runs[r++].count)
            SPG_TRY(put_run(self, csr, window.runs[r], first, buffer, error));
    }
    return SPG_OK;
}

static spg_status put_table(const store *self, double *sums, void *spare, spg_error *error)
{
    const spg_edge_list *table = &self->edges->spill->table;
    SPG_TRY(put_offsets(self, table, &SPG_STORED_TABLE, sums, spare, error));
    return put_entries(self, table, &SPG_STORED_TABLE, spare, error);
}

/* Looking up each edge's reverse would be a seek for each. Instead the hashes of the edges and of
 * their reverses are summed: unequal sets give equal sums once in 2^64. */
static bool is_symmetric(const spg_edge_list *edges)
{
    uint64_t balance = 0;
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) reduction(+ : balance)
        for (int64_t r = 0; r < window.run_count; r++) {
            const spg_entry_run run = window.runs[r];
            for (int64_t i = 0; i < run.count; i++) {
                const int64_t row = spg_index_at(run.rows, run.wide, i),
                              column = spg_index_at(run.columns, run.wide, i);
                /* Adding zero turns -0 into 0, which it equals. */
                const double weight = run.values ? ((const double *)run.values)[i] + 0.0 : 1;
                const struct {
                    int64_t row, column;
                    double weight;
                } edge = {row, column, weight}, reverse = {column, row, weight};
                balance += spg_checksum(&edge, sizeof edge) - spg_checksum(&reverse, sizeof edge);
            }
        }
    }
    return balance == 0;
}

static spg_status sum_chunk(const void *subject, int64_t chunk, char *buffer, spg_error *error)
{
    const store *self = subject;
    const spg_section *section = self->header.sections;
    int64_t start = chunk * SPG_FILE_CHUNK;
    for (; start >= section->bytes; section++)
        start -= spg_ceil_div(section->bytes, SPG_FILE_CHUNK) * SPG_FILE_CHUNK;
    const int64_t size = spg_min_i64(SPG_FILE_CHUNK, section->bytes - start);
    SPG_TRY(spg_read_at(self->file, section->offset + start, buffer, size, error));
    self->checksums[chunk] = spg_checksum(buffer, size);
    return SPG_OK;
}

static spg_status seal(store *self, spg_error *error)
{
    const spg_pieces chunks = {"writing", spg_count_chunks(&self->header), spg_get_num_threads(),
                               SPG_FILE_CHUNK, sum_chunk};
    if (!(self->checksums = spg_alloc(chunks.count, sizeof *self->checksums)))
        return spg_out_of_memory(error);
    SPG_TRY(spg_visit_pieces(chunks, self, error));
    SPG_TRY(put(self, SPG_SECTION_CHECKSUMS, self->checksums, error));
    spg_seal_header(&self->header, self->checksums);
    return spg_write_at(self->file, 0, &self->header, sizeof self->header, error);
}

static spg_file_header lay_out(const spg_edge_list *edges, const spg_edge_table *table,
                               const spg_names *nodes, uint32_t flags)
{
    const spg_spill *spill = edges->spill;
    const int64_t count = nodes->count;
    flags |= flags & SPG_FILE_UNDIRECTED || is_symmetric(edges) ? SPG_FILE_SYMMETRIC : 0;
    spg_file_header header = {
        .version = SPG_FILE_VERSION,
        .flags = flags | nodes->type << SPG_FILE_ID_TYPE_SHIFT,
        .nodes = count,
        .edges = edges->count,
        .self_loops = spill->loops,
        .first_name = nodes->first,
        .sections = {[SPG_SECTION_IN_WEIGHTS].bytes = 8 * count,
                     [SPG_SECTION_OUT_WEIGHTS].bytes = 8 * count,
                     [SPG_SECTION_NAME_NUMBERS].bytes = nodes->integers ? 8 * count : 0,
                     [SPG_SECTION_NAME_TEXT].bytes =
                         nodes->kind == SPG_NAMES_TEXT ? nodes->texts.starts[count] : 0}};
    memcpy(header.magic, SPG_FILE_MAGIC, sizeof header.magic);
    spg_declare_csr(&header, &SPG_STORED_IN_EDGES, edges->count, spill->wide, edges->weighted);
    if (spill->table.count > 0) {
        spg_declare_csr(&header, &SPG_STORED_TABLE, spill->table.count, spill->table_wide,
                        spill->table.weighted);
        spg_declare_table(&header, table);
    }
    spg_place_sections(&header);
    return header;
}

spg_status spg_store_spilled(const spg_edge_list *edges, const spg_edge_table *table,
                             const spg_names *nodes, uint32_t flags, const spg_disk_file *file,
                             spg_error *error)
{
    spg_status status;
    store self = {edges, file, lay_out(edges, table, nodes, flags), NULL};
    const int64_t words = spg_max_i64(nodes->count + 1, SPG_RUN_ENTRIES);
    double *vectors = spg_alloc(words, SPG_STORING_BYTES_PER_NODE);
    if (!vectors)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(spg_reserve_disk(file, self.header.file_bytes, error));
    SPG_TRY_OR_CLEANUP(put_node_sections(&self, vectors, vectors + words, error));
    SPG_TRY_OR_CLEANUP(put_entries(&self, edges, &SPG_STORED_IN_EDGES, vectors, error));
    if (spg_stores_table(&self.header))
        SPG_TRY_OR_CLEANUP(put_table(&self, vectors, vectors + words, error));
    SPG_TRY_OR_CLEANUP(put(&self, SPG_SECTION_NAME_NUMBERS, nodes->integers, error));
    SPG_TRY_OR_CLEANUP(put(&self, SPG_SECTION_NAME_TEXT, nodes->texts.bytes, error));
    status = seal(&self, error);
cleanup:
    spg_free(self.checksums);
    spg_free(vectors);
    return status;
}
