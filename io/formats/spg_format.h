/* The layout of a .spg file, which docs/spg.md describes. All numbers are little-endian.
 * A reader trusts nothing in the file before it has been checked. */
#ifndef SPG_IO_FORMATS_SPG_FORMAT_H
#define SPG_IO_FORMATS_SPG_FORMAT_H

#include "core/error.h"
#include "graph/model/graph.h"
#include "io/formats/format.h"

#define SPG_FILE_MAGIC "\x89SPG\r\n\x1a\n"

enum {
    SPG_FILE_VERSION = 2,
    SPG_FILE_ALIGNMENT = 64,
    SPG_FILE_CHUNK = 1 << 20 /* a section has a checksum for each chunk of this size */
};

enum {
    SPG_FILE_WIDE = 1 << 0,
    SPG_FILE_WEIGHTED = 1 << 1,
    SPG_FILE_UNDIRECTED = 1 << 2,
    SPG_FILE_SYMMETRIC = 1 << 3,
    SPG_FILE_NODES_DECLARED = 1 << 4,
    SPG_FILE_TABLE_WIDE = 1 << 5,
    SPG_FILE_TABLE_WEIGHTED = 1 << 6,
    SPG_FILE_TABLE_MESSAGES = 1 << 7,
    SPG_FILE_ID_TYPE_SHIFT = 8, /* the next five bits are the names' spg_id_type */
    SPG_FILE_KNOWN_FLAGS = (1 << 13) - 1
};

typedef enum spg_section_kind {
    SPG_SECTION_OFFSETS,
    SPG_SECTION_INDICES,
    SPG_SECTION_WEIGHTS,
    SPG_SECTION_IN_WEIGHTS,
    SPG_SECTION_OUT_WEIGHTS,
    SPG_SECTION_PERMUTATION,
    SPG_SECTION_NAME_NUMBERS,
    SPG_SECTION_NAME_TEXT,
    SPG_SECTION_TABLE_OFFSETS,
    SPG_SECTION_TABLE_INDICES,
    SPG_SECTION_TABLE_WEIGHTS,
    SPG_SECTION_COLUMNS,
    SPG_SECTION_CHECKSUMS,
    SPG_SECTION_COUNT
} spg_section_kind;

typedef struct spg_section {
    int64_t offset, bytes;
} spg_section;

typedef struct spg_file_header {
    char magic[8];
    uint32_t version, flags;
    int64_t file_bytes;
    int64_t nodes, edges, self_loops;
    int64_t first_name;
    int64_t degrees[2][3]; /* in and out: the least, the most, and the nodes with none */
    spg_section sections[SPG_SECTION_COUNT];
    int64_t table_symmetrize; /* an spg_symmetrize */
    uint64_t checksum_of_checksums;
    uint64_t checksum; /* of the bytes before it */
} spg_file_header;

_Static_assert(sizeof(spg_file_header) == 336, "the header has no padding");

/* A CSR matrix is three sections in a row. The file has the in-edge matrix, and perhaps a table. */
typedef struct spg_stored_csr {
    spg_section_kind offsets, indices, weights;
    uint32_t wide, weighted; /* its bits among the header's flags */
} spg_stored_csr;

extern const spg_stored_csr SPG_STORED_IN_EDGES, SPG_STORED_TABLE;

static inline bool spg_stores_table(const spg_file_header *header)
{
    return header->sections[SPG_SECTION_TABLE_OFFSETS].bytes > 0;
}

static inline int64_t spg_stored_entries(const spg_file_header *header, const spg_stored_csr *csr)
{
    return header->sections[csr->indices].bytes /
           (int64_t)spg_index_size(header->flags & csr->wide);
}

/* Sets the flags and the sizes of the sections of a matrix, in a header that has its nodes. */
void spg_declare_csr(spg_file_header *header, const spg_stored_csr *csr, int64_t entries, bool wide,
                     bool weighted);

/* Records the rules of an edge table whose matrix is declared. */
void spg_declare_table(spg_file_header *header, const spg_edge_table *table);

uint64_t spg_checksum(const void *bytes, int64_t size);

/* How many chunks the sections before the checksums have. */
int64_t spg_count_chunks(const spg_file_header *header);

/* The checksum of each of those chunks, in order; `contents` has each section's bytes. */
void spg_checksum_chunks(const spg_file_header *header, const void *const *contents,
                         uint64_t *checksums);

/* Given the sizes of the sections before the checksums, sets that of those and every offset. */
void spg_place_sections(spg_file_header *header);

/* Completes a header, given the checksum of each chunk. */
void spg_seal_header(spg_file_header *header, const uint64_t *checksums);

/* Verifies the header, and gives it in the layout of the current version. */
SPG_MUST_USE spg_status spg_read_spg_header(const spg_input *input, spg_file_header *header,
                                            spg_error *error);

/* The graph's arrays are the file's own bytes. Only a plain file can be `mapped`; any other is read
 * all the same. */
SPG_MUST_USE spg_status spg_read_spg(spg_input *input, bool mapped, spg_graph **result,
                                     spg_error *error);

/* Whether a stored graph needs no rebuilding under `rules`. */
bool spg_leaves_as_it_is(const spg_graph_options *rules, const spg_file_header *header);

/* An open file. Starts zeroed; release `bytes` whatever the outcome. */
typedef struct spg_stored {
    spg_file_header header;
    spg_storage *bytes;
    const void *contents[SPG_SECTION_COUNT];
} spg_stored;

/* Verifies the header and the list of checksums, but no other section. */
SPG_MUST_USE spg_status spg_stored_open(spg_input *input, bool mapped, spg_stored *file,
                                        spg_error *error);

/* A read-only vector over the file's own bytes. */
SPG_MUST_USE spg_status spg_stored_section(const spg_stored *file, spg_section_kind kind,
                                           spg_dtype dtype, spg_tensor **vector, spg_error *error);
SPG_MUST_USE spg_status spg_stored_names(const spg_stored *file, spg_names **names,
                                         spg_error *error);

/* spg_columns.c. The bytes are from spg_alloc, and the frame views the file's own. */
SPG_MUST_USE spg_status spg_pack_events(const spg_frame *events, char **bytes, int64_t *size,
                                        spg_error *error);
SPG_MUST_USE spg_status spg_stored_events(const spg_stored *file, spg_frame **events,
                                          spg_error *error);

static inline spg_status spg_damaged(const char *part, spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the file is damaged, in its %s; copy it again, or convert its source again",
                    part);
}

#endif
