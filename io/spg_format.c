#include "io/spg_format.h"

#include "core/context.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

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
