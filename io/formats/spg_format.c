#include "io/formats/spg_format.h"

#include "core/context.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

const spg_stored_csr SPG_STORED_IN_EDGES = {SPG_SECTION_OFFSETS, SPG_SECTION_INDICES,
                                            SPG_SECTION_WEIGHTS, SPG_FILE_WIDE, SPG_FILE_WEIGHTED};
const spg_stored_csr SPG_STORED_TABLE = {SPG_SECTION_TABLE_OFFSETS, SPG_SECTION_TABLE_INDICES,
                                         SPG_SECTION_TABLE_WEIGHTS, SPG_FILE_TABLE_WIDE,
                                         SPG_FILE_TABLE_WEIGHTED};

void spg_declare_csr(spg_file_header *header, const spg_stored_csr *csr, int64_t entries, bool wide,
                     bool weighted)
{
    const int64_t index_size = (int64_t)spg_index_size(wide);
    header->flags |= (wide ? csr->wide : 0) | (weighted ? csr->weighted : 0);
    header->sections[csr->offsets].bytes = (header->nodes + 1) * index_size;
    header->sections[csr->indices].bytes = entries * index_size;
    header->sections[csr->weights].bytes = weighted ? entries * (int64_t)sizeof(double) : 0;
}

void spg_declare_table(spg_file_header *header, const spg_edge_table *table)
{
    header->flags |= table->has_messages ? SPG_FILE_TABLE_MESSAGES : 0;
    header->table_symmetrize = table->symmetrize;
}

uint64_t spg_checksum(const void *bytes, int64_t size)
{
    return XXH3_64bits(bytes, (size_t)size);
}

int64_t spg_count_chunks(const spg_file_header *header)
{
    int64_t chunks = 0;
    for (int kind = 0; kind < SPG_SECTION_CHECKSUMS; kind++)
        chunks += spg_ceil_div(header->sections[kind].bytes, SPG_FILE_CHUNK);
    return chunks;
}

void spg_checksum_chunks(const spg_file_header *header, const void *const *contents,
                         uint64_t *checksums)
{
    for (int kind = 0; kind < SPG_SECTION_CHECKSUMS; kind++) {
        const int64_t bytes = header->sections[kind].bytes,
                      chunks = spg_ceil_div(bytes, SPG_FILE_CHUNK);
#pragma omp parallel for num_threads(spg_threads_for(bytes / 32))
        for (int64_t chunk = 0; chunk < chunks; chunk++) {
            const int64_t start = chunk * SPG_FILE_CHUNK;
            checksums[chunk] = spg_checksum((const char *)contents[kind] + start,
                                            spg_min_i64(SPG_FILE_CHUNK, bytes - start));
        }
        checksums += chunks;
    }
}
