/* The layout of a .spg file, which docs/spg.md describes. All numbers are little-endian. */
#ifndef SPG_IO_FORMATS_SPG_FORMAT_H
#define SPG_IO_FORMATS_SPG_FORMAT_H

#include "graph/model/graph.h"

#define SPG_FILE_MAGIC "\x89SPG\r\n\x1a\n"

enum {
    SPG_FILE_VERSION = 2,
    SPG_FILE_ALIGNMENT = 64,
    SPG_FILE_CHUNK = 1 << 20 /* each stretch of a section this long has a checksum */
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
    SPG_FILE_KNOWN_FLAGS = (1 << 8) - 1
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

_Static_assert(sizeof(spg_file_header) == 320, "the header has no padding");

/* A CSR matrix is three sections in a row. The file has the in-edge matrix, and perhaps a table. */
typedef struct spg_stored_csr {
    spg_section_kind offsets, indices, weights;
    uint32_t wide, weighted; /* the flags that say so */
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

#endif
