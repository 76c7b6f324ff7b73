/* The part files of one table, which a folder or a glob stands for. */
#ifndef SPG_IO_BYTES_PARTS_H
#define SPG_IO_BYTES_PARTS_H

#include "core/text.h"

typedef struct spg_part {
    char *path;
    int64_t size;
    int arrow_format;   /* an spg_arrow_format, in a columnar table */
    int64_t data_start; /* the byte after the header, in a text */
    /* The number of its first row in the whole table, once it has been reached, and in the part. */
    int64_t first_line, own_first_line;
} spg_part;

/* Starts zeroed. */
typedef struct spg_parts {
    spg_part *items; /* in the order of their names, with part-9 before part-10 */
    int64_t count, capacity;
    const spg_part *largest;
    const spg_part *at_fault; /* where an error with no line lies; may be NULL */
} spg_parts;

/* Whether a path is a folder, or a glob that is not itself a file's name. */
bool spg_names_parts(const char *path);

/* Any other path is one part. Release the parts whatever the outcome. */
SPG_MUST_USE spg_status spg_list_parts(const char *path, spg_parts *parts, spg_error *error);
void spg_parts_release(spg_parts *parts);

/* The key of the next folder such as year=2024, which it takes off `path`; NULL at the end. */
spg_text spg_next_folder_key(const char **path);

/* The part that holds a line of the whole table, which becomes a line of that part. */
const spg_part *spg_find_part(const spg_parts *parts, int64_t *line);

/* Fails with the names of both, and how they differ. */
SPG_MUST_USE spg_status spg_refuse_parts(const spg_part *a, const spg_part *b, spg_error *error,
                                         const char *format, ...) SPG_PRINTF(4, 5);

#endif
