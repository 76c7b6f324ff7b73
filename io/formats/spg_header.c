/* The header of a .spg file, of any version. */
#include "io/formats/spg_format.h"

/* Version 1 had no edge table. Its fields before the sections are those of version 2. */
typedef struct header_1 {
    char fields[offsetof(spg_file_header, sections)];
    spg_section sections[SPG_SECTION_TABLE_OFFSETS], checksums;
    uint64_t checksum_of_checksums, checksum;
} header_1;

static spg_file_header migrate_version_1(const char *bytes)
{
    header_1 old;
    spg_file_header header = {0};
    memcpy(&old, bytes, sizeof old);
    memcpy(&header, &old, offsetof(header_1, checksums));
    for (int kind = SPG_SECTION_TABLE_OFFSETS; kind < SPG_SECTION_CHECKSUMS; kind++)
        header.sections[kind].offset = old.checksums.offset;
    header.sections[SPG_SECTION_CHECKSUMS] = old.checksums;
    header.checksum_of_checksums = old.checksum_of_checksums;
    return header;
}

static size_t stored_size(const spg_file_header *header)
{
    return header->version == 1 ? sizeof(header_1) : sizeof *header;
}

static bool lie_in_order(const spg_file_header *header)
{
    const spg_section *sections = header->sections;
    int64_t end = (int64_t)stored_size(header);
    for (const spg_section *section = sections; section < sections + SPG_SECTION_COUNT; section++) {
        if (section->offset < end || section->offset % SPG_FILE_ALIGNMENT != 0 ||
            section->offset > header->file_bytes || section->bytes < 0 ||
            section->bytes > header->file_bytes - section->offset)
            return false;
        end = section->offset + section->bytes;
    }
    return true;
}

static bool is_a_count(int64_t count)
{
    return count >= 0 && count < INT64_MAX / 16;
}

static bool matrix_fits(const spg_file_header *header, const spg_stored_csr *csr, int64_t entries)
{
    const int64_t index_size = (int64_t)spg_index_size(header->flags & csr->wide);
    const spg_section *sections = header->sections;
    return is_a_count(entries) &&
           sections[csr->offsets].bytes == (header->nodes + 1) * index_size &&
           sections[csr->indices].bytes == entries * index_size &&
           sections[csr->weights].bytes == (header->flags & csr->weighted ? 8 * entries : 0);
}

static bool table_fits(const spg_file_header *header)
{
    if (!spg_stores_table(header))
        return !(header->flags & SPG_FILE_TABLE_MESSAGES);
    return matrix_fits(header, &SPG_STORED_TABLE, spg_stored_entries(header, &SPG_STORED_TABLE)) &&
           header->table_symmetrize >= 0 && header->table_symmetrize <= SPG_SYMMETRIZE_AUTO;
}

static bool sections_fit(const spg_file_header *header)
{
    const spg_section *sections = header->sections;
    const int64_t nodes = header->nodes, numbers = sections[SPG_SECTION_NAME_NUMBERS].bytes,
                  order = sections[SPG_SECTION_PERMUTATION].bytes;
    return lie_in_order(header) && is_a_count(nodes) &&
           matrix_fits(header, &SPG_STORED_IN_EDGES, header->edges) && table_fits(header) &&
           sections[SPG_SECTION_IN_WEIGHTS].bytes == 8 * nodes &&
           sections[SPG_SECTION_OUT_WEIGHTS].bytes == 8 * nodes &&
           (numbers == 0 || numbers == 8 * nodes) && (order == 0 || order == 8 * nodes) &&
           sections[SPG_SECTION_CHECKSUMS].bytes == 8 * spg_count_chunks(header);
}

/* In every version the header ends in the checksum of its other bytes. */
static bool is_intact(const char *bytes, size_t size)
{
    uint64_t checksum;
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    return checksum == spg_checksum(bytes, (int64_t)(size - sizeof checksum));
}

bool spg_has_spg_magic(const spg_input *input)
{
    return spg_input_starts_with(input, SPG_FILE_MAGIC, strlen(SPG_FILE_MAGIC));
}

spg_status spg_read_spg_header(const spg_input *input, spg_file_header *header, spg_error *error)
{
    if (!spg_has_spg_magic(input))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "this is not a .spg file; `spargo convert` makes them");
    if (input->head.length < (int64_t)sizeof *header)
        return spg_damaged("header", error);
    memcpy(header, input->head.bytes, sizeof *header);
    const bool intact = is_intact(input->head.bytes, stored_size(header));
    if (header->version == 1)
        *header = migrate_version_1(input->head.bytes);
    if (header->version > SPG_FILE_VERSION || (intact && header->flags & ~SPG_FILE_KNOWN_FLAGS))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the file (format version %" PRIu32
                        ") was written by a newer spargo than this one, %s; "
                        "upgrade, or convert its source again",
                        header->version, spg_version());
    if (!intact || header->version == 0 || !sections_fit(header))
        return spg_damaged("header", error);
    if (input->source->size >= 0 && input->source->size != header->file_bytes)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the file should have %" PRId64 " bytes, but has %" PRId64
                        "; it may be truncated",
                        header->file_bytes, input->source->size);
    return SPG_OK;
}
