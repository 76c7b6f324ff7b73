/* .spg files. The checksums are mended first, so that mutations reach the checks behind them. */
#include "io/formats/spg_format.h"
#include "tests/fuzz/harness.h"

#include <stdlib.h>
#include <string.h>

static void mend_checksums(char *file, int64_t size)
{
    spg_file_header *header = (spg_file_header *)file;
    const void *contents[SPG_SECTION_COUNT];
    bool within = true;
    for (int kind = 0; kind < SPG_SECTION_COUNT && within; kind++) {
        const spg_section section = header->sections[kind];
        within = section.offset >= (int64_t)sizeof *header && section.offset <= size &&
                 section.offset % 8 == 0 && section.bytes >= 0 &&
                 section.bytes <= size - section.offset;
        contents[kind] = within ? file + section.offset : NULL;
    }
    const spg_section checksums = header->sections[SPG_SECTION_CHECKSUMS];
    if (within && checksums.bytes == 8 * spg_count_chunks(header)) {
        spg_checksum_chunks(header, contents, (uint64_t *)(file + checksums.offset));
        header->checksum_of_checksums = spg_checksum(file + checksums.offset, checksums.bytes);
    }
    header->checksum = spg_checksum(header, offsetof(spg_file_header, checksum));
}

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    char *file = calloc(size + 1, 1);
    if (!file)
        return;
    memcpy(file, bytes, size);
    if (size >= sizeof(spg_file_header) && !(switches & 1))
        mend_checksums(file, (int64_t)size);
    read_as_graph(as_file(file, size), SPG_FORMAT_SPG, switches);
    free(file);
}
