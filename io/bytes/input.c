#include "io/bytes/input.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/archive.h"
#include "io/bytes/foreign.h"
#include "io/bytes/output.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FIRST_HEAD = 1 << 16,
    LONGEST_DELIMITER = 16, /* the scanner may look this far into the padding */
    SAMPLE_ROWS = 64
};

static spg_status grow(spg_byte_block *block, int64_t capacity, spg_error *error)
{
    if (capacity <= block->capacity)
        return SPG_OK;
    char *bytes = spg_alloc(capacity + SPG_PADDING, 2); /* the second half is the shadow */
    if (!bytes)
        return spg_out_of_memory(error);
    if (block->length > 0)
        memcpy(bytes, block->bytes, block->length);
    spg_free(block->bytes);
    block->bytes = bytes;
    block->capacity = capacity;
    return SPG_OK;
}

spg_status spg_byte_block_fill(spg_byte_block *block, spg_source *source, int64_t capacity,
                               spg_error *error)
{
    size_t got;
    SPG_TRY(grow(block, capacity, error));
    SPG_TRY(spg_source_read(source, block->bytes + block->length, block->capacity - block->length,
                            &got, error));
    block->length += (int64_t)got;
    block->last = block->length < block->capacity;
    memset(block->bytes + block->length, 0, SPG_PADDING);
    block->bytes[block->length] = '\n';
    return SPG_OK;
}

spg_status spg_byte_block_refill(spg_byte_block *block, spg_text lead, spg_source *source,
                                 int64_t capacity, spg_error *error)
{
    block->length = 0;
    SPG_TRY(grow(block, spg_max_i64(capacity, (int64_t)lead.length + 1), error));
    memcpy(block->bytes, lead.start, lead.length);
    block->length = (int64_t)lead.length;
    return spg_byte_block_fill(block, source, capacity, error);
}

static bool holds_a_sample(const spg_byte_block *head)
{
    if (head->last || head->capacity >= SPG_LONGEST_LINE || memchr(head->bytes, '\0', head->length))
        return true;
    int rows = 0;
    for (const char *line = head->bytes;
         line < head->bytes + head->length && rows <= SAMPLE_ROWS;) {
        line += strspn(line, " \t\r\n");
        rows += *line != '#' && *line != '%';
        line += strcspn(line, "\r\n");
    }
    return rows > SAMPLE_ROWS;
}

static spg_text without_compression_suffix(spg_text name)
{
    static const char *const SUFFIXES[] = {".gz", ".bz2", ".xz", ".zst"};
    for (size_t i = 0; i < SPG_COUNT_OF(SUFFIXES); i++)
        if (spg_text_ends_with(name, SUFFIXES[i]))
            return (spg_text){name.start, name.length - strlen(SUFFIXES[i])};
    return name;
}

/* Opens `path`, or the ARCHIVE of a path ARCHIVE:MEMBER that is not itself a file. */
static spg_status open_path(const char *path, spg_source **source, const char **member,
                            spg_error *error)
{
    char archive[PATH_MAX];
    const char *colon = strrchr(path, ':');
    snprintf(archive, sizeof archive, "%.*s", colon ? (int)(colon - path) : 0, path);
    const bool names_member = colon && access(path, F_OK) != 0 && access(archive, F_OK) == 0;
    *member = names_member ? colon + 1 : NULL;
    return spg_open_file(names_member ? archive : path, source, error);
}

static spg_status read_head_afresh(spg_input *input, spg_error *error)
{
    input->consumed = 0;
    return spg_byte_block_refill(&input->head, spg_text_of(""), input->source, FIRST_HEAD, error);
}

static spg_status read_enough_lines(spg_input *input, spg_error *error)
{
    while (!holds_a_sample(&input->head))
        SPG_TRY(spg_byte_block_fill(&input->head, input->source, 4 * input->head.capacity, error));
    return SPG_OK;
}

/* The deepest packing in use is a gzipped member of a gzipped tar. */
static spg_status unpack(spg_input *input, const char *member, spg_error *error)
{
    for (int depth = 0; depth < 3; depth++) {
        const spg_text start = spg_byte_block_text(&input->head);
        SPG_TRY(spg_refuse_foreign_bytes(start, error));
        if (spg_input_starts_with(input, "\x1F\x8B", 2)) {
            SPG_TRY(spg_open_gzip(&input->source, start, error));
        } else if (spg_is_packed(start)) {
            SPG_TRY(spg_open_archive(&input->source, start, member, error));
            member = NULL;
        } else {
            break;
        }
        SPG_TRY(read_head_afresh(input, error));
    }
    return member ? SPG_FAIL(error, SPG_ERROR_INPUT,
                             "there is no such file, and the one before the colon is no archive")
                  : SPG_OK;
}

