/* The section of a .spg file that holds the columns of the edge table. */
#include "io/formats/spg_format.h"

#include "core/memory.h"
#include "io/bytes/encoding.h"

#include <math.h>

/* Each is followed by its heading, with one to eight NULs that fill a word, and then by its cells.
 */
typedef struct column_header {
    int64_t rows, heading_bytes;
    uint8_t role, is_real, clock_kind, digits, zeros[4];
} column_header;

static column_header describe(const spg_frame *events, const spg_column *column)
{
    return (column_header){events->rows,       ((int64_t)strlen(column->heading) / 8 + 1) * 8,
                           column->role,       column->values->dtype == SPG_FLOAT64,
                           column->clock.kind, column->clock.digits};
}

spg_status spg_pack_events(const spg_frame *events, char **bytes, int64_t *size, spg_error *error)
{
    *size = 0;
    for (int64_t i = 0; i < events->count; i++)
        *size += (int64_t)sizeof(column_header) +
                 describe(events, &events->columns[i]).heading_bytes + 8 * events->rows;
    char *at = *bytes = spg_alloc_zeroed(*size, 1);
    if (!at)
        return spg_out_of_memory(error);
    for (const spg_column *column = events->columns; column < events->columns + events->count;
         column++) {
        const column_header header = describe(events, column);
        memcpy(at, &header, sizeof header);
        memcpy(at += sizeof header, column->heading, strlen(column->heading) + 1);
        memcpy(at += header.heading_bytes, spg_elements(column->values), 8 * events->rows);
        at += 8 * events->rows;
    }
    return SPG_OK;
}

static bool is_sound(const column_header *header, int64_t position, int64_t nodes,
                     const char *heading)
{
    const void *cells = heading + header->heading_bytes;
    spg_utf8_checker checker = {0};
    bool sound =
        (header->role == SPG_ROLE_END) == (position < 2) && header->role <= SPG_ROLE_FEATURE &&
        (header->role == SPG_ROLE_TIME || header->is_real == (position >= 2)) &&
        header->clock_kind <= SPG_CLOCK_DATE &&
        header->digits <= (header->clock_kind == SPG_CLOCK_NUMBER ? SPG_MOST_CLOCK_DIGITS : 9) &&
        heading[header->heading_bytes - 1] == '\0' &&
        spg_require_utf8(&checker, spg_text_of(heading), NULL) == SPG_OK;
    spg_utf8_checker_close(&checker);
    for (int64_t row = 0; sound && row < header->rows; row++)
        sound = header->is_real ? isfinite(((const double *)cells)[row])
                                : position >= 2 || ((const uint64_t *)cells)[row] < (uint64_t)nodes;
    return sound;
}

/* Takes the column at `*offset` in the file, and moves that past it. */
static spg_status take_column(const spg_stored *file, int64_t *offset, int64_t end,
                              spg_frame *events, spg_error *error)
{
    column_header header;
    const char *at = (const char *)file->bytes->data + *offset;
    const int64_t room = end - *offset - (int64_t)sizeof header;
    if (room < 0)
        return spg_damaged("edge columns", error);
    memcpy(&header, at, sizeof header);
    if (header.heading_bytes < 8 || header.heading_bytes % 8 != 0 || header.heading_bytes > room ||
        header.rows < 0 || header.rows > (room - header.heading_bytes) / 8 ||
        (events->count > 0 && header.rows != events->rows) ||
        !is_sound(&header, events->count, file->header.nodes, at + sizeof header))
        return spg_damaged("edge columns", error);
    *offset += (int64_t)sizeof header + header.heading_bytes;
    const spg_geometry geometry = {
        .dims = 1, .offset = *offset / 8, .shape = {events->rows = header.rows}, .strides = {1}};
    spg_column column = {.role = header.role, .clock = {header.clock_kind, header.digits}};
    SPG_TRY(spg_tensor_over(file->bytes, header.is_real ? SPG_FLOAT64 : SPG_INT64, &geometry,
                            &column.values, error));
    column.values->read_only = true;
    *offset += 8 * header.rows;
    const spg_status status = spg_frame_add(events, spg_text_of(at + sizeof header), column, error);
    spg_tensor_release(column.values);
    return status;
}

spg_status spg_stored_events(const spg_stored *file, spg_frame **events, spg_error *error)
{
    const spg_section section = file->header.sections[SPG_SECTION_COLUMNS];
    if (section.bytes == 0)
        return SPG_OK;
    SPG_TRY(spg_frame_create(0, events, error));
    for (int64_t offset = section.offset;
         offset < section.offset + section.bytes || (*events)->count < 2;)
        SPG_TRY(take_column(file, &offset, section.offset + section.bytes, *events, error));
    return SPG_OK;
}