/* No encoding applies to such a file. A gene is called PAR1, but no text has a NUL after it. */
static bool is_binary(const spg_input *input)
{
    static const char *const MAGICS[] = {"\x93NUMPY", "\x89SPG", "PAR1", "ARROW1",
                                         "\xFF\xFF\xFF\xFF"};
    for (size_t i = 0; i < SPG_COUNT_OF(MAGICS); i++)
        if (spg_input_starts_with(input, MAGICS[i], strlen(MAGICS[i])))
            return memchr(input->head.bytes, '\0', input->head.length);
    return false;
}

spg_status spg_input_open(const char *path, const spg_text_options *options, spg_input *input,
                          spg_error *error)
{
    *input = (spg_input){.path = path, .text = SPG_TEXT_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &input->text, sizeof input->text, error));
    const char *delimiter = input->text.delimiter, *member;
    if (delimiter &&
        (!*delimiter || strlen(delimiter) > LONGEST_DELIMITER || strpbrk(delimiter, "\"\r\n")))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a delimiter has 1 to %d bytes, and no quote or line end",
                        LONGEST_DELIMITER);
    SPG_TRY(open_path(path, &input->source, &member, error));
    SPG_TRY(read_head_afresh(input, error));
    SPG_TRY(unpack(input, member, error));
    input->list_checksum = spg_parse_list_mark(spg_byte_block_text(&input->head));
    input->name =
        without_compression_suffix(spg_text_of(input->source->name ? input->source->name : path));
    if (is_binary(input))
        return SPG_OK;
    if (input->text.encoding) {
        SPG_TRY(spg_open_recoder(&input->source, spg_byte_block_text(&input->head),
                                 input->text.encoding, error));
        SPG_TRY(read_head_afresh(input, error));
    }
    return read_enough_lines(input, error);
}

spg_status spg_input_replace_source(spg_input *input, spg_source *source, spg_error *error)
{
    spg_source_close(input->source);
    input->source = source;
    SPG_TRY(read_head_afresh(input, error));
    return read_enough_lines(input, error);
}

spg_status spg_input_open_plain(const char *path, spg_input *input, spg_error *error)
{
    *input = (spg_input){.path = path};
    const bool stream = spg_is_stream(path);
    if (!stream)
        SPG_TRY(spg_input_open(path, NULL, input, error));
    if (stream || input->source->inner)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "what is compressed, archived or piped cannot be read in parts; unpack it "
                        "to a plain file, as `spargo convert` does");
    return SPG_OK;
}

spg_status spg_input_next_array(spg_input *input, bool *found, spg_error *error)
{
    SPG_TRY(spg_next_array(input->source, found, error));
    return read_head_afresh(input, error);
}

static void name_place(const spg_input *input, spg_error *error)
{
    const char *member =
        input->source && input->name.start && !spg_is_bundle_of_arrays(input->source)
            ? input->source->name
            : NULL;
    int64_t number = input->fault_line;
    const spg_part *part =
        number > 0 ? spg_find_part(&input->parts, &number) : input->parts.at_fault;
    const char *path = part ? part->path : input->path;
    char line[32] = "";
    if (number > 0)
        snprintf(line, sizeof line, ", %s %" PRId64, input->is_columnar ? "row" : "line", number);
    spg_error_prefix(error, "%.300s%s%.200s%s: ", strcmp(path, "-") == 0 ? "standard input" : path,
                     member ? ", in " : "", member ? member : "", line);
}

spg_status spg_input_close(spg_input *input, spg_status status, spg_error *error)
{
    if (status != SPG_OK)
        name_place(input, error);
    spg_source_close(input->source);
    spg_free(input->head.bytes);
    spg_parts_release(&input->parts);
    return status;
}

spg_status spg_input_read_some(spg_input *input, char *buffer, size_t size, size_t *got,
                               spg_error *error)
{
    const size_t from_head =
        (size_t)spg_min_i64((int64_t)size, input->head.length - input->consumed);
    memcpy(buffer, input->head.bytes + input->consumed, from_head);
    input->consumed += (int64_t)from_head;
    SPG_TRY(spg_source_read(input->source, buffer + from_head, size - from_head, got, error));
    *got += from_head;
    return SPG_OK;
}

spg_status spg_input_read(spg_input *input, void *buffer, size_t size, spg_error *error)
{
    size_t got;
    SPG_TRY(spg_input_read_some(input, buffer, size, &got, error));
    if (got < size)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the file is truncated; copy or save it again");
    return SPG_OK;
}

spg_status spg_input_require_end(spg_input *input, spg_error *error)
{
    char extra;
    size_t got;
    SPG_TRY(spg_input_read_some(input, &extra, 1, &got, error));
    if (got > 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the file goes on after the data that its header describes");
    return SPG_OK;
}
